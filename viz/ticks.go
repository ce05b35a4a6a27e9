package viz

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	tickGap         vg.Length = 3  // between labels that stand side by side
	uprightPitch    vg.Length = 8  // the least between upright labels
	longestTickName vg.Length = 80 // of an upright label
)

func widestLabel(ticks []plot.Tick) (width vg.Length) {
	for _, tick := range ticks {
		width = max(width, textWidth(tickText(), tick.Label))
	}
	return width
}

// thinned keeps as many evenly spaced ticks as leave each the given room along a length.
func thinned(ticks []plot.Tick, room, length vg.Length) (kept plot.ConstantTicks) {
	stride := max(int(math.Ceil(float64(room/length)*float64(len(ticks)))), 1)
	for i := 0; i < len(ticks); i += stride {
		kept = append(kept, ticks[i])
	}
	return kept
}

// spaceNumbers drops the ticks of a horizontal axis whose labels would touch.
func spaceNumbers(axis *plot.Axis, length vg.Length) {
	ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max)
	axis.Tick.Marker = thinned(ticks, widestLabel(ticks)+tickGap, length)
}

// tickNames is the labels of a horizontal axis of categories. Those that do not fit
// side by side stand upright and, if there are still too many, some are left out.
type tickNames struct {
	ticks  plot.ConstantTicks
	height vg.Length // that they need beyond a line, if they are upright
}

func layOutNames(ticks []plot.Tick, length vg.Length) tickNames {
	for i, tick := range ticks {
		ticks[i].Label = fit(tickText(), tick.Label, longestTickName)
	}
	if (widestLabel(ticks)+tickGap)*vg.Length(len(ticks)) <= length {
		return tickNames{ticks: ticks}
	}
	kept := thinned(ticks, uprightPitch, length)
	return tickNames{kept, max(widestLabel(kept)-uprightPitch, 1)}
}

func (n tickNames) set(axis *plot.Axis) {
	if axis.Tick.Marker = n.ticks; n.height > 0 {
		style := &axis.Tick.Label
		style.Rotation, style.XAlign, style.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	}
}
