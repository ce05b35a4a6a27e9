package workspace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/models/refusal"
)

const notebookSchema = `CREATE TABLE notebooks (
		id       TEXT PRIMARY KEY,
		lesson   TEXT NOT NULL, -- what this is the personal copy of, or ''
		language TEXT NOT NULL  -- the lesson's
	) STRICT;
	CREATE UNIQUE INDEX notebooks_by_lesson ON notebooks (lesson, language) WHERE lesson != '';
	CREATE TABLE notebook_revisions (
		notebook TEXT NOT NULL,
		revision INTEGER NOT NULL,
		saved    INTEGER NOT NULL, -- Unix milliseconds
		title    TEXT NOT NULL,
		cells    INTEGER NOT NULL,
		landmark INTEGER NOT NULL, -- 1 if the next revision removed something
		checksum BLOB NOT NULL,    -- SHA-256 of content
		content  BLOB NOT NULL,    -- JSON
		PRIMARY KEY (notebook, revision)
	) STRICT;
	CREATE TABLE notebook_edits (id TEXT NOT NULL UNIQUE) STRICT`

const (
	// LongestTitle is in characters.
	LongestTitle    = 200
	maxConflicts    = 200
	longestEditID   = 64
	rememberedEdits = 10000
)

// Notebook is a stored document at one revision.
type Notebook struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"`
	// Lesson names the lesson of which this is the personal copy, if any.
	Lesson    string            `json:"lesson,omitempty"`
	Language  string            `json:"language,omitempty"` // the lesson's
	Document  notebook.Document `json:"document"`
	Conflicts []Conflict        `json:"conflicts,omitempty"`
}

// NotebookEntry is a line in the list of notebooks.
type NotebookEntry struct {
	ID       string `json:"id"`
	Lesson   string `json:"lesson,omitempty"`
	Language string `json:"language,omitempty"` // the lesson's
	NotebookRevision
}

// Notebooks stores notebooks with their revisions, and keeps the sessions of those that
// are open. It is safe for concurrent use. A save that has returned is on the disk.
type Notebooks struct {
	db   *sql.DB
	host notebook.Host
	now  func() time.Time

	// mu is held from a save until its session has it, so that sessions get saves in order.
	mu   sync.Mutex
	open map[string]*OpenNotebook // nil once closed
}

func newNotebooks(db *sql.DB, host notebook.Host) *Notebooks {
	return &Notebooks{db: db, host: host, now: time.Now, open: map[string]*OpenNotebook{}}
}

// Host returns the workspace as a session sees it.
func (ns *Notebooks) Host() notebook.Host { return ns.host }

// Create stores a new notebook.
func (ns *Notebooks) Create(ctx context.Context, document notebook.Document) (created Notebook, err error) {
	err = transact(ctx, ns.db, func(tx *sql.Tx) error {
		created, err = ns.insert(ctx, tx, document, "", "")
		return err
	})
	return created, err
}

// CopyLesson returns the id of the personal copy of a lesson, which it makes from the original the first time.
func (ns *Notebooks) CopyLesson(ctx context.Context, lesson, language string, original notebook.Document) (id string, err error) {
	err = transact(ctx, ns.db, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `SELECT id FROM notebooks WHERE lesson = ? AND language = ?`, lesson, language).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			var created Notebook
			created, err = ns.insert(ctx, tx, original, lesson, language)
			id = created.ID
		}
		return err
	})
	return id, err
}

func (ns *Notebooks) insert(ctx context.Context, tx *sql.Tx, document notebook.Document, lesson, language string) (Notebook, error) {
	created := Notebook{ID: newID("n"), Lesson: lesson, Language: language, Document: document}
	if _, err := tx.ExecContext(ctx, `INSERT INTO notebooks VALUES (?, ?, ?)`, created.ID, lesson, language); err != nil {
		return created, err
	}
	return created, ns.addRevision(ctx, tx, &created, false)
}

// Get returns the latest revision. Its error wraps ErrNotFound or ErrDamaged where they apply.
func (ns *Notebooks) Get(ctx context.Context, id string) (Notebook, error) {
	return readRevision(ctx, ns.db, id, latest)
}

// List returns every notebook, the last saved first.
func (ns *Notebooks) List(ctx context.Context) ([]NotebookEntry, error) {
	return queryAll(ctx, ns.db, func(e *NotebookEntry) []any { return append(e.fields(), &e.ID, &e.Lesson, &e.Language) },
		`SELECT `+revisionColumns+`, id, lesson, language FROM notebooks JOIN notebook_revisions r ON notebook = id
		AND revision = (SELECT max(revision) FROM notebook_revisions WHERE notebook = id) ORDER BY saved DESC, r.rowid DESC`)
}

// Save merges an edit into the latest revision, and returns the result.
func (ns *Notebooks) Save(ctx context.Context, id string, edit NotebookEdit) (Notebook, error) {
	if len(edit.ID) > longestEditID {
		return Notebook{}, refusal.New("id", fmt.Sprintf("the edit's id is over %d bytes", longestEditID), "use a short random one")
	}
	if err := errors.Join(edit.Base.Check(), edit.Edited.Check()); err != nil {
		return Notebook{}, err
	}
	return ns.change(ctx, id, (*OpenNotebook).follow, func(tx *sql.Tx) (Notebook, error) {
		stored, err := readRevision(ctx, tx, id, latest)
		if err != nil {
			return stored, err
		}
		if fresh, err := noteEdit(ctx, tx, edit.ID); err != nil || !fresh {
			return stored, err
		}
		merged := stored
		merged.apply(edit)
		if slices.Equal(merged.content(), stored.content()) {
			return stored, nil
		}
		removes := len(edit.Settled) > 0 || len(idsIn(stored.Document, byID(merged.Document))) < len(stored.Document.Cells)
		return merged, ns.addRevision(ctx, tx, &merged, removes)
	})
}

// noteEdit reports whether an edit is new.
func noteEdit(ctx context.Context, tx *sql.Tx, id string) (fresh bool, err error) {
	if id == "" {
		return true, nil
	}
	var row int64
	err = tx.QueryRowContext(ctx, `INSERT OR IGNORE INTO notebook_edits VALUES (?) RETURNING rowid`, id).Scan(&row)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM notebook_edits WHERE rowid <= ?`, row-rememberedEdits)
	}
	return true, err
}

// Restore saves an earlier revision as the latest, which need not be readable.
func (ns *Notebooks) Restore(ctx context.Context, id string, revision int) (Notebook, error) {
	return ns.change(ctx, id, (*OpenNotebook).restart, func(tx *sql.Tx) (Notebook, error) {
		earlier, err := readRevision(ctx, tx, id, revision)
		if err != nil {
			return earlier, err
		}
		return earlier, ns.addRevision(ctx, tx, &earlier, true)
	})
}

// Reset puts a lesson's original in place of its personal copy. What the copy held
// becomes another notebook, titled by rename.
func (ns *Notebooks) Reset(ctx context.Context, id string, original notebook.Document, rename func(string) string) (kept Notebook, err error) {
	_, err = ns.change(ctx, id, (*OpenNotebook).restart, func(tx *sql.Tx) (Notebook, error) {
		stored, err := readRevision(ctx, tx, id, latest)
		if err != nil {
			return stored, err
		}
		stored.Document.Title = rename(stored.Document.Title)
		if kept, err = ns.insert(ctx, tx, stored.Document, "", ""); err != nil {
			return stored, err
		}
		stored.Document, stored.Conflicts = original, nil
		return stored, ns.addRevision(ctx, tx, &stored, true)
	})
	return kept, err
}

// change commits work, and hands its result to the notebook's session if there is one.
func (ns *Notebooks) change(ctx context.Context, id string, tell func(*OpenNotebook, Notebook), work func(*sql.Tx) (Notebook, error)) (saved Notebook, err error) {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	// A client that leaves during the commit must not leave the session behind the store.
	err = transact(context.WithoutCancel(ctx), ns.db, func(tx *sql.Tx) error {
		saved, err = work(tx)
		return err
	})
	if open := ns.open[id]; err == nil && open != nil {
		tell(open, saved)
	}
	return saved, err
}

// Delete removes a notebook with its revisions. Its runs stay.
func (ns *Notebooks) Delete(ctx context.Context, id string) error {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	err := transact(ctx, ns.db, func(tx *sql.Tx) error {
		err := deleteRow(ctx, tx, "notebooks", "notebook", id)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM notebook_revisions WHERE notebook = ?`, id)
		}
		return err
	})
	if open := ns.open[id]; err == nil && open != nil {
		open.end()
	}
	return err
}

func (n *Notebook) check() error {
	if utf8.RuneCountInString(n.Document.Title) > LongestTitle {
		return refusal.New("", fmt.Sprintf("the title is over %d characters", LongestTitle), "shorten it")
	}
	if len(n.Conflicts) > maxConflicts {
		return refusal.New("", fmt.Sprintf("the notebook has over %d conflicts", maxConflicts), "settle some of them first")
	}
	return n.Document.Check()
}
