package data

import (
	"cmp"
	"slices"
	"sync"

	"github.com/bdl-studio/studio/models/tensor"
)

// Load reads files, at most one for each role, and joins them by id. Formats are
// recognised from content. Every error is a *refusal.Error.
func Load(files []File, options Options) (*Set, error) {
	if err := checkRoles(files); err != nil {
		return nil, err
	}
	var l loader
	if err := l.readAll(files, options); err != nil {
		return nil, err
	}
	set, err := l.join(options)
	if err != nil {
		return nil, err
	}
	for _, in := range l.inputs {
		set.Sources = append(set.Sources, in.source())
		set.Notes = append(set.Notes, in.notes()...)
	}
	set.Transitions.Simulator.Noise = options.Noise
	l.completeAudit(set)
	return set, nil
}

// Inspect is Load, but it also takes one file whose role needs another, such as
// links, and then fills in the audit alone.
func Inspect(files []File, options Options) (*Set, error) {
	if len(files) != 1 || files[0].Role.rule().needs == nil {
		return Load(files, options)
	}
	var l loader
	in, parse := l.add(files[0], options)
	if err := in.read(parse); err != nil {
		return nil, err
	}
	set := &Set{}
	if links := cmp.Or(l.links, l.userLinks); links != nil {
		plate, arranged := &set.Items, &set.Links
		if links == l.userLinks {
			plate, arranged = &set.Users, &set.UserLinks
		}
		plate.IDs, _ = mergeIDs(links.users, links.items)
		var err error
		if *arranged, err = links.arrange(plate); err != nil {
			return nil, err
		}
	} else {
		in.note("it was read alone, so its ids were not matched and its repeats not counted")
	}
	(&loader{inputs: []*input{in}}).completeAudit(set)
	return set, nil
}

// ReadNewRatings reads ratings by users outside a training set. The columns of
// ratings are the given items. Ratings of other items are dropped and noted,
// which can leave a user with an empty row.
func ReadNewRatings(file File, items *Plate, options Options) (users Plate, ratings tensor.Sparse, notes []string, err error) {
	f := &ratingFile{input: input{file: file}}
	if err := f.read(f.parse); err != nil {
		return Plate{}, tensor.Sparse{}, nil, err
	}
	columnOf := items.rowsOf(f.items)
	var unknown []string
	for i, id := range f.items {
		if columnOf[i] < 0 {
			unknown = append(unknown, id)
		}
	}
	if unknown, _ = mergeIDs(unknown); len(unknown) > 0 {
		if len(unknown) == len(f.items) {
			return Plate{}, tensor.Sparse{}, nil, f.refuse(0, "none of the items ("+quoteSome(unknown)+") is in the catalogue",
				"use the ids that the model was trained on, such as "+quoteSome(items.IDs))
		}
		f.note("left out the ratings of %s not in the catalogue (%s)", count(len(unknown), "item"), quoteSome(unknown))
	}
	ids, rows := mergeIDs(f.users)
	p := f.arrange(rows[0], len(ids), columnOf, items.Len())
	if err := f.keepPositives(&p, options); err != nil {
		return Plate{}, tensor.Sparse{}, nil, err
	}
	var blank []string
	for user, id := range ids {
		if p.RowLen(user) == 0 {
			blank = append(blank, id)
		}
	}
	if blank != nil {
		f.note("no rating is left for %s (%s), whose lists say nothing of their taste", count(len(blank), "user"), quoteSome(blank))
	}
	return Plate{IDs: ids}, p.Sparse, f.notes(), nil
}

// loader holds parsed files, in the order of Roles. Absent ones are nil.
type loader struct {
	inputs               []*input
	ratings              []*ratingFile // training first
	content, userContent *contentFile
	vocabulary           *vocabularyFile
	links, userLinks     *linkFile
	tags                 *tagFile

	titles, labels, tagNames, eventNames *nameFile

	table       *exampleFile
	heldOut     []*exampleFile
	series      *seriesFile
	events      *eventFile
	eventTypes  *typeFile
	transitions *transitionFile
}

// readAll parses the files side by side, and reports the failure of the
// earliest role, whichever happened first. Held-out rows wait for their table.
func (l *loader) readAll(files []File, options Options) error {
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int {
		return slices.Index(Roles(), a.Role) - slices.Index(Roles(), b.Role)
	})
	errs := make([]error, len(files))
	var reading sync.WaitGroup
	for i, file := range files {
		if files[0].Role != Ratings && (file.Role == Validation || file.Role == Test) {
			f := &exampleFile{input: input{file: file}}
			l.heldOut, l.inputs = append(l.heldOut, f), append(l.inputs, &f.input)
			continue
		}
		in, parse := l.add(file, options)
		l.inputs = append(l.inputs, in)
		reading.Go(func() { errs[i] = in.read(parse) })
	}
	reading.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for _, f := range l.heldOut {
		if err := f.read(func() error { return f.parseLike(&l.table.Examples) }); err != nil {
			return err
		}
	}
	return nil
}

// add makes room for a file, and returns its input and its parser.
func (l *loader) add(file File, options Options) (*input, func() error) {
	in := input{file: file}
	switch file.Role {
	case Content:
		l.content = &contentFile{input: in, Features: Features{Options: options.Content}}
		return &l.content.input, l.content.parse
	case UserContent:
		l.userContent = &contentFile{input: in, Features: Features{Options: options.UserContent}}
		return &l.userContent.input, l.userContent.parse
	case Vocabulary:
		l.vocabulary = &vocabularyFile{input: in}
		return &l.vocabulary.input, l.vocabulary.parse
	case Links:
		l.links = &linkFile{ratingFile{input: in}}
		return &l.links.input, l.links.parse
	case UserLinks:
		l.userLinks = &linkFile{ratingFile{input: in}}
		return &l.userLinks.input, l.userLinks.parse
	case Tags, TagItems:
		l.tags = &tagFile{ratingFile{input: in}}
		return &l.tags.input, l.tags.parse
	case Titles, Labels, TagNames, EventNames:
		f := &nameFile{input: &in}
		*map[Role]**nameFile{Titles: &l.titles, Labels: &l.labels, TagNames: &l.tagNames, EventNames: &l.eventNames}[file.Role] = f
		return f.input, f.parse
	case Table:
		l.table = &exampleFile{input: in, target: options.Target, named: options.Named}
		return &l.table.input, l.table.parse
	case Series:
		l.series = &seriesFile{input: in}
		return &l.series.input, l.series.parse
	case Events:
		l.events = &eventFile{input: in}
		return &l.events.input, l.events.parse
	case EventTypes:
		l.eventTypes = &typeFile{input: in}
		return &l.eventTypes.input, l.eventTypes.parse
	case Transitions:
		l.transitions = &transitionFile{input: in}
		return &l.transitions.input, l.transitions.parse
	}
	f := &ratingFile{input: in}
	l.ratings = append(l.ratings, f)
	return &f.input, f.parse
}
