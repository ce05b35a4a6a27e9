package workspace

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/refusal"
)

// A backup is a zip of a workspace's folder, with a backupManifest as its comment.
const backupFormat = 1

type backupManifest struct {
	Format  int       `json:"backupFormat"`
	Program string    `json:"program"`
	Created time.Time `json:"created"`
}

// Backup writes the workspace in dir, its class included, to a new file that only its
// owner can read. A server may be using the workspace. It returns the number of files.
func Backup(ctx context.Context, dir, to string) (files int, err error) {
	names, err := backedUp(dir)
	if err != nil {
		return 0, refusal.New(dir, fmt.Sprintf("the workspace cannot be read (%v)", err), "name its folder with --dir")
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, refusal.New(to, fmt.Sprintf("the backup cannot be created (%v)", errors.Unwrap(err)), "name a new file in a folder that you can write to")
	}
	defer func() {
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			os.Remove(to)
		}
	}()
	archive := zip.NewWriter(file)
	for _, name := range names {
		if err := addToBackup(ctx, archive, name, filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			continue // it was deleted meanwhile
		} else if err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
		files++
	}
	manifest, err := json.Marshal(backupManifest{backupFormat, runs.ProgramVersion(), time.Now().UTC()})
	return files, errors.Join(err, archive.SetComment(string(manifest)), archive.Close())
}

// backedUp lists what a backup holds, with a slash after each folder. Checkpoints come last,
// so that each is at least as new as the log that is copied with it.
func backedUp(dir string) (names []string, err error) {
	var checkpoints []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case name == "." || err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case entry.IsDir() && (err != nil || strings.HasPrefix(base, ".")): // gone, or work under way
			return fs.SkipDir
		case entry.IsDir():
			names = append(names, name+"/")
		case strings.HasPrefix(base, ".") || strings.HasPrefix(base, databaseFile+"-") || folder.Transient(base):
		case base == runs.CheckpointFile:
			checkpoints = append(checkpoints, name)
		default:
			names = append(names, name)
		}
		return nil
	})
	return slices.Concat(names, checkpoints), err
}

func addToBackup(ctx context.Context, archive *zip.Writer, name, source string) error {
	info, err := os.Stat(source)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
	if header.SetMode(info.Mode()); strings.HasSuffix(name, "/") {
		_, err := archive.CreateHeader(header)
		return err
	}
	if !info.Mode().IsRegular() {
		return refusal.New(source, "this is not an ordinary file or folder", "move what it links to into the workspace")
	}
	switch path.Base(name) {
	case runs.CheckpointFile:
		header.Method = zip.Store // its numbers hardly shrink
	case databaseFile:
		scratch, err := os.MkdirTemp("", "studio-backup")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		if err := snapshotDatabase(ctx, source, filepath.Join(scratch, databaseFile)); err != nil {
			return err
		}
		source = filepath.Join(scratch, databaseFile)
	}
	content, err := os.Open(source)
	if err != nil {
		return err
	}
	defer content.Close()
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}

// Restore unpacks a backup into a folder that is empty or does not exist, and which only
// its owner can then read. If it fails, it leaves nothing.
func Restore(from, dir string) error {
	archive, err := zip.OpenReader(from)
	if err != nil {
		return refusal.New(from, fmt.Sprintf("this is not a whole backup (%v)", err), "name a file that studio backup wrote")
	}
	defer archive.Close()
	var manifest backupManifest
	if json.Unmarshal([]byte(archive.Comment), &manifest) != nil || manifest.Format < 1 {
		return refusal.New(from, "this zip is not a backup", "name a file that studio backup wrote")
	} else if manifest.Format > backupFormat {
		return refusal.Newer(from, manifest.Format)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return refusal.New(dir, "the folder is not empty", "move it away, or restore into another with --dir")
	}
	if dir, err = filepath.Abs(dir); err == nil {
		err = os.MkdirAll(filepath.Dir(dir), 0o777)
	}
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".restoring-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := os.CopyFS(staging, archive); DiskFull(err) {
		return err
	} else if err != nil {
		return refusal.New(from, fmt.Sprintf("this is not a whole backup (%v)", err), "use another copy")
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		if err := os.Remove(dir); err != nil {
			return err
		}
	}
	return os.Rename(staging, dir)
}
