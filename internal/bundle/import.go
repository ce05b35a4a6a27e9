package bundle

import (
	"archive/zip"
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

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

// The limits of a bundle, packed or unpacked.
const (
	MaxBytes         = 16 << 30
	maxFiles         = 50_000
	maxManifestBytes = 16 << 20
)

// Bundle is an archive whose manifest has been read.
type Bundle struct {
	label   string
	archive *zip.Reader
	manifest
}

// Open reads a bundle's manifest. The label names the file in refusals.
func Open(label string, packed *os.File) (*Bundle, error) {
	b := &Bundle{label: label}
	info, err := packed.Stat()
	if err != nil {
		return nil, err
	}
	if b.archive, err = zip.NewReader(packed, info.Size()); err != nil {
		return nil, b.damaged("this is not a whole zip file")
	}
	var total uint64
	for _, file := range b.archive.File {
		total += min(file.UncompressedSize64, MaxBytes+1)
	}
	if total > MaxBytes || len(b.archive.File) > maxFiles {
		return nil, refusal.New(label, fmt.Sprintf("the bundle unpacks to over %d GiB or %d files", MaxBytes>>30, maxFiles), "copy the run's folder instead")
	}
	file, err := b.archive.Open(manifestFile)
	if err != nil {
		return nil, b.damaged("this zip file has no " + manifestFile + ", so it is not a bundle")
	}
	defer file.Close()
	err = json.NewDecoder(io.LimitReader(file, maxManifestBytes)).Decode(&b.manifest)
	if b.Format > Format {
		return nil, refusal.Newer(label, b.Format)
	}
	if err != nil || b.Format < 1 {
		return nil, b.damaged(manifestFile + " does not describe a bundle")
	}
	return b, nil
}

func (b *Bundle) damaged(what string) error {
	return refusal.New(b.label, what, "get a new copy, made by studio bundle or Export bundle")
}

// Stem returns the name of the bundled folder without its number.
func (b *Bundle) Stem() string { return runs.Stem(b.Name) }

// FilesIn returns the stored files or the sample that the bundle was made from, or none.
func (b *Bundle) FilesIn(store *datasets.Store) []data.File {
	files, found := store.Recorded(b.Sources)
	if !found {
		files, _ = samples.Files(b.Data)
	}
	return files
}

// asRecorded returns the files with the encoding, columns and other choices with
// which those of their roles were read.
func (b *Bundle) asRecorded(files []data.File) []data.File {
	files = slices.Clone(files)
	for i, file := range files {
		if at := slices.IndexFunc(b.Sources, func(s data.Source) bool { return s.Role == file.Role }); at >= 0 {
			files[i].Reading = b.Sources[at].Reading
		}
	}
	return files
}

// Unpack makes dir, which must be empty or absent, into the bundled run or study. A
// bundle with no data needs the files that it was made from. If Unpack fails, dir is
// as it was.
func (b *Bundle) Unpack(dir string, files []data.File) error {
	if err := runs.CheckUnused(dir); err != nil {
		return err
	}
	parent := filepath.Dir(filepath.Clean(dir))
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, ".import-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	made := filepath.Join(scratch, "bundle")
	if err := b.fill(made, files); err != nil {
		if reason, ok := errors.AsType[*refusal.Error](err); ok && strings.HasPrefix(reason.Where, made) {
			return b.damaged(reason.What)
		}
		return err
	}
	if err := os.Remove(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(made, dir)
}

func (b *Bundle) fill(dir string, files []data.File) (err error) {
	var split *eval.Split
	if _, hasData := b.Files[folder.DataFile]; !hasData {
		if split, err = b.splitAgain(files); err != nil {
			return err
		}
	}
	for name := range b.Files {
		if err := b.extract(dir, name); err != nil {
			return err
		}
	}
	if split == nil {
		if split, err = b.Files.ReadSplit(dir); err != nil {
			return err
		}
	}
	for name := range b.Files {
		if base := path.Base(name); base == "run.json" || base == "study.json" {
			if err := folder.Reseal(filepath.Join(dir, name), split); err != nil {
				return err
			}
		}
	}
	_, err = describe(dir)
	return err
}

func (b *Bundle) extract(dir, name string) error {
	local, err := filepath.Localize(name)
	if err != nil {
		return b.damaged(fmt.Sprintf("%q is not a name inside a run", name))
	}
	packed, err := b.archive.Open(name)
	if err != nil {
		return b.damaged(name + " is missing")
	}
	defer packed.Close()
	local = filepath.Join(dir, local)
	if err := os.MkdirAll(filepath.Dir(local), 0o777); err != nil {
		return err
	}
	return folder.Replace(local, func(w io.Writer) error {
		hash, err := copyHashing(w, packed)
		if _, unwritable := errors.AsType[*fs.PathError](err); !unwritable && (err != nil || hash != b.Files[name]) {
			return b.damaged(name + " has changed since the bundle was made")
		}
		return err
	})
}

// splitAgain reads the data from this machine's files, and holds out the same rows.
func (b *Bundle) splitAgain(files []data.File) (*eval.Split, error) {
	plan, problems := engine.Check(b.Model, models.Blocks())
	if plan == nil {
		return nil, problems.Err()
	}
	set := &data.Set{}
	if len(files) > 0 {
		var err error
		if set, err = data.Load(b.asRecorded(files), plan.DataOptions()); err != nil {
			return nil, err
		}
	}
	var wanted []string
	for _, source := range b.Sources {
		same := func(s data.Source) bool { return s.Role == source.Role && s.SHA256 == source.SHA256 }
		if !slices.ContainsFunc(set.Sources, same) {
			wanted = append(wanted, fmt.Sprintf("%s=%s (SHA-256 %.12s…)", source.Role, source.Name, source.SHA256))
		}
	}
	if wanted != nil {
		return nil, refusal.New(b.label, "the bundle has no data, and nothing here has the same content as "+strings.Join(wanted, ", "),
			"give those files with --data or add them on the Data page, or ask for a bundle made with its data")
	}
	split, err := plan.Split(set, b.Seed)
	if err == nil && (len(set.Sources) != len(b.Sources) || split.Protocol().Hash != b.Split) {
		err = refusal.New(b.label, "these files do not give the split that the bundle was trained on",
			"give only the files that it names, with "+b.Program+" of this program, or ask for a bundle made with its data")
	}
	return split, err
}
