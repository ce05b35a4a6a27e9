package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/data"
	_ "github.com/bdl-studio/studio/models/data/parquet" // each registers a format
	_ "github.com/bdl-studio/studio/models/data/xlsx"
	"github.com/bdl-studio/studio/models/refusal"
)

// readingFlags correct how files are read. Each applies to all files, unless it names a role.
type readingFlags struct {
	Encoding  []string `group:"Reading files" sep:"none" placeholder:"[ROLE=]NAME" help:"The encoding of text that is not UTF-8, such as gb18030 or windows-1252."`
	Sheet     []string `group:"Reading files" sep:"none" placeholder:"[ROLE=]NAME" help:"The sheet of a workbook, the file in an archive, or the arrays of an npz."`
	Separator []string `group:"Reading files" sep:"none" placeholder:"[ROLE=]NAME" help:"What stands between cells: tab, semicolon, comma, bar, colons or space."`
	Header    []string `group:"Reading files" sep:"none" placeholder:"[ROLE=]LINE" help:"The line of the header, or none."`
	Decimal   []string `group:"Reading files" sep:"none" placeholder:"[ROLE=]MARK" help:"The decimal mark: point or comma."`
	Dates     []string `group:"Reading files" sep:"none" placeholder:"[ROLE=]ORDER" help:"The order of dates such as 03/04/2024: day-first or month-first."`
	Column    []string `group:"Reading files" sep:"none" placeholder:"[ROLE:]USE=COLUMN" help:"What a column, given by name or as #N, is for, as in user=Reader or content:ignore=#4. Repeatable."`
}

// files reads arguments of the form ROLE=FILE.
func (f *readingFlags) files(args []string) ([]data.File, error) {
	files, errs := make([]data.File, len(args)), make([]error, len(args))
	for i, arg := range args {
		files[i], errs[i] = data.ParseFile(arg)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return files, f.apply(files)
}

// proposable is files for arguments that need not name a role.
func (f *readingFlags) proposable(args []string) ([]data.File, error) {
	files := make([]data.File, len(args))
	for i, arg := range args {
		files[i] = data.FromPath(cutRole(arg, "="))
		// With no such file, what stands before an = is a misspelt role.
		if _, missing := os.Stat(arg); missing != nil && strings.Contains(arg, "=") {
			if _, err := data.ParseFile(arg); err != nil {
				return nil, err
			}
		}
	}
	return files, f.apply(files)
}

// apply sets the reading of each file. It refuses a flag that no file takes.
func (f *readingFlags) apply(files []data.File) error {
	for _, flag := range []struct {
		name   string
		values []string
		field  func(*data.Reading) *string
	}{
		{"--encoding", f.Encoding, func(r *data.Reading) *string { return &r.Encoding }},
		{"--sheet", f.Sheet, func(r *data.Reading) *string { return &r.Sheet }},
		{"--separator", f.Separator, func(r *data.Reading) *string { return &r.Separator }},
		{"--header", f.Header, func(r *data.Reading) *string { return &r.Header }},
		{"--decimal", f.Decimal, func(r *data.Reading) *string { return &r.Decimal }},
		{"--dates", f.Dates, func(r *data.Reading) *string { return &r.Dates }},
	} {
		for _, text := range flag.values {
			role, value := cutRole(text, "=")
			chosen, err := filesOf(files, role, flag.name+" "+text)
			if err != nil {
				return err
			}
			for _, file := range chosen {
				if field := flag.field(&file.Reading); role != "" || *field == "" {
					*field = value
				}
			}
		}
	}
	for _, text := range f.Column {
		if err := chooseColumn(files, text); err != nil {
			return err
		}
	}
	return nil
}

// cutRole takes a role and its mark from the start of text, if they are there.
func cutRole(text, mark string) (data.Role, string) {
	if role, rest, found := strings.Cut(text, mark); found && slices.Contains(data.Roles(), data.Role(role)) {
		return data.Role(role), rest
	}
	return "", text
}

func filesOf(files []data.File, role data.Role, where string) (chosen []*data.File, err error) {
	for i := range files {
		if role == "" || files[i].Role == role {
			chosen = append(chosen, &files[i])
		}
	}
	if chosen == nil {
		return nil, refusal.New(where, "there is no file that this applies to", "give the file as ROLE=FILE, or leave the flag out")
	}
	return chosen, nil
}

func chooseColumn(files []data.File, text string) error {
	where := "--column " + text
	role, choice := cutRole(text, ":")
	use, column, _ := strings.Cut(choice, "=")
	if column == "" {
		return refusal.New(where, "the choice needs a use and a column", "write USE=COLUMN, as in user=Reader")
	}
	chosen, err := filesOf(files, role, where)
	if err != nil {
		return err
	}
	suited := slices.DeleteFunc(slices.Clone(chosen), func(file *data.File) bool { return !slices.Contains(file.Role.Uses(), data.Use(use)) })
	// Held-out ratings have the columns of the training ones.
	if slices.ContainsFunc(suited, func(file *data.File) bool {
		return file != suited[0] && file.Role != data.Validation && file.Role != data.Test
	}) {
		return refusal.New(where, "several files could have such a column", "start with the file's role, as in "+string(suited[0].Role)+":"+choice)
	} else if len(suited) == 0 {
		suited = chosen[:1] // whose reader lists the uses that it has
	}
	for _, file := range suited {
		file.Reading.Columns = append(file.Reading.Columns, data.ColumnChoice{Column: column, Use: data.Use(use)})
	}
	return nil
}
