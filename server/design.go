package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
)

// design plans a study and splits its data, whose label it returns. It trains nothing.
func (a *app) design(ctx context.Context, start api.StartStudy) (study *compare.Study, label string, err error) {
	if err := a.holdStudy(ctx, start); err != nil {
		return nil, "", err
	}
	_, set, label, err := a.load(start.Graph, start.Data)
	if err != nil {
		return nil, "", err
	}
	model := drawable(start.Graph)
	options := compare.Options{Seed: start.Seed, Seeds: start.Seeds, Budget: start.Budget, Quick: start.Quick, Baselines: samples.Baselines()}
	switch start.Kind {
	case compare.OfHinges:
		study, err = compare.Hinges(model, set, options)
	case compare.OfModels:
		var other engine.Graph
		if other, err = a.findGraph(ctx, start.Against); err == nil {
			card, _ := a.space.Data.Card(start.Data)
			other, _ = datasets.Adopt(other, card.Settings, a.blocks)
			study, err = compare.Models(model, other, set, options)
		}
	case compare.OfChains:
		study, err = compare.Chains(model, set, options)
	case compare.OfSettings:
		var ranges []compare.Range
		if ranges, err = parseRanges(start.Ranges); err == nil {
			study, err = compare.Sweep(model, set, ranges, start.Draws, options)
		}
	default:
		err = refusal.New("kind", fmt.Sprintf("there is no kind of study %q", start.Kind), "use hinges, models, sweep or chains")
	}
	return study, label, err
}

// findGraph takes a preset's name or a stored model's id.
func (a *app) findGraph(ctx context.Context, name string) (engine.Graph, error) {
	if graph, ok := samples.Preset(name); ok {
		return graph, nil
	}
	model, err := a.space.Models.Get(ctx, name)
	return model.Graph, err
}

func parseRanges(texts []string) (ranges []compare.Range, err error) {
	ranges = make([]compare.Range, len(texts))
	for i, text := range texts {
		parse := compare.ParseGrid
		if strings.Contains(text, ":") {
			parse = compare.ParseRandom
		}
		if ranges[i], err = parse(text); err != nil {
			return nil, err
		}
	}
	return ranges, nil
}

// checkStudy says what a study would do, and what else could be chosen.
func (a *app) checkStudy(r *http.Request, start api.StartStudy) (planned api.Planned, err error) {
	if plan, _ := engine.Check(start.Graph, a.blocks); plan != nil {
		planned.Settings = a.sweepable(plan.Graph)
		if planned.Others, err = a.others(r.Context(), plan); err != nil {
			return planned, err
		}
	}
	var preview web.Preview
	if study, _, err := a.design(r.Context(), start); err != nil {
		_, planned.Refusal = explain(err)
	} else {
		preview.Design, planned.Runs = study.Design.After(len(a.space.Studies.Looks(study.Split))), study.Progress().Total
	}
	preview.Runs, preview.Refusal = planned.Runs, planned.Refusal
	planned.Preview, err = web.Render(r.Context(), web.StudyPreview(preview))
	return planned, err
}

// others lists the presets that are judged as the plan is, and then the user's models.
func (a *app) others(ctx context.Context, plan *engine.Plan) (others []view.Entity, err error) {
	for _, preset := range samples.Presets() {
		if other, _ := engine.Check(preset, a.blocks); other != nil && other.Judged == plan.Judged {
			others = append(others, view.Entity{ID: preset.Name, Title: preset.Title})
		}
	}
	own, err := a.space.Models.List(ctx)
	for _, model := range own {
		others = append(others, view.Entity{ID: model.ID, Title: model.Title})
	}
	return others, err
}

// sweepable lists the settings of a checked graph, the hinges' first. Those of the
// data are left out, as every trial must have the same split.
func (a *app) sweepable(graph engine.Graph) (settings []api.Sweepable) {
	add := func(id string, declared []block.Param, given block.Params) {
		for _, param := range declared {
			grid, random := suggest(param, given[param.Name])
			settings = append(settings, api.Sweepable{Key: id + "." + param.Name, Label: id + ": " + param.Label, Grid: grid, Random: random})
		}
	}
	for _, role := range []block.Role{block.Hinge, block.Task, block.Perception} {
		for _, node := range graph.Blocks {
			if spec := a.blocks.SpecOf(node); spec.Role == role {
				add(node.ID, spec.Params, node.Params)
			}
		}
	}
	add("training", engine.TrainingParams(), graph.Training)
	return settings
}

// suggest returns allowed values around a setting's own, as a list and as a range.
// A setting that is not a number has the list for both.
func suggest(param block.Param, value any) (grid, random string) {
	var values []string
	for _, choice := range param.Choices {
		values = append(values, choice.Value)
	}
	var around []float64
	switch value := value.(type) {
	case int:
		centre := max(value, 2)
		around = []float64{float64(centre / 2), float64(centre), float64(2 * centre)}
	case float64:
		if value == 0 {
			value = 0.1
		}
		around = []float64{value / 10, value / 2.5, value, value * 2.5, value * 10}
	}
	for _, number := range around {
		text := strconv.FormatFloat(number, 'g', 7, 64)
		if _, fault := param.Parse(text); fault == nil && !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	if len(values) == 0 {
		values = append(values, block.FormatValue(value))
	}
	if grid = strings.Join(values, ", "); around == nil || len(values) == 1 {
		return grid, grid
	}
	return grid, values[0] + ":" + values[len(values)-1]
}
