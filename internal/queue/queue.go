// Package queue shares a machine's processors, and its workers, fairly among people.
// It is an engine.Scheduler, so runs, comparisons and notebooks all pass through it.
package queue

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/bdl-studio/studio/models/engine"
)

// Config says what a queue has to give.
type Config struct {
	// Slots is the number of models that train here at once. At 0, only single steps do.
	Slots int
	// Workers is nil unless other processes may train.
	Workers Workers
	// Share computes identical runs once.
	Share bool
}

// Workers are other processes that train.
type Workers interface {
	// Slots returns the number of jobs that they can take at once.
	Slots() int
	// Train has one of them finish the job. It passes deliver each checkpoint that they send,
	// each further on than the last, and returns after the finished one.
	Train(ctx context.Context, job Job, deliver func(checkpoint []byte) error) error
}

// Job is a model to train, from a checkpoint.
type Job struct {
	Trainer    *engine.Trainer // for its plan, split and seed
	DataHash   string
	Checkpoint []byte
	Points     int // in the checkpoint's history
}

// Queue hands out turns. It is safe for concurrent use.
type Queue struct {
	config  Config
	results results
	hashes  hashes

	mu               sync.Mutex
	waiting, running []*ticket // in order of arrival
	turns            int       // granted so far
	// meanTurn follows how long turns last, for the estimates of waits.
	meanTurn time.Duration
}

// ticket is one wish for a turn.
type ticket struct {
	seat      *Seat
	name      string
	localOnly bool
	granted   chan struct{}
	// These are set when it is granted.
	remote bool
	began  time.Time
}

// New returns an empty queue.
func New(config Config) *Queue { return &Queue{config: config, meanTurn: time.Second / 2} }

func (q *Queue) remoteSlots() int {
	if q.config.Workers == nil {
		return 0
	}
	return q.config.Workers.Slots()
}

func (q *Queue) capacity() int { return max(q.config.Slots+q.remoteSlots(), 1) }

// inOrder puts first the tickets of whoever has the fewest turns, running or ahead in
// the queue. So a person's second model waits for everyone else's first. Among equals,
// whoever was served longest ago goes first.
func (q *Queue) inOrder() []*ticket {
	held, ranks := map[*Seat]int{}, map[*ticket]int{}
	for _, t := range slices.Concat(q.running, q.waiting) {
		ranks[t] = held[t.seat]
		held[t.seat]++
	}
	return slices.SortedStableFunc(slices.Values(q.waiting), func(a, b *ticket) int {
		return cmp.Or(cmp.Compare(ranks[a], ranks[b]), cmp.Compare(a.seat.served, b.seat.served))
	})
}

// Wake hands out the turns that are free. Call it when workers have joined.
func (q *Queue) Wake() { q.change(func() {}) }

func (q *Queue) change(edit func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	edit()
	busy, remoteSlots := map[bool]int{}, q.remoteSlots()
	for _, t := range q.running {
		busy[t.remote]++
	}
	for _, t := range q.inOrder() {
		t.remote = !t.localOnly && busy[true] < remoteSlots
		if t.remote || busy[false] < q.config.Slots || t.localOnly && busy[false] == 0 {
			busy[t.remote]++
			t.began, q.waiting, q.running = time.Now(), without(q.waiting, t), append(q.running, t)
			q.turns++
			t.seat.served = q.turns
			close(t.granted)
		}
	}
}

func without(tickets []*ticket, t *ticket) []*ticket {
	return slices.DeleteFunc(tickets, func(other *ticket) bool { return other == t })
}

// await returns once the ticket has its turn, which end must end.
func (q *Queue) await(ctx context.Context, t *ticket) error {
	t.granted = make(chan struct{})
	q.change(func() { q.waiting = append(q.waiting, t) })
	select {
	case <-t.granted:
		return nil
	case <-ctx.Done():
		q.end(t)
		return ctx.Err()
	}
}

func (q *Queue) end(t *ticket) {
	q.change(func() {
		if !t.began.IsZero() {
			q.meanTurn += (time.Since(t.began) - q.meanTurn) / 8
		}
		q.waiting, q.running = without(q.waiting, t), without(q.running, t)
	})
}

// A turn ends at the first epoch after this long, if someone else is waiting. A worker's
// lasts longer, because ending it loses the work since its last checkpoint.
var localTurn, remoteTurn = 3 * time.Second, 30 * time.Second

func (q *Queue) overdue(t *ticket) bool {
	if held := time.Since(t.began); held < localTurn || t.remote && held < remoteTurn {
		return false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.waiting, func(other *ticket) bool { return other.name != t.name || other.seat != t.seat })
}

// Limits cap what one person's training may take. Zero is no limit.
type Limits struct {
	Time   time.Duration // of training, for one model
	Memory int64         // in bytes, for one model
}

// Seat is one person's access to a queue.
type Seat struct {
	queue  *Queue
	limits Limits
	served int // the number of its last turn, which the queue's mu guards
}

// Seat admits a person.
func (q *Queue) Seat(limits Limits) *Seat { return &Seat{queue: q, limits: limits} }

// Context makes all training under ctx wait its turn, under the name of a run or a
// study. A nil seat leaves ctx as it is.
func (s *Seat) Context(ctx context.Context, name string) context.Context {
	if s == nil {
		return ctx
	}
	return engine.WithScheduler(ctx, scheduler{s, name})
}

type scheduler struct {
	*Seat
	name string
}

func (s scheduler) Book(t *engine.Trainer) engine.Booking { return &booking{scheduler: s, trainer: t} }

// Width is the person's part of the slots, since a model takes its memory while it waits.
func (s scheduler) Width() int {
	q, people := s.queue, map[*Seat]bool{s.Seat: true}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range slices.Concat(q.running, q.waiting) {
		people[t.seat] = true
	}
	return (q.capacity() + len(people) - 1) / len(people)
}

// Wait is the standing of a run or a study that is waiting.
type Wait struct {
	Name    string `json:"name"`
	Study   bool   `json:"study"`
	Place   int    `json:"place"`   // from 1
	Seconds int    `json:"seconds"` // an estimate, from the length of recent turns
}

// Waits lists the person's runs and studies that wait, with no part of them training.
func (s *Seat) Waits() []Wait {
	waits := []Wait{}
	if s == nil {
		return waits
	}
	q, listed := s.queue, map[string]bool{"": true} // a Turn has no name
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range q.running {
		listed[t.name] = listed[t.name] || t.seat == s
	}
	for i, t := range q.inOrder() {
		if t.seat == s && !listed[t.name] {
			listed[t.name] = true
			waits = append(waits, Wait{Name: t.name, Place: i + 1, Seconds: int(math.Ceil(float64(i+1) * q.meanTurn.Seconds() / float64(q.capacity())))})
		}
	}
	return waits
}
