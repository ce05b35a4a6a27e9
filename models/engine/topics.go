package engine

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/view"
)

// name puts the user's names beside the ids of a view's topics.
func (t *Trainer) name(v view.View) error {
	named, ok := v.(view.Named)
	if !ok || t.Names == nil {
		return nil
	}
	names, err := t.Names()
	named.Name(names)
	return err
}

// addHierarchy gives an explorer the tree that another block has learned over its topics.
func (t *Trainer) addHierarchy(v view.View) error {
	explorer, ok := v.(*view.Explorer)
	if !ok {
		return nil
	}
	for _, spec := range t.Plan.Views {
		if source := t.Plan.published[spec.Name]; spec.Kind == view.KindTree {
			tree, err := t.blocks[source.owner].(block.Viewer).View(source.name, view.Query{})
			if err == nil {
				explorer.Tree = tree.Thin(0).(*view.Tree)
			}
			return err
		}
	}
	return nil
}
