package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
)

// Memory returns the bytes that training will hold: every array that the blocks
// can reach, and the copies of the last and the best epoch. Building only reserves
// those arrays, so the answer comes before any of that memory is used.
func (t *Trainer) Memory() int64 {
	found := arrays{seen: map[reference]bool{}}
	for _, built := range t.blocks {
		found.walk(reflect.ValueOf(built))
	}
	found.walk(reflect.ValueOf(t.judge))
	size := found.size()
	for _, array := range t.state.Arrays {
		size += int64(len(array.Bytes))
		if t.stopsEarly() && !array.Optimiser {
			size += int64(len(array.Bytes))
		}
	}
	return size
}

// checkRoom turns a build's outcome into a refusal if the model cannot fit in memory.
func (t *Trainer) checkRoom(built error) error {
	var what string
	var largest *part
	limit := tensor.MemoryLimit()
	if built == nil {
		needed := t.Memory()
		if needed <= limit {
			return nil
		}
		what = fmt.Sprintf("the model needs at least %s of memory, and the limit here is %s", FormatBytes(needed), FormatBytes(limit))
		largest = slices.MaxFunc(t.Plan.order, func(a, b *part) int { return t.stateOf(a) - t.stateOf(b) })
	} else if errors.Is(built, errNoRoom) {
		what = fmt.Sprintf("the model needs more memory than is left of the %s here", FormatBytes(limit))
		largest = t.Plan.order[min(len(t.blocks), len(t.Plan.order)-1)]
	} else {
		return built
	}
	// Give the pages back. The runtime would clear those it kept before the next build, and so use them after all.
	t.blocks, t.outputs, t.batches, t.judge, t.state = nil, nil, nil, nil, block.State{}
	debug.FreeOSMemory()
	return refusal.New(largest.id, what, "use smaller layers, fewer dimensions or a smaller vocabulary")
}

func (t *Trainer) stateOf(p *part) (size int) {
	for _, array := range t.state.Arrays {
		if strings.HasPrefix(array.Name, p.id+"/") {
			size += len(array.Bytes)
		}
	}
	return size
}

// FormatBytes writes a size roughly.
func FormatBytes(size int64) string {
	switch {
	case size < 1e6:
		return fmt.Sprintf("%.0f kB", math.Ceil(float64(size)/1e3))
	case size < 1e9:
		return fmt.Sprintf("%.0f MB", float64(size)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(size)/1e9)
}

// arrays finds the slices that values lead to, so that a block need not list its own.
type arrays struct {
	seen  map[reference]bool
	spans [][2]uintptr
}

type reference struct {
	address uintptr
	to      reflect.Type
}

func (a *arrays) first(v reflect.Value) bool {
	key := reference{v.Pointer(), v.Type()}
	defer func() { a.seen[key] = true }()
	return !a.seen[key]
}

func (a *arrays) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		a.walk(v.Elem())
	case reflect.Pointer:
		// Other goroutines use the pool and the data, which is in memory already.
		if to := v.Type().Elem(); to != reflect.TypeFor[tensor.Pool]() && to.PkgPath() != reflect.TypeFor[data.Set]().PkgPath() && a.first(v) {
			a.walk(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			a.walk(v.Field(i))
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			a.walk(value)
		}
	case reflect.Slice:
		a.spans = append(a.spans, [2]uintptr{v.Pointer(), v.Pointer() + uintptr(v.Cap())*v.Type().Elem().Size()})
		fallthrough
	case reflect.Array:
		if kind := v.Type().Elem().Kind(); kind <= reflect.Complex128 || kind == reflect.String || v.Kind() == reflect.Slice && !a.first(v) {
			return
		}
		for i := range v.Len() {
			a.walk(v.Index(i))
		}
	}
}

// size counts memory that several slices share once.
func (a *arrays) size() (total int64) {
	slices.SortFunc(a.spans, func(x, y [2]uintptr) int { return cmp.Compare(x[0], y[0]) })
	var end uintptr
	for _, span := range a.spans {
		if span[1] > end {
			total, end = total+int64(span[1]-max(span[0], end)), span[1]
		}
	}
	return total
}
