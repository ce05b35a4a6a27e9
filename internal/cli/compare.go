package cli

import (
	"context"
	"errors"

	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

type compareCommand struct {
	trainingFlags
	Seeds      *int     `placeholder:"N" help:"The number of paired seeds, counting up from --seed. The default is 5."`
	Budget     *int     `placeholder:"N" help:"Tuning trials for each arm, on validation data. The default is ${budget}; 0 keeps the stored settings."`
	Quick      bool     `help:"Stored settings and one seed: a look, with no verdict of significance."`
	Against    string   `placeholder:"MODEL" help:"Compare with this model instead of comparing hinges. --hinge and --set change only the first."`
	AgainstSet []string `sep:"none" placeholder:"ID.PARAMETER=VALUE" help:"Change a setting of the second model. Repeatable."`
}

// seedCount reads --seeds, for which 0 stands for the default.
func seedCount(flag *int) (int, error) {
	if flag == nil {
		return 0, nil
	}
	if *flag == 0 {
		return 0, refusal.New("--seeds", "0 is out of range", "use 1 or more")
	}
	return *flag, nil
}

func (m *compareCommand) options() (compare.Options, error) {
	o := compare.Options{Seed: m.Seed, Budget: compare.DefaultBudget, Quick: m.Quick, Baselines: samples.Baselines()}
	var err error
	if o.Seeds, err = seedCount(m.Seeds); m.Budget != nil {
		o.Budget = *m.Budget
	}
	if m.Quick && (o.Seeds > 1 || m.Budget != nil && o.Budget > 0) {
		err = refusal.New("--quick", "a quick comparison has one seed and no tuning", "for more seeds with no tuning, use --budget 0 instead")
	}
	return o, err
}

// rival returns the plan of the second model, or nil if there is none.
func (m *compareCommand) rival() (*engine.Plan, error) {
	if m.Against != "" {
		chosen, _ := m.choose(m.Data, &m.readingFlags) // prepare reports its error
		plan, _, err := (&modelFlags{Model: m.Against, Set: m.AgainstSet, Epochs: m.Epochs}).planWith(chosen.settings)
		return plan, err
	}
	if m.AgainstSet != nil {
		return nil, refusal.New("--against-set", "there is no second model", "add --against MODEL")
	}
	return nil, nil
}

func (m *compareCommand) Run(ctx context.Context, c *console) error {
	options, optionsErr := m.options()
	rival, rivalErr := m.rival()
	plan, set, dataName, err := m.prepare(m.checkOutput(), optionsErr, rivalErr)
	if err != nil {
		return err
	}
	var study *compare.Study
	if rival != nil {
		study, err = compare.Models(plan.Graph, rival.Graph, set, options)
	} else if study, err = compare.Hinges(plan.Graph, set, options); err == nil && m.Hinge != nil {
		c.say("--hinge has no effect here, since every type is compared.")
	}
	if err != nil {
		return err
	}
	return m.startStudy(ctx, c, study, study.Design.Model+"-compare", dataName)
}

type sweepCommand struct {
	trainingFlags
	Grid   []string `sep:"none" placeholder:"ID.PARAMETER=A,B,C" help:"Try each of these values. Repeat it to try every combination."`
	Random []string `sep:"none" placeholder:"ID.PARAMETER=LOW:HIGH" help:"Draw values, on a log scale if HIGH is ten times LOW or more. Repeatable."`
	Trials *int     `placeholder:"N" help:"The number of random draws. The default is 10."`
	Seeds  *int     `placeholder:"N" help:"The number of seeds on which the best settings are tested. The default is 1."`
}

const defaultDraws = 10

func (s *sweepCommand) ranges() (ranges []compare.Range, draws int, err error) {
	read := func(args []string, parse func(string) (compare.Range, error)) {
		for _, arg := range args {
			r, fault := parse(arg)
			ranges, err = append(ranges, r), errors.Join(err, fault)
		}
	}
	read(s.Grid, compare.ParseGrid)
	read(s.Random, compare.ParseRandom)
	switch {
	case ranges == nil:
		err = refusal.New("", "the sweep has nothing to vary", "add --grid ID.PARAMETER=a,b,c or --random ID.PARAMETER=low:high")
	case s.Trials != nil && s.Random == nil:
		err = errors.Join(err, refusal.New("--trials", "a grid runs each of its combinations once", "leave the flag out, or add --random"))
	case s.Trials != nil:
		return ranges, *s.Trials, err
	}
	return ranges, defaultDraws, err
}

func (s *sweepCommand) Run(ctx context.Context, c *console) error {
	ranges, draws, rangesErr := s.ranges()
	seeds, seedsErr := seedCount(s.Seeds)
	plan, set, dataName, err := s.prepare(s.checkOutput(), rangesErr, seedsErr)
	if err != nil {
		return err
	}
	study, err := compare.Sweep(plan.Graph, set, ranges, draws, compare.Options{Seed: s.Seed, Seeds: seeds})
	if err != nil {
		return err
	}
	return s.startStudy(ctx, c, study, study.Design.Model+"-sweep", dataName)
}
