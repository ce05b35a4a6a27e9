package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// The keys of the arms that Hinges makes.
const zv, hv, lv, frozen = "zv", "hv", "lv", "frozen"

// Hinges designs a comparison of a model's ZV, HV and LV forms and, where the
// model allows it, of the HV form with its feedback cut. The set must have been
// loaded with the model's data options.
func Hinges(model engine.Graph, set *data.Set, o Options) (*Study, error) {
	plan, err := check(model)
	if err != nil {
		return nil, err
	}
	hinges := withRole(plan.Graph, block.Hinge)
	if len(hinges) == 0 {
		return nil, refusal.New(model.Name, "the model has no hinge, so it has no ZV, HV and LV", "pick a model that has one, or compare it against another model")
	}
	d, err := newDesigner(OfHinges, plan, set, o)
	if err != nil {
		return nil, err
	}
	form := func(kind string, more Settings) engine.Graph {
		g := plan.Graph.Clone()
		for _, node := range withRole(g, block.Hinge) {
			node.Params["kind"] = kind
			if node.Params.Float("variance") == 0 { // only ZV can have been left so
				delete(node.Params, "variance")
			}
			for name, value := range more {
				node.Params[name] = value
			}
		}
		return g
	}
	for _, kind := range []string{zv, hv, lv} {
		if err := d.addArm(kind, strings.ToUpper(kind), view.Style(kind), form(kind, nil)); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(hinges, func(n engine.Node) bool { return n.Params.Text("feedback") == "on" }) {
		d.note("There is no frozen arm: the model's feedback is off already.")
	} else if !learnsAlone(plan.Graph) {
		d.note("There is no frozen arm: perception has no model of its input, so alone it would learn nothing.")
	} else if err := d.addArm(frozen, "Frozen", view.Frozen, form(hv, Settings{"feedback": "off"})); err != nil {
		fault, refused := errors.AsType[*refusal.Error](err)
		if !refused {
			return nil, err
		}
		d.note("There is no frozen arm: %s.", fault.What)
	}
	return d.finish(o.Baselines)
}

// learnsAlone reports whether every block that sends a code also explains data of its own.
func learnsAlone(g engine.Graph) bool {
	blocks := models.Blocks()
	return !slices.ContainsFunc(g.Blocks, func(n engine.Node) bool {
		spec := blocks.SpecOf(n)
		return slices.ContainsFunc(spec.Outputs, func(p block.Port) bool { return p.Kind == block.CodePort }) &&
			!slices.ContainsFunc(spec.Variables, func(v block.Variable) bool { return v.Kind == block.Observed })
	})
}

// readsOtherwise reports whether a model asks for its content to be read in another way than it was for the first.
func readsOtherwise(first, second *engine.Plan) bool {
	read, wanted := first.DataOptions(), second.DataOptions()
	unmet := func(read, wanted data.ContentOptions) bool { return wanted != data.ContentOptions{} && wanted != read }
	return unmet(read.Content, wanted.Content) || unmet(read.UserContent, wanted.UserContent)
}

// Models designs a comparison of two models. Both read the set, which must have
// been loaded with the first one's data options, and both use the first one's split.
func Models(a, b engine.Graph, set *data.Set, o Options) (*Study, error) {
	first, errA := check(a)
	second, errB := check(b)
	if err := errors.Join(errA, errB); err != nil {
		return nil, err
	}
	if first.Judged != second.Judged {
		return nil, refusal.New(b.Name, fmt.Sprintf("this model is judged by %s, and %s by %s", second.Judged, a.Name, first.Judged), "compare two models of one task")
	}
	if readsOtherwise(first, second) {
		return nil, refusal.New(b.Name, fmt.Sprintf("this model has its own way of reading content, but both models get it as %s reads it", a.Name),
			"swap the two models, or give them the same text or table block")
	}
	d, err := newDesigner(OfModels, first, set, o)
	if err != nil {
		return nil, err
	}
	labelA, labelB := cmp.Or(a.Name, "A"), cmp.Or(b.Name, "B")
	if labelA == labelB {
		labelA, labelB = labelA+" (A)", labelB+" (B)"
	}
	d.Model, d.Title = a.Name+"-vs-"+b.Name, labelA+" against "+labelB
	sharing := d.onSameData(second.Graph)
	if len(Diff(sharing, second.Graph)) > 0 {
		d.note("%s takes its data settings and split from %s, so that both see the same rows.", labelB, labelA)
	}
	if err := d.addArm("a", labelA, view.First, first.Graph); err != nil {
		return nil, err
	}
	if err := d.addArm("b", labelB, view.Second, sharing); err != nil {
		return nil, err
	}
	return d.finish(slices.DeleteFunc(slices.Clone(o.Baselines), func(g engine.Graph) bool { return g.Name == a.Name || g.Name == b.Name }))
}

func check(g engine.Graph) (*engine.Plan, error) {
	plan, problems := engine.Check(g, models.Blocks())
	return plan, problems.Err()
}

// withRole returns the blocks of a checked graph that have a role. They share
// their settings with the graph.
func withRole(g engine.Graph, role block.Role) []engine.Node {
	blocks := models.Blocks()
	return slices.DeleteFunc(slices.Clone(g.Blocks), func(n engine.Node) bool { return blocks.Find(n.Type).Role != role })
}

// designer is a design on its way to being a study.
type designer struct {
	Design
	first   *engine.Plan
	set     *data.Set
	split   *eval.Split
	canTune bool // there is validation data, or training data to spare for it
}

const innerSplitNote = "The split has no validation data, so every choice is made on a tenth of the training data, held out for that; " +
	"the final runs train on all of it, and no run stops early."

func newDesigner(kind Kind, plan *engine.Plan, set *data.Set, o Options) (*designer, error) {
	switch {
	case o.Seeds < 0 || o.Seeds > MaxSeeds:
		return nil, refusal.New("seeds", fmt.Sprintf("%d is out of range", o.Seeds), fmt.Sprintf("use 1 to %d", MaxSeeds))
	case o.Budget < 0 || o.Budget > MaxBudget:
		return nil, refusal.New("budget", fmt.Sprintf("%d is out of range", o.Budget), fmt.Sprintf("use 0 to %d tuning trials", MaxBudget))
	case o.Quick:
		o.Seeds, o.Budget = 1, 0
	}
	split, err := plan.Split(set, o.Seed)
	if err != nil {
		return nil, err
	}
	if split.Test.Len() == 0 {
		return nil, refusal.New("split", fmt.Sprintf("the split %s holds out no test data to compare on", split.Kind), "use another split, or more data")
	}
	canTune := split.ForTuning(o.Seed).Validation.Len() > 0
	if !canTune && (o.Budget > 0 || kind == OfSettings) {
		return nil, refusal.New("split", fmt.Sprintf("the split %s holds out no validation data to tune on", split.Kind),
			"add validation data or use another split; a comparison can also run with a budget of 0")
	}
	d := &designer{first: plan, set: set, split: split, canTune: canTune, Design: Design{
		Kind: kind, Model: plan.Graph.Name, Title: cmp.Or(plan.Graph.Title, plan.Graph.Name),
		TuningSeed: o.Seed - 1, Budget: o.Budget, Quick: o.Quick, Notes: []string{},
	}}
	d.note("%s %s", split.Summary(), split.Protocol().Sentence())
	if canTune && split.Validation.Len() == 0 {
		d.note(innerSplitNote)
	}
	for i := range cmp.Or(o.Seeds, DefaultSeeds) {
		d.Seeds = append(d.Seeds, o.Seed+int64(i))
	}
	return d, nil
}

func (d *designer) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// onSameData gives a checked graph the first model's data settings and split.
func (d *designer) onSameData(g engine.Graph) engine.Graph {
	g = g.Clone()
	own := withRole(g, block.Data)[0].Params
	for name, value := range withRole(d.first.Graph, block.Data)[0].Params {
		if name != block.OptionalParam { // this one describes the model, not the data
			own[name] = value
		}
	}
	g.Training["split"] = d.first.Graph.Training["split"]
	return g
}

// admit refuses a graph that cannot be built on the data, or that is measured in
// another way than the graphs before it. It returns the graph with every setting.
func (d *designer) admit(g engine.Graph) (engine.Graph, error) {
	plan, err := check(g)
	if err != nil {
		return g, err
	}
	if _, err := plan.Split(d.set, d.Seeds[0]); err != nil {
		return g, err
	}
	trainer, err := engine.New(plan, d.split, engine.Options{Threads: 1})
	if err != nil {
		return g, err
	}
	defer trainer.Close()
	own := trainer.Metric()
	if d.Metric = cmp.Or(d.Metric, Metric(own)); own.Name != d.Metric.Name {
		return g, refusal.New(g.Name, fmt.Sprintf("this model is measured by %s, and the other by %s", own.Name, d.Metric.Name),
			"compare models of one kind, such as two of likes, or two with a density")
	}
	return plan.Graph, nil
}

func (d *designer) addArm(key, label string, style view.Style, g engine.Graph) error {
	g, err := d.admit(g)
	if err != nil {
		return err
	}
	arm := Arm{Key: key, Label: label, Style: style, Graph: g}
	if d.Budget > 0 {
		if arm.Dials = dialsOf(g); arm.Dials == nil {
			d.note("%s has nothing to tune, so it keeps its stored settings.", label)
		}
	}
	d.Arms = append(d.Arms, arm)
	return nil
}

// finish adds the baselines that can run, and that validation data can choose among.
func (d *designer) finish(baselines []engine.Graph) (*Study, error) {
	for _, g := range baselines {
		plan, err := check(g)
		if err != nil {
			return nil, err
		}
		if plan.Judged != d.first.Judged || !d.canTune {
			continue
		}
		if g, err = d.admit(d.onSameData(plan.Graph)); err == nil {
			d.Baselines = append(d.Baselines, Arm{Key: fmt.Sprint("baseline-", len(d.Baselines)+1), Label: g.Name, Style: view.Baseline, Graph: g})
		} else if !refusal.Is(err) {
			return nil, err
		}
	}
	d.note("%s", SeedAdvice(len(d.Seeds)))
	return Restore(d.Design, d.split, nil, nil)
}
