package workspace

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"

	"github.com/bdl-studio/studio/models/refusal"
)

const databaseFile = "workspace.db"

// migrations returns the steps that build the schema. A database's user_version
// is the number of steps that it has had, so steps are only ever appended.
func migrations() []string {
	return []string{
		`CREATE TABLE models (
			id       TEXT PRIMARY KEY,
			revision INTEGER NOT NULL,
			title    TEXT NOT NULL,
			graph    TEXT NOT NULL,   -- JSON
			updated  INTEGER NOT NULL -- Unix milliseconds
		) STRICT;
		CREATE INDEX models_by_title ON models (title)`,
		notebookSchema,
		paletteSchema,
	}
}

// connect asks for synchronous(full), as this driver's default lets a power cut undo the last commits.
func connect(path string) (*sql.DB, error) {
	source := url.URL{
		Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(wal)&_pragma=synchronous(full)",
	}
	return driver.Open(source.String())
}

// snapshotDatabase copies a database as of one moment, whoever is writing to it.
func snapshotDatabase(ctx context.Context, path, to string) error {
	db, err := connect(path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, to)
	return errors.Join(err, db.Close())
}

// DiskFull reports whether a write failed for want of space.
func DiskFull(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	return errors.Is(err, sqlite3.FULL) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull)
}

func openDatabase(ctx context.Context, path string) (*sql.DB, error) {
	db, err := connect(path)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	err = transact(ctx, db, func(tx *sql.Tx) error { return migrate(ctx, tx, path) })
	if errors.Is(err, sqlite3.NOTADB) || errors.Is(err, sqlite3.CORRUPT) {
		err = refusal.New(path, "the file of saved models is damaged", "move it away to start a new one; runs are not affected")
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func migrate(ctx context.Context, tx *sql.Tx, path string) error {
	var version int
	if err := tx.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	steps := migrations()
	if version > len(steps) {
		return refusal.New(path, "a newer version of BDL Studio wrote this workspace", "upgrade, or use another folder")
	}
	for i, step := range steps {
		if i < version {
			continue
		}
		if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", step, i+1)); err != nil {
			return err
		}
	}
	return nil
}

// transact commits what work does, unless it fails.
func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// querier is the database or a transaction.
type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

func queryAll[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := rows.Scan(fields(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// deleteRow removes the row with an id, or returns an error that wraps ErrNotFound.
func deleteRow(ctx context.Context, db querier, table, kind, id string) error {
	err := db.QueryRowContext(ctx, `DELETE FROM `+table+` WHERE id = ? RETURNING id`, id).Scan(new(string))
	if errors.Is(err, sql.ErrNoRows) {
		return notFound(kind, id)
	}
	return err
}

func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

// scanned reads a column through a function of its value.
type scanned[T any] func(T) error

func (read scanned[T]) Scan(value any) error { return read(value.(T)) }
