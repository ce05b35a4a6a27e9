package data

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func showFrame(columns ...Column) string {
	var parts []string
	for _, c := range columns {
		parts = append(parts, fmt.Sprintf("%s %s %v%v", c.Name, c.Kind, c.Values, c.Levels))
	}
	return strings.Join(parts, "; ")
}

const houses = "id,area,city,price\nh1,50,Oslo,100\nh2,NA,Bonn,200\nh3,70,,\nh4,90,Oslo,400\n"

func TestTableRole(t *testing.T) {
	set := mustLoad(t, texts{Table: houses}, Options{})
	expect(t, showFrame(set.Table.Inputs.Columns...), "area number [50 NaN 90][]; city category [1 0 1][Bonn Oslo]")
	expect(t, showFrame(set.Table.Target), "price number [100 200 400][]")
	expect(t, set.Audit.Files[0].Drops, []Drop{{MissingValue, 1, []int{4}}})

	set = mustLoad(t, texts{Table: houses}, Options{Target: "City"})
	expect(t, showFrame(set.Table.Target), "city category [1 0 1][Bonn Oslo]")
	set = mustLoad(t, texts{Table: " 1.5 \t2  3\n4\t5 6e1\n\n"}, Options{})
	expect(t, showFrame(set.Table.Inputs.Columns[0], set.Table.Target), "column 1 number [1.5 4][]; column 3 number [3 60][]")

	_, err := Load(texts{Table: houses}.files(), Options{Target: "rent"})
	expectRefusal(t, err, "table, line 1", `there is no column "rent"`)
}

func TestHeldOutAndNewRowsFollowTheTrainingTable(t *testing.T) {
	set := mustLoad(t, texts{Table: houses, Test: "price,city,area\n5,Rome,1\n6,Oslo,2\n"}, Options{})
	expect(t, showFrame(set.TestRows.Inputs.Columns...), "area number [1 2][]; city category [NaN 1][Bonn Oslo]")
	rows, _, err := ReadNewExamples(FromBytes("", "new", []byte("City;Area\nBonn;7,5\n")), &set.Table)
	expect(t, []any{showFrame(append(rows.Inputs.Columns, rows.Target)...), err}, "[area number [7.5][]; city category [0][Bonn Oslo]; price number [NaN][] <nil>]")

	_, _, err = ReadNewExamples(FromBytes("", "new", []byte("area,town\n1,x\n")), &set.Table)
	expectRefusal(t, err, "new, line 1", `no column "city"`)
	_, err = Load(texts{Table: houses, Test: houses}.files(), Options{})
	expectRefusal(t, err, "test", "shares 3 rows")
}

func TestEncoderLearnsFromTheGivenRowsOnly(t *testing.T) {
	nan := math.NaN()
	frame := Frame{4, []Column{{"x", UseNumber, []float64{1, 3, nan, 1000}, nil}, {"c", UseCategory, []float64{0, 1, nan, 2}, []string{"a", "b", "z"}}}}
	e := FitEncoder(&frame, []int32{0, 1, 2}, TableOptions{})
	expect(t, e.Names, []string{"x", "x is missing", "c = a", "c = b"})
	expect(t, e.Encode(&frame).Data, []float32{-1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0, 998, 0, 0, 0})
	e = FitEncoder(&frame, []int32{0, 1}, TableOptions{Scaling: "range", Fill: "zero", MaxLevels: 1})
	expect(t, e.Encode(&frame).Data, []float32{0, 1, 1, 0, -0.5, 0, 499.5, 0})
}

func TestLabelsTitlesAndTags(t *testing.T) {
	const ratings = "2 0 1\n1 2\n"
	for _, x := range []texts{
		{Labels: "b\na\nb\n", Titles: "Oak, the\nElm\nAsh\n", Tags: "2 0 1\n0\n1 1\n", TagNames: "old\ntall\n"},
		{Labels: "label\nb\na\nb\n", Titles: "0\tOak, the\n1\tElm\n2\tAsh\n", TagItems: "1 0\n2 0 2\n", TagNames: "id,name\n1,tall\n0,old\n"},
		{Labels: "class,id\nb,2\na,1\nb,0\nc,9\n", Titles: "id;title\n2;Ash\n1;Elm\n0;Oak, the\n", Tags: "userId,movieId,tag\n7,2,tall\n8,2,tall\n7,0,tall\n7,0,old\n7,9,old\n"},
	} {
		x[Ratings] = ratings
		set := mustLoad(t, x, Options{})
		expect(t, set.Labels, Classes{[]string{"a", "b"}, []int32{1, 0, 1}})
		expect(t, strings.Join(set.Items.Titles, "/"), "Oak, the/Elm/Ash")
		expect(t, show(set.Tags.Values, set.Items.IDs, set.Tags.Columns), "0{old:1 tall:1} 1{} 2{tall:1}")
	}
	_, err := Load(texts{Ratings: ratings, Labels: "1\n2\n"}.files(), Options{})
	expectRefusal(t, err, "labels", "2 labels for 3 items")
	expectNotes(t, mustLoad(t, texts{Ratings: ratings, Labels: "Oak\noak\nelm\n"}, Options{}).Notes, `such as "Oak" and "oak"`)
}

func TestSeriesLongAndWide(t *testing.T) {
	want := Timelines{IDs: []string{"a", "b"}, Start: []int{0, 2, 3}, Times: []float64{0, 86400, 86400}, Dated: true, Values: []float32{1, 2, 1234.5}}
	for _, text := range []string{
		"series,time,value\nb,1970-01-02,1234.5\na,1970-01-02,2\na,1970-01-01,1\na,1970-01-01,1\n",
		"a,1970-01-01,1\na,1970-01-02,2\nb,1970-01-02,1234.5\n",
		"Sales\nwhen;b;a\n2.1.1970;1.234,5;2\n1.1.1970;;1\nTotal;1.234,5;3\n",
	} {
		expect(t, mustLoad(t, texts{Series: text}, Options{}).Series, want)
	}
	_, err := Load(texts{Series: "series,time,value\na,1,2\na,1,3\n"}.files(), Options{})
	expectRefusal(t, err, "series, line 3", "another value for this time on line 2")
	_, err = Load(texts{Series: "date,x\n45301,2\n45302,3\n"}.files(), Options{})
	expectRefusal(t, err, "series, line 2", "day numbers")
}

func TestEventsInTablesAndLines(t *testing.T) {
	want := Timelines{IDs: []string{"0", "1"}, Start: []int{0, 4, 5}, Times: []float64{0.5, 1, 2, 3, 7}, Types: []int32{0, 1, 0, 0, 1}, TypeNames: []string{"buy", "look"}}
	expect(t, mustLoad(t, texts{Events: "type,sequence,time\nlook,1,7\nlook,0,1\nbuy,0,0.5\nbuy,0,2\nbuy,0,3\n"}, Options{}).Events, want)
	lines := texts{Events: "0.5 1 2 3\n7\n", EventTypes: "1 2 1 1\n2\n", EventNames: "id, badge\n2, look\n1, buy\n"}
	expect(t, mustLoad(t, lines, Options{}).Events, want)
	lines[EventTypes] = "1 2 1\n2 2\n"
	_, err := Load(lines.files(), Options{})
	expectRefusal(t, err, "event-types, line 1", "3 types for 4 times")
}

func TestTransitions(t *testing.T) {
	for _, text := range []string{
		"episode,step,x,action,reward\nb,0,5,-1,0\na,1,2,7,0\na,0,1,1,0\nb,1,4,7,0\n",
		"episode,x,u,next_x,note\na,1,1,2,fine\nb,5,-1,4,fine\n",
	} {
		s := mustLoad(t, texts{Transitions: text}, Options{}).Transitions
		expect(t, []any{s.States, s.Actions, s.Next, s.Episodes}, "[{2 1 [1 5]} {2 1 [1 -1]} {2 1 [2 4]} [0 1]]")
	}
}

func TestRowOrderChangesNoSeries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rows []string
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 20), 1, 30).Draw(t, "rows") {
			rows = append(rows, fmt.Sprintf("s%d,%d,%d\n", n%3, n/3, n))
		}
		load := func(rows []string) Timelines {
			return mustLoad(t, texts{Series: "series,time,value\n" + strings.Join(rows, "")}, Options{}).Series
		}
		expect(t, load(rapid.Permutation(rows).Draw(t, "order")), load(rows))
	})
}

func TestNewRowsConvertAsTrainingRowsDid(t *testing.T) {
	for _, c := range []struct {
		training texts
		fresh    string
		options  ContentOptions
	}{
		{texts{Content: "id,text\na,Oaks and oaks elm\nb,cod eel"}, "text,id\nelm OAKS oaks unheard,new\n", ContentOptions{}},
		{texts{Content: "id,text\na,Oaks and oaks elm\nb,cod eel"}, "The elm and the oaks, so many oaks\n", ContentOptions{}},
		{texts{Content: "2 3:1 7:2\n1 5:1\n"}, "3 7:2 3:1 9:4\n", ContentOptions{}},
		{texts{Content: "2 0:1 2:2\n1 1:1\n", Vocabulary: "oak\nelm\nash"}, "ash ash oak\n", ContentOptions{}},
		{texts{Content: "id,x,y\na,1,20\nb,3,50\nc,4,10"}, "y,x\n20,1\n", ContentOptions{}},
		{texts{Content: "id,x,kind\na,,7b\nb,3,red\nc,4,red"}, "id,kind,x\nnew,7b,\n", ContentOptions{Tabular: true}},
	} {
		content := mustLoad(t, c.training, Options{Content: c.options}).Content
		rows, _, err := ReadNewRows(FromBytes("", "new", []byte(c.fresh)))
		if err != nil {
			t.Fatal(err)
		}
		converted, err := content.Convert(rows)
		if err != nil {
			t.Fatal(err)
		}
		own, fresh := content.Scaled(), content.Scale(&converted.Values)
		expect(t, fmt.Sprint(fresh.Row(0)), fmt.Sprint(own.Row(0)))
		expect(t, []int{rows.Len(), fresh.Rows, fresh.Cols}, []int{1, 1, own.Cols})
	}
	words, numbers := mustLoad(t, texts{Content: "a,oak"}, Options{}).Content, mustLoad(t, texts{Content: "id,x\na,1"}, Options{}).Content
	_, err := words.Convert(NewTexts([]string{"unheard"}))
	expectRefusal(t, err, "", "vocabulary")
	_, err = numbers.Convert(NewTexts([]string{"oak"}))
	expectRefusal(t, err, "", "trained on numbers")
}

func TestAnExtraLastColumnIsNoTarget(t *testing.T) {
	table := func(header string, last func(row int) any) texts {
		for row := range 60 {
			header += fmt.Sprintf("\n%d,%d.5,%v", row%7, row%5, last(row))
		}
		return texts{Table: header}
	}
	serial, few := func(row int) any { return row }, func(row int) any { return []string{"fine", "odd"}[row%2] }
	for what, x := range map[string]texts{
		`"Sample ID" looks like ids`: table("x,y,Sample ID", serial),
		`"seen" looks like dates`:    table("x,y,seen", func(row int) any { return fmt.Sprint("2024-03-", 10+row%9) }),
		`"Notes" looks like names`:   table("x,y,Notes", few),
		`"who" looks like names`:     table("x,y,who", func(row int) any { return fmt.Sprint("Ann ", row) }),
		`another is named "label"`:   table("label,a,b", serial),
		`empty in most rows`:         table("x,y,flag", func(row int) any { return []string{"a", "b", "", "", ""}[row%5] }),
	} {
		_, err := Load(x.files(), Options{})
		expectRefusal(t, err, "table, line 1", what)
		expect(t, mustLoad(t, x, Options{Target: "#2"}).Table.Target.Values[0], 0.5)
	}
	for name, last := range map[string]func(int) any{"liquid": serial, "Note": serial, "time": serial, "class_id": few} {
		expect(t, mustLoad(t, table("x,y,"+name, last), Options{}).Table.Target.Name, name)
	}
	expect(t, mustLoad(t, table("x,y,Unnamed: 0", serial), Options{}).Table.Target.Name, "y")
}

func TestDatesWithNoMarks(t *testing.T) {
	set := mustLoad(t, texts{Series: "date,sales\n19700131,1\n19700201,2\n", Ratings: "user,item,time\nu,a,19700102\n"}, Options{})
	expect(t, []any{set.Series.Times[1] - set.Series.Times[0], set.Series.Dated, set.Times}, "[86400 true [86400]]")
}

func TestJSONUnderACommentIsNotReadAsCSV(t *testing.T) {
	_, err := Load(texts{Content: "# books\n{\"id\": \"a\", \"text\": \"oak\"}\n"}.files(), Options{})
	expectRefusal(t, err, "content, line 1", "not a JSON object")
}
