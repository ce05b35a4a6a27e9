package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"

	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
)

// DataFile holds a folder's split data.
const DataFile = "data.gob"

// ReadManifest decodes NOUN.json, which describes a folder, unless its field
// "format" is above the given one.
func ReadManifest(dir, noun string, format int, into any) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return refusal.New(dir, "there is no such folder", "name the folder of a "+noun)
	}
	path := filepath.Join(dir, noun+".json")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return refusal.New(dir, fmt.Sprintf("this folder has no %s.json, so it is not a %[1]s", noun), "name the folder that training made")
	} else if err != nil {
		return err
	}
	// A newer format may give other fields other types, so its number comes first.
	var stored struct{ Format int }
	err = json.Unmarshal(text, &stored)
	if stored.Format > format {
		return refusal.Newer(path, stored.Format)
	}
	if err != nil || stored.Format < 1 || json.Unmarshal(text, into) != nil {
		return damaged(path, "the file does not describe a "+noun)
	}
	return nil
}

// Seals holds the SHA-256 of each file that must never change.
type Seals map[string]string

// Write writes a file and records its hash.
func (s Seals) Write(dir, name string, content []byte) error {
	s[name] = hash(content)
	return ReplaceBytes(filepath.Join(dir, name), content)
}

// Read reads a file and refuses it if it has changed: results fit only the model
// and data that they came from.
func (s Seals) Read(dir, name string) ([]byte, error) {
	path := filepath.Join(dir, name)
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, damaged(path, "the file is missing")
	case err != nil:
		return nil, err
	case hash(content) != s[name]:
		return nil, damaged(path, "the file has changed since the run began")
	}
	return content, nil
}

const largeSplit = 32 << 20

// WriteSplit writes and seals DataFile.
func (s Seals) WriteSplit(dir string, split *eval.Split) error {
	sum := sha256.New()
	err := Replace(filepath.Join(dir, DataFile), func(w io.Writer) error { return EncodeSplit(io.MultiWriter(w, sum), split) })
	s[DataFile] = hex.EncodeToString(sum.Sum(nil))
	if info, err := os.Stat(filepath.Join(dir, DataFile)); err == nil && info.Size() > largeSplit {
		debug.FreeOSMemory() // gob held several times that, and the model is about to need it
	}
	return err
}

// ReadSplit reads what WriteSplit wrote.
func (s Seals) ReadSplit(dir string) (*eval.Split, error) {
	content, err := s.Read(dir, DataFile)
	if err != nil {
		return nil, err
	}
	return DecodeSplit(filepath.Join(dir, DataFile), content)
}

// EncodeSplit writes a split as DataFile holds it.
func EncodeSplit(w io.Writer, split *eval.Split) error { return gob.NewEncoder(w).Encode(split) }

// HashSplit returns the SHA-256 of what EncodeSplit writes.
func HashSplit(split *eval.Split) (string, error) {
	sum := sha256.New()
	err := EncodeSplit(sum, split)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// DecodeSplit reads what EncodeSplit wrote. The path is for messages.
func DecodeSplit(path string, content []byte) (*eval.Split, error) {
	var split eval.Split
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(&split); err != nil {
		return nil, damaged(path, err.Error())
	}
	if !sound(reflect.ValueOf(split)) {
		return nil, damaged(path, "an index is out of range")
	}
	return &split, nil
}

// Reseal writes DataFile beside a manifest that came without it, and records its hash there.
func Reseal(path string, split *eval.Split) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	var seals Seals
	if json.Unmarshal(text, &fields) != nil || json.Unmarshal(fields["files"], &seals) != nil || seals == nil {
		return damaged(path, filepath.Base(path)+" is not a manifest")
	}
	if err := seals.WriteSplit(filepath.Dir(path), split); err != nil {
		return err
	}
	fields["files"], _ = json.Marshal(seals) // a map of strings always encodes
	return ReplaceJSON(path, fields)
}

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func damaged(path, what string) error {
	return refusal.New(path, what, "restore it from a copy, or train a new run")
}
