package server

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
)

var timedRun = flag.String("folder", "", "a finished run for BenchmarkOneUsersList; by default it trains cdl on its sample")

// BenchmarkOneUsersList asks for another user's list each time, over loopback. The first request,
// which reads the run from its folder, is reported apart.
func BenchmarkOneUsersList(b *testing.B) {
	dir, name := b.TempDir(), "cdl-1"
	if *timedRun != "" {
		must(0, os.CopyFS(filepath.Join(dir, "runs", name), os.DirFS(*timedRun)))
	} else {
		graph, _ := samples.Preset("cdl")
		c := serve(b, Config{Dir: dir})
		c.watch(c.start(api.Start{Graph: graph}).Name, 0).untilStatus(runs.Done, 1)
		c.stop()
	}
	run := must(runs.Open(filepath.Join(dir, "runs", name), 1))
	users := run.Trainer().Split.Train.Users.IDs
	run.Close()

	for _, top := range []string{"10", "300"} {
		b.Run("top="+top, func(b *testing.B) {
			c, asked := serve(b, Config{Dir: dir}), 0
			ask := func() {
				query := url.Values{"top": {top}, "user": {users[asked%len(users)]}}
				c.try(exchange{request: "GET /api/runs/" + name + "/predictions?" + query.Encode(), status: 200})
				asked++
			}
			began := time.Now()
			ask()
			first := time.Since(began)
			for b.Loop() {
				ask()
			}
			b.ReportMetric(first.Seconds()*1000, "first-ms")
		})
	}
}
