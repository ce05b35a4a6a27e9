package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/runs"
)

// TrainExample replaces the stored example by a new run, and returns when that
// has ended or ctx has.
func (rs *Runs) TrainExample(ctx context.Context, spec runs.Spec) error {
	dir := filepath.Join(rs.dir, runs.ExampleName)
	if folder.Locked(dir) {
		return trainedElsewhere(runs.ExampleName)
	}
	rs.forget(runs.ExampleName)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	run, err := runs.Create(dir, spec)
	if err != nil {
		return err
	}
	defer run.Close()
	return run.Train(ctx)
}

// CopyExample takes another workspace's stored example, without its label. It fails if there is one here.
func (rs *Runs) CopyExample(from *Runs) error {
	dir := filepath.Join(rs.dir, runs.ExampleName)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	err := os.CopyFS(dir, os.DirFS(filepath.Join(from.dir, runs.ExampleName)))
	return errors.Join(err, os.RemoveAll(filepath.Join(dir, labelFile)))
}
