package main

import "github.com/mmcloughlin/avo/operand"

// A comparison gives −1 in each lane where it holds, and 0 elsewhere.
var (
	isGreater = encoding{"fcmgt", "4s", 0x6ea0e400}
	isAtLeast = encoding{"fcmge", "4s", 0x6e20e400}
	isSame    = encoding{"cmeq", "4s", 0x6ea08c00}

	addPairs   = encoding{"faddp", "4s", 0x6e20d400}
	leastPairs = encoding{"uminp", "4s", 0x6ea0ac00}
	orNot      = encoding{"orn", "16b", 0x4ee01c00}
	zipLow     = encoding{"zip1", "4s", 0x4e803800}
	zipHigh    = encoding{"zip2", "4s", 0x4e807800}
)

// total sums the lanes as unsigned integers.
func (n *neon) total(v vector) register {
	return n.newInteger("FMOVD F%d, R%d", n.newVector("VUADDLV V%d.S4, V%d", v))
}

// countLanes counts, lane by lane, the elements of a slice that bear a relation to the bound.
func (n *neon) countLanes(s *isa, slice string, relation encoding, bound vector) vector {
	counts := n.zero()
	s.sweep(4, []string{slice}, func(at cursor) {
		n.update(opSubInt, counts, n.compute(relation, "", at.get(slice), bound))
	})
	return counts
}

func (n *neon) returnInteger(r register) {
	n.emit("MOVD R%d, %s", r, n.result())
	n.end()
}

func (n *neon) returnPick(s *isa, byLane, upTo, target vector) {
	// The first lane that passes the target, or the last if rounding leaves none.
	numbers := n.laneNumbers()
	lane := n.compute(orNot, "", numbers, n.compute(isGreater, "", upTo, target))
	for range 2 {
		lane = n.compute(leastPairs, "", lane, lane)
	}
	lane = n.apply(opAnd, lane, n.bits(uint32(n.lanes-1)))
	// Rest counts the lane's places from the pick to the end, and is 0 only by rounding.
	counts := n.countLanes(s, "sums", isGreater, s.sub(target, s.sub(upTo, byLane)))
	rest := n.total(n.apply(opAnd, counts, n.compute(isSame, "", lane, numbers)))
	n.emit("CMP $0, R%d", rest)
	rest = n.newInteger("CINC EQ, R%d, R%d", rest)
	index := s.length("sums")
	n.increase(index, n.newInteger("VMOV V%d.S[0], R%d", lane))
	n.scale(rest, 2)
	n.decrease(index, rest)
	n.returnInteger(index)
}

// firstAtLeast skips groups of vectors with no hit, and then goes one element at a time.
func (n *neon) firstAtLeast(s *isa) {
	floor, scan, found := s.scalar("floor"), s.label("scan"), s.label("found")
	var index register
	s.sweepGroups(4, []string{"x"}, func(group []cursor) {
		index = group[0].index
		hits := n.compute(isAtLeast, "", group[0].get("x"), floor)
		for _, at := range group[1:] {
			n.update(opOr, hits, n.compute(isAtLeast, "", at.get("x"), floor))
		}
		n.branch(scan, "CBNZ R%d,", n.total(hits))
	})
	n.mark(scan)
	n.emit("CMP R%d, R%d", s.length("x"), index)
	n.branch(found, "BGE")
	n.emit("FCMPS F%d, F%d", floor, n.newVector("FMOVS (R%d)(R%d<<2), F%d", s.base("x"), index))
	n.branch(found, "BGE") // not taken for NaN
	n.increase(index, operand.U8(1))
	n.jump(scan)
	n.mark(found)
	n.returnInteger(index)
}

// transposeBlocks takes half a block at a time: eight rows of one vector.
func (n *neon) transposeBlocks(s *isa, to, toRow, from, fromRow, blocks register) {
	n.scale(blocks, 1)
	s.repeat(blocks, func() {
		var rows [8]vector
		source := n.newInteger("MOVD R%d, R%d", from)
		for i := range rows {
			rows[i] = n.load(operand.Mem{Base: source}, nil)
			n.increase(source, fromRow)
		}
		rows = transposeQuarters(rows, func(a, b vector) (low, high vector) {
			return n.compute(zipLow, "", a, b), n.compute(zipHigh, "", a, b)
		})
		for i := range 4 {
			n.emit("FSTPQ (F%d, F%d), (R%d)", rows[i], rows[i+4], to)
			n.increase(to, toRow)
		}
		n.increase(from, operand.U8(n.bytes()))
	})
}
