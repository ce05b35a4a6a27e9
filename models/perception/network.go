// Package perception holds the blocks that turn content into codes.
package perception

import (
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

var (
	contentPort = block.Port{Name: "input", Kind: block.FeaturesPort, Help: "The content of each row."}
	momentsPort = block.Port{Name: "code", Kind: block.CodePort, Help: "Where the content puts each row.",
		Sends: block.Moments, Accepts: []block.Message{block.QuadraticAnswer, block.Likelihood}}
	// probedPort is for a block with no tape for a task to join.
	probedPort  = block.Port{Name: "code", Kind: block.CodePort, Help: momentsPort.Help, Sends: block.Moments, Accepts: []block.Message{block.QuadraticAnswer}}
	weightsTerm = block.Term{Name: "weights", Label: "weight prior", Objective: block.ELBO, Of: "W"}

	decay   = block.Setting("decay", `\lambda_w`, "weight precision")
	weights = block.Variable{Symbol: "W", Name: "weights", Kind: block.Fitted, Law: `\mathcal{N}(0, @decay^{-1} I)`, Story: "Draw the weights"}
	masked  = block.Variable{ID: "masked", Symbol: `\tilde{x}`, Name: "masked content", Kind: block.Observed, In: "rows",
		Story: "Hide some of each row's content"}
	rebuilding = block.Setting("precision", `\lambda_n`, "reconstruction precision")
)

// networkParams declares the settings that all gradient-trained nets have.
func networkParams(hidden []int, noise float64, more ...block.Param) []block.Param {
	return slices.Concat([]block.Param{
		{Name: "hidden", Label: "Hidden layers", Default: hidden, Min: 1, Max: 4096,
			Help: "The sizes of the dense layers between the content and the code. With none, the map is linear."},
		{Name: "noise", Label: "Masking noise", Default: noise, Min: 0, Max: 0.95,
			Help: "The share of each row's content that is hidden in training."},
	}, more, learnerParams())
}

// maskingNoise is zero for frames. The two of a step would get different masks, and
// their codes would differ more by those than by the action.
func maskingNoise(s *block.Setup) float64 {
	if s.Plate == block.Frames {
		return 0
	}
	return s.Params.Float("noise")
}

// firstGain starts the first layer's strongest units at the edge of tanh's linear range.
const firstGain = 3

// network is a stack of layers over a bag of words or a row of numbers. The
// blocks differ in the layers and terms that they add to it.
type network struct {
	learner
	input tensor.Sparse

	first   nn.SparseLayer
	encoder []nn.Layer // the layers from first to the code's mean
	decoder []nn.Layer
	output  *nn.Output
	// start sets the initial values of the layers that a block added itself.
	start func()
}

// newNetwork builds the encoder.
func newNetwork(s *block.Setup) *network {
	return newNoisyNetwork(s, func(*block.Setup, *learner) *activations { return nil })
}

func newNoisyNetwork(s *block.Setup, layers func(*block.Setup, *learner) *activations) *network {
	n := &network{learner: newLearner(s), start: func() {}}
	n.layers = layers(s, &n.learner)
	n.input = n.content.Scaled()

	widths := append(slices.Clone(s.Params.Sizes("hidden")), s.Width)
	activation := func(layer int) nn.Activation {
		if layer == len(widths)-1 {
			return nn.Identity
		}
		return nn.Tanh
	}
	n.first = n.tape.NewSparseLayer("encoder1", n.input.Cols, widths[0])
	top := n.layers.noisy(n.first.Apply(&n.input, float32(maskingNoise(s)), activation(0)))
	features := top
	for i := 1; i < len(widths); i++ {
		layer := n.tape.NewLayer(fmt.Sprint("encoder", i+1), widths[i-1], widths[i])
		n.encoder = append(n.encoder, layer)
		features, top = top, n.layers.noisy(layer.Apply(top, activation(i)))
	}

	n.offer(s, top, features, n.encode)
	return n
}

// addDecoder mirrors the encoder from z back to the content, and adds the term
// log p(target | z).
func (n *network) addDecoder(z *nn.Node, target *tensor.Sparse, likelihood nn.Likelihood) {
	for _, width := range slices.Backward(n.params.Sizes("hidden")) {
		layer := n.tape.NewLayer(fmt.Sprint("decoder", len(n.decoder)+1), z.Value.Cols, width)
		n.decoder, z = append(n.decoder, layer), n.layers.noisy(layer.Apply(z, nn.Tanh))
	}
	n.output = n.tape.NewOutput("output", z, target, likelihood, n.params.Int("sampled-words"))
	n.terms = append(n.terms, n.output.Term)
}

var sampledWordsParam = block.Param{Name: "sampled-words", Label: "Sampled words", Default: 256, Min: 1, Max: 65536,
	Help: "A step reconstructs the words that are present and this many of the rest, weighted so that the gradient is unbiased."}

// Start makes the net a latent semantic analysis: the first layer projects on
// the content's leading directions, and the others pass the strongest on.
func (n *network) Start() {
	first := n.first.Weights
	learn.LeadingDirections(n.tape.Pool, first.Value, first.First, &n.input, n.key.For("directions"))
	clear(first.First.Data)
	tensor.Scale(first.Value.Data, firstGain)
	for _, layer := range n.encoder {
		n.passOn(layer, 1)
	}
	for _, layer := range n.decoder {
		n.passOn(layer, 0.5)
	}
	if n.output != nil {
		n.output.MatchMeans()
		copy(n.output.Weights.Value.Data, first.Value.Data)
	}
	n.start()
	n.begin()
}

// passOn starts a layer near gain times the identity.
func (n *network) passOn(layer nn.Layer, gain float32) {
	layer.Randomise(n.key, 0.3*float64(gain))
	w := layer.Weights.Value
	for k := range min(w.Rows, w.Cols) {
		w.Row(k)[k] += gain
	}
}

// encode reads new rows in place of the input, for one evaluation.
func (n *network) encode(rows *data.NewRows) (block.Encoded, error) {
	converted, err := n.content.Convert(rows)
	if err != nil {
		return block.Encoded{}, err
	}
	defer func(kept tensor.Sparse) { n.input = kept }(n.input)
	defer n.layers.suspend()()
	n.input = n.content.Scale(&converted.Values)
	return n.encodeRows(rows.Len()), nil
}
