// Package cli is the command line. Results go to standard output; progress and
// messages go to standard error.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/refusal"
)

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitRefused = 2
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Serve    serveCommand    `cmd:"" default:"withargs" help:"Open the workbench in a browser. This is the default."`
	Train    trainCommand    `cmd:"" help:"Train a preset or a model file."`
	Compare  compareCommand  `cmd:"" help:"Compare a model's ZV, HV and LV forms, or two models, on paired seeds."`
	Sweep    sweepCommand    `cmd:"" help:"Search a model's settings on a grid or at random."`
	Chains   chainsCommand   `cmd:"" help:"Run several chains of a sampler, and report R-hat and effective sample sizes."`
	Resume   resumeCommand   `cmd:"" help:"Go on with a run, comparison or sweep that was stopped or killed."`
	Predict  predictCommand  `cmd:"" help:"Write a run's predictions as CSV."`
	Export   exportCommand   `cmd:"" help:"Write the tables and figures of a run, comparison or sweep."`
	Story    storyCommand    `cmd:"" help:"Sample forwards through the generative story of a model, or of a run."`
	Topics   topicsCommand   `cmd:"" help:"List a run's topics, or name them."`
	Rerun    rerunCommand    `cmd:"" help:"Train a run, comparison or sweep again, on the same split and seeds."`
	Fix      fixCommand      `cmd:"" help:"Train a run again, with the fix for a failure that it named."`
	Bundle   bundleCommand   `cmd:"" help:"Pack a run, comparison or sweep into one file."`
	Import   importCommand   `cmd:"" help:"Unpack a bundle, checking the hashes of its data."`
	Runs     runsCommand     `cmd:"" help:"List, name and delete the runs, comparisons and sweeps of a workspace."`
	Data     dataCommand     `cmd:"" help:"Store, list and inspect data sets, and download public benchmarks."`
	Notebook notebookCommand `cmd:"" help:"Run a notebook without a browser."`
	Bench    benchCommand    `cmd:"" help:"Time models, from import to export, at several sizes."`
	Rehearse rehearseCommand `cmd:"" help:"Measure how this machine serves a class, on a server of its own."`
	Backup   backupCommand   `cmd:"" help:"Write a workspace, with its class, to one file."`
	Restore  restoreCommand  `cmd:"" help:"Unpack a backup into a new workspace."`
	Worker   workerCommand   `cmd:"" help:"Train for a studio on another machine."`
	Presets  presetsCommand  `cmd:"" help:"List the built-in models, or print one as a model file."`
	Blocks   blocksCommand   `cmd:"" help:"List the types of block, or show one's ports and settings."`
	Check    checkCommand    `cmd:"" help:"Check a model and show how it would train."`
}

// Main runs the program on its arguments and returns the exit status.
func Main(args []string) int {
	// A closed pipe becomes a write error, so that it cannot kill a run unsaved.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return execute(context.Background(), args, os.Stdout, os.Stderr)
}

func newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(&commands{}, append(options,
		kong.Name("studio"),
		kong.Description("BDL Studio: wire a Bayesian deep learning model, train it and watch it learn."),
		kong.Vars{"version": "BDL Studio " + runs.ProgramVersion(), "budget": fmt.Sprint(compare.DefaultBudget)},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)...)
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &console{
		out: bufio.NewWriter(stdout), outIsTerminal: isTerminal(stdout),
		messages: stderr, messagesOnTerminal: isTerminal(stderr),
	}
	answered := false // by --help or --version
	parser := newParser(kong.Writers(stdout, stderr), kong.Exit(func(int) { answered = true }), kong.BindFor(ctx))
	command, err := parser.Parse(args)
	if answered {
		return exitDone
	}
	if err != nil {
		c.say("studio: %v\nRun %q for usage.", err, helpFor(err))
		return exitRefused
	}
	err = command.Run(c)
	if flushErr := c.out.Flush(); err == nil {
		err = flushErr
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return exitDone // a reader that leaves early, such as head, has what it wants
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		c.say("studio: %s", line)
	}
	if refusal.Is(err) {
		return exitRefused
	}
	return exitFailed
}

// helpFor returns the command that explains a usage error.
func helpFor(err error) string {
	if usage, ok := errors.AsType[*kong.ParseError](err); ok && usage.Context != nil {
		if command := usage.Context.Selected(); command != nil && command != command.Parent.DefaultCmd {
			return fmt.Sprintf("studio %s --help", command.Path())
		}
	}
	return "studio --help"
}

// untilInterrupted returns a context that Ctrl-C or SIGTERM ends. Before this
// call, and after the first signal, a signal ends the process as usual.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
