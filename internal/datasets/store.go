// Package datasets keeps the user's data sets in a workspace. Files are stored
// once, under the hash of their content, and a manifest gives them roles and a name.
//
//	data/files/SHA256    a file, as it was given
//	data/sets/ID.json    a manifest; writing it is what makes a data set exist
//	data/incoming/ID/    the files of an import that is not finished
package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// Format is the version of a manifest.
const Format = 1

const (
	filesFolder    = "files"
	setsFolder     = "sets"
	incomingFolder = "incoming"
)

// ErrNotFound is wrapped, together with a refusal, by the error for a data set or
// an import that does not exist.
var ErrNotFound = errors.New("not found")

// NotFound returns a refusal that is also ErrNotFound.
func NotFound(what, fix string) error { return missing{refusal.New("", what, fix)} }

type missing struct{ reason *refusal.Error }

func (m missing) Error() string   { return m.reason.Error() }
func (m missing) Unwrap() []error { return []error{m.reason, ErrNotFound} }

// Store is a workspace's data sets. It is safe for concurrent use, also between processes.
type Store struct {
	dir   string
	cache cache
}

// Open returns the store of a workspace. Nothing is created until a file is added.
func Open(workspace string) *Store { return &Store{dir: filepath.Join(workspace, "data")} }

// Set is a stored data set.
type Set struct {
	Format  int       `json:"format"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	Files   []File    `json:"files"`
	// Settings holds values for the data block and the split, as ID.PARAMETER, that
	// a model takes when it is put on this data and has none of its own.
	Settings map[string]string `json:"settings"`
	// Credit is set for a public data set.
	Credit *Credit `json:"credit,omitempty"`
	// Fault says why the manifest cannot be read. Such a set can only be deleted.
	Fault *refusal.Error `json:"fault,omitempty"`

	path string // of the manifest
}

// Credit says whose a public data set is.
type Credit struct {
	Title    string `json:"title"`
	Home     string `json:"home"`
	Terms    string `json:"terms"`
	Citation string `json:"citation"`
}

// Bytes returns the size of the set's files.
func (s Set) Bytes() (total int64) {
	for _, file := range s.Files {
		total += file.Bytes
	}
	return total
}

// Roles lists the roles of the set's files.
func (s Set) Roles() (roles []data.Role) {
	for _, file := range s.Files {
		roles = append(roles, file.Role)
	}
	return roles
}

// List returns every data set, the newest first.
func (s *Store) List() ([]Set, error) {
	entries, err := os.ReadDir(filepath.Join(s.dir, setsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sets := []Set{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		set, err := readSet(filepath.Join(s.dir, setsFolder, entry.Name()))
		if err == nil {
			sets = append(sets, set)
		} else if !errors.Is(err, fs.ErrNotExist) { // it was deleted meanwhile
			return nil, err
		}
	}
	slices.SortStableFunc(sets, func(a, b Set) int { return b.Created.Compare(a.Created) })
	return sets, nil
}

// readSet names a set that it cannot read after the manifest's file.
func readSet(path string) (Set, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Set{}, err
	}
	set := Set{path: path}
	err = json.Unmarshal(text, &set)
	faulty := Set{Name: strings.TrimSuffix(filepath.Base(path), ".json"), path: path}
	switch {
	case set.Format > Format:
		faulty.Fault = refusal.Newer(path, set.Format)
	case err != nil || set.Format < 1 || set.Name == "" || slices.ContainsFunc(set.Files, func(f File) bool { return !isHash(f.SHA256) }):
		faulty.Fault = refusal.New(path, "the file does not describe a data set", "restore it from a copy, or delete the data set and import it again")
	default:
		return set, nil
	}
	return faulty, nil
}

// Get returns a data set, or an error that wraps ErrNotFound.
func (s *Store) Get(name string) (Set, error) {
	set, err := s.find(name)
	if err == nil && set.Fault != nil {
		return Set{}, set.Fault
	}
	return set, err
}

func (s *Store) find(name string) (Set, error) {
	sets, err := s.List()
	if err != nil {
		return Set{}, err
	}
	if at := slices.IndexFunc(sets, func(set Set) bool { return set.Name == name }); at >= 0 {
		return sets[at], nil
	}
	return Set{}, NotFound(fmt.Sprintf("there is no data set %q", name), "pick one from the Data page, or from what studio data list prints")
}

// Holding returns the newest data set whose files, and ways of reading them, are
// those that a run recorded, whatever it is called now.
func (s *Store) Holding(sources []data.Source) (Set, bool) {
	sets, _ := s.List() // a store that cannot be listed holds nothing
	at := slices.IndexFunc(sets, func(set Set) bool { return set.Holds(sources) })
	if at < 0 {
		return Set{}, false
	}
	return sets[at], true
}

// Holds reports whether the set has just these files, in these roles and read in these ways.
func (s Set) Holds(sources []data.Source) bool {
	missing := func(source data.Source) bool {
		return !slices.ContainsFunc(s.Files, func(f File) bool {
			return f.Role == source.Role && f.SHA256 == source.SHA256 && asKey(f.Reading) == asKey(source.Reading)
		})
	}
	return len(sources) > 0 && len(sources) == len(s.Files) && !slices.ContainsFunc(sources, missing)
}

// Rename gives a data set a name that no other has.
func (s *Store) Rename(name, to string) (Set, error) {
	return s.update(name, func(set *Set) error {
		if set.Name = to; to == name {
			return nil
		}
		return s.CheckFree(to)
	})
}

// Configure replaces a data set's settings, unless it cannot be read or split under them.
func (s *Store) Configure(name string, settings map[string]string) (Set, error) {
	options, err := Options(settings)
	if err != nil {
		return Set{}, err
	}
	loaded, err := s.Load(name, options)
	if err == nil {
		err = checkSplit(loaded, settings)
	}
	if err != nil {
		return Set{}, err
	}
	return s.update(name, func(set *Set) error {
		set.Settings = settings
		return nil
	})
}

func (s *Store) update(name string, change func(*Set) error) (set Set, err error) {
	if _, err := s.Get(name); err != nil {
		return Set{}, err
	}
	err = s.locked(func() error {
		if set, err = s.Get(name); err != nil {
			return err
		}
		if err := change(&set); err != nil {
			return err
		}
		return folder.ReplaceJSON(set.path, set)
	})
	return set, err
}

// Delete removes a data set, and the files that no other set has. Runs and
// comparisons keep working, since each holds the rows that it was made from.
func (s *Store) Delete(name string) error {
	set, err := s.find(name)
	if err != nil {
		return err
	}
	s.cache.drop(set.Files)
	return s.locked(func() error { return errors.Join(os.Remove(set.path), s.dropUnusedFiles()) })
}

// locked runs work while no other goroutine or process changes the store.
func (s *Store) locked(work func() error) error {
	for _, name := range []string{filesFolder, setsFolder} {
		if err := s.makeFolder(name); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func (s *Store) makeFolder(name string) error {
	if err := os.MkdirAll(filepath.Join(s.dir, name), 0o777); err != nil {
		return refusal.New(s.dir, fmt.Sprintf("data cannot be stored here (%v)", errors.Unwrap(err)), "name a workspace that you can write to")
	}
	return nil
}

// dropUnusedFiles keeps every file while a manifest cannot be read, as that one
// may need any of them. The caller holds the lock.
func (s *Store) dropUnusedFiles() error {
	sets, err := s.List()
	if err != nil {
		return err
	}
	used := map[string]bool{}
	for _, set := range sets {
		if set.Fault != nil {
			return nil
		}
		for _, file := range set.Files {
			used[file.SHA256] = true
		}
	}
	entries, err := os.ReadDir(filepath.Join(s.dir, filesFolder))
	for _, entry := range entries {
		if isHash(entry.Name()) && !used[entry.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(s.dir, filesFolder, entry.Name())))
		}
	}
	return err
}
