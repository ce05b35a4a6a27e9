package cli

import (
	"context"
	"fmt"

	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/refusal"
)

type chainsCommand struct {
	trainingFlags
	Chains int `default:"4" placeholder:"N" help:"The number of chains, whose seeds count up from --seed. The default is 4."`
}

func (m *chainsCommand) Run(ctx context.Context, c *console) error {
	var countErr error
	if m.Chains < 1 || m.Chains > compare.MaxSeeds {
		countErr = refusal.New("--chains", fmt.Sprintf("%d is out of range", m.Chains), fmt.Sprintf("use 1 to %d", compare.MaxSeeds))
	}
	plan, set, dataName, err := m.prepare(m.checkOutput(), countErr)
	if err != nil {
		return err
	}
	study, err := compare.Chains(plan.Graph, set, compare.Options{Seed: m.Seed, Seeds: m.Chains})
	if err != nil {
		return err
	}
	return m.startStudy(ctx, c, study, study.Design.Model+"-chains", dataName)
}
