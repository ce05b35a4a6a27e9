package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/web/api"
)

const (
	pingEvery     = 20 * time.Second
	silenceLimit  = 3 * pingEvery
	writeLimit    = 15 * time.Second
	maxWatchBytes = 256 << 10 // room for a few texts of api.LongestText
	maxSubjects   = 64        // on one socket
)

// serveSocket gives each subject that the client follows a watcher. Nothing is queued
// for a client: a slow one gets later events together and skips frames, and training
// never waits.
func (a *app) serveSocket(serving context.Context, w http.ResponseWriter, r *http.Request) {
	if !websocket.IsWebSocketUpgrade(r) { // a page is finding out whether a proxy blocks its sockets
		send(w, http.StatusOK, "text/plain; charset=utf-8", []byte("This is a WebSocket, but the request came without Upgrade and Connection headers.\n"))
		return
	}
	// The zero Upgrader refuses an Origin other than the Host, and answers failures itself.
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(serving, cancel)()
	context.AfterFunc(ctx, func() { conn.Close() })
	helpers.Go(func() { keepAlive(ctx, conn) })

	write := writerTo(conn)
	watchers := map[api.Subject]*watcher{}
	for watch := range watchesFrom(conn) {
		follower, known := watchers[watch.Subject]
		switch {
		case watch.Leave && known:
			close(follower.watches)
			<-follower.ended // so that nothing of it follows a new watch of the subject
			delete(watchers, watch.Subject)
		case watch.Leave:
		case known:
			follower.offer(watch)
		default:
			follower = newWatcher(a.space, a.frames, watch, write)
			if !mayWatch(ctx, watch.Subject) {
				_ = follower.refuse(ctx, errNotShown)
				continue
			}
			if len(watchers) == maxSubjects {
				// If this fails, so does the next read.
				_ = follower.refuse(ctx, refusal.New("", fmt.Sprintf("a page can follow %d runs and comparisons at once", maxSubjects), "close some of its views"))
				continue
			}
			watchers[watch.Subject] = follower
			helpers.Go(func() {
				if follower.follow(ctx, serving) != nil {
					cancel()
				}
			})
		}
	}
}

// writerTo returns a function that any goroutine may send messages with.
func writerTo(conn *websocket.Conn) func(json.RawMessage) error {
	var writing sync.Mutex
	return func(text json.RawMessage) error {
		writing.Lock()
		defer writing.Unlock()
		if err := conn.SetWriteDeadline(time.Now().Add(writeLimit)); err != nil {
			return err
		}
		return conn.WriteMessage(websocket.TextMessage, text)
	}
}

func keepAlive(ctx context.Context, conn *websocket.Conn) {
	for pings := time.Tick(pingEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-pings:
			// A ping that fails gets no answer, which ends the reading.
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeLimit))
		}
	}
}

// watchesFrom ends when the client leaves, falls silent or sends anything but a Watch.
func watchesFrom(conn *websocket.Conn) func(func(api.Watch) bool) {
	heard := func(string) error { return conn.SetReadDeadline(time.Now().Add(silenceLimit)) }
	conn.SetReadLimit(maxWatchBytes)
	conn.SetPongHandler(heard)
	return func(yield func(api.Watch) bool) {
		for heard("") == nil {
			var watch api.Watch
			if conn.ReadJSON(&watch) != nil || !yield(watch) {
				return
			}
		}
	}
}
