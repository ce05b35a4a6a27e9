package engine

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/view"
)

var trainingSpec = &block.Spec{Name: trainingID, Params: []block.Param{
	{Name: "epochs", Label: "Epochs", Default: 20, Min: 1, Max: 1e6,
		Help: "The most passes over the data. For a sampler, one epoch is one sweep."},
	{Name: "patience", Label: "Patience", Default: 0, Min: 0, Max: 1e6,
		Help: "Stop after this many epochs with no better validation score, and keep the best epoch. 0 runs every epoch and keeps the last."},
	{Name: "split", Label: "Held-out split", Default: eval.AutoSplit,
		Help: "Which data to hold out: auto, user, given:P, time, cold, random, files or none."},
	{Name: "inference", Label: "Inference", Default: "variational",
		Help:    "Whether users, items and hinges keep a Gaussian posterior or, as in the CDL paper, one best point. Samplers ignore it.",
		Choices: []block.Choice{{Value: "variational", Label: "variational"}, {Value: "map", Label: "MAP"}}},
}}

// TrainingParams declares the settings in a graph's training section.
func TrainingParams() []block.Param { return trainingSpec.Params }

// Plan is a checked graph, ready to be built.
type Plan struct {
	// Graph has every setting filled in, so it means the same after defaults change.
	Graph     Graph           `json:"graph"`
	Objective block.Objective `json:"objective"`
	Schedule  []Stage         `json:"schedule"`
	Terms     []Term          `json:"terms"`
	Views     []view.Spec     `json:"views"`
	// Needs lists the data roles that the wires read, and Optional those that
	// they read only if the data has them.
	Needs    []data.Role `json:"needs"`
	Optional []data.Role `json:"optional,omitempty"`
	// Judged says how the task that stands for the model is measured.
	Judged block.Judging `json:"judged"`

	order        []*part
	source, task *part
	hinges       []*part
	published    map[string]publisher
}

// Stage is a block's turn in an epoch.
type Stage struct {
	Block  string       `json:"block"`
	Learns block.Method `json:"learns"`
}

// Term is a part of a graph's objective.
type Term struct {
	Name      string `json:"name"` // "block.term"
	Label     string `json:"label"`
	Estimated bool   `json:"estimated,omitempty"`

	owner *part
	index int // in the owner's spec
}

// publisher is the block behind a view, and its own name for the view, which is empty if its judge makes it.
type publisher struct {
	owner *part
	name  string
}

// The views that the engine makes itself.
const (
	objectiveView   = "objective"
	heldOutView     = "held-out"
	varianceView    = "hinge-trace"
	rankingView     = "recommendations"
	uncertaintyView = "uncertainty"
)

func newPlan(g Graph, order []*part, task *part) *Plan {
	plan := &Plan{Graph: g, Judged: task.spec.Judged, task: task, order: order, published: map[string]publisher{}}
	for _, p := range order {
		switch p.spec.Role {
		case block.Data:
			plan.source = p
		case block.Hinge:
			plan.hinges = append(plan.hinges, p)
		}
		if p.spec.Learns != block.Fixed {
			plan.Schedule = append(plan.Schedule, Stage{p.id, p.spec.Learns})
		}
	}
	plan.chooseTerms()
	for _, l := range plan.source.out {
		roles := &plan.Needs
		if l.optional() {
			roles = &plan.Optional
		}
		if !slices.Contains(*roles, l.fromPort.Reads) {
			*roles = append(*roles, l.fromPort.Reads)
		}
	}
	plan.listViews()
	return plan
}

func (plan *Plan) points() bool { return plan.Graph.Training.Text("inference") == "map" }

// chooseTerms lists the objective's terms, and names it for the weakest.
func (plan *Plan) chooseTerms() {
	if plan.Objective = block.ELBO; plan.points() {
		plan.Objective = block.MAP
	}
	for _, p := range plan.order {
		plan.Objective = plan.Objective.Weaker(p.spec.Objective)
	}
	plan.addTerms(func(kind block.Objective) bool { return !kind.Proxy() })
	if plan.Terms == nil { // proxies of different kinds do not add
		plan.addTerms(func(kind block.Objective) bool { return plan.Terms == nil || kind == plan.Objective })
	}
}

func (plan *Plan) addTerms(wanted func(block.Objective) bool) {
	for _, p := range plan.order {
		if p.spec.Role == block.Hinge && p.joined() { // the task's term has h integrated out
			continue
		}
		for i, term := range p.spec.Terms {
			if wanted(term.Objective) && !p.wired(term.Unless) {
				plan.Terms = append(plan.Terms, Term{p.id + "." + term.Name, term.Label, term.Estimated, p, i})
				plan.Objective = plan.Objective.Weaker(term.Objective)
			}
		}
	}
}

// listViews names the views. A block's view whose name is taken
// is called "block.name".
func (plan *Plan) listViews() {
	plan.Views = []view.Spec{
		{Name: objectiveView, Kind: view.KindCurve, Title: plan.Objective.Label() + " and its terms", Main: true},
		{Name: heldOutView, Kind: view.KindCurve, Title: "Held-out score", Main: true},
	}
	nets := plan.netViews()
	planar := plan.Judged == block.ByControl || slices.ContainsFunc(nets, func(s view.Spec) bool { return s.Main })
	plan.Views = append(plan.Views, nets...)
	for _, spec := range eval.Views(plan.Judged) {
		plan.Views, plan.published[spec.Name] = append(plan.Views, spec), publisher{plan.task, ""}
	}
	switch plan.Judged {
	case block.ByLinks:
		plan.Views = append(plan.Views, view.Spec{Name: graphView, Kind: view.KindGraph, Title: "The graph and its likeliest new links", Main: true})
	case block.ByTags:
		plan.Views = append(plan.Views, view.Spec{Name: tagsView, Kind: view.KindSheet, Title: "Suggested tags", Main: true})
	}
	for _, p := range plan.order {
		if p.spec.Judged == block.ByNewRows && p != plan.task { // its views are those of a model that stands alone
			continue
		}
		for _, spec := range p.spec.Views {
			own := spec.Name
			spec.Main = spec.Main && !(planar && p.spec.Role == block.Hinge) // the plane needs the room
			if slices.ContainsFunc(plan.Views, func(s view.Spec) bool { return s.Name == own }) {
				spec.Name, spec.Title = p.id+"."+own, spec.Title+" ("+p.id+")"
			}
			plan.published[spec.Name] = publisher{p, own}
			plan.Views = append(plan.Views, spec)
		}
	}
	if plan.Judged == block.ByRanking {
		plan.Views = append(plan.Views, view.Spec{Name: rankingView, Kind: view.KindRanking, Title: "Recommendations", Main: true})
	}
	if plan.Samples() {
		plan.Views = append(plan.Views, view.Spec{Name: ConvergenceView, Kind: view.KindSheet, Title: "R-hat and effective sample size"})
	}
	if plan.hinges != nil {
		plan.Views = append(plan.Views, view.Spec{Name: varianceView, Kind: view.KindCurve, Title: "Hinge variance σ² over training"})
	}
	plan.Views = append(plan.Views, view.Spec{Name: uncertaintyView, Kind: view.KindUncertainty, Title: "The three uncertainties"},
		view.Spec{Name: StoryView, Kind: view.KindStory, Title: "The story, sampled forwards"})
}
