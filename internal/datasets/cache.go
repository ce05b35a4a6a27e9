package datasets

import (
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bdl-studio/studio/models/data"
)

// The cache holds this many sets, and no more of them than have this many values
// together: about 500 MB. The one last asked for stays, whatever its size.
const (
	maxCachedSets   = 6
	maxCachedValues = 40_000_000
	// A set of more values than this makes way before its files are read with other options.
	largeSet = 5_000_000
)

// cache holds loaded sets. A set is read once however many ask for it, and reading
// one keeps nobody from another.
type cache struct {
	mu      sync.Mutex
	entries []*cached // the least recently used first
}

type cached struct {
	source, options string // as JSON
	read            func() (*data.Set, error)
	values          atomic.Int64
}

func asKey(value any) string {
	text, _ := json.Marshal(value) // names, manifests and checked options always encode
	return string(text)
}

// load returns what read gives for a source and options. It forgets a failure.
func (c *cache) load(source any, options data.Options, read func() (*data.Set, error)) (*data.Set, error) {
	entry := c.use(&cached{source: asKey(source), options: asKey(options), read: sync.OnceValues(read)})
	set, err := entry.read()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.entries = slices.DeleteFunc(c.entries, func(other *cached) bool { return other == entry })
		return nil, err
	}
	entry.values.Store(int64(set.Ratings.Len() + set.Content.Values.Len() + set.UserContent.Values.Len() + set.Links.Len() +
		set.Table.Inputs.Rows*len(set.Table.Inputs.Columns) + len(set.Series.Times) + len(set.Events.Times) + len(set.Transitions.States.Data)))
	var values int64
	for at, kept := range slices.Backward(c.entries) {
		values += kept.values.Load()
		if newer := len(c.entries) - 1 - at; newer >= maxCachedSets || newer > 0 && values > maxCachedValues {
			c.entries = slices.Delete(c.entries, 0, at+1)
			break
		}
	}
	return set, nil
}

// use returns the entry like the given one, or else that one, and makes it the most recent.
func (c *cache) use(entry *cached) *cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.entries, func(e *cached) bool { return e.source == entry.source && e.options == entry.options }); at >= 0 {
		entry = c.entries[at]
		c.entries = slices.Delete(c.entries, at, at+1)
	}
	c.entries = slices.DeleteFunc(c.entries, func(e *cached) bool { return e.source == entry.source && e.values.Load() > largeSet })
	c.entries = append(c.entries, entry)
	return entry
}

func (c *cache) drop(source any) {
	key := asKey(source)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e *cached) bool { return e.source == key })
}
