package perception

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

var (
	rebuiltView   = view.Spec{Name: "reconstructions", Kind: view.KindImages, Title: "Reconstructions", Main: true}
	generatedView = view.Spec{Name: "generated", Kind: view.KindImages, Title: "Generated images", Main: true}
	filtersView   = view.Spec{Name: "filters", Kind: view.KindImages, Title: "Filters"}
	latentView    = view.Spec{Name: "latent-map", Kind: view.KindLatent, Title: "Latent map", Main: true}
	codesView     = view.Spec{Name: "codes", Kind: view.KindMatrix, Title: "The code of each row"}
)

func onShow(spec view.Spec, main bool) view.Spec {
	spec.Main = main
	return spec
}

// standsAlone lets a block be a model with no task, which then has the given views.
func standsAlone(spec *block.Spec, views ...view.Spec) *block.Spec {
	spec.Judged, spec.Prediction, spec.Views = block.ByNewRows, codesView.Name, append(views, codesView)
	return spec
}

// generative is a rowNet that models its rows.
type generative struct {
	*rowNet
	model block.Generative
	// decode gives the means of the rows that have the given codes.
	decode func(codes tensor.Matrix) tensor.Matrix
	// sources names the equal parts of what the model generates.
	sources []string
}

func newGenerative(s *block.Setup, binarise bool) *generative {
	n := newRowNet(s, binarise)
	return &generative{rowNet: n, model: block.Generative{Binary: n.binary, Read: n.read}, sources: []string{""}}
}

func (g *generative) Model() block.Generative { return g.model }

func (g *generative) codesOf(x *tensor.Sparse) tensor.Matrix { return g.evaluate(g.code.Net.Mean, x) }

// PredictNew gives the codes of new rows and, if the model has a density, how surprising each is.
func (g *generative) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	rows, converted, err := in.Rows(g.content)
	if err != nil {
		return view.Table{}, nil, err
	}
	x := g.observe(&converted.Values)
	codes := g.codesOf(x)
	table := view.Matrix{IDs: rows.IDs, Columns: view.Numbered(codes.Cols), Values: codes.Data}
	if g.model.LogDensity != nil {
		if g.binary {
			x = block.DrawBits(x, g.key.For("new rows"))
		}
		table.Columns, table.Values = append(table.Columns, "nll"), nil
		for i, log := range g.model.LogDensity(x, true) {
			table.Values = append(append(table.Values, codes.Row(i)...), float32(-log))
		}
	}
	return table.Table(), rows.Notes, nil
}

// The numbers of pictures and points in the views.
const rebuiltImages, generatedImages, shownFilters, mappedRows, sheetSide = 12, 48, 128, 400, 10

func (g *generative) View(name string, query view.Query) (view.View, error) {
	switch name {
	case codesView.Name:
		codes := g.codesOf(g.own)
		return &view.Matrix{Heading: view.Heading{Title: codesView.Title}, RowLabel: "rows", ColumnLabel: "dimension", ValueLabel: "code", Signed: true,
			IDs: g.plate.IDs, Titles: g.plate.Titles, Columns: view.Numbered(codes.Cols), Values: codes.Data}, nil
	case latentView.Name:
		return g.latentMap(query.At), nil
	case filtersView.Name:
		return g.filterImages(), nil
	case rebuiltView.Name:
		return g.images(view.Heading{Title: rebuiltView.Title, Note: "Training images, and what the model rebuilds from their codes."}, g.reconstructions), nil
	}
	return g.images(view.Heading{Title: generatedView.Title, Note: "New draws from the model, shown as each pixel's mean. The noise is the same at every epoch."},
		func() (groups []view.ImageGroup) {
			each := tensor.Chunks(generatedImages, len(g.sources))
			drawn := g.model.Generate(each*len(g.sources), g.key.For("shown"))
			for i, label := range g.sources {
				groups = append(groups, view.ImageGroup{Label: label, Values: drawn.Slice(i*each, (i+1)*each).Data})
			}
			return groups
		}), nil
}

const notImages = "The content is not images, so there are no pictures to show."

// images makes a view of pictures that have the rows' shape, if the rows are pictures.
func (n *rowNet) images(heading view.Heading, groups func() []view.ImageGroup) *view.Images {
	if !isImage(n.content) {
		return &view.Images{Heading: heading, Absent: notImages}
	}
	return &view.Images{Heading: heading, Height: n.shape.Height, Width: n.shape.Width, Channels: n.shape.Channels, Groups: groups()}
}

func (g *generative) reconstructions() []view.ImageGroup {
	x := g.own.Select(tensor.Spaced(g.own.Rows, rebuiltImages))
	clean := x.Dense(0, x.Rows)
	if g.model.Denoise == nil {
		return []view.ImageGroup{{Label: "Original", Values: clean.Data}, {Label: "Rebuilt", Values: g.decode(g.codesOf(&x)).Data}}
	}
	share := float32(g.params.Float("noise"))
	_, shown := block.Hide(clean, share, g.key.For("shown"))
	x = shown.Sparse()
	return []view.ImageGroup{{Label: "Original", Values: clean.Data}, {Label: "Corrupted", Values: shown.Data}, {Label: "Rebuilt", Values: g.model.Denoise(&x, share).Data}}
}

func (n *rowNet) filterImages() *view.Images {
	v := n.images(view.Heading{Title: filtersView.Title, Note: "The weights of the first layer's units. White excites a unit, and black inhibits it."},
		func() []view.ImageGroup { return nil })
	if v.Absent != "" {
		return v
	} else if n.filters == nil {
		v.Absent = "This net's first layer has no filters."
		return v
	}
	byUnit := tensor.New(n.filters.Value.Cols, n.filters.Value.Rows)
	tensor.Transpose(byUnit, n.filters.Value)
	v.Height, v.Width, v.Signed = n.filter.Height, n.filter.Width, true
	v.Groups = []view.ImageGroup{{Values: byUnit.Slice(0, min(byUnit.Rows, shownFilters)).Data}}
	return v
}

// latentMap draws the codes on the plane where they differ most, and decodes a place on it.
func (g *generative) latentMap(at []float32) *view.Latent {
	rows := tensor.Spaced(g.own.Rows, mappedRows)
	x := g.own.Select(rows)
	codes := g.codesOf(&x)
	mean, axes := centre(codes), principalPlane(codes)
	v := &view.Latent{XLabel: "first direction", YLabel: "second direction",
		Heading: view.Heading{Title: latentView.Title, Note: "Training rows, on the plane where their codes differ most. Any place on it can be decoded."}}
	var xs, ys []float32
	for i, row := range rows {
		xs, ys = append(xs, tensor.Dot(codes.Row(i), axes.Row(0))), append(ys, tensor.Dot(codes.Row(i), axes.Row(1)))
		p := view.LatentPoint{Point: view.Point{Entity: view.Entity{ID: g.plate.IDs[row], Title: g.plate.Title(int(row))}, X: xs[i], Y: ys[i]}}
		if g.labels.Of != nil && g.labels.Of[row] >= 0 {
			p.Class = g.labels.Names[g.labels.Of[row]]
		}
		v.Points = append(v.Points, p)
	}
	decoded := func(places ...[2]float32) view.Images {
		return *g.images(view.Heading{}, func() []view.ImageGroup {
			z := tensor.New(len(places), len(mean))
			for i, place := range places {
				tensor.AddScaled(z.Row(i), mean, place[0], axes.Row(0))
				tensor.Add(z.Row(i), place[1], axes.Row(1))
			}
			return []view.ImageGroup{{Values: g.decode(z).Data}}
		})
	}
	if len(at) == 2 {
		const farthest = 1e4
		v.X, v.Y = min(max(at[0], -farthest), farthest), min(max(at[1], -farthest), farthest)
	}
	var grid [][2]float32
	left, right, bottom, top := slices.Min(xs), slices.Max(xs), slices.Min(ys), slices.Max(ys)
	for i := range sheetSide * sheetSide {
		across, down := (float32(i%sheetSide)+0.5)/sheetSide, (float32(i/sheetSide)+0.5)/sheetSide
		grid = append(grid, [2]float32{left + across*(right-left), top + down*(bottom-top)})
	}
	v.Decoded, v.Sheet = decoded([2]float32{v.X, v.Y}), decoded(grid...)
	return v
}

// principalPlane returns the rows' two leading directions, each
// turned so that it seldom flips between epochs. One that does not exist is zeros.
func principalPlane(m tensor.Matrix) tensor.Matrix {
	axes := tensor.New(2, m.Cols)
	var components stat.PC
	var vectors mat.Dense
	if m.Rows < 2 || !components.PrincipalComponents(m.Dense(), nil) {
		return axes
	}
	components.VectorsTo(&vectors)
	for k := range min(2, vectors.RawMatrix().Cols) {
		sign := math.Copysign(1, mat.Sum(vectors.ColView(k)))
		for i := range m.Cols {
			axes.Row(k)[i] = float32(sign * vectors.At(i, k))
		}
	}
	return axes
}

// newAutoencoder builds an encoder, offers its code, and returns a decoder for it.
func newAutoencoder(s *block.Setup, binarise bool) (*generative, *nn.Stack, error) {
	g := newGenerative(s, binarise)
	d, err := g.design(s, s.Params.Text("layers"))
	if err != nil {
		return nil, nil, err
	}
	g.layers = fittedLayers(s, &g.learner)
	d.Between = g.layers.noisy
	width, features := cmp.Or(s.Width, s.Params.Int("dimensions")), g.addEncoder(d, maskingNoise(s))
	g.offer(s, g.layers.noisy(g.addLinear("code", features.Value.Cols, width, 0.5).Apply(features, nn.Identity)), features, g.encode)
	decoder := g.addDecoder("decoder", width, d)
	g.decode = g.decoding(decoder, width)
	return g, decoder, nil
}

// weighsWords reports whether an autoencoder is better built as a network: it feeds
// a task, from content that is not images, through dense layers.
func weighsWords(s *block.Setup) bool {
	return s.Width > 0 && s.Params.Text("layers") == denseLayers && !isImage(block.Input[*data.Features](s, "input"))
}
