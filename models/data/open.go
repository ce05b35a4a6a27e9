package data

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
)

// Rows is a source of table rows, whatever the format.
type Rows interface {
	// Next returns a row and its line or number, or io.EOF. The cells are valid
	// until the next call. Numbers have a decimal point, and dates are year first.
	Next() (line int, cells []string, err error)
}

// Sheet is a table from a format that is not delimited text.
type Sheet struct {
	Rows
	// Header holds the names of the columns. If it is nil, they are sought in the rows.
	Header []string
	// Name is the sheet that was opened, and Choices all that the file has.
	Name    string
	Choices []string
	Close   func() // may be nil
}

// Format is a table format whose reader lives outside this package.
type Format struct {
	Name string
	// A file is of the format if it starts with Magic, or is a zip that holds Member.
	Magic, Member string
	// Open opens the sheet of that name, or the default one. A refusal from it or its
	// rows need not say where. The sheet's Choices count even with an error.
	Open func(file io.ReaderAt, size int64, sheet string) (Sheet, error)
}

var formats []Format

// RegisterFormat lets Load read a format. As with image.RegisterFormat, call it
// from an init function.
func RegisterFormat(format Format) { formats = append(formats, format) }

// openSafely turns a library's panic over a damaged file into an error, as safeRows does.
func (f Format) openSafely(whole *io.SectionReader, name string) (sheet Sheet, err error) {
	defer recoverInto(&err)
	return f.Open(whole, whole.Size(), name)
}

type safeRows struct{ Rows }

func (r safeRows) Next() (line int, cells []string, err error) {
	defer recoverInto(&err)
	return r.Rows.Next()
}

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

// read opens the file and hands it to a parser, which must read to the end.
func (in *input) read(parse func() error) (err error) {
	defer func() {
		if cause := recover(); cause == (tensor.NoRoom{}) {
			err = refusal.New(in.file.Name, "there is not enough memory for this", "give fewer rows")
		} else if cause != nil {
			panic(cause)
		}
	}()
	if err := in.file.Reading.Check(in.file.Role, in.file.Name); err != nil {
		return err
	}
	if in.file.Open == nil {
		return refusal.New(in.file.Name, "the file has no way to be opened", "make it with data.FromPath or data.FromBytes")
	}
	raw, err := in.file.Open()
	if err != nil {
		return in.explain(err)
	}
	defer raw.Close()
	in.hash = sha256.New()
	var onDisk *io.SectionReader
	if file, ok := raw.(*os.File); ok {
		info, err := file.Stat()
		switch {
		case err != nil:
			return in.explain(err)
		case info.IsDir():
			return in.readFolder(file.Name(), parse)
		case info.Size() > MaxFileBytes:
			return in.refuseSize(MaxFileBytes)
		case info.Mode().IsRegular():
			onDisk = io.NewSectionReader(file, 0, info.Size())
		}
	}
	return in.readStream(io.TeeReader(raw, in.hash), onDisk, parse)
}

// readStream recognises a format by its first bytes. onDisk holds the same bytes
// as stream, or is nil.
func (in *input) readStream(stream io.Reader, onDisk *io.SectionReader, parse func() error) error {
	plain := bufio.NewReaderSize(stream, headBytes)
	if magic, _ := plain.Peek(2); string(magic) == "\x1f\x8b" {
		in.zipped, onDisk = true, nil
		unzipped, err := gzip.NewReader(plain)
		if err != nil {
			return in.explain(err)
		}
		plain = bufio.NewReaderSize(unzipped, headBytes)
	}
	start, err := plain.Peek(TarHead)
	if err != nil && err != io.EOF {
		return in.explain(err)
	}
	magic := string(start)
	// The magic of a format is plain letters, so it takes a binary byte too.
	known := slices.IndexFunc(formats, func(f Format) bool {
		return f.Magic != "" && strings.HasPrefix(magic, f.Magic) && strings.ContainsAny(magic, "\x00\x15")
	})
	switch {
	case known >= 0 || strings.HasPrefix(magic, "PK\x03\x04"):
		whole, err := in.whole(plain, onDisk)
		if err != nil {
			return err
		} else if known >= 0 {
			return in.readSheet(formats[known], whole, parse)
		}
		return in.readZip(whole, parse)
	case IsTar(magic):
		return in.readTar(plain, parse)
	case strings.HasPrefix(magic, npyMagic):
		return in.readLoneArray("npy", in.readNPY, plain, parse)
	case isIDX(magic):
		return in.readLoneArray("IDX", in.readIDX, plain, parse)
	case strings.HasPrefix(magic, "\xd0\xcf\x11\xe0"):
		return in.refuse(0, "this is an old or password-protected Office file", "save it as xlsx or CSV, with no password")
	case strings.HasPrefix(magic, "\x89PNG") || strings.HasPrefix(magic, "\xff\xd8\xff"):
		return in.refuse(0, "this is a single image", "give a folder or a zip of images")
	case strings.HasPrefix(magic, "%PDF-"):
		return in.refuse(0, "this is a PDF, whose text cannot be read", "give the text in a table, or as a folder of text files")
	}
	return in.readText(plain, parse)
}

// whole returns all of a file for random access, and passes it through the hash.
func (in *input) whole(stream io.Reader, onDisk *io.SectionReader) (*io.SectionReader, error) {
	if onDisk != nil {
		if in.preview == nil {
			if _, err := io.Copy(io.Discard, stream); err != nil {
				return nil, in.explain(err)
			}
		}
		return onDisk, nil
	}
	content, err := in.readUpTo(stream, MaxHeldBytes)
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), err
}

func (in *input) readUpTo(stream io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(stream, limit+1))
	if err != nil {
		return nil, in.explain(err)
	} else if int64(len(content)) > limit {
		return nil, in.refuseSize(limit)
	}
	return content, nil
}

func (in *input) refuseSize(limit int64) error {
	size := fmt.Sprintf("%d GiB", limit>>30)
	if limit < 1<<30 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return in.refuse(0, "the file holds more than "+size, "use a part of it")
}

func (in *input) readSheet(format Format, whole *io.SectionReader, parse func() error) error {
	in.audit.Format = format.Name
	sheet, err := format.openSafely(whole, in.file.Reading.Sheet)
	if sheet.Close != nil {
		defer sheet.Close()
	}
	if in.sheet = &sheet; err != nil {
		return in.explain(err)
	}
	if sheet.Rows = (safeRows{sheet.Rows}); len(sheet.Choices) > 1 {
		in.note("of the sheets %s, %s was read", quoteSome(sheet.Choices), quote(sheet.Name))
	}
	return parse()
}

func (in *input) readZip(whole *io.SectionReader, parse func() error) error {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return in.refuse(0, fmt.Sprintf("the zip is damaged or cut short (%v)", err), "download or compress the file again")
	}
	var members []member
	var size uint64
	for _, file := range archive.File {
		// The zip reader fails rather than give more than the stated size.
		if size += min(file.UncompressedSize64, MaxFileBytes+1); size > MaxFileBytes {
			return in.refuseSize(MaxFileBytes)
		}
		if file.Name == "content.xml" {
			return in.refuse(0, "this is an OpenDocument file", "save it as xlsx or CSV")
		}
		if file.Mode().IsRegular() {
			members = append(members, member{strings.ReplaceAll(file.Name, `\`, "/"), file.Open})
		}
	}
	for _, format := range formats {
		if slices.ContainsFunc(members, func(m member) bool { return m.name == format.Member }) {
			if size > MaxHeldBytes {
				return in.refuseSize(MaxHeldBytes)
			}
			return in.readSheet(format, whole, parse)
		}
	}
	return in.readMembers("zip", members, parse)
}
