package notebook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/internal/runs"
)

const cacheFormat = 1

// finished is a run or study that is no longer live.
type finished struct {
	script.Reply
	created time.Time
	status  runs.Status
	message string
}

// settled reports whether training again would give the same.
func (f finished) settled() bool { return f.status == runs.Done || f.status == runs.Diverged }

// cacheEntry is the path of the file that notes where an experiment's result is.
type cacheEntry string

type cacheNote struct {
	Format int `json:"format"`
	script.Subject
	Created time.Time `json:"created"`
}

// cacheEntryOf hashes all that decides a result: the program, the models with
// their defaults, the data's contents and the seeds. Layout and wording do not.
func cacheEntryOf(dir string, e experiment) (cacheEntry, error) {
	var named []string // a verdict has the models' names in it
	for _, plan := range e.plans {
		fingerprint, err := plan.Fingerprint()
		if err != nil {
			return "", err
		}
		named = append(named, plan.Graph.Name, fingerprint)
	}
	text, err := json.Marshal([]any{runs.ProgramVersion(), e.Verb, named, e.set.Sources, e.Seed, e.Seeds, e.Budget, e.Baselines})
	return cacheEntry(filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256(text)))), err
}

// read takes a note that cannot be read for none.
func (c cacheEntry) read() (subject script.Subject, created time.Time, found bool) {
	var note cacheNote
	text, err := os.ReadFile(string(c))
	found = err == nil && json.Unmarshal(text, &note) == nil && note.Format == cacheFormat
	return note.Subject, note.Created, found
}

// cacheWriting keeps two sessions from writing one note at once.
var cacheWriting sync.Mutex

func (c cacheEntry) write(subject script.Subject, created time.Time) error {
	cacheWriting.Lock()
	defer cacheWriting.Unlock()
	if err := os.MkdirAll(filepath.Dir(string(c)), 0o755); err != nil {
		return err
	}
	return folder.ReplaceJSON(string(c), cacheNote{cacheFormat, subject, created})
}
