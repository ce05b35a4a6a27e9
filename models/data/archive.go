package data

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// member is a file in an archive or a folder.
type member struct {
	name string // with slashes
	open func() (io.ReadCloser, error)
}

// The endings of members' names, which alone tell what a collection holds.
const (
	imageEndings = ".png .jpg .jpeg .gif .bmp .webp .tif .tiff"
	textEndings  = ".txt .md .text"
	tableEndings = ".csv .tsv .jsonl .xlsx .parquet .dat .data .content .cites .gz"
)

func hasEnding(name, endings string) bool {
	return strings.Contains(" "+endings+" ", " "+strings.ToLower(path.Ext(name))+" ")
}

func withEnding(members []member, endings string) []member {
	return slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !hasEnding(m.name, endings) })
}

// Hidden reports whether an archive's member was left by an archiver or a file manager.
func Hidden(name string) bool {
	return strings.HasPrefix(name, "__MACOSX/") || strings.Contains(path.Clean("/"+name), "/.")
}

// Collected reports whether an archive's member is a text, an image or an array,
// which are read together with the others of their kind.
func Collected(name string) bool { return hasEnding(name, imageEndings+" "+textEndings+" .npy") }

// TarHead is how many bytes IsTar needs.
const TarHead = 265

// IsTar recognises the start of a tar archive. Its magic is plain letters, but text has no padding.
func IsTar(head string) bool {
	const magicAt = 257
	return len(head) > magicAt && strings.HasPrefix(head[magicAt:], "ustar") && strings.Contains(head, "\x00")
}

func memberNames(members []member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	return names
}

// readFolder follows no symbolic link. Its hash covers the name and content of
// each file that is read.
func (in *input) readFolder(dir string, parse func() error) error {
	var members []member
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if len(members) == maxMembers {
			return in.refuseExcess(0, maxMembers, "file")
		}
		members = append(members, member{name, func() (io.ReadCloser, error) {
			file, err := folder.Open(name)
			fmt.Fprintf(in.hash, "%q", name)
			return struct {
				io.Reader
				io.Closer
			}{io.TeeReader(file, in.hash), file}, err
		}})
		return nil
	})
	if err != nil {
		return in.explain(err)
	}
	return in.readMembers("folder", members, parse)
}

func (in *input) readTar(stream io.Reader, parse func() error) error {
	content, err := in.readUpTo(stream, MaxHeldBytes)
	if err != nil {
		return err
	}
	var members []member
	whole := bytes.NewReader(content)
	for archive := tar.NewReader(whole); len(members) <= maxMembers; {
		header, err := archive.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			return in.refuse(0, fmt.Sprintf("the tar archive is damaged or cut short (%v)", err), "download or compress the file again")
		}
		if start := whole.Size() - int64(whole.Len()); header.Typeflag == tar.TypeReg {
			members = append(members, member{path.Clean(header.Name), func() (io.ReadCloser, error) {
				return io.NopCloser(io.NewSectionReader(whole, start, header.Size)), nil
			}})
		}
	}
	return in.readMembers("tar", members, parse)
}

// readMembers reads a collection as arrays, images, texts, or one of its files.
func (in *input) readMembers(kind string, members []member, parse func() error) error {
	if in.nested {
		return in.refuse(0, "an archive inside an archive is not read", "unpack the outer one")
	} else if len(members) > maxMembers {
		return in.refuseExcess(0, maxMembers, "file")
	}
	members = slices.DeleteFunc(members, func(m member) bool { return Hidden(m.name) })
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	images, documents, tables := withEnding(members, imageEndings), withEnding(members, textEndings), withEnding(members, tableEndings)
	if len(images)+len(documents)+len(tables) == 0 { // as in the Newsgroups corpus, whose files have no ending
		documents = slices.DeleteFunc(slices.Clone(members), func(m member) bool { return path.Ext(m.name) != "" })
	}
	described := slices.Contains([]Role{"", Content, UserContent, Labels}, in.file.Role)
	switch {
	case len(members) == 0:
		return in.refuse(0, "there are no files in it", "choose a file that holds the data")
	case len(withEnding(members, ".npy")) == len(members):
		return in.readNPZ(members, parse)
	case in.file.Reading.Sheet != "":
	case described && len(images) > len(documents)+len(tables):
		in.audit.Format = kind + " of images"
		return in.readCollection(images, len(members), true, parse)
	case described && len(documents) > max(len(tables), 1):
		in.audit.Format = kind + " of texts"
		return in.readCollection(documents, len(members), false, parse)
	}
	if len(members) > 1 && len(tables) == 1 && in.file.Reading.Sheet == "" {
		members = tables
	}
	return in.readOneMember(members, parse)
}

func (in *input) readOneMember(members []member, parse func() error) error {
	wanted := in.file.Reading.Sheet
	in.members = memberNames(members)
	chosen := slices.DeleteFunc(members, func(m member) bool { return wanted != "" && m.name != wanted && path.Base(m.name) != wanted })
	if len(chosen) == 0 {
		return in.refuse(0, "it holds no file named "+quote(wanted), "use one of "+quoteSome(in.members))
	} else if len(chosen) > 1 {
		return in.refuse(0, "it holds several files ("+quoteSome(memberNames(chosen))+")", "choose one with --sheet")
	}
	stream, err := chosen[0].open()
	if err != nil {
		return in.explain(err)
	}
	defer stream.Close()
	in.note("of its files, %s was read", quote(chosen[0].name))
	in.nested, in.member, in.file.Reading.Sheet = true, chosen[0].name, ""
	defer func() { in.file.Reading.Sheet = wanted }()
	return in.readStream(stream, nil, parse)
}

// collection is a table of id[,label][,year][,text] with a row for each file. The id is
// the path without its ending or the folders that all share. The label is the
// file's folder, and the year the start of its name, if all have one.
type collection struct {
	in          *input
	members     []member
	ids, labels []string
	images      bool
	dated       bool
	next        int
}

var startsWithYear = regexp.MustCompile(`^(1[5-9]|20)\d\d[-_ ]`)

func (in *input) readCollection(members []member, all int, images bool, parse func() error) error {
	if others := all - len(members); others > 0 {
		in.note("passed over %s of another kind", count(others, "file"))
	}
	c := &collection{in: in, members: members, images: images}
	shared := members[0].name // they are in order, so the first and last decide
	for shared != "" && !(strings.HasSuffix(shared, "/") && strings.HasPrefix(members[len(members)-1].name, shared)) {
		shared = shared[:len(shared)-1]
	}
	owners, labelled := map[string]string{}, false
	for _, m := range members {
		id := strings.TrimSuffix(m.name[len(shared):], path.Ext(m.name))
		if !utf8.ValidString(id) {
			decoded, err := in.decodeWhole([]byte(id), m.name)
			if id = decoded; err != nil {
				return err
			}
		}
		if other, taken := owners[id]; taken {
			return in.refuse(0, quote(other)+" and "+quote(m.name)+" would have the same id", "rename or remove one")
		}
		folder, _ := path.Split(id)
		owners[id], labelled = m.name, labelled || folder != ""
		c.ids, c.labels = append(c.ids, id), append(c.labels, strings.TrimSuffix(folder, "/"))
	}
	in.sheet = &Sheet{Rows: c, Header: []string{"id"}}
	if labelled {
		in.sheet.Header = append(in.sheet.Header, "label")
	} else {
		c.labels = nil
	}
	if images {
		in.images = c
	} else {
		if c.dated = !slices.ContainsFunc(c.ids, func(id string) bool { return !startsWithYear.MatchString(path.Base(id)) }); c.dated {
			in.sheet.Header = append(in.sheet.Header, "year")
		}
		in.sheet.Header = append(in.sheet.Header, "text")
	}
	return parse()
}

func (c *collection) Next() (int, []string, error) {
	at := c.next
	if at == len(c.members) {
		return 0, nil, io.EOF
	}
	c.next++
	cells := []string{c.ids[at]}
	if c.labels != nil {
		cells = append(cells, c.labels[at])
	}
	if c.images {
		return c.next, cells, nil
	}
	if c.dated {
		cells = append(cells, path.Base(c.ids[at])[:4])
	}
	content, err := c.in.readMember(c.members[at], maxLineBytes)
	if err != nil {
		return 0, nil, err
	}
	text, err := c.in.decodeWhole(content, c.members[at].name)
	return c.next, append(cells, text), err
}

// readMember returns all of a member, and counts it towards the limit on size.
func (in *input) readMember(m member, limit int64) ([]byte, error) {
	inner := in.inside(m.name)
	stream, err := m.open()
	if err != nil {
		return nil, inner.explain(err)
	}
	defer stream.Close()
	content, err := inner.readUpTo(stream, limit)
	if in.size += int64(len(content)); in.size > MaxFileBytes {
		return nil, in.refuseSize(MaxFileBytes)
	}
	return content, err
}

// inside returns an input whose refusals name a member.
func (in *input) inside(name string) *input {
	return &input{file: File{Role: in.file.Role, Name: in.file.Name + ", " + quote(name), Reading: in.file.Reading}}
}

func (in *input) decodeWhole(content []byte, name string) (string, error) {
	text, _, err := transform.Bytes(in.decoder(), content)
	if err == nil {
		_, err = in.checkDecoded(text)
	}
	if err != nil {
		return "", in.inside(name).explainAt(0, err)
	}
	return string(text), nil
}
