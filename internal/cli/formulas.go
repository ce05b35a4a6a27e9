package cli

import (
	"strings"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/engine"
)

func storyLines(story []diagram.Line) (lines []string) {
	for _, line := range story {
		lines = append(lines, line.Text+": "+line.Plain)
	}
	return lines
}

// printStory describes a model as a probability distribution.
func printStory(c *console, graph engine.Graph) error {
	d, err := diagram.Of(graph, models.Blocks())
	if err != nil {
		return err
	}
	var variables [][]string
	for _, v := range d.Variables {
		variables = append(variables, []string{string(v.Role), v.Plain + "  " + v.Name})
	}
	c.print("\nVariables:")
	c.printTable("  ", variables)
	c.print("\nGenerative story:")
	for i, line := range storyLines(d.Story) {
		c.print("  %d. %s", i+1, line)
	}
	if d.Joint.Factors != nil {
		var factors []string
		for _, factor := range d.Joint.Factors {
			factors = append(factors, factor.Plain)
		}
		c.print("\nJoint distribution:\n  %s\n    %s", d.Joint.Left.Plain, strings.Join(factors, "\n    "))
	}
	c.print("\nFactorisation:\n  %s", strings.TrimSpace(d.Factorisation.Text+"\n  "+d.Factorisation.Plain))
	for _, warning := range d.Warnings {
		c.print("  Warning: %s", warning.Text)
	}
	return nil
}
