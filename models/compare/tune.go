package compare

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
)

const varianceDial = "hinge variance"

// curveTrials is how many of HV's trials turn only its variance, which so gets a
// whole curve. Later ones may turn the net's settings too, as the other arms do:
// otherwise a better learning rate would pass for a better hinge.
const curveTrials = 5

// dialsOf says what a checked graph spends its budget on. A fixed variance comes first.
func dialsOf(g engine.Graph) (dials []Dial) {
	add := func(name string, factor float64, nodes []engine.Node, param string) {
		from := map[string]float64{}
		for _, node := range nodes {
			if value, ok := node.Params[param].(float64); ok && value > 0 {
				from[node.ID+"."+param] = value
			}
		}
		if len(from) > 0 {
			dials = append(dials, Dial{name, from, factor})
		}
	}
	hinges := withRole(g, block.Hinge)
	ofKind := func(kind string) []engine.Node {
		return slices.DeleteFunc(slices.Clone(hinges), func(n engine.Node) bool { return n.Params.Text("kind") != kind })
	}
	add(varianceDial, 4, ofKind(hv), "variance")
	add("learning rate", 3, g.Blocks, block.RateParam)
	add("weight decay", 10, g.Blocks, block.DecayParam)
	if dials != nil {
		return dials
	}
	// With no net, the task's priors are what regularises; a hinge replaces its side's.
	for _, side := range []string{"item", "user"} {
		unwired := slices.DeleteFunc(withRole(g, block.Task), func(n engine.Node) bool {
			return slices.ContainsFunc(g.Wires, func(w engine.Wire) bool { return w.To == n.ID+"."+side+"s" })
		})
		add(side+" prior variance", 4, unwired, side+"-variance")
	}
	if dials == nil {
		add("starting variance", 4, ofKind(lv), "variance")
	}
	return dials
}

// position counts the turns of each of an arm's dials.
type position []int

func (a *Arm) settingsAt(p position) Settings {
	s := Settings{}
	for i, dial := range a.Dials {
		for key, value := range dial.From {
			s[key] = block.FormatValue(value)
			if p[i] != 0 {
				s[key] = strconv.FormatFloat(value*math.Pow(dial.Factor, float64(p[i])), 'g', 3, 64)
			}
		}
	}
	return s
}

// movedBesidesVariance returns the settings that tuning has changed, but for a fixed variance.
func (a *Arm) movedBesidesVariance(s Settings) Settings {
	moved := Settings{}
	for _, dial := range a.Dials {
		for key, stored := range dial.From {
			if value, set := s[key]; set && dial.Name != varianceDial && value != block.FormatValue(stored) {
				moved[key] = value
			}
		}
	}
	return moved
}

// maxTurns is further than any setting's range reaches.
const maxTurns = 40

// nextSettings is a compass search on a logarithmic grid, as a function of the
// trials so far: it starts at the stored settings, repeats a step that helped, and
// otherwise tries the nearest untried point along one dial from the best. It
// returns nil if every valid point has been tried.
func (a *Arm) nextSettings(trials []Trial, beats func(a, b Trial) bool) Settings {
	best := make(position, len(a.Dials))
	tried := []position{best}
	var momentum position
	for i, leader := 0, 0; i < len(trials); i++ {
		if beats(trials[i], trials[leader]) {
			momentum = make(position, len(best))
			for k := range best {
				momentum[k] = max(-1, min(1, tried[i][k]-best[k]))
			}
			best, leader = tried[i], i
		}
		next := a.firstUntried(best, momentum, tried)
		if next == nil {
			return nil
		}
		tried = append(tried, next)
	}
	return a.settingsAt(tried[len(trials)])
}

func (a *Arm) firstUntried(best, momentum position, tried []position) position {
	try := func(step position) position {
		p := slices.Clone(best)
		for k := range step {
			p[k] += step[k]
		}
		if slices.ContainsFunc(tried, func(q position) bool { return slices.Equal(p, q) }) {
			return nil
		}
		if _, err := a.settingsAt(p).plan(a.Graph); err != nil {
			return nil
		}
		return p
	}
	if p := try(momentum); p != nil {
		return p
	}
	free := len(best)
	if a.Key == hv && len(tried) < curveTrials {
		free = min(free, 1)
	}
	for turns := 1; turns <= maxTurns; turns++ {
		for k := range free {
			for _, sign := range []int{1, -1} {
				step := make(position, len(best))
				step[k] = sign * turns
				if p := try(step); p != nil {
					return p
				}
			}
		}
	}
	return nil
}

// tuned names what an arm's dials turn.
func (a *Arm) tuned() string {
	var names []string
	for _, dial := range a.Dials {
		names = append(names, "the "+dial.Name)
	}
	return listed(names)
}

// listed joins phrases as in "a, b and c".
func listed(phrases []string) string {
	if len(phrases) < 2 {
		return strings.Join(phrases, "")
	}
	return strings.Join(phrases[:len(phrases)-1], ", ") + " and " + phrases[len(phrases)-1]
}
