package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/view"
)

// ParseGrid reads KEY=a,b,c. The sizes within one list of layers have spaces between.
func ParseGrid(arg string) (Range, error) {
	key, list, _ := strings.Cut(arg, "=")
	r := Range{Key: key}
	for value := range strings.SplitSeq(list, ",") {
		if value = strings.TrimSpace(value); !slices.Contains(r.Values, value) {
			r.Values = append(r.Values, value)
		}
	}
	if list == "" {
		return r, refusal.New(arg, "the grid has no values", "write ID.PARAMETER=a,b,c, as in hinge.variance=0.01,0.1,1")
	}
	return r, nil
}

// ParseRandom reads KEY=low:high.
func ParseRandom(arg string) (Range, error) {
	key, ends, _ := strings.Cut(arg, "=")
	lowText, highText, _ := strings.Cut(ends, ":")
	low, lowErr := strconv.ParseFloat(lowText, 64)
	high, highErr := strconv.ParseFloat(highText, 64)
	if lowErr != nil || highErr != nil || !(low < high) || math.IsInf(high-low, 0) {
		return Range{}, refusal.New(arg, "this is not a range of numbers", "write ID.PARAMETER=low:high, as in hinge.variance=0.001:1")
	}
	return Range{Key: key, Low: low, High: high}, nil
}

// logarithmic reports whether positive values span a factor of ten or more.
func logarithmic(low, high float64) bool { return low > 0 && high >= 10*low }

// draw picks a value from a random range, evenly in its logarithm if it is wide.
func (r Range) draw(u float64, whole bool) string {
	low, high := r.Low, r.High
	if whole {
		high++ // so that the floor reaches High
	}
	value := low + u*(high-low)
	if logarithmic(r.Low, r.High) {
		value = low * math.Pow(high/low, u)
	}
	if whole {
		return strconv.Itoa(int(value))
	}
	return block.FormatValue(min(max(rounded(value, 4), low), high))
}

// Sweep designs a search over settings: every combination of the grids, each with
// the same draws from the random ranges. Validation data chooses one, and only
// that one is scored on the test rows. The options' budget and baselines are not used.
func Sweep(model engine.Graph, set *data.Set, ranges []Range, draws int, o Options) (*Study, error) {
	plan, err := check(model)
	if err != nil {
		return nil, err
	}
	candidates, err := candidatesOf(plan, ranges, draws, o.Seed)
	if err != nil {
		return nil, err
	}
	d, err := newDesigner(OfSettings, plan, set, Options{Seed: o.Seed, Seeds: cmp.Or(o.Seeds, 1)})
	if err != nil {
		return nil, err
	}
	if err := d.addArm("best", cmp.Or(model.Name, "best"), view.Lead, plan.Graph); err != nil {
		return nil, err
	}
	d.Swept, d.Candidates, d.Budget = ranges, candidates, len(candidates)
	return Restore(d.Design, d.split, nil, nil)
}

func candidatesOf(plan *engine.Plan, ranges []Range, draws int, seed int64) ([]Settings, error) {
	g := plan.Graph
	if len(ranges) == 0 {
		return nil, refusal.New("", "the sweep has nothing to vary", "give it a grid or a random range")
	}
	random := slices.ContainsFunc(ranges, func(r Range) bool { return r.Values == nil })
	if !random {
		draws = 1
	}
	if draws < 1 || draws > MaxTrials {
		return nil, refusal.New("trials", fmt.Sprintf("%d is out of range", draws), fmt.Sprintf("use 1 to %d", MaxTrials))
	}
	candidates := make([]Settings, draws)
	for i := range candidates {
		candidates[i] = Settings{}
	}
	for i, r := range ranges {
		if err := r.check(g, ranges[:i]); err != nil {
			return nil, err
		}
		if len(candidates)*len(r.Values) > MaxTrials {
			return nil, refusal.New(r.Key, fmt.Sprintf("the sweep would have over %d trials", MaxTrials), "use fewer values")
		}
		candidates = r.spread(candidates, g, rng.Seed(seed).For("sweep").For(r.Key), draws)
	}
	for _, settings := range candidates {
		if changed, err := settings.plan(g); err != nil {
			return nil, err
		} else if readsOtherwise(plan, changed) {
			return nil, changesData(settings.String())
		}
	}
	return candidates, nil
}

func (r Range) check(g engine.Graph, earlier []Range) error {
	if slices.ContainsFunc(earlier, func(other Range) bool { return other.Key == r.Key }) {
		return refusal.New(r.Key, "the sweep names this setting twice", "give it one grid or one range")
	}
	if r.Key == "training.split" || strings.HasPrefix(r.Key, withRole(g, block.Data)[0].ID+".") {
		return changesData(r.Key)
	}
	return nil
}

func changesData(where string) error {
	return refusal.New(where, "this setting changes the data, and a sweep's trials share one split", "run one sweep for each of its values")
}

// spread gives the range's setting to the candidates, which come in groups that
// have one for each draw.
func (r Range) spread(candidates []Settings, g engine.Graph, key rng.Key, draws int) (more []Settings) {
	if r.Values == nil {
		whole := isWhole(g, r.Key)
		for i, settings := range candidates {
			stream := key.At(i % draws).Stream()
			settings[r.Key] = r.draw(stream.Float64(), whole)
		}
		return candidates
	}
	for group := range slices.Chunk(candidates, draws) {
		for _, value := range r.Values {
			for _, settings := range group {
				more = append(more, maps.Clone(settings))
				more[len(more)-1][r.Key] = value
			}
		}
	}
	return more
}

// isWhole reports whether a checked graph's setting takes whole numbers only.
func isWhole(g engine.Graph, key string) bool {
	id, name, _ := strings.Cut(key, ".")
	params := g.Training
	if at := slices.IndexFunc(g.Blocks, func(n engine.Node) bool { return n.ID == id }); at >= 0 {
		params = g.Blocks[at].Params
	}
	switch params[name].(type) {
	case int, []int:
		return true
	}
	return false
}
