package queue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestASecondWishWaitsForEveryonesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(Config{Slots: 1})
		greedy, modest := q.Seat(Limits{}), q.Seat(Limits{})
		var order []string
		var all sync.WaitGroup
		cancelled, cancel := context.WithCancel(t.Context())
		for _, wish := range []*ticket{{seat: greedy, name: "g1"}, {seat: greedy, name: "g2"}, {seat: greedy, name: "g3"}, {seat: greedy, name: "gone"}, {seat: modest, name: "m1"}} {
			all.Go(func() {
				if q.await(map[bool]context.Context{true: cancelled, false: t.Context()}[wish.name == "gone"], wish) == nil {
					order = append(order, wish.name)
					time.Sleep(time.Second)
					q.end(wish)
				}
			})
			synctest.Wait()
		}
		if got := modest.Waits(); !slices.Equal(got, []Wait{{Name: "m1", Place: 1, Seconds: 1}}) {
			t.Errorf("the modest one waits as %v", got)
		}
		cancel()
		synctest.Wait()
		if got := greedy.Waits(); len(got) != 2 || got[0].Place != 2 || got[1].Place != 3 {
			t.Errorf("the greedy one waits as %v", got)
		}
		if all.Wait(); !slices.Equal(order, []string{"g1", "m1", "g2", "g3"}) {
			t.Errorf("the turns went %v", order)
		}
	})
}

func tinyModel(t *testing.T, seed int64, epochs int) *engine.Trainer {
	graph, _ := samples.Preset("pmf")
	must(0, errors.Join(graph.Set("training.epochs", epochs), graph.Set("training.patience", 0), graph.Set("task.factors", 4)))
	trainer := must(models.New(graph, must(samples.Files(graph.Sample)), engine.Options{Seed: seed, Threads: 1}))
	t.Cleanup(trainer.Close)
	return trainer
}

func TestALongRunGivesWay(t *testing.T) {
	defer func(kept time.Duration) { localTurn = kept }(localTurn)
	localTurn = 0
	q := New(Config{Slots: 1})
	ctx, cancel := context.WithCancel(t.Context())
	endless, began, ended := tinyModel(t, 1, 1e6), make(chan struct{}), make(chan error)
	announce := sync.OnceFunc(func() { close(began) })
	go func() {
		_, err := endless.Train(q.Seat(Limits{}).Context(ctx, "endless"), func(engine.Point) { announce() })
		ended <- err
	}()
	<-began
	got := must(tinyModel(t, 2, 3).Train(q.Seat(Limits{}).Context(ctx, "short"), nil))
	cancel()
	if want := must(tinyModel(t, 2, 3).Train(t.Context(), nil)); got.Objective.Value != want.Objective.Value || !errors.Is(<-ended, context.Canceled) {
		t.Errorf("the short run gave %v, and %v alone", got, want)
	}
}

func TestIdenticalRunsAreComputedOnce(t *testing.T) {
	q := New(Config{Slots: 2, Share: true})
	trainers := []*engine.Trainer{tinyModel(t, 1, 3), tinyModel(t, 1, 3), tinyModel(t, 1, 3), tinyModel(t, 2, 3), tinyModel(t, 1, 4)}
	var all sync.WaitGroup
	for _, trainer := range trainers {
		all.Go(func() { must(trainer.Train(q.Seat(Limits{}).Context(t.Context(), "run"), nil)) })
	}
	all.Wait()
	computed := map[float64]bool{} // no two take the same nanoseconds
	for _, trainer := range trainers {
		computed[trainer.Result().Seconds] = true
	}
	if len(computed) != 3 || trainers[0].Result().Seconds != trainers[2].Result().Seconds {
		t.Errorf("%d runs were computed, of three that differ", len(computed))
	}
}

func TestATwinTakesOverFromARunThatStops(t *testing.T) {
	q := New(Config{Slots: 1, Share: true})
	ctx := q.Seat(Limits{}).Context(t.Context(), "run")
	first, twin, ended := tinyModel(t, 1, 3).Book(ctx), tinyModel(t, 1, 3), make(chan engine.Result)
	must(0, first.Advance(ctx, false))
	go func() { ended <- must(twin.Train(ctx, nil)) }()
	first.Release()
	if result := <-ended; result.Epochs != 3 {
		t.Errorf("the twin ended with %+v", result)
	}
}

func TestCaps(t *testing.T) {
	q := New(Config{Slots: 1})
	for says, limits := range map[string]Limits{"your limit is": {Memory: 1000}, "has used its 20ms": {Time: 20 * time.Millisecond}} {
		_, err := tinyModel(t, 1, 1e6).Train(q.Seat(limits).Context(t.Context(), "run"), nil)
		if !refusal.Is(err) || !strings.Contains(err.Error(), says) || len(q.running) > 0 {
			t.Errorf("%+v gave %v, and left %d turns taken", limits, err, len(q.running))
		}
	}
}

func TestATurnGivesWayOnceItIsOverdue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(Config{Slots: 1})
		endless, other, served := q.Seat(Limits{}).Turn(), q.Seat(Limits{}).Turn(), make(chan time.Duration, 1)
		must(0, endless.Keep(t.Context()))
		go func(began time.Time) {
			must(0, other.Keep(t.Context()))
			served <- time.Since(began)
			other.End()
		}(time.Now())
		for range 10 {
			time.Sleep(time.Second)
			must(0, endless.Keep(t.Context()))
		}
		if waited := <-served; waited != localTurn {
			t.Errorf("the other waited for %v", waited)
		}
	})
}
