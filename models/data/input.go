package data

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bdl-studio/studio/models/refusal"
)

// headBytes is how much of a file is looked at to recognise its format.
const headBytes = 64 << 10

// input is a file being read. Text comes as UTF-8 with \n line ends, whatever its
// compression, encoding and line ends. Every read error is a refusal.
type input struct {
	file    File
	audit   FileAudit
	preview *Preview // nil unless only the start is to be read

	// A file is text or a sheet. The sheet may show arrays, or list images.
	text   *bufio.Reader
	head   []byte // the start of text, not consumed
	sheet  *Sheet
	arrays []*array
	images *collection

	// What was found, for the preview.
	table      *table
	headerLine int // 0 unless the header is one of the rows
	uses       []Use
	members    []string
	member     string

	hash    hash.Hash
	zipped  bool
	nested  bool // a member of an archive is being read
	decoded io.Reader
	size    int64 // bytes decoded
	lines   int   // line ends passed
	pending int   // bytes decoded since the parser last finished a line or row
	afterCR bool
	err     error
}

func (in *input) readText(plain io.Reader, parse func() error) error {
	var stop func()
	in.decoded, stop = readAhead(transform.NewReader(plain, in.decoder()))
	defer stop()

	in.text = bufio.NewReaderSize(in, headBytes)
	head, err := in.text.Peek(headBytes)
	if err != nil && err != io.EOF {
		return err
	}
	if err == io.EOF && len(bytes.TrimSpace(head)) == 0 {
		return in.refuse(0, "the file is empty", "choose a file that holds the data")
	}
	in.head = bytes.Clone(head)
	return parse()
}

// decoder follows a byte-order mark, or else the chosen encoding.
func (in *input) decoder() transform.Transformer {
	var unmarked transform.Transformer = transform.Nop
	if chosen, err := htmlindex.Get(in.file.Reading.Encoding); err == nil && chosen != unicode.UTF8 {
		unmarked = chosen.NewDecoder()
	}
	return transform.Chain(unicode.BOMOverride(unmarked), encoding.UTF8Validator)
}

// checkDecoded returns how much of the text is sound. A decoder writes the
// replacement character for bytes that its encoding does not have.
func (in *input) checkDecoded(text []byte) (int, error) {
	if zero := bytes.IndexByte(text, 0); zero >= 0 {
		return zero, errZeroByte
	}
	if name := in.file.Reading.Encoding; name != "" && !strings.Contains(strings.ToLower(name), "utf") {
		if bad := bytes.Index(text, []byte("\uFFFD")); bad >= 0 {
			return bad, errOtherEncoding
		}
	}
	return len(text), nil
}

// readAhead reads source on another thread, so that unzipping overlaps parsing.
// Once stop returns, source is no longer in use.
func readAhead(source io.Reader) (ahead io.Reader, stop func()) {
	reader, writer := io.Pipe()
	var copying sync.WaitGroup
	copying.Go(func() {
		chunks := bufio.NewWriterSize(writer, headBytes)
		_, err := chunks.ReadFrom(source)
		writer.CloseWithError(cmp.Or(chunks.Flush(), err))
	})
	return bufio.NewReaderSize(reader, headBytes), func() {
		reader.Close()
		copying.Wait()
	}
}

// Read feeds in.text, and enforces the limits on size and line length.
func (in *input) Read(p []byte) (n int, err error) {
	for n == 0 && in.err == nil && len(p) > 0 {
		n, err = in.decoded.Read(p)
		in.size += int64(n)
		n = in.unifyLineEnds(p[:n])
		if sound, fault := in.checkDecoded(p[:n]); fault != nil {
			n, err = sound, fault
		}
		in.lines += bytes.Count(p[:n], []byte{'\n'})
		in.pending += n
		switch {
		case in.size > MaxFileBytes:
			in.err = in.refuseSize(MaxFileBytes)
		case in.pending > maxLineBytes:
			in.err = in.refuse(in.lines+1, fmt.Sprintf("a line or row is longer than %d MiB", maxLineBytes>>20),
				"put one record on each line, and close every quotation mark")
		case err == io.EOF:
			in.err = err
		case err != nil:
			in.err = in.explain(err)
		}
	}
	return n, in.err
}

// unifyLineEnds turns \r\n and \r into \n in place, and returns the new length.
func (in *input) unifyLineEnds(p []byte) int {
	if !in.afterCR && bytes.IndexByte(p, '\r') < 0 {
		return len(p)
	}
	kept := p[:0]
	for _, b := range p {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !in.afterCR {
			kept = append(kept, b)
		}
		in.afterCR = b == '\r'
	}
	return len(kept)
}

var (
	errZeroByte      = errors.New("zero byte")
	errOtherEncoding = errors.New("another encoding")
)

const encodingFix = "save it as UTF-8, or name its encoding with --encoding, such as gb18030 or windows-1252"

// needsEncoding reports whether a load failed for want of the right Reading.Encoding.
func needsEncoding(err error) bool {
	refused, ok := errors.AsType[*refusal.Error](err)
	return ok && refused.Fix == encodingFix
}

// explain turns a failure to open, unzip or decode the file into a refusal.
func (in *input) explain(err error) error { return in.explainAt(in.lines+1, err) }

func (in *input) explainAt(line int, err error) error {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refusal.New(cmp.Or(refused.Where, in.file.Name), refused.What, refused.Fix)
	}
	pathErr, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return in.refuse(0, "there is no such file", "check the path")
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return in.refuse(line, "the file is not UTF-8 text", encodingFix)
	case errors.Is(err, errOtherEncoding):
		return in.refuse(line, "the file is not "+in.file.Reading.Encoding+" text", encodingFix)
	case errors.Is(err, errZeroByte):
		return in.refuse(line, "the file has a zero byte, so it is damaged, binary or not UTF-8 text", encodingFix)
	case fromSystem:
		return in.refuse(0, fmt.Sprintf("the file cannot be read (%v)", pathErr.Err), "name a file that you have permission to read")
	case in.zipped:
		return in.refuse(0, fmt.Sprintf("the gzip data is damaged or cut short (%v)", err), "download or compress the file again")
	}
	return in.refuse(0, fmt.Sprintf("the file is damaged or cut short (%v)", err), "save or download it again")
}

// noun returns what the file describes or links.
func (in *input) noun() string {
	if in.file.Role == UserContent || in.file.Role == UserLinks {
		return "user"
	}
	return "item"
}

// refuse returns a refusal at a line, or of the whole file if line is 0.
func (in *input) refuse(line int, what, fix string) error {
	if line == 0 {
		return refusal.New(in.file.Name, what, fix)
	}
	if name := in.file.Name; in.audit.Format != "JSON Lines" && (in.sheet != nil || in.audit.Format == "JSON") {
		if in.sheet != nil && in.sheet.Name != "" && len(in.sheet.Choices) > 1 {
			name += ", " + quote(in.sheet.Name)
		}
		return refusal.New(fmt.Sprintf("%s, row %d", name, line), what, fix)
	}
	return refusal.New(fmt.Sprintf("%s, line %d", in.file.Name, line), what, fix)
}

// refuseExcess refuses a file that passes a limit on the number of something.
func (in *input) refuseExcess(line, limit int, noun string) error {
	return in.refuse(line, "the file holds more than "+count(limit, noun), "use a part of it")
}

// note records a sentence about the file, given without its full stop.
func (in *input) note(format string, args ...any) {
	in.audit.Notes = append(in.audit.Notes, fmt.Sprintf(format, args...))
}

// notes returns the notes as sentences that name the file.
func (in *input) notes() (sentences []string) {
	for _, note := range in.audit.Notes {
		sentences = append(sentences, filepath.Base(in.file.Name)+": "+note+".")
	}
	return sentences
}

// source describes a file that has been read to its end.
func (in *input) source() Source {
	return Source{in.file.Role, filepath.Base(in.file.Name), hex.EncodeToString(in.hash.Sum(nil)), in.file.Reading}
}
