package script

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/view"
)

// trained is a finished run or study.
type trained struct {
	object
	*Reply
}

func runEntries() []entry {
	entries := []entry{
		{"train(model, data=None, seed=1)", "Trains a model, by default on its sample, and returns the Run. A result in the cache returns at once.",
			func(e *execution, m *model, data Data, seed int64) (*trained, error) {
				return askTrained(e, "Run", Request{Verb: Train, Data: data, Seed: seed}, m, nil)
			}},
		{"compare(model, against=None, data=None, seed=1, seeds=1, budget=0, baselines=True)",
			"Compares a model's ZV, HV and LV forms, or two models, on paired seeds, after `budget` tuning trials an arm. Returns the Study. Without `baselines`, only the simplest is shown.",
			func(e *execution, m, against *model, data Data, seed int64, seeds, budget int, baselines bool) (*trained, error) {
				return askTrained(e, "Study", Request{Verb: Compare, Data: data, Seed: seed, Seeds: seeds, Budget: budget, Baselines: baselines}, m, against)
			}},
		{"Run.metric", "The name of the metric that the run is judged by.", func(t *trained) string { return t.Metric }},
		{"Run.score", "That metric on the test data.", func(t *trained) (view.Number, error) {
			score, measured := t.Result.Metrics[t.Metric]
			if !measured {
				return 0, fmt.Errorf("the run held out no test data, and so has no score")
			}
			return score, nil
		}},
		{"Run.metrics", "A dict of every test metric.", func(t *trained) eval.Metrics { return t.Result.Metrics }},
		{"Run.validation", "The same on validation data. Choose settings by these.", func(t *trained) eval.Metrics { return t.Result.Validation }},
		{"Run.objective", "The final value of the objective. Higher is better.", func(t *trained) view.Number { return t.Result.Objective.Value }},
		{"Run.objective_kind", "What that is, such as `elbo`, `map` or `trace`.", func(t *trained) string { return string(t.Result.Objective.Kind) }},
		{"Run.terms", "A dict of the objective's terms.", func(t *trained) map[string]view.Number { return t.Result.Objective.Terms }},
		{"Run.variance", "The first hinge's σ², or None.", func(t *trained) any {
			if t.Result.Hinge == nil {
				return nil
			}
			return t.Result.Hinge.Variance
		}},
		{"Run.epochs", "The number of epochs that it ran.", func(t *trained) int { return t.Result.Epochs }},
		{"Study.metric", "The name of the metric that ranks the arms.", func(t *trained) string { return t.Metric }},
		{"Study.verdict", "The result in a sentence.", func(t *trained) string { return t.Report.Verdict }},
		{"Study.scores", "A dict from each arm, such as `hv`, `a` or `baseline`, to an array of its test metric on each seed.", (*trained).scores},
		{"Study.winner(a, b)", "Whichever of two arms is clearly better by the paired test, or None.", (*trained).winner},
	}
	for _, owner := range []string{"Run", "Study"} {
		entries = append(entries,
			entry{owner + ".views", "The names of its views.", (*trained).words},
			entry{owner + ".view(name=None, user=None, item=None, top=None, given=None)", "A view to show, as the workbench draws it. `given` fixes a network's variables, as in `[\"cough=yes\"]`.",
				func(t *trained, name, user, item string, top int, given []string) (*figure, error) {
					live, err := t.live(name, user, item, top, given)
					return newFigure(Output{Kind: LiveOutput, Live: &live}), err
				}},
			entry{owner + ".table(view, user=None, item=None, top=None, given=None)", "All the numbers of a view.",
				func(e *execution, t *trained, name, user, item string, top int, given []string) (*table, error) {
					live, err := t.live(name, user, item, top, given)
					if err != nil {
						return nil, err
					}
					return askTable(e, Request{Verb: ReadView, View: live})
				}})
	}
	return append(entries,
		entry{"Run.array(view)", "A view's numeric columns. `hinge-mean` and `hinge-variance` give the posterior, with a row for each item.",
			func(e *execution, t *trained, name string) (*array, error) {
				read, err := askTable(e, Request{Verb: ReadView, View: Live{Subject: t.Subject, View: name}})
				if err != nil {
					return nil, err
				}
				return read.array(), nil
			}})
}

func askTrained(e *execution, kind string, request Request, m, against *model) (t *trained, err error) {
	if request.Model, err = m.graph.YAML(); err == nil && against != nil {
		request.Against, err = against.graph.YAML()
	}
	if err != nil {
		return nil, err
	}
	t = &trained{}
	t.object = object{kind, t}
	t.Reply, err = e.ask(request)
	return t, err
}

func (t *trained) words() []string { return t.Views }

func (t *trained) String() string { return t.kind + "(" + t.Subject.Run + t.Subject.Study + ")" }

func (t *trained) live(name, user, item string, top int, given []string) (Live, error) {
	if name == "" {
		name = t.Lead
	} else if !slices.Contains(t.Views, name) {
		return Live{}, fmt.Errorf("there is no view %.60q; use one of %s", name, strings.Join(t.Views, ", "))
	}
	return Live{Subject: t.Subject, View: name, Query: view.Query{User: user, Item: item, Top: top, Given: given}}, nil
}

func (t *trained) scores() map[string]*array {
	arms, scores := maps.Clone(t.Report.Arms), map[string]*array{}
	if t.Report.Baseline != nil {
		arms["baseline"] = *t.Report.Baseline
	}
	for key, arm := range arms {
		values := make([]float64, len(arm.Values))
		for i, value := range arm.Values {
			values[i] = float64(value)
		}
		scores[key] = vector(values)
	}
	return scores
}

func (t *trained) winner(a, b string) (any, error) {
	arms := t.scores()
	for _, key := range []string{a, b} {
		if arms[key] == nil {
			return nil, fmt.Errorf("there is no arm %.60q; use one of %s", key, strings.Join(slices.Sorted(maps.Keys(arms)), ", "))
		}
	}
	var tested []string
	for _, pair := range t.Report.Pairs {
		if tested = append(tested, pair.A+" with "+pair.B); pair.A != a && pair.A != b || pair.B != a && pair.B != b {
			continue
		} else if pair.Winner == "" {
			return nil, nil
		}
		return pair.Winner, nil
	}
	// None would say that the two were tested, and did not differ.
	return nil, fmt.Errorf("%s is not compared with %s, only %s", a, b, strings.Join(tested, ", "))
}

func (t *trained) show(e *execution) error {
	if err := e.emit(Output{Kind: LiveOutput, Live: &Live{Subject: t.Subject, View: t.Lead}}); err != nil {
		return err
	}
	if t.Subject.Study != "" {
		return e.print(t.Report.Verdict)
	}
	if score, measured := t.Result.Metrics[t.Metric]; measured && !math.IsNaN(float64(score)) {
		return e.print(fmt.Sprintf("test %s = %.4g", t.Metric, score))
	}
	return nil
}
