package queue

import "context"

// Turn is the place in the queue of work other than training, such as a long code cell.
// One goroutine uses it.
type Turn struct {
	seat   *Seat
	ticket *ticket
}

// Turn returns one that holds nothing yet. That of a nil seat never waits.
func (s *Seat) Turn() *Turn { return &Turn{seat: s} }

// Due reports whether Keep would have to queue.
func (t *Turn) Due() bool {
	return t.seat != nil && (t.ticket == nil || t.seat.queue.overdue(t.ticket))
}

// Keep returns when the work may go on. Call it often: it is where the work gives way to others.
func (t *Turn) Keep(ctx context.Context) error {
	if !t.Due() {
		return nil
	}
	t.End()
	next := &ticket{seat: t.seat, localOnly: true}
	err := t.seat.queue.await(ctx, next)
	if err == nil {
		t.ticket = next
	}
	return err
}

// End gives up the slot. Keep may be called again.
func (t *Turn) End() {
	if t.ticket != nil {
		t.seat.queue.end(t.ticket)
		t.ticket = nil
	}
}
