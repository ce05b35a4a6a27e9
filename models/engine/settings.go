package engine

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// SetAll is Graph.Set for several settings. It swaps blocks first, because a swap resets a block's settings.
func SetAll[V any](g *Graph, settings map[string]V) (err error) {
	for _, swaps := range []bool{true, false} {
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if strings.HasSuffix(key, ".type") == swaps {
				err = errors.Join(err, g.Set(key, settings[key]))
			}
		}
	}
	return err
}
