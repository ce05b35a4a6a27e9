package source

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/refusal"
)

var pastPort = block.Port{Name: "past", Kind: block.PastPort, Plate: block.Times, Help: "What is known before each prediction."}

// Lags turns series into a row for each value.
var Lags = &block.Spec{
	Name: "lags", Title: "Lags", Role: block.Perception, Learns: block.Fixed,
	Summary: "Describes each value of a series by the values before it and its place in the season, scaled by the recent past alone.",
	Inputs:  []block.Port{{Name: "series", Kind: block.SeriesPort, Plate: block.Times, Help: "Values over time."}},
	Outputs: []block.Port{pastPort, {Name: "values", Kind: block.ValuesPort, Plate: block.Times, Help: "The value that came next."}},
	Params: []block.Param{{Name: "season", Label: "Season", Default: 0, Min: 0, Max: timeline.MaxSeason,
		Help: "The number of steps after which a pattern repeats, or 1 for none. At 0 it is found from the dates or, without dates, from the values."}},
	Variables: []block.Variable{
		{ID: "past", Symbol: "x", Name: "lags", Kind: block.Computed, In: "times", Law: `\mathrm{before}_{t}(@series)`, Story: "Gather the values before each time"},
	},
	Build: func(s *block.Setup) (block.Block, error) {
		lines := block.Input[*data.Timelines](s, "series")
		if timeline.Gaps(lines) == nil {
			return nil, refusal.New(s.ID, "no series has two values to train on", "give longer series")
		}
		calendar := timeline.NewCalendar(lines)
		if season := s.Params.Int("season"); season > 0 {
			calendar.Season = season
		}
		series := timeline.NewSeries(lines, calendar)
		s.Outputs["past"], s.Outputs["values"], s.Plates[block.Times] = &series.Past, series, series.Plate()
		return block.Inert{}, nil
	},
}

// History turns sequences of events into a row for each wait.
var History = &block.Spec{
	Name: "history", Title: "Event history", Role: block.Perception, Learns: block.Fixed,
	Summary: "Describes each wait for an event by the events before it and, if one is wired, by a signal.",
	Inputs: []block.Port{{Name: "events", Kind: block.EventsPort, Plate: block.Times, Help: "The times and types of events."},
		{Name: "signal", Kind: block.SeriesPort, Plate: block.Times, Optional: true, Help: "A series for each sequence, with the same id. Each sample renews the intensity."}},
	Outputs: []block.Port{pastPort, {Name: "waits", Kind: block.SpellsPort, Plate: block.Times, Help: "How long each wait was, and what ended it."}},
	Params: []block.Param{{Name: "look-ahead", Label: "Look ahead", Default: 0, Min: 0, Max: 100,
		Help: "The number of later samples of the signal that the intensity may read. Above 0 the model finds events in a recording, and does not foretell them."}},
	Variables: []block.Variable{
		{ID: "past", Symbol: "x", Name: "history", Kind: block.Computed, In: "times", Law: `\mathrm{before}_{t}(@events[[, @signal]])`, Story: "Gather what came before each wait"},
	},
	Build: func(s *block.Setup) (block.Block, error) {
		lines, signal := block.Input[*data.Timelines](s, "events"), block.Input[*data.Timelines](s, "signal")
		if signal != nil && signal.IDs == nil { // optional, and absent
			signal = nil
		}
		if signal != nil && (signal.Times == nil || !slices.ContainsFunc(signal.IDs, func(id string) bool { return slices.Contains(lines.IDs, id) })) {
			return nil, refusal.New(s.ID, "no sequence has a signal to train on", "give each series the id of its sequence, and times on the same clock")
		}
		events := timeline.NewEvents(lines, signal, s.Params.Int("look-ahead"))
		s.Outputs["past"], s.Outputs["waits"], s.Plates[block.Times] = &events.Past, events, events.Plate()
		return block.Inert{}, nil
	},
}
