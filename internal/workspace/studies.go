package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
)

const (
	// MaxLiveStudies is low because each study can use every processor.
	MaxLiveStudies = 2
	maxIdleStudies = 2
)

// Studies owns the comparisons and sweeps, whose folders lie among the runs', and
// the goroutines that run them. It is safe for concurrent use.
type Studies struct {
	*tenancy
	dir string

	// mu is held while a study is read, stopped or deleted. No study's goroutine takes it.
	mu     sync.Mutex
	open   []*Study // the least recently used first
	closed bool
}

// Study is a comparison or a sweep held in memory. It runs whoever is watching.
type Study struct {
	*studies.Study
	Name string

	owner *Studies
	gone  chan struct{}

	// The owner's mu guards these.
	users   int
	attempt *attempt // the last one, if any
}

// Looks names the runs and studies that have been scored on a split's test rows.
func (ss *Studies) Looks(split *eval.Split) []string { return studies.Looks(ss.dir, split) }

// Start stores a planned study, sets it running, and returns its name.
func (ss *Studies) Start(planned *compare.Study, data string) (string, error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	stem := planned.Design.Model + "-compare"
	if kind := planned.Design.Kind; kind == compare.OfSettings || kind == compare.OfChains {
		stem = planned.Design.Model + "-" + string(kind)
	}
	if err := ss.admit(); err != nil {
		return "", err
	}
	if _, err := ss.room(); err != nil {
		return "", err
	}
	dir, err := runs.NewDir(ss.dir, stem)
	if err != nil {
		return "", err
	}
	created, err := studies.Create(dir, planned, data)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	study := ss.adopt(filepath.Base(dir), created)
	return study.Name, study.begin()
}

// Acquire returns a study, which stays in memory until it is released.
func (ss *Studies) Acquire(name string) (*Study, error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	study := ss.find(name)
	if study == nil || !study.running() {
		dir, stored, err := ss.locate(name)
		// The command line may have resumed or replaced a study since it was read.
		if err != nil || study == nil || !study.Summary().Created.Equal(stored.Created) || study.Progress().Done < stored.Progress.Done {
			ss.forget(name)
			if err != nil {
				return nil, err
			}
			opened, err := studies.Open(dir)
			if err != nil {
				return nil, err
			}
			study = ss.adopt(name, opened)
		}
	}
	study.users++
	ss.open = append(slices.DeleteFunc(ss.open, func(other *Study) bool { return other == study }), study)
	return study, nil
}

// Delete stops a study and removes its folder.
func (ss *Studies) Delete(name string) error {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.forget(name)
	dir, _, err := ss.locate(name)
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// locate finds a study that this process is not running, and refuses it if another is.
func (ss *Studies) locate(name string) (dir string, stored studies.Summary, err error) {
	dir, found := folderIn(ss.dir, name)
	if !found || !studies.Is(dir) {
		return "", stored, notFound("comparison", name)
	}
	if stored, err = studies.Summarize(dir); err == nil && stored.Status.Live() {
		err = trainedElsewhere(name)
	}
	return dir, stored, err
}

func (ss *Studies) find(name string) *Study {
	if at := slices.IndexFunc(ss.open, func(study *Study) bool { return study.Name == name }); at >= 0 {
		return ss.open[at]
	}
	return nil
}

func (ss *Studies) adopt(name string, opened *studies.Study) *Study {
	ss.forget(name)
	opened.Frugal = ss.Frugal
	study := &Study{Study: opened, Name: name, owner: ss, gone: make(chan struct{})}
	ss.open = append(ss.open, study)
	return study
}

// forget stops a study, tells its watchers and drops it from memory.
func (ss *Studies) forget(name string) {
	if study := ss.find(name); study != nil {
		study.halt()
		close(study.gone)
		ss.open = slices.DeleteFunc(ss.open, func(other *Study) bool { return other == study })
	}
}

func (ss *Studies) admit() error {
	if ss.closed {
		return refusal.New("", "the workspace has been closed", "start studio again")
	}
	var live []string
	for _, study := range ss.open {
		if study.running() {
			live = append(live, study.Name)
		}
	}
	limit := MaxLiveStudies
	if ss.Share.Runs > 0 {
		limit = 1
	}
	return refuseIfFull(live, limit, "comparisons or sweeps are running")
}

func (ss *Studies) close() {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.closed = true
	for len(ss.open) > 0 {
		ss.forget(ss.open[0].Name)
	}
}

// Gone returns a channel that closes when the study is deleted, replaced on disk or
// closed with its workspace.
func (s *Study) Gone() <-chan struct{} { return s.gone }

// Release ends the use that Acquire began, and drops the least recently used idle studies.
func (s *Study) Release() {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.users--
	idle := slices.DeleteFunc(slices.Clone(s.owner.open), func(other *Study) bool { return other.users > 0 || other.running() })
	for _, old := range idle[:max(len(idle)-maxIdleStudies, 0)] {
		s.owner.forget(old.Name)
	}
}

// Stop returns once the study is saved. Its finished trials are kept.
func (s *Study) Stop() {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.halt()
}

// Resume runs the trials that a stopped or failed study has left.
func (s *Study) Resume() error {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	switch {
	case s.owner.find(s.Name) != s:
		return refusal.New(s.Name, "the comparison has been closed", "open it again")
	case s.Summary().Status == runs.Done:
		return refusal.New(s.Name, "the comparison is done", "press Compare for a new one")
	case s.running():
		return nil
	}
	if err := s.owner.admit(); err != nil {
		return err
	}
	return s.begin()
}

func (s *Study) running() bool {
	if s.attempt == nil {
		return false
	}
	select {
	case <-s.attempt.ended:
		return false
	default:
		return true
	}
}

func (s *Study) halt() {
	if s.attempt != nil {
		s.attempt.stop()
		<-s.attempt.ended
	}
}

// begin returns once the study says that it is running, or with the reason why it cannot.
func (s *Study) begin() error {
	ctx, current := s.owner.begin(s.Name)
	s.attempt = current
	go func() {
		defer close(current.ended)
		current.do(s.Name, func() error { return s.Run(ctx, 0) })
	}()
	for changed := s.Changed(); !s.Summary().Status.Live(); changed = s.Changed() {
		select {
		case <-changed:
		case <-current.ended:
			return current.err
		}
	}
	return nil
}
