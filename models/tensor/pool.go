package tensor

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// Pool runs loops on a fixed set of threads, without allocating. One goroutine
// uses it at a time; inside a loop's body, use Serial.
//
// Training steps are made of loops that last microseconds, so idle helpers spin
// for a moment before they sleep.
type Pool struct {
	_       cpu.CacheLinePad
	serial  []*Pool
	wake    chan struct{}
	helpers sync.WaitGroup
	closed  bool

	// The current loop. A helper reads these only after claiming a chunk.
	body     func(lo, hi, worker int)
	n, grain int

	unclaimed  atomic.Uint64 // the range of chunks, as first<<32 | end
	unfinished atomic.Int64
	sleepers   atomic.Int32
	panicked   atomic.Pointer[any]

	_       cpu.CacheLinePad
	product product
	panel   []float32
	_       cpu.CacheLinePad
}

// idleSpins lasts about a tenth of a millisecond.
const idleSpins = 60000

// NewPool starts a pool. Zero threads, or more than there are processors, means
// one per processor. Call Close when done with it.
func NewPool(threads int) *Pool {
	if limit := runtime.GOMAXPROCS(0); threads <= 0 || threads > limit {
		threads = limit
	}
	p := &Pool{wake: make(chan struct{}, threads)}
	p.product.bind(p)
	for worker := range threads {
		alone := &Pool{}
		alone.serial = []*Pool{alone}
		alone.product.bind(alone)
		p.serial = append(p.serial, alone)
		if worker > 0 {
			p.helpers.Go(func() { p.help(worker) })
		}
	}
	return p
}

// Threads returns the number of workers, which are numbered from 0.
func (p *Pool) Threads() int { return len(p.serial) }

// Serial returns the one-thread pool that belongs to a worker.
func (p *Pool) Serial(worker int) *Pool { return p.serial[worker] }

// Close stops the helpers. The pool then runs loops on the caller's thread.
func (p *Pool) Close() {
	if !p.closed {
		p.closed = true
		close(p.wake)
		p.helpers.Wait()
	}
}

// Chunks returns the number of chunks that For cuts n items into.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// For calls body on [0, grain), [grain, 2·grain), ... up to n, and waits. The
// chunks depend on n and grain alone; which worker runs which does not repeat.
// A panic in body is raised again in the caller.
//
// A closure that captures variables is allocated at each call, so a hot loop
// passes a function value that was made once.
func (p *Pool) For(n, grain int, body func(lo, hi, worker int)) {
	chunks := Chunks(n, grain)
	if chunks <= 1 || len(p.serial) == 1 || p.closed {
		for lo := 0; lo < n; lo += grain {
			body(lo, min(lo+grain, n), 0)
		}
		return
	}
	p.body, p.n, p.grain = body, n, grain
	p.unfinished.Store(int64(chunks))
	p.unclaimed.Store(uint64(chunks))
	for range min(int(p.sleepers.Load()), chunks-1) {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
	for p.runChunk(0) {
	}
	for spin := 1; p.unfinished.Load() > 0; spin++ {
		relax(spin)
	}
	p.body = nil
	if value := p.panicked.Swap(nil); value != nil {
		panic(*value)
	}
}

// relax is one turn of a busy wait. Now and then it lets other goroutines run.
func relax(spin int) {
	if spin%512 == 0 {
		runtime.Gosched()
	}
}

func (p *Pool) help(worker int) {
	for {
		for spin := 1; spin < idleSpins; spin++ {
			if p.runChunk(worker) {
				spin = 0
			} else {
				relax(spin)
			}
		}
		p.sleepers.Add(1)
		_, open := <-p.wake
		p.sleepers.Add(-1)
		if !open {
			return
		}
	}
}

// runChunk claims and runs one chunk, if any is left. The caller takes from the
// front and helpers from the back, so that rows tend to stay in one core's cache.
func (p *Pool) runChunk(worker int) bool {
	for {
		claim := p.unclaimed.Load()
		first, end := claim>>32, claim&(1<<32-1)
		if first >= end {
			return false
		}
		chunk, rest := first, claim+1<<32
		if worker > 0 {
			chunk, rest = end-1, claim-1
		}
		if p.unclaimed.CompareAndSwap(claim, rest) {
			p.run(int(chunk), worker)
			return true
		}
	}
}

func (p *Pool) run(chunk, worker int) {
	defer func() {
		if value := recover(); value != nil {
			kept := value
			p.panicked.Store(&kept)
		}
		p.unfinished.Add(-1)
	}()
	p.body(chunk*p.grain, min((chunk+1)*p.grain, p.n), worker)
}
