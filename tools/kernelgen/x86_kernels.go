package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (x *x86) returnPick(s *isa, byLane, upTo, target vector) {
	// The first lane that passes the target, or the last if rounding leaves none.
	passed, lane, index := x.compare(upTo, greater, target), avo.GP64(), avo.GP64()
	avo.ORQ(operand.U32(1<<(s.lanes-1)), passed)
	avo.TZCNTQ(passed, lane)
	avo.MOVQ(s.length("sums"), index)
	left, rest := s.sub(target, s.sub(upTo, byLane)), s.counter()
	s.sweep(1, []string{"sums"}, func(at cursor) {
		avo.BTQ(lane, x.compare(at.get("sums"), greater, left))
		avo.ADCQ(operand.U8(0), rest)
	})
	// Rest counts the lane's places from the pick to the end, and is 0 only by rounding.
	avo.CMPQ(rest, operand.U8(1))
	avo.ADCQ(operand.U8(0), rest)
	avo.IMUL3Q(operand.U8(s.lanes), rest, rest)
	avo.ADDQ(lane, index)
	avo.SUBQ(rest, index)
	avo.Store(index, avo.ReturnIndex(0))
	s.end()
}

// compare returns a bit for each lane where "v relation bound" holds.
func (x *x86) compare(v vector, relation operand.U8, bound vector) reg.GPVirtual {
	hits := avo.GP64()
	if x.wide() {
		lanes := avo.K()
		avo.VCMPPS(relation, bound, v, lanes)
		avo.KMOVW(lanes, hits.As32())
	} else {
		lanes := avo.YMM()
		avo.VCMPPS(relation, bound, v, lanes)
		avo.VMOVMSKPS(lanes, hits.As32())
	}
	return hits
}

const greaterOrEqual, greater operand.U8 = 0x1d, 0x1e

func (x *x86) firstAtLeast(s *isa) {
	floor, hits, found, result := s.scalar("floor"), avo.GP64(), s.label("found"), avo.GP64()
	s.sweep(1, []string{"x"}, func(at cursor) {
		avo.MOVQ(x.compare(at.get("x"), greaterOrEqual, floor), hits)
		avo.MOVQ(at.index, result)
		avo.TESTL(hits.As32(), hits.As32())
		avo.JNZ(operand.LabelRef(found))
	})
	// With no hit, or one in the zeros past the end, the result is clamped to len(x).
	avo.MOVQ(operand.I32(-1), hits)
	avo.Load(avo.Param("x").Len(), result)
	avo.Label(found)
	avo.BSFL(hits.As32(), hits.As32())
	avo.ADDQ(hits, result)
	n := s.length("x")
	avo.CMPQ(result, n)
	avo.CMOVQGT(n, result)
	avo.Store(result, avo.ReturnIndex(0))
	s.end()
}

// transposeBlocks uses 256-bit registers under either instruction set.
func (x *x86) transposeBlocks(s *isa, to, toRow, from, fromRow, blocks register) {
	s.repeat(blocks, func() {
		var rows [8]vector
		source := avo.GP64()
		avo.MOVQ(from, source)
		for i := range rows {
			rows[i] = avo.YMM()
			avo.VMOVUPS(operand.Mem{Base: source}, rows[i])
			avo.ADDQ(fromRow, source)
		}
		rows = transposeQuarters(rows, func(a, b vector) (low, high vector) {
			low, high = avo.YMM(), avo.YMM()
			avo.VUNPCKLPS(b, a, low)
			avo.VUNPCKHPS(b, a, high)
			return low, high
		})
		for _, halves := range []operand.U8{0x20, 0x31} {
			for i := range 4 {
				column := avo.YMM()
				avo.VPERM2F128(halves, rows[i+4], rows[i], column)
				avo.VMOVUPS(column, operand.Mem{Base: to})
				avo.ADDQ(toRow, to)
			}
		}
		avo.ADDQ(operand.U8(32), from)
	})
}
