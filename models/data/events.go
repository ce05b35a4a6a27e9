package data

import (
	"bytes"
	"fmt"
	"slices"
)

// eventFile is a table of sequence,time[,type], or a line of times for each sequence.
type eventFile struct {
	input
	moments    []moment
	ids, kinds []string
	dated      bool
	lengths    []int // of each line of times
}

var sequenceNames = "sequence sequenceid seq seqid session sessionid case caseid patient patientid " + userNames + " " + plainIDNames

const (
	typeNames = "type eventtype typeid event eventname mark kind activity category label 类型"
	eventsFix = "give a table of sequence,time[,type], or the times of one sequence on each line"
)

// holdsTimeLines recognises lines of numbers that are too long or uneven for a table.
func (in *input) holdsTimeLines() bool {
	if !in.mostLines(func(text []byte) bool { return len(bytes.Trim(text, "0123456789.eE+- \t")) == 0 }) {
		return false
	}
	rows := firstRows(in.head, separatorNamed("space"))
	return slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) > 3 && !looksLikeDate(r.cells[1]) })
}

func (f *eventFile) parse() error {
	if f.holdsTimeLines() {
		return f.parseLines()
	}
	names := namesOf(sequenceNames, timeNames, typeNames)
	names.narrow = true
	t, err := openTable(&f.input, names, eventsFix)
	if err != nil {
		return err
	}
	p := t.pickColumns()
	sequence, time, kind := p.pick(UseSequence, sequenceNames), p.pick(UseTime, timeNames+" t eventtime"), p.pick(UseType, typeNames)
	if free := len(p.free()); time < 0 && (free == 0 || free > 3) {
		return p.refuseColumns("no header says which column holds the time", `name the columns "sequence", "time" and "type"`)
	} else if time < 0 {
		if free > 1 {
			sequence = p.orNext(sequence)
		}
		time, kind = p.orNext(time), p.orNext(kind)
	} else if sequence < 0 && time > 0 && !p.taken[0] && !isRowIndex(t.columnName(0)) {
		sequence = p.take(0)
	}
	if err := p.settle(one(UseSequence, sequence), one(UseTime, time), one(UseType, kind)); err != nil {
		return err
	}
	numbers := newDecimals(t, time)
	clock := newClock(t, time, numbers)
	var ids, kinds interner
	err = t.each(func(cells []string) (err error) {
		m, id := moment{line: int32(t.line), time: float64(len(f.moments))}, "0"
		if sequence >= 0 {
			id = cells[sequence]
		}
		if m.owner, err = f.numberID(&ids, id, "sequence", t.line); err != nil {
			return err
		}
		if kind >= 0 {
			if m.kind, err = f.numberID(&kinds, cells[kind], "type", t.line); err != nil {
				return err
			}
		}
		if f.moments = append(f.moments, m); len(f.moments) > MaxEntries {
			return f.refuseExcess(t.line, MaxEntries, "event")
		}
		return clock.add(cells[time])
	})
	if err != nil {
		return err
	}
	f.ids, f.kinds, f.dated = ids.texts, kinds.texts, clock.dates != nil
	if err := clock.stamp(f.moments); err != nil {
		return err
	}
	return numbers.finish()
}

func (f *eventFile) parseLines() error {
	f.audit.Format = "lines of times"
	var err error
	f.lengths, err = f.eachEvent(func(line int, field string) error {
		time, err := f.parseValue(field, "time", line)
		f.moments = append(f.moments, moment{owner: int32(line - 1), line: int32(line), time: time})
		return err
	})
	f.ids = lineIDs(len(f.lengths))
	return err
}

// eachEvent visits the fields of each line, and returns how many each has.
func (in *input) eachEvent(visit func(line int, field string) error) (lengths []int, err error) {
	events := 0
	err = in.eachLine("remove it", func(line int, text []byte) error {
		before := events
		for field := range bytes.FieldsSeq(text) {
			if events++; events > MaxEntries {
				return in.refuseExcess(line, MaxEntries, "event")
			} else if err := visit(line, string(field)); err != nil {
				return err
			}
		}
		lengths = append(lengths, events-before)
		return nil
	})
	in.audit.Read = events
	return lengths, err
}

// typeFile has a line of types for each line of times.
type typeFile struct {
	input
	kinds   interner
	of      []int32
	lengths []int
}

func (f *typeFile) parse() (err error) {
	if f.sheet != nil {
		return f.refuse(0, "the types of events go on lines of text, one for each line of times", "put them in a column of the events table instead")
	}
	f.lengths, err = f.eachEvent(func(line int, field string) error {
		kind, err := f.numberID(&f.kinds, field, "type", line)
		f.of = append(f.of, kind)
		return err
	})
	return err
}

// withTypes returns the events in order. Either file may be nil. Events with no
// type share the one called "event".
func (f *eventFile) withTypes(types *typeFile, names *nameFile) (events Timelines, err error) {
	if types != nil {
		if len(types.lengths) != len(f.lengths) {
			return events, types.refuse(0, fmt.Sprintf("it has %s, but %s has %s of times", count(len(types.lengths), "line"), f.file.Name, count(len(f.lengths), "line")), "give one type for each time")
		}
		for i, n := range types.lengths {
			if n != f.lengths[i] {
				return events, types.refuse(i+1, fmt.Sprintf("the line has %s for %s", count(n, "type"), count(f.lengths[i], "time")), "give one type for each time")
			}
		}
		f.kinds = types.kinds.texts
		for i, kind := range types.of {
			f.moments[i].kind = kind
		}
	} else if f.kinds == nil {
		f.kinds = []string{"event"}
	}
	kinds, places := mergeIDs(f.kinds)
	for i := range f.moments {
		f.moments[i].kind = places[0][f.moments[i].kind]
	}
	f.noteDisorder(f.moments)
	events.IDs, events.Dated = sortMoments(f.moments, f.ids), f.dated
	for _, m := range f.moments {
		events.add(m)
		events.Types = append(events.Types, m.kind)
	}
	if len(events.Times) == 0 {
		return events, f.refuse(0, "the file holds no events", eventsFix)
	}
	f.note("%s in %s, of %s", count(len(events.Times), "event"), count(len(events.IDs), "sequence"), count(len(kinds), "type"))
	f.noteTies()
	f.noteLookalikes(kinds)
	events.TypeNames, err = names.rename(kinds, "type")
	return events, err
}

// noteTies counts repeated events. They are kept, as times are often rounded.
func (f *eventFile) noteTies() {
	ties := 0
	for i, m := range f.moments[1:] {
		if earlier := f.moments[i]; m.owner == earlier.owner && m.time == earlier.time && m.kind == earlier.kind {
			ties++
		}
	}
	if ties > 0 {
		f.note("kept %s with the sequence, time and type of another", count(ties, "event"))
	}
}
