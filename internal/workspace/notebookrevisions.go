package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/models/refusal"
)

// ErrDamaged is wrapped, together with a refusal, by the error for a revision that cannot be read.
var ErrDamaged = errors.New("damaged")

// What is kept of a notebook's past. See expired.
const (
	recentRevisions  = 20
	maxRevisions     = 200
	maxRevisionBytes = 32 << 20
)

// latest stands for the number of the last revision.
const latest = 0

// NotebookRevision describes one saved state of a notebook.
type NotebookRevision struct {
	Revision int    `json:"revision"`
	Saved    int64  `json:"saved"` // Unix milliseconds
	Title    string `json:"title"`
	Cells    int    `json:"cells"`
	// Damaged is set in a notebook's list of revisions only.
	Damaged bool `json:"damaged,omitempty"`

	landmark bool
	size     int
}

const revisionColumns = `revision, saved, title, cells, landmark, length(content)`

func (r *NotebookRevision) fields() []any {
	return []any{&r.Revision, &r.Saved, &r.Title, &r.Cells, &r.landmark, &r.size}
}

// revisionContent is the stored form of a revision. The document carries the version of the format.
type revisionContent struct {
	Document  notebook.Document `json:"document"`
	Conflicts []Conflict        `json:"conflicts,omitempty"`
}

// content cannot fail for a document that has passed its check.
func (n *Notebook) content() []byte {
	text, _ := json.Marshal(revisionContent{n.Document, n.Conflicts})
	return text
}

// Revision returns a notebook as it once was.
func (ns *Notebooks) Revision(ctx context.Context, id string, revision int) (Notebook, error) {
	return readRevision(ctx, ns.db, id, revision)
}

func readRevision(ctx context.Context, db querier, id string, revision int) (Notebook, error) {
	read := Notebook{ID: id}
	var checksum, text []byte
	err := db.QueryRowContext(ctx, `SELECT lesson, language, revision, checksum, content FROM notebooks JOIN notebook_revisions ON notebook = id
		WHERE id = ?1 AND ?2 IN (0, revision) ORDER BY revision DESC LIMIT 1`, id, revision).Scan(&read.Lesson, &read.Language, &read.Revision, &checksum, &text)
	switch {
	case errors.Is(err, sql.ErrNoRows) && revision == latest:
		return read, notFound("notebook", id)
	case errors.Is(err, sql.ErrNoRows):
		return read, notFound("revision", fmt.Sprint(revision))
	case err != nil:
		return read, err
	}
	var content revisionContent
	if sum := sha256.Sum256(text); !bytes.Equal(sum[:], checksum) || json.Unmarshal(text, &content) != nil {
		return read, errors.Join(ErrDamaged, refusal.New("", fmt.Sprintf("revision %d of this notebook is damaged", read.Revision), "restore an earlier one"))
	}
	if content.Document.Format > notebook.Format {
		return read, content.Document.Check()
	}
	read.Document, read.Conflicts = content.Document, content.Conflicts
	return read, nil
}

// Revisions lists what is kept of a notebook, the latest first, and reads each to see that it is whole.
func (ns *Notebooks) Revisions(ctx context.Context, id string) ([]NotebookRevision, error) {
	revisions, err := listRevisions(ctx, ns.db, id)
	if err == nil && len(revisions) == 0 {
		return nil, notFound("notebook", id)
	}
	for i, revision := range revisions {
		_, err := readRevision(ctx, ns.db, id, revision.Revision)
		revisions[i].Damaged = errors.Is(err, ErrDamaged)
	}
	return revisions, err
}

func listRevisions(ctx context.Context, db querier, id string) ([]NotebookRevision, error) {
	return queryAll(ctx, db, (*NotebookRevision).fields,
		`SELECT `+revisionColumns+` FROM notebook_revisions WHERE notebook = ? ORDER BY revision DESC`, id)
}

// addRevision stores a notebook under the next number, which it sets, and thins the past.
// If the change removes something, the revision before it becomes a landmark.
func (ns *Notebooks) addRevision(ctx context.Context, tx *sql.Tx, n *Notebook, removes bool) error {
	if err := n.check(); err != nil {
		return err
	}
	n.Document.Format = notebook.Format
	if n.Document.Cells == nil {
		n.Document.Cells = []notebook.Cell{}
	}
	text, now := n.content(), ns.now()
	sum := sha256.Sum256(text)
	err := tx.QueryRowContext(ctx, `INSERT INTO notebook_revisions
		SELECT ?1, coalesce(max(revision), 0) + 1, ?2, ?3, ?4, 0, ?5, ?6 FROM notebook_revisions WHERE notebook = ?1 RETURNING revision`,
		n.ID, now.UnixMilli(), n.Document.Title, len(n.Document.Cells), sum[:], text).Scan(&n.Revision)
	if err == nil && removes {
		_, err = tx.ExecContext(ctx, `UPDATE notebook_revisions SET landmark = 1 WHERE notebook = ? AND revision = ?`, n.ID, n.Revision-1)
	}
	if err != nil {
		return err
	}
	revisions, err := listRevisions(ctx, tx, n.ID)
	for _, number := range expired(revisions, now) {
		if _, err := tx.ExecContext(ctx, `DELETE FROM notebook_revisions WHERE notebook = ? AND revision = ?`, n.ID, number); err != nil {
			return err
		}
	}
	return err
}

// expired picks the revisions to drop from a list that has the latest first. Kept are the
// recent ones, the landmarks of the last day, and the last of each minute for an hour, of each
// hour for a day and of each day before that, until the number or the size is too great.
func expired(revisions []NotebookRevision, now time.Time) (numbers []int) {
	const day = 24 * time.Hour
	kept, size := 0, 0
	var newer time.Time
	for i, revision := range revisions {
		saved, period := time.UnixMilli(revision.Saved), day
		if age := now.Sub(saved); age < time.Hour {
			period = time.Minute
		} else if age < day {
			period = time.Hour
		}
		wanted := i < recentRevisions || revision.landmark && period < day || !saved.Truncate(period).Equal(newer.Truncate(period))
		// The one before the latest always stays, to fall back on.
		if i < 2 || wanted && kept < maxRevisions && size+revision.size <= maxRevisionBytes {
			kept, size, newer = kept+1, size+revision.size, saved
		} else {
			numbers = append(numbers, revision.Revision)
		}
	}
	return numbers
}
