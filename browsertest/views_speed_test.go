package browsertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkLargeHeatmap zooms in and out of an enlarged heatmap of 25,000 × 50. It
// reports the median time from a key to the new picture, and the tasks of over 50 ms.
func BenchmarkLargeHeatmap(b *testing.B) {
	p := openPage(b, "/gallery")
	var ratings strings.Builder
	ratings.WriteString("user,item\n")
	for i := range 100000 {
		fmt.Fprintf(&ratings, "u%d,i%d\n", i*7919%2003, i%25000)
	}
	file := filepath.Join(b.TempDir(), "ratings.csv")
	if err := os.WriteFile(file, []byte(ratings.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	if output, err := exec.Command(os.Getenv(programVariable), "train", "als", "--data", "ratings="+file, "--epochs", "2",
		"--set", "task.factors=50", "--out", filepath.Join(p.studio.dir, "runs", "large")).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	heatmap := panel("item-vectors")
	p.visit("/?run=large")
	p.click("#view-menu summary")
	p.click("#view-menu [name=item-vectors]")
	p.click("#view-menu summary")
	p.click(heatmap + " [data-action=enlarge]")
	p.see(heatmap+" .row-label", "of 25000")
	evaluate[bool](p, `(window.long = [], new PerformanceObserver(list => long.push(...list.getEntries())).observe({type: "longtask"}), true)`)

	var times []float64
	for b.Loop() {
		for _, key := range "++++++------" {
			times = append(times, evaluate[float64](p, `new Promise(done => {
				const label = document.querySelector(%q), [before, began] = [label.textContent, performance.now()];
				document.querySelector(%q).dispatchEvent(new KeyboardEvent("keydown", {key: "%c"}));
				new MutationObserver((_, observer) => {
					if (label.textContent === before) return;
					observer.disconnect();
					setTimeout(() => done(performance.now() - began));
				}).observe(label, {childList: true});
			})`, heatmap+" .row-label", heatmap+" .cells", key))
		}
		evaluate[bool](p, `document.querySelector(%q).dispatchEvent(new KeyboardEvent("keydown", {key: "0"})) || true`, heatmap+" .cells")
		p.see(heatmap+" .row-label", "of 25000 items")
	}
	reportMedian(b, times)
	b.ReportMetric(evaluate[float64](p, `long.length`), "long-tasks")
}
