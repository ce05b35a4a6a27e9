package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
)

const coverageMetric = "coverage@90"

// Report is a run as the strip above the views shows it.
type Report struct {
	runs.Summary
	Lead eval.Metric
}

// score is a test metric beside its baseline's, written out.
type score struct{ Name, Value, Baseline string }

// scores returns a result's test metrics: the lead metric, and then the others by
// name and cut-off.
func scores(result *engine.Result, lead string) []score {
	if result == nil {
		return nil
	}
	rank := func(name string) int {
		first := append([]string{lead, "rmse", "mae", coverageMetric}, eval.LeadNames()...)
		if at := slices.Index(first, name); at >= 0 {
			return at
		}
		return len(first)
	}
	names := slices.SortedFunc(maps.Keys(result.Metrics), func(a, b string) int {
		stemA, _, _ := strings.Cut(a, "@")
		stemB, _, _ := strings.Cut(b, "@")
		return cmp.Or(rank(a)-rank(b), cmp.Compare(stemB, stemA), len(a)-len(b), cmp.Compare(a, b))
	})
	list := make([]score, len(names))
	for i, name := range names {
		list[i] = score{name, formatMetric(result.Metrics[name]), "–"}
		if result.Baseline != nil {
			if value, measured := result.Baseline.Metrics[name]; measured {
				list[i].Baseline = formatMetric(value)
			}
		}
	}
	return list
}

// coverage is empty unless the run predicts values with intervals.
func (r Report) coverage() string {
	if r.Result != nil {
		if share, measured := r.Result.Metrics[coverageMetric]; measured {
			return fmt.Sprintf("%.1f%%", 100*share)
		}
	}
	return ""
}

func (r Report) failures() []block.Failure {
	if r.Result == nil {
		return nil
	}
	return r.Result.Failures
}

func (r Report) baselineName() string {
	if r.Result == nil || r.Result.Baseline == nil {
		return "baseline"
	}
	return r.Result.Baseline.Name
}
