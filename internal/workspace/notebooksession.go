package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/models/refusal"
)

const (
	// A session that nobody uses and that runs nothing ends after sessionIdle, or when it is one too many.
	sessionIdle     = 10 * time.Minute
	maxIdleSessions = 4
	// maxBusySessions bounds one person's child processes.
	maxBusySessions = 16
)

// OpenNotebook is a notebook with its session, which every tab shares.
type OpenNotebook struct {
	owner *Notebooks
	gone  chan struct{}

	// The owner's mu guards these.
	saved    Notebook
	session  *notebook.Session
	changed  chan struct{}
	users    int
	released time.Time
	idle     *time.Timer
}

// Acquire returns a notebook, whose session it starts if need be. Release it when done.
func (ns *Notebooks) Acquire(ctx context.Context, id string) (*OpenNotebook, error) {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	if ns.open == nil {
		return nil, refusal.New("", "the workspace has been closed", "start studio again")
	}
	// Another process may have saved it since it was opened.
	saved, err := ns.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	open := ns.open[id]
	if busy := len(ns.open) - len(ns.idle()); busy >= maxBusySessions && (open == nil || !open.busy()) {
		return nil, refusal.New("", fmt.Sprintf("%d notebooks are in use already", busy), "close one, or stop its cells")
	}
	if open == nil {
		open = &OpenNotebook{owner: ns, gone: make(chan struct{}), changed: make(chan struct{}), session: notebook.NewSession(ns.host)}
		open.idle = time.AfterFunc(sessionIdle, open.endIfIdle)
		ns.open[id] = open
	}
	open.follow(saved)
	open.users++
	return open, nil
}

// Current returns the latest revision, its session, and a channel that closes when either is replaced.
func (o *OpenNotebook) Current() (Notebook, *notebook.Session, <-chan struct{}) {
	o.owner.mu.Lock()
	defer o.owner.mu.Unlock()
	return o.saved, o.session, o.changed
}

// Gone returns a channel that closes when the notebook is deleted, or closed with its workspace.
func (o *OpenNotebook) Gone() <-chan struct{} { return o.gone }

// Release ends the use that Acquire began. What the session is running goes on.
func (o *OpenNotebook) Release() {
	o.owner.mu.Lock()
	defer o.owner.mu.Unlock()
	o.users--
	o.released = o.owner.now()
	o.idle.Reset(sessionIdle)
	idle := o.owner.idle()
	slices.SortFunc(idle, func(a, b *OpenNotebook) int { return a.released.Compare(b.released) })
	for _, old := range idle[:max(len(idle)-maxIdleSessions, 0)] {
		old.end()
	}
}

func (o *OpenNotebook) endIfIdle() {
	o.owner.mu.Lock()
	defer o.owner.mu.Unlock()
	switch {
	case o.owner.open[o.saved.ID] != o:
	case o.busy():
		o.idle.Reset(sessionIdle)
	default:
		o.end()
	}
}

// The caller of the methods below holds the owner's mu.

func (ns *Notebooks) idle() []*OpenNotebook {
	return slices.DeleteFunc(slices.Collect(maps.Values(ns.open)), (*OpenNotebook).busy)
}

func (o *OpenNotebook) busy() bool {
	states, _ := o.session.Snapshot()
	return o.users > 0 || slices.ContainsFunc(states, func(s notebook.State) bool { return s.Status == notebook.Queued || s.Status == notebook.Running })
}

func (o *OpenNotebook) follow(saved Notebook) {
	if saved.Revision == o.saved.Revision {
		return
	}
	o.saved = saved
	o.session.SetDocument(saved.Document)
	close(o.changed)
	o.changed = make(chan struct{})
}

// restart treats a notebook as newly opened, so that its cells do not count as edited.
func (o *OpenNotebook) restart(saved Notebook) {
	o.session.Close()
	o.session = notebook.NewSession(o.owner.host)
	o.follow(saved)
}

func (o *OpenNotebook) end() {
	delete(o.owner.open, o.saved.ID)
	o.idle.Stop()
	close(o.gone)
	o.session.Close()
}

func (ns *Notebooks) close() {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	for _, open := range ns.open {
		open.end()
	}
	ns.open = nil
}
