package eval

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/block"
)

// Names orders names such as recall@50: the lead metric's family first, and each
// family by its cut-off.
func (m Metrics) Names(lead string) []string {
	leadFamily, _, _ := strings.Cut(lead, "@")
	parse := func(name string) (string, int) {
		family, digits, _ := strings.Cut(name, "@")
		cutoff, _ := strconv.Atoi(digits)
		return strings.TrimPrefix(family, leadFamily), cutoff
	}
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		familyA, cutoffA := parse(a)
		familyB, cutoffB := parse(b)
		return cmp.Or(cmp.Compare(familyA, familyB), cutoffA-cutoffB)
	})
}

// Lead names the metric that stands for the rest, or is empty if there are none.
func (m Metrics) Lead() string {
	for _, name := range slices.Concat([]string{"rmse", crps.Name, success.Name, leadMetric(block.ByRanking).Name, leadMetric(block.ByCompletion).Name, leadMetric(block.ByLinks).Name}, m.Names("")) {
		if _, measured := m[name]; measured {
			return name
		}
	}
	return ""
}
