package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/data"
)

// idColumns name entities in the samples' tables.
var idColumns = []string{"id", "user", "item", "source", "target", "series", "sequence"}

// Enlarge returns a sample's files with so many times the rows.
func Enlarge(files []data.File, times int) ([]data.File, error) {
	files = slices.Clone(files)
	for i, file := range files {
		if times == 1 || file.Role == data.Vocabulary {
			continue
		}
		name := strings.TrimSuffix(file.Name, ".gz")
		content, err := unpack(file)
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(name, "-ubyte") {
			content = repeatIDX(content, times)
		} else if content, err = repeatTable(content, file.Role, times); err != nil {
			return nil, err
		}
		files[i] = data.FromBytes(file.Role, name, content)
	}
	return files, nil
}

func unpack(file data.File) ([]byte, error) {
	opened, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	var content io.Reader = opened
	if strings.HasSuffix(file.Name, ".gz") {
		if content, err = gzip.NewReader(opened); err != nil {
			return nil, err
		}
	}
	return io.ReadAll(content)
}

// repeatIDX repeats an array whose fourth byte counts its dimensions, and whose sizes follow.
func repeatIDX(content []byte, times int) []byte {
	header := 4 + 4*int(content[3])
	binary.BigEndian.PutUint32(content[4:], binary.BigEndian.Uint32(content[4:])*uint32(times))
	return slices.Concat(content[:header], bytes.Repeat(content[header:], times))
}

// repeatTable gives every copy ids of its own, so that users, items and links all grow.
// A simulator is asked for more transitions instead.
func repeatTable(content []byte, role data.Role, times int) ([]byte, error) {
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return nil, err
	}
	if rows[0][0] == "simulator" {
		transitions, err := strconv.Atoi(rows[1][1])
		if err != nil {
			return nil, err
		}
		rows[1][1] = strconv.Itoa(transitions * times)
	} else {
		rows = append(rows[:1:1], copies(rows, role != data.Table, times)...)
	}
	var text bytes.Buffer
	err = csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}

func copies(table [][]string, hasIDs bool, times int) (rows [][]string) {
	for n := range times {
		for _, row := range table[1:] {
			row = slices.Clone(row)
			for column, name := range table[0] {
				if hasIDs && slices.Contains(idColumns, name) {
					row[column] = fmt.Sprint(row[column], "-", n)
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}
