package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The limits of what one cell shows.
const (
	maxOutputs     = 200
	maxOutputBytes = 4 << 20
	maxMessage     = 2000
)

// A cell looks at the clock after this many steps, and yields this often.
const stepsAtOnce, yieldEvery = 1000, 50 * time.Millisecond

// execution is one run of one cell, in the child process.
type execution struct {
	thread    *starlark.Thread
	send      func(report)
	answers   chan order
	cancelled chan struct{}
	cancel    func()

	outputs []sentOutput
	printed strings.Builder // since the last output
	bytes   int
}

const executionKey = "execution"

func newExecution(id int, send func(report)) *execution {
	e := &execution{thread: &starlark.Thread{Name: strconv.Itoa(id)}, send: send, answers: make(chan order, 1), cancelled: make(chan struct{})}
	e.thread.SetLocal(executionKey, e)
	due := time.Now().Add(yieldEvery)
	e.thread.SetMaxExecutionSteps(stepsAtOnce)
	e.thread.OnMaxSteps = func(thread *starlark.Thread) {
		if thread.SetMaxExecutionSteps(thread.Steps + stepsAtOnce); time.Now().After(due) {
			_, _ = e.ask(Request{Verb: Yield}) // it fails only if the thread is cancelled
			due = time.Now().Add(yieldEvery)
		}
	}
	e.cancel = sync.OnceFunc(func() {
		e.thread.Cancel("stopped")
		close(e.cancelled)
	})
	return e
}

// run returns the cell's values, frozen so that no other cell can change them.
func (e *execution) run(job *start, inputs starlark.StringDict) (starlark.StringDict, report) {
	globals, fault := e.evaluate(job.Source, inputs)
	e.flush()
	last := report{Outputs: e.outputs, Fault: fault, Shapes: map[string]Shape{}}
	if fault != nil {
		if len(fault.Message) > maxMessage {
			fault.Message = strings.ToValidUTF8(fault.Message[:maxMessage], "") + "…"
		}
		return nil, last
	}
	globals.Freeze()
	maps.DeleteFunc(globals, func(name string, _ starlark.Value) bool {
		_, defined := slices.BinarySearch(job.Defines, name)
		return !defined
	})
	for name, value := range globals {
		shape := Shape{Type: value.Type()}
		if worded, ok := value.(interface{ words() []string }); ok {
			shape.Words = worded.words()
		}
		last.Shapes[name] = shape
	}
	return globals, last
}

func (e *execution) evaluate(source string, inputs starlark.StringDict) (starlark.StringDict, *Error) {
	file, err := dialect.Parse(e.thread.Name, source, 0)
	if err != nil {
		return nil, sourceError(source, err)
	}
	if n := len(file.Stmts); n > 0 {
		if last, ok := file.Stmts[n-1].(*syntax.ExprStmt); ok {
			from, to := last.Span()
			last.X = &syntax.CallExpr{Fn: &syntax.Ident{NamePos: from, Name: Builtin("show")}, Lparen: from, Args: []syntax.Expr{last.X}, Rparen: to}
		}
	}
	known := functions()
	maps.Copy(known, inputs)
	program, err := starlark.FileProgram(file, known.Has)
	if err != nil {
		return nil, sourceError(source, err)
	}
	globals, err := program.Init(e.thread, known)
	if err == nil {
		return globals, nil
	}
	fault := &Error{Message: err.Error()}
	if strings.Contains(fault.Message, "frozen") {
		fault.Message += ". A cell cannot change another cell's value: copy it first, as with list(x) or dict(x)."
	}
	if failed, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range failed.CallStack { // outermost first
			if frame.Pos.Filename() == e.thread.Name {
				fault.Line = int(frame.Pos.Line)
			}
		}
	}
	return nil, fault
}

// ask waits for the session's reply.
func (e *execution) ask(request Request) (*Reply, error) {
	e.send(report{Request: &request})
	select {
	case answer := <-e.answers:
		if answer.Refusal != "" {
			return nil, errors.New(answer.Refusal)
		}
		return answer.Reply, nil
	case <-e.cancelled:
		return nil, errors.New("stopped")
	}
}

func (e *execution) spend(bytes int) error {
	if e.bytes += bytes; e.bytes > maxOutputBytes || len(e.outputs) >= maxOutputs {
		return fmt.Errorf("a cell may show %d things and %d MiB at most", maxOutputs, maxOutputBytes>>20)
	}
	return nil
}

func (e *execution) print(line string) error {
	if err := e.spend(len(line) + 1); err != nil {
		return err
	}
	e.printed.WriteString(line + "\n")
	return nil
}

func (e *execution) flush() {
	if text := e.printed.String(); text != "" {
		e.outputs = append(e.outputs, sentOutput{Output: Output{Kind: TextOutput, Text: strings.ToValidUTF8(text[:len(text)-1], "\uFFFD")}})
		e.printed.Reset()
	}
}

func (e *execution) emit(output Output) (err error) {
	sent := sentOutput{Output: output}
	if output.View != nil {
		sent.Output.View, sent.ViewKind = nil, output.View.Kind()
		if sent.ViewJSON, err = json.Marshal(output.View); err != nil {
			return err
		}
	}
	if err := e.spend(len(sent.ViewJSON) + len(output.Text)); err != nil {
		return err
	}
	e.flush()
	e.outputs = append(e.outputs, sent)
	return nil
}
