package wmf

import (
	"math"

	"github.com/bdl-studio/studio/models/tensor"
)

// implicit is the weighted likelihood of likes. Every pair counts as a 0 with the
// precision absent, through one shared matrix, and the likes are then corrected.
type implicit struct {
	*model
	liked, absent float32
}

func (l *implicit) weigh(s *side) {
	tensor.Fill(s.answer.Links.Value, l.liked-l.absent)
	tensor.Fill(s.pulls, l.liked)
	rows := s.other.all
	if s.other == l.items {
		rows = l.seen
	}
	secondMoment(l.pool, s.answer.Shared, l.absent, s.other.mean, s.other.variance, rows)
}

func (l *implicit) finish(*side) {}

func (l *implicit) learn() bool { return false }

func (l *implicit) expected() float64 {
	liked, absent := float64(l.liked), float64(l.absent)
	squares := tensor.LongDot(l.users.answer.Shared.Data, l.items.answer.Shared.Data)/absent +
		l.sumOverRatings(func(user, item int32, _ float32) float64 {
			mean, variance := l.moments(user, item)
			return liked*(1-2*mean) + (liked-absent)*(mean*mean+variance)
		})
	likes := float64(l.users.ratings.Len())
	unrated := float64(l.users.mean.Rows)*float64(len(l.seen)) - likes
	return (likes*math.Log(liked/(2*math.Pi)) + unrated*math.Log(absent/(2*math.Pi)) - squares) / 2
}
