package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
)

// client talks to a real server on a free loopback port.
type client struct {
	t      testing.TB
	url    string
	links  Links
	cookie string // of the person who has signed in
	stop   func()
}

func serve(t testing.TB, config Config) *client {
	t.Helper()
	if config.Dir == "" {
		config.Dir = t.TempDir()
	}
	ready, ended := make(chan Links, 1), make(chan error, 1)
	config.Addr, config.Ready = "127.0.0.1:0", func(links Links) { ready <- links }
	ctx, cancel := context.WithCancel(context.Background())
	go func() { ended <- Serve(ctx, config) }()
	c := &client{t: t, stop: sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("Serve: %v", err)
		}
	})}
	select {
	case c.links = <-ready:
		c.url = c.links.Direct
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(c.stop)
	return c
}

// exchange is a request and what its response must be.
type exchange struct {
	request string // "METHOD /path"
	header  map[string]string
	body    any // text, or a value to send as JSON
	status  int
	has     []string // in the response's header or body
	lacks   []string
}

// try makes the exchange and returns the response's body.
func (c *client) try(e exchange) string {
	c.t.Helper()
	text, isText := e.body.(string)
	if !isText && e.body != nil {
		text = string(must(json.Marshal(e.body)))
	}
	method, path, _ := strings.Cut(e.request, " ")
	request := must(http.NewRequest(method, c.url+path, strings.NewReader(text)))
	request.Header.Set("Cookie", c.cookie)
	for name, value := range e.header {
		request.Header.Set(name, value)
	}
	request.Host = e.header["Host"]
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	var whole strings.Builder
	_ = response.Header.Write(&whole)
	whole.WriteString(body)

	if response.StatusCode != e.status {
		c.t.Fatalf("%s: status %d, want %d: %.500s", e.request, response.StatusCode, e.status, body)
	}
	for _, part := range e.has {
		if !strings.Contains(whole.String(), part) {
			c.t.Errorf("%s: no %q in %.1500s", e.request, part, whole.String())
		}
	}
	for _, part := range e.lacks {
		if strings.Contains(whole.String(), part) {
			c.t.Errorf("%s: the response has %q", e.request, part)
		}
	}
	return body
}

func (c *client) tryAll(exchanges map[string]exchange) {
	for name, e := range exchanges {
		c.t.(*testing.T).Run(name, func(t *testing.T) { (&client{t: t, url: c.url, cookie: c.cookie}).try(e) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](text string) (value T) { return must(value, json.Unmarshal([]byte(text), &value)) }

type settings map[string]any

// smallCDL returns the preset, cut down to train in a moment, with further changes.
func smallCDL(changes settings) engine.Graph {
	graph, _ := samples.Preset("cdl")
	for _, each := range []settings{{"training.epochs": 3, "training.patience": 0, "task.factors": 4, "perception.hidden": "8"}, changes} {
		for key, value := range each {
			must(0, graph.Set(key, value))
		}
	}
	return graph
}

func (c *client) start(start api.Start) api.Run {
	c.t.Helper()
	return decode[api.Run](c.try(exchange{request: "POST /api/runs", body: start, status: 201}))
}

func (c *client) command(run, name string) {
	c.t.Helper()
	c.try(exchange{request: "POST /api/runs/" + run + "/" + name, status: 204})
}

// feed is a socket with everything that it has received.
type feed struct {
	t        testing.TB
	conn     *websocket.Conn
	events   []runs.Event
	frames   map[string]*api.Frame
	refusal  string
	standing api.Standing
}

func (c *client) dial(header http.Header) (*websocket.Conn, *http.Response, error) {
	if header == nil {
		header = http.Header{}
	}
	header.Set("Cookie", c.cookie)
	return websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(c.url, "http")+"/api/socket", header)
}

func (c *client) watch(run string, after int, views ...api.Watched) *feed {
	c.t.Helper()
	return c.send(api.Watch{Subject: api.Subject{Run: run}, After: after, Views: views})
}

func (c *client) send(watch api.Watch) *feed {
	c.t.Helper()
	conn, _, err := c.dial(nil)
	if err == nil {
		c.t.Cleanup(func() { conn.Close() })
		err = conn.WriteJSON(watch)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	return &feed{t: c.t, conn: conn, frames: map[string]*api.Frame{}}
}

func (f *feed) until(enough func() bool) *feed {
	f.t.Helper()
	must(0, f.conn.SetReadDeadline(time.Now().Add(time.Minute)))
	for !enough() {
		var message api.Message
		if err := f.conn.ReadJSON(&message); err != nil {
			f.t.Fatalf("%v, after the events %+v and the refusal %q", err, f.events, f.refusal)
		}
		f.events = append(f.events, message.Events...)
		if message.Standing != nil {
			f.standing = *message.Standing
		}
		if message.Frame != nil {
			f.frames[message.Frame.Name] = message.Frame
		}
		if message.Refusal != nil {
			f.refusal = message.Refusal.Error()
		}
	}
	return f
}

// untilStatus reads until the last event has the status and the last epoch is at least the given one.
func (f *feed) untilStatus(status runs.Status, epoch int) *feed {
	f.t.Helper()
	return f.until(func() bool {
		epochs := f.epochs()
		return len(epochs) > 0 && epochs[len(epochs)-1] >= epoch && f.events[len(f.events)-1].Status == status
	})
}

func (f *feed) epochs() (epochs []int) {
	for _, event := range f.events {
		if event.Point != nil {
			epochs = append(epochs, event.Point.Epoch)
		}
	}
	return epochs
}
