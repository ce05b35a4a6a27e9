package main

import "github.com/mmcloughlin/avo/operand"

// hint declares a kernel that touches each cache line of a slice.
func (s *isa) hint(name string, touch func(line operand.Mem)) {
	s.begin(name, "func(x []float32)")
	line, lines := s.base("x"), s.length("x")
	s.increase(lines, operand.U8(15))
	s.scale(lines, -4)
	s.repeat(lines, func() {
		touch(operand.Mem{Base: line})
		s.increase(line, operand.U8(64))
	})
	s.ret()
}

func (s *isa) sparseKernels() {
	s.hint("prefetch", s.prefetch)
	s.hint("prefetchToWrite", s.prefetchToWrite)

	s.begin("addRows", "func(out, matrix []float32, rows []int32, weights []float32)")
	stride, matrix := s.length("out"), s.base("matrix")
	s.sweepGroups(4, []string{"out"}, func(group []cursor) {
		sums := make([]vector, len(group))
		for i, at := range group {
			sums[i] = at.get("out")
		}
		rows, weights := s.base("rows"), s.base("weights")
		s.repeat(s.length("rows"), func() {
			offset := s.rowStart(operand.Mem{Base: rows}, stride)
			s.increase(offset, group[0].index)
			weight := s.factor(operand.Mem{Base: weights})
			for i, at := range group {
				s.addProduct(sums[i], s.load(operand.Mem{Base: matrix, Index: offset, Scale: 4, Disp: i * s.bytes()}, at.mask), weight)
			}
			s.increase(rows, operand.U8(4))
			s.increase(weights, operand.U8(4))
		})
		for i, at := range group {
			at.put("out", sums[i])
		}
	})
	s.end()
}
