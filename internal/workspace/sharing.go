package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"sync/atomic"

	"github.com/bdl-studio/studio/internal/queue"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

// Share is a workspace's part of a server. The zero value has the machine to itself.
type Share struct {
	// Seat, if set, is where all its training waits its turn.
	Seat *queue.Seat
	// Threads is the number that each run has. 0 is one a processor.
	Threads int
	// Runs, if not 0, is the most runs that may be live at once, and then one study may.
	Runs int
	// Frugal keeps in memory as little as it can of what is not in use, and reads it again when asked.
	Frugal bool
	// Storage, if not 0, is the bytes that its folder may hold before new runs and uploads are refused.
	Storage int64
}

// tenancy is what a workspace's runs and studies have in common.
type tenancy struct {
	Share
	root    string
	closing atomic.Bool
}

// SetShare must be called before any training.
func (w *Workspace) SetShare(share Share) { w.Runs.Share = share }

// Waits lists the runs and studies that are waiting their turn.
func (w *Workspace) Waits() []queue.Wait {
	waits := w.Runs.Seat.Waits()
	for i, wait := range waits {
		waits[i].Study = studies.Is(filepath.Join(w.Runs.dir, wait.Name))
	}
	return waits
}

// Room returns the bytes that the workspace may still take, or refuses if there are none.
func (w *Workspace) Room() (int64, error) { return w.Runs.room() }

func (t *tenancy) room() (int64, error) {
	if t.Storage == 0 {
		return math.MaxInt64, nil
	}
	left := t.Storage
	// A file that goes during the walk takes no room.
	_ = filepath.WalkDir(t.root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				left -= info.Size()
			}
		}
		return nil
	})
	if left <= 0 {
		return 0, refusal.New("", fmt.Sprintf("your %s of storage is full", engine.FormatBytes(t.Storage)), "delete some runs or data sets")
	}
	return left, nil
}

// begin returns the context of an attempt at the named run or study, and the attempt.
func (t *tenancy) begin(name string) (context.Context, *attempt) {
	ctx, cancel := context.WithCancelCause(t.Seat.Context(context.Background(), name))
	return ctx, &attempt{ended: make(chan struct{}), stop: func() {
		if t.closing.Load() {
			cancel(runs.ErrShutdown)
		}
		cancel(nil)
	}}
}
