package browsertest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// timeFirstPoint resolves to the milliseconds from the next click to the end of the
// frame in which the objective's panel first draws the run.
const timeFirstPoint = `void (window.firstPoint = new Promise(done => addEventListener("click", click => {
	const panel = document.querySelector(%q);
	new MutationObserver((_, observer) => {
		if (panel.dataset.run !== %q || !panel.querySelector(".chart").checkVisibility()) return;
		observer.disconnect();
		setTimeout(() => done(performance.now() - click.timeStamp));
	}).observe(panel, {attributes: true});
}, {once: true, capture: true}))) ?? true`

// BenchmarkFirstPoint reports the time from pressing Train to the first point of
// the objective: for a new server's first run, and the median of all runs.
func BenchmarkFirstPoint(b *testing.B) {
	p := openPage(b, "/")
	time.Sleep(time.Second) // nobody presses Train while the browser is still starting
	var times []float64
	for b.Loop() {
		run := fmt.Sprintf("cdl-%d", len(times)+1)
		evaluate[bool](p, timeFirstPoint, panel("objective"), run)
		p.train(run)
		times = append(times, evaluate[float64](p, "window.firstPoint"))
	}
	b.ReportMetric(times[0], "first-ms")
	reportMedian(b, times)
}

var (
	timedPreset = flag.String("preset", "cdl", "the `preset` that BenchmarkTrain trains")
	timedData   = flag.String("data", "", "ROLE=FILE pairs, with commas between, for BenchmarkTrain in place of the sample")
)

// timeResult resolves to the milliseconds from the next click to the end of the
// frame in which the strip shows a run's test score.
const timeResult = `void (window.result = new Promise(done => addEventListener("click", click => {
	new MutationObserver((_, observer) => {
		if (!document.querySelector('.run[data-run=%q][data-status=done] .score')) return;
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => done(performance.now() - click.timeStamp)));
	}).observe(document.querySelector("#run-summary"), {subtree: true, childList: true, attributes: true});
}, {once: true, capture: true}))) ?? true`

// BenchmarkTrain reports the time from pressing Train to the test score being shown, with
// the views streaming meanwhile, beside the part of it that the engine spent training.
func BenchmarkTrain(b *testing.B) {
	p, path := openPage(b, "/help"), "/?preset="+*timedPreset
	if *timedData != "" {
		add := append([]string{"data", "add", "timed", "--dir", p.studio.dir}, strings.Split(*timedData, ",")...)
		if output, err := exec.Command(os.Getenv(programVariable), add...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		path += "&data=timed"
	}
	p.visit(path)
	p.see("#estimate", "") // the page has done all that it does unasked
	var times, training []float64
	for b.Loop() {
		run := fmt.Sprintf("%s-%d", *timedPreset, len(times)+1)
		evaluate[bool](p, timeResult, run)
		p.click("#train")
		times = append(times, evaluate[float64](p, "window.result"))
		training = append(training, evaluate[float64](p, `1000 * document.querySelector(".run .details").textContent.match(/Trained for ([\d.]+) s/)[1]`))
		p.awaitViews(run)
	}
	b.ReportMetric(times[0], "first-ms")
	slices.Sort(training)
	b.ReportMetric(training[len(training)/2], "training-ms")
	reportMedian(b, times)
}

// reportMedian sorts times in milliseconds, and reports their median in place of the loop's own time.
func reportMedian(b *testing.B, times []float64) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-ms")
}

// BenchmarkFirstScreen reports the median time from navigation, with an empty
// cache, to a drawn canvas and the stored result's curves.
func BenchmarkFirstScreen(b *testing.B) {
	p := openPage(b, "/")
	p.awaitViews("stored-example")
	call(p, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
	var times []float64
	for b.Loop() {
		p.visit("/gallery")
		p.do(chromedp.Navigate("http://" + p.studio.addr))
		times = append(times, evaluate[float64](p, `new Promise(done => (function look() {
			if (document.querySelector(".react-flow__edge") && document.querySelector("bdl-panel .chart")) setTimeout(() => done(performance.now()));
			else requestAnimationFrame(look);
		})())`))
	}
	reportMedian(b, times)
}

// BenchmarkThreeStreams has three runs train, each streaming to a tab, and reports
// the main threads' longest task. Its CPU time leaves out waiting for the trainers' cores.
func BenchmarkThreeStreams(b *testing.B) {
	p := openPage(b, "/?preset=cdl")
	for i, kind := range []string{"zv", "hv", "lv"} {
		if i > 0 {
			p = p.openTab("/?preset=cdl")
		}
		p.makeEndless()
		p.pickHinge(kind)
		p.click("#train")
		p.awaitStatus(fmt.Sprintf("cdl-%d", i+1), "running")
		p.see("bdl-panel .chart", "")
	}
	var long, wall, cpu float64
	for b.Loop() {
		for _, task := range p.mainThreadTasks(2 * time.Second) {
			wall, cpu = max(wall, task.Wall/1000), max(cpu, task.CPU/1000)
			if task.Wall > 50_000 {
				long++
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(long, "over-50-ms")
	b.ReportMetric(wall, "longest-ms")
	b.ReportMetric(cpu, "longest-cpu-ms")
}
