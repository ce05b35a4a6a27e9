package links

import (
	"math"
	"slices"
	"strconv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const membershipView, affinityView = "communities", "affinities"

// blockmodel adds B[cᵢ, cⱼ] + θᵢ + θⱼ to the log-odds, and keeps a mean-field posterior
// for each node's community c ~ softmax(κ·centres·h).
type blockmodel struct {
	*model
	rows                 *data.Plate
	plate                block.Plate
	closeness, sharpness float32
	effects              []float32 // θ by degree

	centres  tensor.Matrix // communities × K, of length 1
	affinity tensor.Matrix // B
	member   tensor.Matrix // nodes × communities
	// towards and squares are E B[c, g] and E B[c, g]² for each node and community g.
	towards, squares tensor.Matrix
	precision        tensor.Matrix // of the evidence that its community gives about each node
	term             float64
}

func newBlockmodel(s *block.Setup) *blockmodel {
	rows, groups := s.Rows.Len(), s.Params.Int("communities")
	b := &blockmodel{model: newModel(s), rows: s.Rows, plate: s.Plate,
		closeness: float32(s.Params.Float("closeness")), sharpness: float32(s.Params.Float("sharpness")),
		centres: tensor.New(groups, s.Params.Int("factors")), affinity: tensor.New(groups, groups),
		member: tensor.New(rows, groups), towards: tensor.New(rows, groups), squares: tensor.New(rows, groups),
		precision: tensor.New(rows, s.Params.Int("factors"))}
	if b.effects = degreeEffects(b.links); s.Params.Text("degrees") == "off" {
		clear(b.effects)
	}
	b.extra = b.extraMoments
	return b
}

// effect returns a node's θ. A training link does not count towards its own degrees.
func (b *blockmodel) effect(node int32, linked bool) float32 {
	if linked {
		return b.effects[b.links.RowLen(int(node))-1]
	}
	return b.effects[b.links.RowLen(int(node))]
}

func (b *blockmodel) extraMoments(i, j int32, linked bool) (mean, variance float32) {
	own := b.member.Row(int(i))
	mean = tensor.Dot(own, b.towards.Row(int(j)))
	return mean + b.effect(i, linked) + b.effect(j, linked), max(tensor.Dot(own, b.squares.Row(int(j)))-mean*mean, 0)
}

func (b *blockmodel) Start() {
	tensor.Fill(b.weights, b.closeness)
	cluster(b.pool, b.hinge.Mean, b.centres, b.member, b.key.For("centres"))
	b.sweep(0, startingRounds)
}

func (b *blockmodel) Step(clock block.Clock) error {
	b.sweep(clock.Epoch, 1)
	return nil
}

func (b *blockmodel) sweep(epoch, rounds int) {
	b.draw(epoch)
	b.listen()
	for range rounds {
		b.expect()
		b.fitOffset()
		b.fitCommunities()
	}
	b.settle()
}

// expect follows a change to the memberships or the affinities.
func (b *blockmodel) expect() {
	b.pool.Mul(b.towards, b.member, b.affinity, tensor.Plain)
	b.pool.Mul(b.squares, b.member, squared(b.affinity), tensor.Plain)
	b.tighten()
}

func squared(m tensor.Matrix) tensor.Matrix {
	out := tensor.New(m.Rows, m.Cols)
	tensor.Mul(out.Data, m.Data, m.Data)
	return out
}

// fitCommunities updates B, then every node's membership at once, and then the centres.
func (b *blockmodel) fitCommunities() {
	rows, groups := b.member.Rows, b.member.Cols
	// The bound's slope and curvature in B[c, g], for a node of community c.
	slopes, curvatures := tensor.New(rows, groups), tensor.New(rows, groups)
	b.each(func(row int) {
		for i := b.pairs.Start[row]; i < b.pairs.Start[row+1]; i++ {
			other := b.member.Row(int(b.pairs.Index[i]))
			tensor.Add(slopes.Row(row), b.pull(i, tensor.Dot(other, b.towards.Row(row))), other)
			tensor.Add(curvatures.Row(row), b.omega[i], other)
		}
	})
	slope, curvature := tensor.New(groups, groups), tensor.New(groups, groups)
	b.pool.Mul(slope, b.member, slopes, tensor.TransposeA)
	b.pool.Mul(curvature, b.member, curvatures, tensor.TransposeA)
	for c := range groups {
		b.affinity.Row(c)[c] = slope.Row(c)[c] / (curvature.Row(c)[c] + 2) // both ends of a pair count here
		for g := range c {
			b.affinity.Row(c)[g] = slope.Row(c)[g] / (curvature.Row(c)[g] + 1)
			b.affinity.Row(g)[c] = b.affinity.Row(c)[g]
		}
	}

	b.priorLogits(b.member)
	tensor.Scale(curvatures.Data, -0.5)
	b.pool.Mul(b.member, slopes, b.affinity, tensor.Accumulate)
	b.pool.Mul(b.member, curvatures, squared(b.affinity), tensor.Accumulate)
	b.each(func(row int) { tensor.Softmax(b.member.Row(row)) })
	recentre(b.pool, b.hinge.Mean, b.centres, b.member)
}

func (b *blockmodel) priorLogits(out tensor.Matrix) {
	b.pool.Mul(out, b.hinge.Mean, b.centres, tensor.TransposeB)
	tensor.Scale(out.Data, b.sharpness)
}

// settle answers the hinge. To the links' evidence it adds the Gaussian that has the
// gradients of Jensen's bound on E log p(c | h).
func (b *blockmodel) settle() {
	b.expect()
	b.reply()
	rows, groups, kappa := b.member.Rows, b.member.Cols, b.sharpness
	logits, prior, squares := tensor.New(rows, groups), tensor.New(rows, groups), squared(b.centres)
	b.priorLogits(logits)
	b.pool.Mul(prior, b.hinge.Variance, squares, tensor.TransposeB)
	tensor.AddScaled(prior.Data, logits.Data, kappa*kappa/2, prior.Data)
	b.term = b.sum(func(row int) float64 {
		term := -tensor.Softmax(prior.Row(row))
		for g, share := range b.member.Row(row) {
			term += float64(share) * (float64(logits.Row(row)[g]) - math.Log(float64(share)+1e-30))
			tensor.Add(b.answer.Shift.Row(row), kappa*(share-prior.Row(row)[g]), b.centres.Row(g))
		}
		return term
	})
	tensor.Scale(prior.Data, kappa*kappa)
	b.pool.Mul(b.precision, prior, squares, tensor.Plain)
	tensor.Add(b.answer.Diagonal.Data, 1, b.precision.Data)
	tensor.AddProduct(b.answer.Shift.Data, b.precision.Data, b.hinge.Mean.Data)
	for c := range groups {
		b.term -= tensor.LongDot(b.affinity.Row(c)[c:], b.affinity.Row(c)[c:]) / 2
	}
}

func (b *blockmodel) Terms(bool) []float64 { return []float64{b.bound(), b.term} }

func (b *blockmodel) State(s *block.State) {
	b.state(s)
	block.Keep(s, "centres", b.centres.Data)
	block.Keep(s, "affinity", b.affinity.Data)
	block.Keep(s, "membership", b.member.Data)
	s.AfterLoad(func() { b.sweep(int(b.epoch), 0) })
}

func (b *blockmodel) Memberships() tensor.Matrix { return b.member }

func (b *blockmodel) LogOdds(rows, columns []int32, out tensor.Matrix) {
	b.model.LogOdds(rows, columns, out)
	b.addProducts(out, b.member, rows, b.towards, columns)
	effects := make([]float32, len(columns))
	for n, column := range columns {
		effects[n] = b.effect(column, false)
	}
	for n, row := range rows {
		tensor.Add(out.Row(n), 1, effects)
		tensor.Affine(out.Row(n), out.Row(n), 1, b.effect(row, false))
	}
}

func (b *blockmodel) View(name string, _ view.Query) (view.View, error) {
	var groups []string
	for g := range b.member.Cols {
		groups = append(groups, strconv.Itoa(g+1))
	}
	if name == affinityView {
		return &view.Matrix{Heading: view.Heading{Title: "Affinities of communities", Note: "What two nodes' communities add to the log-odds of their link."},
			RowLabel: "community", ColumnLabel: "community", ValueLabel: "log-odds", Signed: true, Ordered: true,
			IDs: groups, Columns: groups, Values: slices.Clone(b.affinity.Data)}, nil
	}
	return &view.Matrix{Heading: view.Heading{Title: "Communities of each node", Note: "The posterior probability that a node is in each community."},
		RowLabel: string(b.plate), ColumnLabel: "community", ValueLabel: "probability",
		IDs: b.rows.IDs, Titles: b.rows.Titles, Columns: groups, Values: slices.Clone(b.member.Data)}, nil
}
