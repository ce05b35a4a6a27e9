package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

const (
	// MaxLive is how many runs may be running or paused at once.
	MaxLive = 4
	// maxIdle is how many runs stay in memory while nobody trains or uses them.
	maxIdle = 4
)

// Runs owns the run folders and the goroutines that train them. It is safe for
// concurrent use.
type Runs struct {
	*tenancy
	dir string
	// loading is held while a run is created, read from disk or deleted, so that a
	// folder is never open twice. It is taken before mu.
	loading sync.Mutex

	mu     sync.Mutex
	open   []*Run // the least recently used first
	closed bool
}

// Start creates a run and trains it. Prepare, if not nil, may pause or pace the
// run before it begins. Release the run when done with it; it trains on.
func (rs *Runs) Start(spec runs.Spec, prepare func(*Run)) (*Run, error) {
	rs.loading.Lock()
	defer rs.loading.Unlock()
	if _, err := rs.room(); err != nil {
		return nil, err
	}
	spec.Threads = rs.Threads
	dir, err := runs.NewDir(rs.dir, spec.Plan.Graph.Name)
	if err != nil {
		return nil, err
	}
	created, err := runs.Create(dir, spec)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	run := rs.adopt(filepath.Base(dir), created)
	if prepare != nil {
		prepare(run)
	}
	if err = rs.Seat.Admit(run.Trainer()); err == nil {
		err = run.train()
	}
	if err != nil {
		rs.forget(run.Name)
		run.Release()
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return run, nil
}

// Build returns a model as Start would train it, but with no run. Close it when done.
func (rs *Runs) Build(spec runs.Spec) (*engine.Trainer, error) {
	trainer, err := engine.New(spec.Plan, spec.Split, engine.Options{Seed: spec.Seed, Threads: rs.Threads})
	if err != nil {
		return nil, err
	}
	if err := rs.Seat.Admit(trainer); err != nil {
		trainer.Close()
		return nil, err
	}
	return trainer, nil
}

// Acquire returns a run, which stays in memory until it is released.
func (rs *Runs) Acquire(name string) (*Run, error) {
	if run := rs.use(name, (*Run).training); run != nil {
		return run, nil
	}
	rs.loading.Lock()
	defer rs.loading.Unlock()
	dir, stored, err := rs.locate(name)
	// The command line may have resumed or replaced a run since it was read.
	current := func(run *Run) bool {
		known := run.Summary()
		return run.training() || err == nil && known.Created.Equal(stored.Created) && known.Epoch >= stored.Epoch
	}
	if run := rs.use(name, current); run != nil {
		return run, nil
	}
	rs.forget(name)
	if err != nil {
		return nil, err
	}
	if stored.Status.Live() {
		return nil, trainedElsewhere(name)
	}
	opened, err := runs.Open(dir, rs.Threads)
	if err != nil {
		return nil, err
	}
	return rs.adopt(name, opened), nil
}

// Delete stops a run and removes its folder. It leaves alone a folder that is not
// recognisably a run, which may hold something else.
func (rs *Runs) Delete(name string) error {
	rs.loading.Lock()
	defer rs.loading.Unlock()
	rs.forget(name)
	dir, stored, err := rs.locate(name)
	if err != nil {
		return err
	}
	if stored.Status.Live() {
		return trainedElsewhere(name)
	}
	return os.RemoveAll(dir)
}

func trainedElsewhere(name string) error {
	return refusal.New(name, "another process is training this", "wait for it, or stop it where it was started")
}

func (rs *Runs) locate(name string) (dir string, stored runs.Summary, err error) {
	dir, found := folderIn(rs.dir, name)
	if !found || studies.Is(dir) {
		return "", stored, notFound("run", name)
	}
	stored, err = runs.Summarize(dir)
	return dir, stored, err
}

// use returns an open run that passes a test, with one more user, or nil.
func (rs *Runs) use(name string, passes func(*Run) bool) *Run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	at := rs.index(name)
	if at < 0 || !passes(rs.open[at]) {
		return nil
	}
	run := rs.open[at]
	run.users++
	rs.open = append(slices.Delete(rs.open, at, at+1), run)
	return run
}

func (rs *Runs) index(name string) int {
	return slices.IndexFunc(rs.open, func(run *Run) bool { return run.Name == name })
}

// adopt registers a run with one user, in place of any that had its name.
func (rs *Runs) adopt(name string, opened *runs.Run) *Run {
	rs.forget(name)
	run := &Run{Run: opened, Name: name, owner: rs, users: 1, gone: make(chan struct{})}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.open = append(rs.open, run)
	return run
}

// forget stops a run, tells its watchers and drops it from memory.
func (rs *Runs) forget(name string) {
	rs.mu.Lock()
	at := rs.index(name)
	if at < 0 {
		rs.mu.Unlock()
		return
	}
	run := rs.open[at]
	rs.open = slices.Delete(rs.open, at, at+1)
	rs.mu.Unlock()

	run.Stop()
	close(run.gone)
	run.Close()
}

// trim closes the least recently used idle runs. The caller holds mu.
func (rs *Runs) trim() {
	idle := 0
	for at, run := range slices.Backward(rs.open) {
		if run.users > 0 || run.training() {
			continue
		}
		if idle++; idle > maxIdle || idle > 1 && rs.Frugal {
			run.Close()
			rs.open = slices.Delete(rs.open, at, at+1)
		}
	}
}

// admit refuses to train a run that was dropped, or one too many. The caller holds mu.
func (rs *Runs) admit(run *Run) error {
	if rs.closed || !slices.Contains(rs.open, run) {
		return refusal.New(run.Name, "the run has been closed", "open it again")
	}
	var live []string
	for _, other := range rs.open {
		if other.training() {
			live = append(live, other.Name)
		}
	}
	return refuseIfFull(live, cmp.Or(rs.Share.Runs, MaxLive), "runs are running or paused")
}

// refuseIfFull names what is live when there is no room for more.
func refuseIfFull(live []string, limit int, what string) error {
	if len(live) < limit {
		return nil
	}
	slices.Sort(live)
	return refusal.New("", fmt.Sprintf("%d %s already", len(live), what), "wait, or open one under Runs and stop it: "+strings.Join(live, ", "))
}

func (rs *Runs) close() {
	rs.loading.Lock()
	defer rs.loading.Unlock()
	rs.mu.Lock()
	rs.closed = true
	open := slices.Clone(rs.open)
	rs.mu.Unlock()

	var stopping sync.WaitGroup
	for _, run := range open {
		stopping.Go(func() { rs.forget(run.Name) })
	}
	stopping.Wait()
}
