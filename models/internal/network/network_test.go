package network

import (
	"math"
	"slices"
	"testing"

	"github.com/bdl-studio/studio/models/tensor"
)

// cliques links the nodes within each run of the given size.
func cliques(nodes, size int) *tensor.Sparse {
	links := tensor.NewSparse(nodes)
	for a := range nodes {
		for b := a - a%size; b < min(a-a%size+size, nodes); b++ {
			if a != b {
				links.Append(int32(b), 1)
			}
		}
		links.EndRow()
	}
	return &links
}

func TestADrawingIsBoundedAndKeepsLinkedNodesClose(t *testing.T) {
	links := cliques(2*MaxNodes, 10)
	d := Draw(links)
	if len(d.Rows) != MaxNodes || len(d.Links) != 2*MaxLinks {
		t.Fatalf("it has %d nodes and %d links", len(d.Rows), len(d.Links)/2)
	}
	length := 0.0
	for link := range slices.Chunk(d.Links, 2) {
		if !links.Has(int(d.Rows[link[0]]), d.Rows[link[1]]) {
			t.Fatalf("%v is no link", link)
		}
		a, b := d.Places[link[0]], d.Places[link[1]]
		length += math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1])) / MaxLinks
	}
	if !(length < 0.05) { // random places give 0.5
		t.Errorf("the mean link is %g long", length)
	}
}

// scrambled gives every pair its own arbitrary log-odds.
type scrambled struct{}

func (scrambled) Probability(a, b int32) float64 {
	return float64((int(min(a, b))*700+int(max(a, b)))*7919%1000003) / 1000003
}

func (s scrambled) LogOdds(rows, columns []int32, out tensor.Matrix) {
	for i, a := range rows {
		for j, b := range columns {
			out.Row(i)[j] = float32(s.Probability(a, b))
		}
	}
}

func (scrambled) Memberships() tensor.Matrix { return tensor.Matrix{} }

func TestLikeliestMatchesEnumeration(t *testing.T) {
	const nodes, top = tile + 90, 25
	links := cliques(nodes, 200)
	for _, focus := range []int32{-1, 300} {
		var want, got []float64
		for a := range int32(nodes) {
			for b := range a {
				if !links.Has(int(a), b) && (focus < 0 || a == focus || b == focus) {
					want = append(want, scrambled{}.Probability(a, b))
				}
			}
		}
		slices.Sort(want)
		slices.Reverse(want)
		for _, c := range Likeliest(scrambled{}, links, tensor.Range(nodes), focus, top) {
			got = append(got, c.Probability)
		}
		if !slices.Equal(got, want[:top]) {
			t.Errorf("with the focus %d, got %v, want %v", focus, got, want[:top])
		}
	}
}
