package engine

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
)

// checkpointFormat is the version of the checkpoint format: a zip archive with
// progress.json and one entry of little-endian numbers per array.
const checkpointFormat = 1

const (
	progressEntry = "progress.json"
	currentFolder = "state/"
	bestFolder    = "best/"
)

type storedProgress struct {
	Format int    `json:"format"`
	Seed   *int64 `json:"seed,omitempty"` // the first checkpoints have none
	progress
}

// snapshot is a copy of a state's arrays. A nil entry was left out.
type snapshot [][]byte

// live returns a snapshot that is the state's own memory.
func live(state *block.State, withOptimiser bool) snapshot {
	s := make(snapshot, len(state.Arrays))
	for i, array := range state.Arrays {
		if withOptimiser || !array.Optimiser {
			s[i] = array.Bytes
		}
	}
	return s
}

func (s *snapshot) take(pool *tensor.Pool, state *block.State, withOptimiser bool) {
	if *s == nil {
		*s = make(snapshot, len(state.Arrays))
	}
	for i, bytes := range live(state, withOptimiser) {
		kept := slices.Grow((*s)[i][:0], len(bytes))[:len(bytes)]
		pool.For(len(bytes), 1<<18, func(lo, hi, _ int) { copy(kept[lo:hi], bytes[lo:hi]) })
		(*s)[i] = kept
	}
}

func (s snapshot) restore(state *block.State) {
	for i, bytes := range s {
		copy(state.Arrays[i].Bytes, bytes)
	}
	rebuild(state)
}

func rebuild(state *block.State) {
	for _, derive := range state.Rebuild {
		derive()
	}
}

// Save writes a checkpoint, between epochs. Training on from it gives the same
// bits as never having stopped. After Finish it holds only what predicts.
func (t *Trainer) Save(w io.Writer) error {
	archive := zip.NewWriter(w)
	write := func(name string, bytes []byte) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = entry.Write(bytes)
		}
		return err
	}
	header, err := json.Marshal(storedProgress{checkpointFormat, &t.options.Seed, t.progress})
	if err == nil {
		err = write(progressEntry, header)
	}
	if err == nil {
		err = t.eachStoredArray(write)
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// eachStoredArray visits the arrays that a checkpoint holds at the current progress.
func (t *Trainer) eachStoredArray(visit func(name string, bytes []byte) error) error {
	if len(t.progress.History) == 0 {
		return nil
	}
	folders := []string{currentFolder, bestFolder}
	for f, arrays := range []snapshot{live(&t.state, t.progress.Result == nil), t.best} {
		for i, bytes := range arrays {
			if len(bytes) > 0 {
				if err := visit(folders[f]+t.state.Arrays[i].Name, bytes); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Load restores a checkpoint into a new trainer with the same plan, split and seed.
func (t *Trainer) Load(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err == nil {
		err = t.locked(func() error { return t.load(archive) })
	}
	if err != nil {
		return fmt.Errorf("reading the checkpoint: %w", err)
	}
	return nil
}

func (t *Trainer) load(archive *zip.Reader) error {
	entry, err := archive.Open(progressEntry)
	if err != nil {
		return err
	}
	defer entry.Close()
	var stored storedProgress
	if err := json.NewDecoder(entry).Decode(&stored); err != nil {
		return err
	}
	if stored.Format != checkpointFormat {
		return fmt.Errorf("its format is %d, and this program reads %d", stored.Format, checkpointFormat)
	}
	if stored.Seed != nil && *stored.Seed != t.options.Seed { // its training rows would be among the test rows
		return fmt.Errorf("it was trained with the seed %d, and this trainer has %d", *stored.Seed, t.options.Seed)
	}
	t.progress, t.good, t.best = stored.progress, nil, nil
	if len(t.progress.History) == 0 {
		return nil
	}
	if t.stopsEarly() && t.progress.Result == nil {
		t.best.take(t.pool, &t.state, false)
	}
	if err := t.eachStoredArray(func(name string, bytes []byte) error { return readEntry(archive, name, bytes) }); err != nil {
		return err
	}
	rebuild(&t.state)
	return nil
}

// readEntry fills bytes from an entry of exactly that size.
func readEntry(archive *zip.Reader, name string, bytes []byte) error {
	entry, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer entry.Close()
	if _, err := io.ReadFull(entry, bytes); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	// The checksum is verified on reaching the end.
	if extra, err := io.Copy(io.Discard, entry); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	} else if extra > 0 {
		return fmt.Errorf("%s is larger than the model's array", name)
	}
	return nil
}
