// Package data holds data sets and reads them from files.
package data

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// Set is a loaded data set. Its rows follow the order of their ids, never the
// order of the files, so that no file's order can leak into a result.
type Set struct {
	Users, Items Plate

	// Ratings is users × items, with each pair once. Every entry is a positive,
	// unless Options.KeepAll was set; its value is the rating given, or 1.
	Ratings tensor.Sparse
	// Times holds the Unix seconds of each entry of Ratings, or is nil.
	Times []int64
	// Validation and Test are the user's own held-out ratings, shaped like
	// Ratings. They share no pair with it or with each other.
	Validation, Test tensor.Sparse

	Content     Features // a row per item
	UserContent Features // a row per user

	// Links is items × items and UserLinks users × users. Each is symmetric, with
	// values of 1 and an empty diagonal, or has no rows if there was no such file.
	Links, UserLinks tensor.Sparse

	Labels Classes  // of items
	Tags   Features // a row per item and a column per tag, with values of 1

	// Table is the role of that name. ValidationRows and TestRows are the user's own
	// held-out rows, with the same columns and levels.
	Table, ValidationRows, TestRows Examples
	Series, Events                  Timelines
	Transitions                     Steps

	Sources []Source
	// Audit is the zero value in a set that an earlier version stored.
	Audit Audit
	// Notes are sentences that say what was read, dropped and assumed.
	Notes []string
}

// Has reports whether the set holds data for a role that a block can read.
func (s *Set) Has(role Role) bool {
	switch role {
	case Ratings:
		return s.Ratings.Len() > 0
	case Content:
		return s.Content.Values.Len() > 0
	case UserContent:
		return s.UserContent.Values.Len() > 0
	case Links:
		return s.Links.Len() > 0
	case UserLinks:
		return s.UserLinks.Len() > 0
	case Labels:
		return len(s.Labels.Names) > 0
	case Tags:
		return s.Tags.Values.Len() > 0
	case Table:
		return s.Table.Inputs.Rows > 0
	case Series:
		return len(s.Series.Times) > 0
	case Events:
		return len(s.Events.Times) > 0
	case Transitions:
		return s.Transitions.Len() > 0
	}
	return false
}

// Plate lists the entities that rows stand for.
type Plate struct {
	IDs    []string
	Titles []string // nil, or one per id; a title may be empty
	// Texts is nil, or holds the start of each entity's text as written, for showing.
	Texts []string
}

// Len returns the number of entities.
func (p *Plate) Len() int { return len(p.IDs) }

// Title returns the title of entity i, or "" if it has none.
func (p *Plate) Title(i int) string {
	if p.Titles == nil {
		return ""
	}
	return p.Titles[i]
}

// Text returns the start of the text of entity i, or "" if it has none.
func (p *Plate) Text(i int) string {
	if p.Texts == nil {
		return ""
	}
	return p.Texts[i]
}

// Find returns the row of an id, or -1.
func (p *Plate) Find(id string) int { return slices.Index(p.IDs, id) }

// rowsOf is Find for many ids.
func (p *Plate) rowsOf(ids []string) []int32 { return placesAmong(ids, p.IDs) }

// Features describes each entity of a plate. An entity with no content has an
// empty row.
type Features struct {
	Values  tensor.Sparse
	Columns []string // words, or the names of numeric columns
	Counts  bool     // the values are whole, positive word counts
	// Sequences has a row for each row of Values if the content was text, and
	// none otherwise.
	Sequences Sequences
	// Times holds the Unix seconds of each row, NoTime where a row has none, or
	// is nil.
	Times []int64
	Image ImageShape
	// Frame holds the columns as they were read, if the content is tabular.
	Frame Frame
	// Options are those that the content was loaded with.
	Options ContentOptions
	// Unweighted asks that counts be scaled as they are, and not as TF-IDF.
	Unweighted bool
	// Prepared says that a table block has scaled the values already.
	Prepared bool

	// Features that a block made have the ones that it read, and its work on new rows.
	origin *Features
	again  func(rows *Features)
}

// NoTime stands for a missing time.
const NoTime int64 = math.MinInt64

// Source records one input file.
type Source struct {
	Role   Role   `json:"role"`
	Name   string `json:"name"` // without its folder
	SHA256 string `json:"sha256"`
	// Reading holds the choices that the user made, and not what was found.
	Reading Reading `json:"reading,omitzero"`
}

// Options says how files become a Set.
type Options struct {
	// MinRating is the lowest rating that counts as a positive. Ratings of zero
	// or less never count.
	MinRating float64
	// KeepAll keeps every rating, whatever its value, for models of the values.
	KeepAll bool
	// MaxWords caps the vocabulary built from text; 0 means no cap.
	MaxWords int
	// Content and UserContent come from text and table blocks.
	Content, UserContent ContentOptions
	// Target names the column of the table role to predict. The default is the last.
	Target string
	// Noise is the dial of a simulator.
	Noise float64
	// Named lists the table's columns that a task reads by name, one a line.
	Named string
}
