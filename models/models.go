// Package models is BDL Studio as a Go library: it trains a graph of blocks on a
// data set, with no server and no files of its own.
//
// A model is an engine.Graph, read from YAML or built in code. New returns a
// trainer, which runs epochs, writes checkpoints, publishes views and predicts.
package models

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/hinge"
	"github.com/bdl-studio/studio/models/perception"
	"github.com/bdl-studio/studio/models/perception/bayes"
	"github.com/bdl-studio/studio/models/perception/linked"
	"github.com/bdl-studio/studio/models/perception/sbn"
	"github.com/bdl-studio/studio/models/source"
	"github.com/bdl-studio/studio/models/task/baseline"
	"github.com/bdl-studio/studio/models/task/bin"
	"github.com/bdl-studio/studio/models/task/blend"
	"github.com/bdl-studio/studio/models/task/bpmf"
	"github.com/bdl-studio/studio/models/task/control"
	"github.com/bdl-studio/studio/models/task/drawn"
	"github.com/bdl-studio/studio/models/task/lda"
	"github.com/bdl-studio/studio/models/task/linkprior"
	"github.com/bdl-studio/studio/models/task/links"
	"github.com/bdl-studio/studio/models/task/pfa"
	"github.com/bdl-studio/studio/models/task/process"
	"github.com/bdl-studio/studio/models/task/supervised"
	"github.com/bdl-studio/studio/models/task/wmf"
)

// Blocks returns every type of block, in the order of the palette.
func Blocks() engine.Registry {
	return engine.Registry{
		source.Data,
		source.Text,
		source.Table,
		source.Lags,
		source.History,
		perception.MLP,
		perception.PSDAE,
		perception.VAE,
		perception.IWAE,
		perception.RBM,
		perception.DBN,
		perception.BayesianGAN,
		perception.CNN,
		perception.RNN,
		perception.LSTM,
		perception.VRNN,
		perception.Marginalized,
		perception.Recurrent,
		perception.TopicMixture,
		perception.SampledSDAE,
		bayes.NPN,
		bayes.BBB,
		bayes.PBP,
		bayes.Dropout,
		bayes.BDK,
		perception.FrameVAE,
		sbn.Spec,
		sbn.Boltzmann,
		perception.GCN,
		linked.Spec,
		hinge.Spec,
		wmf.Spec,
		wmf.Pairwise,
		bpmf.Spec,
		wmf.Tagging,
		linkprior.Spec,
		links.Weighted,
		links.Blockmodel,
		baseline.Popularity,
		baseline.Neighbours,
		blend.Spec,
		lda.Gibbs,
		lda.Online,
		lda.Dynamic,
		pfa.Spec,
		supervised.Regression,
		supervised.Classification,
		process.Forecast,
		process.Wiener,
		process.Poisson,
		control.Spec,
		bin.Spec,
		drawn.Spec,
	}
}

// New checks a graph, loads its files, holds data out and builds the model. An
// error that the graph or the files caused satisfies refusal.Is. Close the
// trainer when done with it. The graph may use your own types of block beside those of Blocks.
func New(graph engine.Graph, files []data.File, options engine.Options, own ...*block.Spec) (*engine.Trainer, error) {
	plan, problems := engine.Check(graph, append(Blocks(), own...))
	if problems != nil {
		return nil, problems.Err()
	}
	set, err := data.Load(files, plan.DataOptions())
	if err != nil {
		return nil, err
	}
	split, err := plan.Split(set, options.Seed)
	if err != nil {
		return nil, err
	}
	return engine.New(plan, split, options)
}
