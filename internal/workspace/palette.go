package workspace

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

const paletteSchema = `CREATE TABLE palette (
	id       TEXT PRIMARY KEY,
	title    TEXT NOT NULL UNIQUE,
	revision INTEGER NOT NULL,
	format   INTEGER NOT NULL, -- of the model file that the block would stand in
	block    TEXT NOT NULL     -- JSON
) STRICT`

// SavedBlock is a drawn block in the palette. Models take copies, so changing it changes none of them.
type SavedBlock struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Revision counts the saves under this title.
	Revision int         `json:"revision"`
	Format   int         `json:"format"`
	Block    engine.Node `json:"block"`
}

// Palette stores drawn blocks. It is safe for concurrent use.
type Palette struct{ db *sql.DB }

// Save stores a drawn block under its drawing's title, as the next revision if that is taken.
func (p *Palette) Save(ctx context.Context, node engine.Node) (saved SavedBlock, err error) {
	if node.Drawing == nil || strings.TrimSpace(node.Drawing.Title) == "" {
		return saved, refusal.New("", "the drawing has no title", "give it one, which is its name in the palette")
	}
	node.At = nil
	saved = SavedBlock{Title: strings.TrimSpace(node.Drawing.Title), Format: engine.GraphFormat, Block: node}
	text, err := json.Marshal(node)
	if err != nil {
		return saved, err
	}
	err = p.db.QueryRowContext(ctx, `INSERT INTO palette (id, title, revision, format, block) VALUES (?, ?, 1, ?, ?)
		ON CONFLICT (title) DO UPDATE SET revision = revision + 1, format = excluded.format, block = excluded.block RETURNING id, revision`,
		newID("b"), saved.Title, saved.Format, string(text)).Scan(&saved.ID, &saved.Revision)
	return saved, err
}

// List returns the blocks in the order of their titles.
func (p *Palette) List(ctx context.Context) ([]SavedBlock, error) {
	return queryAll(ctx, p.db, func(b *SavedBlock) []any {
		return []any{&b.ID, &b.Title, &b.Revision, &b.Format, scanned[string](func(text string) error { return json.Unmarshal([]byte(text), &b.Block) })}
	}, `SELECT id, title, revision, format, block FROM palette ORDER BY title`)
}

// Delete removes a block, or returns an error that wraps ErrNotFound.
func (p *Palette) Delete(ctx context.Context, id string) error {
	return deleteRow(ctx, p.db, "palette", "block", id)
}
