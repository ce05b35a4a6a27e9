package notebook

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/samples"
)

func TestEveryLessonFileIsInTheCourse(t *testing.T) {
	files, err := os.ReadDir("../../samples/lessons")
	if err != nil {
		t.Fatal(err)
	}
	valid, seen := regexp.MustCompile(`^\d\d-([a-z0-9-]+\.(en|zh))\.md$`), map[string]bool{}
	for _, file := range files {
		if found := valid.FindStringSubmatch(file.Name()); found != nil && !seen[found[1]] {
			seen[found[1]] = true
		} else if file.Name() != "README.md" {
			t.Errorf("%s should be NN-NAME.en.md or NN-NAME.zh.md, with a name of its own", file.Name())
		}
	}
	sameName := func(a, b samples.Lesson) bool { return a.Name == b.Name }
	if english := samples.Lessons("en"); len(english) == 0 || !slices.EqualFunc(english, samples.Lessons("zh"), sameName) {
		t.Error("the two languages should have the same lessons, in the same order")
	}
}

func TestLessons(t *testing.T) {
	for _, lesson := range samples.Lessons("en") {
		t.Run(lesson.Name, func(t *testing.T) {
			t.Parallel()
			translation, _ := samples.FindLesson(lesson.Name, "zh")
			english, chinese, host := readLesson(t, lesson), readLesson(t, translation), newHost(t)
			checkSameExperiment(t, english, chinese)
			runLesson(t, host, english)
			trained := host.trained.Load()
			if runLesson(t, host, chinese); trained == 0 || host.trained.Load() != trained {
				t.Errorf("English trained %d models, and Chinese %d more; want some, and then none", trained, host.trained.Load()-trained)
			}
		})
	}
}

func TestTheGuidesLessonRuns(t *testing.T) {
	guide, err := os.ReadFile("../../docs/teaching.md")
	if err != nil {
		t.Fatal(err)
	}
	example := strings.TrimPrefix(strings.Split(string(guide), "````")[1], "markdown\n")
	runLesson(t, newHost(t), readLesson(t, samples.Lesson{Name: "example", Language: "en", File: []byte(example)}))
}

func readLesson(t *testing.T, lesson samples.Lesson) Document {
	document, err := Parse(lesson.Name+"."+lesson.Language, lesson.File)
	if err != nil {
		t.Fatal(err)
	}
	if document.Title == "" || document.Summary == "" || document.Language != lesson.Language {
		t.Errorf("%s needs a title, a summary and the language %s", lesson.Name, lesson.Language)
	}
	if slices.ContainsFunc(document.Cells, func(c Cell) bool { return c.Answer != "" }) {
		t.Error("a question has been answered already")
	}
	return document
}

// runLesson also checks that a prediction is put to the test, and that no claim is skipped.
func runLesson(t *testing.T, host Host, document Document) {
	cells, err := RunDocument(t.Context(), host, document)
	if err != nil {
		t.Fatal(err)
	}
	if err := Faults(document.Language, cells); err != nil {
		t.Fatal(err)
	}
	predicted, tested := false, false
	for i, cell := range document.Cells {
		claims := 0
		for _, output := range cells[i].Outputs {
			if output.Kind == script.ClaimOutput {
				claims++
			}
		}
		if written := strings.Count(cell.Source, "claim("); cell.Kind == Code && claims < written {
			t.Errorf("cell %s has %d claims, but checked only %d", cell.ID, written, claims)
		}
		predicted = predicted || cell.Kind == Question
		tested = tested || predicted && claims > 0
	}
	if !tested {
		t.Error("a lesson asks for a prediction, and later makes a claim about the result")
	}
}

var (
	stringOrComment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*`)
	han             = regexp.MustCompile(`\p{Han}`)
	decimal         = regexp.MustCompile(`\d+\.\d+`)
)

// checkSameExperiment lets only words differ: prose, labels, comments, and strings that are in Chinese.
func checkSameExperiment(t *testing.T, english, chinese Document) {
	if len(english.Cells) != len(chinese.Cells) {
		t.Fatalf("English has %d cells, and Chinese %d", len(english.Cells), len(chinese.Cells))
	}
	figures := func(c Cell) []string {
		return slices.Compact(slices.Sorted(slices.Values(decimal.FindAllString(c.Source+" "+c.Explanation+" "+strings.Join(c.Choices, " "), -1))))
	}
	for i, a := range english.Cells {
		b := chinese.Cells[i]
		if !slices.Equal(figures(a), figures(b)) {
			t.Errorf("cell %s has the figures %v in English, and %v in Chinese", a.ID, figures(a), figures(b))
		}
		switch b.Label = a.Label; a.Kind {
		case Markdown, Question:
			if !han.MatchString(b.Source) {
				t.Errorf("cell %s is not in Chinese", b.ID)
			}
			if b.Source = a.Source; len(a.Choices) == len(b.Choices) && (a.Explanation == "") == (b.Explanation == "") {
				b.Choices, b.Explanation = a.Choices, a.Explanation
			}
		case Code:
			originals := stringOrComment.FindAllString(a.Source, -1)
			b.Source = stringOrComment.ReplaceAllStringFunc(b.Source, func(text string) string {
				if len(originals) > 0 {
					if han.MatchString(text) {
						text = originals[0]
					}
					originals = originals[1:]
				}
				return text
			})
		}
		if !a.Equal(b) {
			t.Errorf("cell %s differs in more than its words:\n%s\n%s", a.ID, a.markdown(), b.markdown())
		}
	}
}
