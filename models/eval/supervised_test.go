package eval

import (
	"math"
	"testing"

	"github.com/bdl-studio/studio/models/block"
)

func wantMetrics(t *testing.T, got Metrics, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if !(math.Abs(float64(got[name])-value) < 1e-6) {
			t.Errorf("%s is %g, want %g", name, got[name], value)
		}
	}
}

// One bin is too sure by 0.45, and the other too unsure by 0.35.
func TestClassMetricsByHand(t *testing.T) {
	chances := [][]float32{{0.95, 0.05}, {0.95, 0.05}, {0.35, 0.65}}
	got, _ := scoreClasses([]float64{0, 1, 1}, func(i int) []float32 { return chances[i] })
	wantMetrics(t, got, map[string]float64{"accuracy": 2.0 / 3, "log-likelihood": math.Log(0.95*0.05*0.65) / 3, "calibration-error": (2*0.45 + 0.35) / 3})
}

func TestValueMetricsByHand(t *testing.T) {
	got, _ := scoreValues([]float64{4, -3}, func(int) block.Prediction { return block.Prediction{Mean: 1, Weights: 1, Noise: 3} })
	wantMetrics(t, got, map[string]float64{"rmse": math.Sqrt(12.5), "mae": 3.5, "coverage@90": 0.5, "log-likelihood": -math.Log(8*math.Pi)/2 - 12.5/8})
}
