package datasets

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// MaxFileBytes is the most that one file may hold, and the most that an archive may unpack to.
const MaxFileBytes = data.MaxFileBytes

// abandonedAfter is how long an import that nobody finishes or discards is kept.
const abandonedAfter = 24 * time.Hour

var (
	isHash = regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString
	isID   = regexp.MustCompile(`^[a-z2-7]{26}$`).MatchString
)

func newID() string { return strings.ToLower(rand.Text()[:26]) }

// Draft is an import under way. Its files belong to no data set until Commit.
type Draft struct {
	ID string

	store *Store
	dir   string
}

// Begin starts an import, and clears away those that were abandoned.
func (s *Store) Begin() (*Draft, error) {
	incoming := filepath.Join(s.dir, incomingFolder)
	entries, _ := os.ReadDir(incoming) // there may be none yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isID(entry.Name()) && time.Since(info.ModTime()) > abandonedAfter {
			os.RemoveAll(filepath.Join(incoming, entry.Name()))
		}
	}
	id := newID()
	if err := s.makeFolder(filepath.Join(incomingFolder, id)); err != nil {
		return nil, err
	}
	return s.Draft(id)
}

// Draft returns an import under way, or an error that wraps ErrNotFound.
func (s *Store) Draft(id string) (*Draft, error) {
	if isID(id) {
		dir := filepath.Join(s.dir, incomingFolder, id)
		if _, err := os.Stat(dir); err == nil {
			return &Draft{id, s, dir}, nil
		}
	}
	return nil, NotFound("this import has ended", "add the files again")
}

// Discard removes what is left of an import. After Commit there is nothing to lose.
func (d *Draft) Discard() error { return os.RemoveAll(d.dir) }

// TooLarge is the refusal of a file over MaxFileBytes.
func TooLarge(name string) error {
	return refusal.New(name, fmt.Sprintf("the file holds more than %d GiB", MaxFileBytes>>30), "use a part of it")
}

// Put streams a file into the import. It keeps only the last part of the name.
func (d *Draft) Put(ctx context.Context, name string, content io.Reader) (Blob, error) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	partial := filepath.Join(d.dir, newID())
	file, err := os.Create(partial)
	if err != nil {
		return Blob{}, err
	}
	defer os.Remove(partial)
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), io.LimitReader(interruptible{ctx, content}, MaxFileBytes+1))
	if size > MaxFileBytes {
		err = TooLarge(name)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return Blob{}, err
	}
	blob := Blob{name, hex.EncodeToString(hash.Sum(nil)), size}
	return blob, os.Rename(partial, filepath.Join(d.dir, blob.SHA256))
}

// interruptible fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// locate finds a file in the import or, so that a new set can reuse those of
// others, in the store. It puts the file's true size in the blob.
func (d *Draft) locate(blob *Blob) (string, error) {
	if isHash(blob.SHA256) {
		for _, path := range []string{filepath.Join(d.dir, blob.SHA256), d.store.pathOf(*blob)} {
			if info, err := os.Stat(path); err == nil {
				blob.Bytes = info.Size()
				return path, nil
			}
		}
	}
	return "", refusal.New(blob.Name, "the import has no file with this hash", "add the file first")
}

// Commit reads the files and, if they load, makes them a data set and ends the
// import. The name gets a number if it is taken. After a refusal the import is as it was.
func (d *Draft) Commit(ctx context.Context, set Set) (Set, error) {
	set.Format, set.Created, set.Files = Format, time.Now().UTC(), slices.Clone(set.Files)
	set.Files = slices.DeleteFunc(set.Files, func(file File) bool { return file.Role == Unused })
	if set.Settings == nil {
		set.Settings = map[string]string{}
	}
	if err := CheckName(set.Name); err != nil {
		return Set{}, err
	}
	options, err := Options(set.Settings)
	if err != nil {
		return Set{}, err
	}
	files := make([]data.File, len(set.Files))
	for i := range set.Files {
		path, err := d.locate(&set.Files[i].Blob)
		if err != nil {
			return Set{}, err
		}
		files[i] = set.Files[i].at(path)
	}
	loaded, err := d.store.cache.load(set.Files, options, func() (*data.Set, error) { return data.Load(files, options) })
	if err == nil {
		err = checkSplit(loaded, set.Settings)
	}
	if err != nil {
		return Set{}, err
	}
	if err := d.store.locked(func() error { return errors.Join(d.publish(ctx, &set), d.store.dropUnusedFiles()) }); err != nil {
		return Set{}, err
	}
	return set, d.Discard()
}

// publish writes the manifest last, so that a crash leaves a whole set or none.
func (d *Draft) publish(ctx context.Context, set *Set) error {
	sets, err := d.store.List()
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	for _, file := range set.Files {
		from, err := d.locate(&file.Blob)
		if err == nil {
			err = moveDurably(from, d.store.pathOf(file.Blob))
		}
		if err != nil {
			return err
		}
	}
	set.Name, set.path = freeName(sets, set.Name), filepath.Join(d.store.dir, setsFolder, newID()+".json")
	return folder.ReplaceJSON(set.path, set)
}

func moveDurably(from, to string) error {
	file, err := os.OpenFile(from, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// AddWith is Add for a set that has settings too. A file with no role is unpacked,
// if it is an archive, and settled as Draft.Settle does.
func (s *Store) AddWith(ctx context.Context, set Set, files []data.File) (_ Set, leftOut []*refusal.Error, err error) {
	if err := errors.Join(CheckName(set.Name), CheckSettings(set.Settings)); err != nil {
		return Set{}, nil, err
	}
	draft, err := s.Begin()
	if err != nil {
		return Set{}, nil, err
	}
	defer draft.Discard()
	for _, file := range files {
		blob, err := draft.putFile(ctx, file)
		blobs := []Blob{blob}
		if err == nil && file.Role == "" {
			blobs, err = draft.Unpack(ctx, blob)
		}
		if err != nil {
			return Set{}, nil, err
		}
		for _, blob := range blobs {
			set.Files = append(set.Files, File{blob, file.Role, file.Reading})
		}
	}
	if set.Files, leftOut, err = draft.Settle(set.Files); err == nil {
		set, err = draft.Commit(ctx, set)
	}
	return set, leftOut, err
}

// putFile is Put for a file that has yet to be opened.
func (d *Draft) putFile(ctx context.Context, file data.File) (blob Blob, err error) {
	content, err := file.Open()
	if err == nil {
		defer content.Close()
		blob, err = d.Put(ctx, file.Name, content)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && !strings.HasPrefix(failure.Path, d.dir) {
		err = refusal.New(file.Name, fmt.Sprintf("the file cannot be read (%v)", failure.Err), "check the path; a folder must be zipped first")
	}
	return blob, err
}
