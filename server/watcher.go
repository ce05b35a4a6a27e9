package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

const (
	// restFactor keeps drawing to a tenth of the time while a run trains.
	restFactor      = 9
	maxWatchedViews = 64
	// replayTurn is how long a replay runs before the watcher looks for news.
	replayTurn = 300 * time.Millisecond
)

// watcher feeds one socket from one run or study. After each update it rests, and
// then sends whatever has happened since, so the last state always goes out.
type watcher struct {
	space  *workspace.Workspace
	frames *liveFrames
	write  func(json.RawMessage) error
	name   api.Subject
	// watches holds the client's latest wish, and closes when it leaves.
	watches chan api.Watch
	ended   chan struct{}

	subject subject // nil when it cannot be watched
	panels  []*panel
	latest  news

	// At most one of these is set: changed while waiting for news, and rested while
	// holding news back.
	changed <-chan struct{}
	rested  <-chan time.Time

	// These are when the next update may go out, and when it may include the views
	// of a subject that is running.
	updateAfter, drawAfter time.Time
}

// panel is a view on a client's screen.
type panel struct {
	api.Watched
	// quickest is the view's shortest time. Longer ones include waiting for a training
	// step to end, which costs the run nothing.
	quickest time.Duration
	drawn    json.RawMessage // the last message, which is not sent twice
	// behind is set while the epoch that it asks for is being replayed, and settled
	// once that is drawn, as the past does not change.
	behind, settled bool
}

func newWatcher(space *workspace.Workspace, frames *liveFrames, first api.Watch, write func(json.RawMessage) error) *watcher {
	w := &watcher{space: space, frames: frames, write: write, name: first.Subject, watches: make(chan api.Watch, 1), ended: make(chan struct{})}
	w.watches <- first
	return w
}

// offer replaces any watch that is still waiting, so a drag is never behind.
func (w *watcher) offer(watch api.Watch) {
	select {
	case waiting := <-w.watches:
		watch.After = waiting.After
	default:
	}
	w.watches <- watch
}

// follow runs until the client leaves. Serving ends when the server shuts down.
func (w *watcher) follow(ctx, serving context.Context) (err error) {
	defer close(w.ended)
	defer w.leave()
	defer func() {
		if bug := recover(); bug != nil {
			err = w.refuse(ctx, fmt.Errorf("a view failed: %v", bug))
		}
	}()
	for err == nil {
		var replaying <-chan time.Time
		behind := slices.DeleteFunc(slices.Clone(w.panels), func(p *panel) bool { return !p.behind })
		if len(behind) > 0 {
			replaying = time.After(0)
		}
		select {
		case <-replaying:
			_, err = w.redraw(ctx, behind)
		case <-ctx.Done():
			return nil
		case watch, open := <-w.watches:
			if !open {
				return nil
			}
			err = w.turnTo(ctx, watch)
		case <-w.changed:
			err = w.noteChange(ctx)
		case <-w.rested:
			err = w.update(ctx)
		case <-w.gone():
			// During shutdown it stays silent: the client will reconnect and find its subject.
			if w.leave(); serving.Err() == nil {
				err = w.refuse(ctx, refusal.New(cmp.Or(w.name.Study, w.name.Run), "it was deleted or changed on disk", "pick another under Runs"))
			}
		}
	}
	return err
}

func (w *watcher) leave() {
	if w.subject != nil {
		w.subject.Release()
	}
	w.subject, w.panels, w.changed, w.rested = nil, nil, nil, nil
}

func (w *watcher) gone() <-chan struct{} {
	if w.subject == nil {
		return nil
	}
	return w.subject.Gone()
}

// turnTo draws at once the views that are new to the watch, and only those.
func (w *watcher) turnTo(ctx context.Context, watch api.Watch) error {
	var panels, fresh []*panel
	for _, watched := range watch.Views[:min(len(watch.Views), maxWatchedViews)] {
		if at := slices.IndexFunc(w.panels, func(p *panel) bool { return reflect.DeepEqual(p.Watched, watched) }); at >= 0 {
			panels = append(panels, w.panels[at])
		} else {
			fresh = append(fresh, &panel{Watched: watched})
		}
	}
	w.panels = append(panels, fresh...)
	if w.subject == nil {
		next, err := acquire(w.space, watch)
		if err != nil {
			return w.refuse(ctx, err)
		}
		w.subject, w.drawAfter = next, time.Time{}
		return w.update(ctx)
	}
	if w.latest.starting {
		return nil
	}
	_, err := w.redraw(ctx, fresh)
	return err
}

func (w *watcher) noteChange(ctx context.Context) error {
	if wait := time.Until(w.updateAfter); wait > 0 {
		w.changed, w.rested = nil, time.After(wait)
		return nil
	}
	return w.update(ctx)
}

// update sends the news, and the views if they are due.
func (w *watcher) update(ctx context.Context) (err error) {
	if w.latest, err = w.subject.news(ctx); err != nil {
		return err
	}
	w.changed, w.rested = w.latest.changed, nil
	for _, message := range w.latest.messages {
		if err := w.send(message); err != nil {
			return err
		}
	}

	if w.latest.starting {
		return nil // the starting point is on its way, and must not wait for a rest
	}
	w.updateAfter = time.Now().Add(w.latest.rest)
	if w.latest.running && time.Now().Before(w.drawAfter) {
		w.changed, w.rested = nil, time.After(w.latest.rest)
		return nil
	}
	cost, err := w.redraw(ctx, w.panels)
	w.drawAfter = time.Now().Add(restFactor * cost)
	return err
}

// redraw sends the frames that have changed, and returns the processor time that it took.
func (w *watcher) redraw(ctx context.Context, panels []*panel) (cost time.Duration, err error) {
	for _, p := range panels {
		if p.settled {
			continue
		}
		message, spent := w.drawOrShare(ctx, p)
		if cost += spent; bytes.Equal(message, p.drawn) {
			continue
		}
		p.drawn = message
		if err := w.write(message); err != nil {
			return cost, err
		}
	}
	return cost, nil
}

func (w *watcher) drawOrShare(ctx context.Context, p *panel) (json.RawMessage, time.Duration) {
	if !w.latest.running || p.Query.Epoch != nil {
		return w.draw(ctx, p)
	}
	return w.frames.get(ctx, w.name, p.Watched, w.latest.rest, func() (json.RawMessage, time.Duration) { return w.draw(ctx, p) })
}

// draw returns the message for a view. One that fails becomes a frame that says why.
func (w *watcher) draw(ctx context.Context, p *panel) (message json.RawMessage, cost time.Duration) {
	encode := func(frame *api.Frame) (json.RawMessage, error) {
		frame.Name, frame.Key, frame.Epoch = p.Name, p.Key, w.latest.epoch
		if p.settled {
			frame.Epoch = *p.Query.Epoch
		}
		return json.Marshal(api.Message{Subject: w.name, Frame: frame})
	}
	explained := func(why string) json.RawMessage {
		// This frame holds no floats, so it always encodes.
		message, _ := encode(&api.Frame{Empty: why})
		return message
	}
	turn, stop := context.WithTimeout(ctx, replayTurn)
	defer stop()
	left, err := rewind(turn, w.subject, p.Query)
	if p.behind = err == nil && left > 0; p.behind {
		return explained(i18n.T(ctx, "replaying the run: epoch {0} of {1}", *p.Query.Epoch-left, *p.Query.Epoch)), 0
	}

	began := time.Now()
	var v view.View
	if err == nil {
		v, err = computeView(w.subject, p.Name, p.Query)
	}
	if p.quickest == 0 || !w.latest.waits || time.Since(began) < p.quickest {
		p.quickest = time.Since(began)
	}
	p.settled = err == nil && p.Query.Epoch != nil && w.name.Run != ""

	began = time.Now()
	var frame *api.Frame
	if err == nil {
		frame, err = web.ViewFrame(ctx, v, web.FrameOptions{Table: p.Table, Query: p.Query, Links: w.latest.links})
	}
	if err == nil {
		message, err = encode(frame)
	}
	if err != nil {
		_, reason := explain(err)
		message = explained(i18n.Message(ctx, reason.Error()))
	}
	return message, p.quickest + time.Since(began)
}

func (w *watcher) refuse(ctx context.Context, err error) error {
	_, reason := explain(err)
	return w.send(api.Message{Refusal: i18n.Refusal(ctx, reason)})
}

func (w *watcher) send(message api.Message) error {
	message.Subject = w.name
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return w.write(text)
}
