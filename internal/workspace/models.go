package workspace

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bdl-studio/studio/models/engine"
)

// Model is one of the user's graphs. The graph need not be valid.
type Model struct {
	ID string
	// Revision counts saves. A save names the revision that it started from.
	Revision int
	Graph    engine.Graph
}

// ModelEntry is a line in the list of models.
type ModelEntry struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
}

// Models stores graphs. It is safe for concurrent use, also between processes.
type Models struct{ db *sql.DB }

// Create stores a new model. If its title is taken, it gets a number.
func (m *Models) Create(ctx context.Context, graph engine.Graph) (Model, error) {
	model := Model{ID: newID("m"), Revision: 1, Graph: graph}
	err := transact(ctx, m.db, func(tx *sql.Tx) error {
		for n := 2; ; n++ {
			var taken bool
			err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM models WHERE title = ?)`, model.Graph.Title).Scan(&taken)
			if err != nil {
				return err
			}
			if !taken {
				break
			}
			model.Graph.Title = fmt.Sprintf("%s %d", graph.Title, n)
		}
		text, err := json.Marshal(model.Graph)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO models (id, revision, title, graph, updated) VALUES (?, ?, ?, ?, ?)`,
			model.ID, model.Revision, model.Graph.Title, string(text), time.Now().UnixMilli())
		return err
	})
	return model, err
}

// Save stores the next revision of a model. If the stored model has moved on or
// is gone, it is left as it is and the result is a new model, with another id.
func (m *Models) Save(ctx context.Context, model Model) (Model, error) {
	text, err := json.Marshal(model.Graph)
	if err != nil {
		return Model{}, err
	}
	err = m.db.QueryRowContext(ctx,
		`UPDATE models SET revision = revision + 1, title = ?, graph = ?, updated = ? WHERE id = ? AND revision = ? RETURNING revision`,
		model.Graph.Title, string(text), time.Now().UnixMilli(), model.ID, model.Revision).Scan(&model.Revision)
	if errors.Is(err, sql.ErrNoRows) {
		model.Graph.Title += " (other version)"
		return m.Create(ctx, model.Graph)
	}
	return model, err
}

// Get returns a model, or an error that wraps ErrNotFound.
func (m *Models) Get(ctx context.Context, id string) (Model, error) {
	model := Model{ID: id}
	var text []byte
	err := m.db.QueryRowContext(ctx, `SELECT revision, graph FROM models WHERE id = ?`, id).Scan(&model.Revision, &text)
	if errors.Is(err, sql.ErrNoRows) {
		return Model{}, notFound("model", id)
	}
	if err != nil {
		return Model{}, err
	}
	return model, json.Unmarshal(text, &model.Graph)
}

// List returns every model, the last saved first.
func (m *Models) List(ctx context.Context) ([]ModelEntry, error) {
	return queryAll(ctx, m.db, func(e *ModelEntry) []any {
		return []any{&e.ID, &e.Title, scanned[int64](func(at int64) error { e.Updated = time.UnixMilli(at); return nil })}
	}, `SELECT id, title, updated FROM models ORDER BY updated DESC, rowid DESC`)
}

// Delete removes a model. Its runs stay: each holds its own copy of the graph.
func (m *Models) Delete(ctx context.Context, id string) error {
	return deleteRow(ctx, m.db, "models", "model", id)
}
