# Faults that TestLongPlantedFaultsAreCaught plants. Paths are from the folder models.
- name: hinge drops the KL of an uncertain code
  file: hinge/variational.go
  old: 'term -= float64(tensor.Dot(cost, passed)) / 2'
  new: '_ = cost'
  package: hinge
  tests: .
- name: hinge pushes a code's variance the wrong way
  file: hinge/feedback.go
  old: 'tensor.Add(net.Variance.Grad.Row(lo+i), -0.5, scratch)'
  new: 'tensor.Add(net.Variance.Grad.Row(lo+i), 0.5, scratch)'
  package: hinge
  tests: .
- name: hinge gives a new row no variance
  file: hinge/infer.go
  old: 'tensor.Add(h.Variance.Row(row), scale, v.shape)'
  new: 'tensor.Add(h.Variance.Row(row), 0*scale, v.shape)'
  package: .
  tests: NewItem
- name: wmf counts a like as unrated too
  file: task/wmf/implicit.go
  old: 'tensor.Fill(s.answer.Links.Value, l.liked-l.absent)'
  new: 'tensor.Fill(s.answer.Links.Value, l.liked)'
  package: task/wmf
  tests: .
- name: wmf leaves the noise out of a rating's interval
  file: task/wmf/explicit.go
  old: 'float32(doubt + 1/l.precision)'
  new: 'float32(doubt)'
  package: .
  tests: LVRecoversThePlanted
- name: bpmf forgets the mean's weight in the Wishart
  file: task/bpmf/prior.go
  old: 'meanWeight*n/(meanWeight+n), centre)'
  new: '0, centre)'
  package: task/bpmf
  tests: .
- name: bpmf rescales the wrong way
  file: task/bpmf/rescale.go
  old: 'math.Sqrt(a/b)'
  new: 'math.Sqrt(b/a)'
  package: task/bpmf
  tests: ChainAgrees
- name: vae drops its KL term
  file: perception/vae.go
  old: 'net.Tape.PriorKL(net.Mean, logVariance, net.Variance, 1)'
  new: 'net.Tape.PriorKL(net.Mean, logVariance, net.Variance, 0)'
  package: perception
  tests: .
- name: vae halves its KL term
  file: perception/vae.go
  old: 'net.Tape.PriorKL(net.Mean, logVariance, net.Variance, 1)'
  new: 'net.Tape.PriorKL(net.Mean, logVariance, net.Variance, 0.5)'
  package: perception
  tests: .
- name: the Gaussian KL loses its constant
  file: nn/gaussian.go
  old: ' - float32(len(mean))'
  new: ''
  package: perception
  tests: TermsAreThe
- name: iwae uses one draw
  file: perception/vae.go
  old: 'v.tape.LogMean(logWeights...)'
  new: 'v.tape.LogMean(logWeights[:1]...)'
  package: perception
  tests: .
- name: bbb counts the prior in every batch
  file: perception/bayes/layer.go
  old: '[]float32{1 / float32(steps)}'
  new: '[]float32{1}'
  package: perception/bayes
  tests: .
- name: npn drops a part of the variance
  file: perception/bayes/propagation.go
  old: 'tensor.Add(p.values, 1, p.belowSpread.Value.Data)'
  new: '_ = p.belowSpread'
  package: perception/bayes
  tests: .
- name: pbp flips a sign in the variance's update
  file: perception/bayes/pbp.go
  old: 'pulls[i]*pulls[i]-2*slopes[i]'
  new: 'pulls[i]*pulls[i]+2*slopes[i]'
  package: perception/bayes
  tests: .
- name: dropout does not scale up what it keeps
  file: perception/bayes/dropout.go
  old: 'tensor.Fill(mask, 1/(1-d.rate))'
  new: 'tensor.Fill(mask, 1)'
  package: perception/bayes
  tests: .
- name: lda smooths a topic's total by one word
  file: internal/topic/tokens.go
  old: 'smoothing*float32(t.ByWord.Rows)'
  new: smoothing
  package: task/lda
  tests: .
- name: online lda does not scale up its batch
  file: task/lda/online.go
  old: 'share*float32(len(m.order))/float32(len(batch))'
  new: share
  package: task/lda
  tests: .
- name: pfa flips a sign in the odds of a gate
  file: task/pfa/gates.go
  old: '-g.exposures[row], g.strengths)'
  new: 'g.exposures[row], g.strengths)'
  package: task/pfa
  tests: .
- name: the link bound has the wrong curvature
  file: task/links/model.go
  old: 'math.Tanh(xi/2)/(2*xi)'
  new: 'math.Tanh(xi/2)/(4*xi)'
  package: task/links
  tests: .
- name: held-out links stay in training
  file: eval/links.go
  old: '*links = pairMatrix(kept, nodes)'
  new: '_ = kept'
  package: eval
  tests: .
- name: a forecast's inputs see its own value
  file: internal/timeline/series.go
  old: 'out[i] = tame((t.lag(lag) - level) * per)'
  new: 'if out[i] = tame((t.lag(lag) - level) * per); i == 3 && value == value { out[i] = tame((float64(value) - level) * per) }'
  package: internal/timeline
  tests: .
- name: a series trains on its validation values
  file: eval/time.go
  old: 'timeline.Until(&set.Series, trained)'
  new: 'timeline.Until(&set.Series, s.ValidatedUntil)'
  package: .
  tests: ChangingTheFuture
- name: a point process drops its last empty wait
  file: internal/timeline/events.go
  old: 'Spell{now, lines.End, int32(line), -1}'
  new: 'Spell{now, now, int32(line), -1}'
  package: internal/timeline
  tests: .
- name: iLQR flips its feedback
  file: task/control/ilqr.go
  old: 'row[i] -= weight * p.qq[(n+l)*size+i]'
  new: 'row[i] += weight * p.qq[(n+l)*size+i]'
  package: task/control
  tests: .
- name: the E2C divergence loses its constant
  file: task/control/consistency.go
  old: 'math.Log(own) - 1'
  new: 'math.Log(own)'
  package: task/control
  tests: .
- name: a drawn gamma has the wrong slope
  file: task/drawn/families.go
  old: '(p[0]-1)/x - p[1],'
  new: 'p[0]/x - p[1],'
  package: task/drawn
  tests: Families
- name: a drawn Poisson drops its factorial
  file: task/drawn/families.go
  old: ' - lgamma(x+1)'
  new: ''
  package: task/drawn
  tests: Families
- name: training items are ranked
  file: eval/ranking.go
  old: 'known := []*tensor.Sparse{&j.split.Train.Ratings}'
  new: 'var known []*tensor.Sparse'
  package: eval
  tests: .
- name: nDCG counts ranks from the wrong place
  file: eval/ranking.go
  old: 's.NDCG += 1 / math.Log2(float64(place+2))'
  new: 's.NDCG += 1 / math.Log2(float64(place+3))'
  package: eval
  tests: .
- name: hidden words stay in training
  file: eval/completion.go
  old: 'out[train].Append(word, values[i]-hidden)'
  new: 'out[train].Append(word, values[i])'
  package: eval
  tests: .
- name: a table is scaled by its held-out rows too
  file: source/table.go
  old: 'if rated && frame.Filled(row) {'
  new: 'if _ = rated; frame.Filled(row) {'
  package: .
  tests: TableBlockScales
- name: a table trains on its test rows
  file: eval/examples.go
  old: '*table = whole.Select(rowsIn(parts, Part(part)))'
  new: '*table = whole.Select(rowsIn(parts, Part(part))); s.Train.Table = whole'
  package: .
  tests: OfATable
- name: the calibration error lets gaps cancel
  file: eval/supervised.go
  old: 'gap+max(b.Stated-b.Observed, b.Observed-b.Stated)'
  new: 'gap+b.Stated-b.Observed'
  package: eval
  tests: .
- name: the t-test has a degree of freedom too many
  file: compare/stats.go
  old: 'Nu: float64(n - 1)'
  new: 'Nu: float64(n)'
  package: compare
  tests: PairedTest
- name: Holm's correction does not step down
  file: compare/stats.go
  old: 'view.Number(len(pairs)-i)*p.P'
  new: 'view.Number(len(pairs)-i-1)*p.P'
  package: compare
  tests: Holm
- name: tuning chooses by test scores
  file: compare/record.go
  old: 'lookUp(t.Result.Validation, r.Metric.Name)'
  new: 'lookUp(t.Result.Metrics, r.Metric.Name)'
  package: compare
  tests: TestRows|ChoosesOnValidation
- name: Langevin steps have half their noise
  file: nn/langevin.go
  old: 'variance := 2 * rate * share'
  new: 'variance := rate * share'
  package: nn
  tests: .
- name: the Wiener filter forgets the gap
  file: task/process/wiener.go
  old: 'scale*scale*gap*(diffusion+'
  new: 'scale*scale*(diffusion+'
  package: task/process
  tests: .
- name: the student of dark knowledge loses a square
  file: perception/bayes/bdk.go
  old: '(miss*miss*precision-1)*precision*variance/2'
  new: '(miss*precision-1)*precision*variance/2'
  package: perception/bayes
  tests: .
- name: a new document ignores the topics' prior
  file: internal/topic/predict.go
  old: 'tensor.AddScaled(weights, tokens.Row(document), 1, f.Prior)'
  new: 'tensor.AddScaled(weights, tokens.Row(document), 0, f.Prior)'
  package: internal/topic
  tests: .
- name: split R-hat ignores the variance between chains
  file: internal/mcmc/mcmc.go
  old: 'within*(n-1)/n + stat.Variance(means, nil)'
  new: 'within*(n-1)/n + stat.Variance(means, nil)/n'
  package: internal/mcmc
  tests: .
