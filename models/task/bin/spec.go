// Package bin is the bidirectional inference network of Wang and others (2019): a Bayesian
// network over a table's columns, in which any variables may be fixed and the rest inferred.
package bin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/view"
)

const (
	beliefsView, predictionsView = "beliefs", "predictions"
	hingePort                    = "rows"
	networkParam                 = "network"
	readersParam, unknownParam   = "readers", "unknown"
)

// Spec declares the block.
var Spec = &block.Spec{
	Name: "bin", Title: "Bidirectional inference", Role: block.Task, Learns: block.Gradient,
	Summary: "A Bayesian network over a table's columns, with linear or Bayesian-net conditionals. Fix any variables, and it infers the rest.",
	Inputs: []block.Port{
		{Name: "table", Kind: block.FeaturesPort, Help: "The table whose columns are the variables."},
		{Name: hingePort, Kind: block.LatentPort, Optional: true, Accepts: []block.Message{block.Moments}, Sends: block.Likelihood, Width: "dimensions",
			Help: "The hinge variables of each row."},
	},
	Params: []block.Param{
		{Name: networkParam, Label: "Variables and their parents", Default: "",
			Help: "Columns, each after its parents, as in a; b: a; c: a, b. Perception reads the other columns. If empty, every column depends on all before it."},
		{Name: "conditionals", Label: "Conditionals", Default: "net",
			Choices: []block.Choice{{Value: "net", Label: "Bayesian nets"}, {Value: "linear", Label: "Linear functions"}},
			Help:    "How a variable depends on its parents. With linear functions, this is an ordinary Bayesian network."},
		{Name: readersParam, Label: "Children of the hinge", Default: "",
			Help: "The variables that depend on the hinge, with commas between. If empty, all do."},
		{Name: "judged", Label: "Kind of target", Default: "number",
			Choices: []block.Choice{{Value: "number", Label: "A number"}, {Value: "category", Label: "A category"}},
			Help:    "The run is judged by inferring the data's target, by default the last variable, from the other variables."},
		{Name: unknownParam, Label: "Unknown when judged", Default: "",
			Help: "Further variables that are hidden when the target is inferred, with commas between."},
		{Name: "dimensions", Label: "Hinge dimensions", Default: 4, Min: 1, Max: 256, Help: "The number of hinge variables of a row."},
		{Name: "units", Label: "Hidden units", Default: 16, Min: 1, Max: 512, Help: "The number of tanh units in each variable's Bayesian net."},
		{Name: block.RateParam, Label: "Learning rate", Default: 0.03, Min: 1e-8, Max: 1e6,
			Help: "Adam's first step size. With a hinge, perception's is used."},
	},
	Views: []view.Spec{
		{Name: beliefsView, Kind: view.KindBeliefs, Title: "Fix some variables, infer the rest", Main: true},
		{Name: predictionsView, Kind: view.KindSheet, Title: "Predictions for the training rows"},
	},
	Judged: block.ByValue, Rejudge: "judged=category", Prediction: predictionsView, Variables: notate(nil), Terms: terms("v"),
	Check: func(p block.Params) *block.ParamError {
		_, fault := parseNetwork(p)
		return fault
	},
	Adapt: adapt,
	Build: build,
}

// adapt gives the spec the columns, the variables and the judging that its settings name.
func adapt(spec *block.Spec, given block.Params) {
	if setting(given, "judged") == "category" {
		spec.Judged, spec.Rejudge = block.ByClass, "judged=number"
	}
	nodes, _ := parseNetwork(given) // Check reports a fault
	if len(nodes) == 0 {
		return
	}
	var ids []string
	for i, n := range nodes {
		spec.Columns.Read, ids = append(spec.Columns.Read, n.name), append(ids, variableID(i))
	}
	spec.Columns.Modelled, spec.Columns.Target = spec.Columns.Read, nodes[len(nodes)-1].name
	spec.Variables, spec.Terms = notate(nodes), terms(strings.Join(ids, " "))
}

func variableID(i int) string { return fmt.Sprint("v", i+1) }

func terms(variables string) []block.Term {
	return []block.Term{
		{Name: "variables", Label: "variables", Objective: block.ELBO, Estimated: true, Of: variables,
			TeX: `\sum_{#} \mathbb{E}_q \log p(v_{#} \mid [[@rows, ]]@theta)`},
		{Name: "conditionals", Label: "prior of the conditionals (−KL)", Objective: block.ELBO, Of: "theta",
			TeX: `-\mathrm{KL}(q(@theta) \,\|\, p(@theta))`},
	}
}

func notate(nodes []node) []block.Variable {
	variables := []block.Variable{
		{ID: "theta", Symbol: `\theta`, Name: "weights of the conditionals", When: "conditionals=net", Law: `\mathcal{N}(0, I)`, Story: "Draw the weights of the conditionals"},
		{ID: "theta", Symbol: `\theta`, Name: "weights of the conditionals", Kind: block.Fitted, Story: "Learn the weights of the conditionals"},
	}
	if nodes == nil {
		return append(variables, block.Variable{ID: "v", Symbol: "v", Name: "variables", Kind: block.Observed, In: "rows",
			Law: `p(\cdot \mid [[@rows, ]]@theta)`, Story: "Draw each variable, given those before it"})
	}
	for i, n := range nodes {
		var given []string
		if n.reads {
			given = append(given, "[[@rows, ]]")
		}
		for _, parent := range n.parents {
			given = append(given, "@"+variableID(parent)+", ")
		}
		variables = append(variables, block.Variable{ID: variableID(i), Symbol: fmt.Sprintf("v^{(%d)}", i+1), Name: n.name, Kind: block.Observed, In: "rows",
			Law: `p(\cdot \mid ` + strings.Join(given, "") + "@theta)", Story: fmt.Sprintf("Draw “%s”, given its parents", n.name)})
	}
	return slices.Clip(variables)
}
