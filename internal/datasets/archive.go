package datasets

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// MaxFiles is the most files that one import may have.
const MaxFiles = 64

// Unpack returns the files in a zip or a tar, which may be gzipped. Any other blob
// is returned as it is, and so is a zip that is one file to a reader: a workbook,
// an npz, or a collection of texts or images. Members are stored by hash, so their
// paths are never used.
func (d *Draft) Unpack(ctx context.Context, blob Blob) ([]Blob, error) {
	at, err := d.locate(&blob)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(at)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	u := unpacking{ctx: ctx, draft: d, archive: blob.Name}
	if zipped, unread := zip.NewReader(file, blob.Bytes); unread == nil {
		if _, err := fs.Stat(zipped, "bundle.json"); err == nil {
			return nil, refusal.New(blob.Name, "this is a bundle of a run, and not data", "use Import bundle on the Runs page")
		}
		if !holdsDataFiles(zipped) {
			return []Blob{blob}, nil
		}
		err = u.unzip(zipped)
	} else if content := asTar(file); content != nil {
		err = u.untar(content)
	} else {
		return []Blob{blob}, nil
	}
	failure, onDisk := errors.AsType[*fs.PathError](err)
	if onDisk && failure.Path == at { // a damaged zip can point before its own start
		err, onDisk = failure.Err, false
	}
	switch {
	case err == nil && u.members == nil:
		return nil, refusal.New(blob.Name, "the archive has no files in it", "choose another")
	case err == nil || onDisk || refusal.Is(err) || ctx.Err() != nil:
		return u.members, err
	}
	return nil, refusal.New(blob.Name, fmt.Sprintf("the archive is damaged or cut short (%v)", err), "download or compress it again")
}

func holdsDataFiles(archive *zip.Reader) bool {
	var files, parts int
	for _, member := range archive.File {
		if member.Name == "[Content_Types].xml" {
			return false
		}
		if member.Mode().IsRegular() && !data.Hidden(member.Name) {
			if files++; data.Collected(member.Name) {
				parts++
			}
		}
	}
	return files <= MaxFiles && (parts < files || files == 1)
}

// asTar returns the plain content of a tar file, or nil for any other file.
func asTar(file io.ReadSeeker) io.Reader {
	var content io.Reader = file
	if unzipped, err := gzip.NewReader(file); err == nil {
		content = unzipped
	} else if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil
	}
	buffered := bufio.NewReader(content)
	if head, _ := buffered.Peek(data.TarHead); !data.IsTar(string(head)) {
		return nil
	}
	return buffered
}

type unpacking struct {
	ctx     context.Context
	draft   *Draft
	archive string
	members []Blob
	bytes   uint64
}

// admit counts the size that a member states, beyond which neither format's reader goes.
func (u *unpacking) admit(size uint64) error {
	if size > MaxFileBytes-u.bytes {
		return refusal.New(u.archive, fmt.Sprintf("the archive unpacks to more than %d GiB", MaxFileBytes>>30), "use a part of it")
	}
	u.bytes += size
	return u.ctx.Err()
}

func (u *unpacking) put(name string, content io.Reader) error {
	if len(u.members) == MaxFiles {
		return refusal.New(u.archive, fmt.Sprintf("the archive has more than %d files", MaxFiles), "add only the files that you need; a collection of texts or images must be a zip")
	}
	blob, err := u.draft.Put(u.ctx, strings.ToValidUTF8(name, "_"), content)
	u.members = append(u.members, blob)
	return err
}

func (u *unpacking) unzip(archive *zip.Reader) error {
	members := slices.DeleteFunc(slices.Clone(archive.File), func(f *zip.File) bool { return !f.Mode().IsRegular() || data.Hidden(f.Name) })
	for _, member := range members {
		if err := u.admit(member.UncompressedSize64); err != nil {
			return err
		}
	}
	for _, member := range members {
		content, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.put(member.Name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) untar(content io.Reader) error {
	const headerBytes = 512
	archive := tar.NewReader(content)
	for {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = u.admit(uint64(header.Size) + headerBytes)
		}
		if err == nil && header.Typeflag == tar.TypeReg && !data.Hidden(header.Name) {
			err = u.put(header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}
