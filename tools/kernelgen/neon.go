package main

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// neon is the machine for arm64.
type neon struct {
	*target
	*listing // the function being written
	listings []*listing

	virtual   *reg.Collection
	constants map[uint32]vector
	factors   map[vector]bool
	addresses map[[2]register]register // sums of a base and an index that still hold
}

// encoding is a vector instruction as a word, since Go's assembler lacks most of
// them. Its registers are or-ed in: the destination, and then the sources.
type encoding struct {
	mnemonic, arrangement string
	word                  uint32
}

var multiplyAdd = encoding{"fmla", "4s", 0x4e20cc00}

func (n *neon) open(symbol, signature string) {
	n.listing = &listing{symbol: symbol, declaration: strings.Replace(signature, "func", "func "+symbol, 1), signature: must(gotypes.ParseSignature(signature))}
	n.listings = append(n.listings, n.listing)
	n.virtual, n.constants, n.factors, n.addresses = reg.NewCollection(), map[uint32]vector{}, map[vector]bool{}, map[[2]register]register{}
}

func (n *neon) ret() { n.emit("RET") }
func (n *neon) end() { n.ret() }

func (n *neon) emit(format string, args ...any) {
	n.body = append(n.body, instruction{format: format, args: args})
}

// define emits an instruction whose last operand is a fresh register, and returns that.
func (n *neon) define(fresh register, format string, args ...any) register {
	n.emit(format, append(args, fresh)...)
	return fresh
}

func (n *neon) newInteger(format string, args ...any) register {
	return n.define(n.virtual.GP64(), format, args...)
}

func (n *neon) newVector(format string, args ...any) vector {
	return n.define(n.virtual.XMM(), format, args...)
}

// encode emits e on some registers. The suffix follows them in the comment.
func (n *neon) encode(e encoding, suffix string, registers ...any) {
	operands := strings.Repeat(", v%d."+e.arrangement, len(registers))[2:]
	n.body = append(n.body, instruction{format: e.mnemonic + " " + operands + suffix, args: registers, word: e.word})
}

func (n *neon) compute(e encoding, suffix string, sources ...any) vector {
	v := n.virtual.XMM()
	n.encode(e, suffix, append([]any{v}, sources...)...)
	return v
}

func (n *neon) unary(o op, a vector) vector    { return n.compute(o.neon, "", a) }
func (n *neon) apply(o op, a, b vector) vector { return n.compute(o.neon, "", a, b) }
func (n *neon) update(o op, a, b vector)       { n.encode(o.neon, "", a, a, b) }

func (n *neon) shift(o op, a vector, by uint8) vector {
	e, amount := o.neon, 64-uint32(by)
	if e == opShiftLeft.neon {
		amount = 32 + uint32(by)
	}
	e.word |= amount << 16
	return n.compute(e, fmt.Sprint(", #", by), a)
}

func (n *neon) clone(a vector) vector {
	v := n.newVector("VMOV V%d.B16, V%d.B16", a)
	n.body[len(n.body)-1].copies = true
	return v
}

func (n *neon) addProduct(sum, a, b vector) {
	if n.factors[b] {
		n.body = append(n.body, instruction{format: "fmla v%d.4s, v%d.4s, v%d.s[0]", args: []any{sum, a, b}, word: 0x4f801000})
	} else {
		n.encode(multiplyAdd, "", sum, a, b)
	}
}

func (n *neon) horner(sum, by, constant vector) vector {
	v := n.clone(constant)
	n.addProduct(v, sum, by)
	return v
}

func (n *neon) zero() vector { return n.newVector("VMOVI $0, V%d.B16") }

// bits keeps each constant in a register for the whole function.
func (n *neon) bits(pattern uint32) vector {
	if n.constants[pattern] == nil {
		n.constants[pattern] = n.virtual.XMM()
		n.setup = append(n.setup,
			instruction{format: "MOVD $0x%08x, R26", args: []any{pattern}},
			instruction{format: "VDUP R26, V%d.S4", args: []any{n.constants[pattern]}})
	}
	return n.constants[pattern]
}

func (n *neon) spread(param gotypes.Component) vector {
	return n.newVector("VDUP V%d.S[0], V%d.S4", n.newVector("FMOVS %s, F%d", resolve(param).Addr.Asm()))
}

func (n *neon) laneNumbers() vector {
	return n.newVector("VMOVQ $0x0000000100000000, $0x0000000300000002, V%d")
}

func (n *neon) laneMoves() (moves []func(vector) vector) {
	zero := n.zero()
	for by := 1; by < n.lanes; by *= 2 {
		moves = append(moves, func(v vector) vector {
			return n.newVector("VEXT $%d, V%d.B16, V%d.B16, V%d.B16", n.bytes()-4*by, v, zero)
		})
	}
	return moves
}

func (n *neon) lastLane() func(vector) vector {
	return func(v vector) vector { return n.newVector("VDUP V%d.S[3], V%d.S4", v) }
}

// pointer returns the address without its displacement. An index counts elements.
func (n *neon) pointer(at operand.Mem) register {
	if at.Index == nil {
		return at.Base
	}
	key := [2]register{at.Base, at.Index}
	if n.addresses[key] == nil {
		n.addresses[key] = n.newInteger("ADD R%d<<2, R%d, R%d", at.Index, at.Base)
	}
	return n.addresses[key]
}

// mask is the count itself: NEON has no masks, so moveLanes branches on its bits.
func (n *neon) mask(count register) register { return count }

// moveLanes loads or stores the first 1 to 4 lanes of v, and touches no other memory.
func (n *neon) moveLanes(v vector, at operand.Mem, count register, whole, first, second, third string) {
	n.emit("ADD $%d, R%d, R26", at.Disp, n.pointer(at))
	n.emit("TBZ $2, R%d, 3(PC)", count)
	n.emit(whole, v)
	n.emit("B 6(PC)")
	n.emit(first, v)
	n.emit("TBZ $1, R%d, 4(PC)", count)
	n.emit(second, v)
	n.emit("TBZ $0, R%d, 2(PC)", count)
	n.emit(third, v)
}

func (n *neon) load(from operand.Mem, mask register) vector {
	if mask == nil {
		return n.newVector("FMOVQ %d(R%d), F%d", from.Disp, n.pointer(from))
	}
	v := n.virtual.XMM()
	n.moveLanes(v, from, mask, "FMOVQ (R26), F%d", "FMOVS.P 4(R26), F%d", "VLD1.P 4(R26), V%d.S[1]", "VLD1 (R26), V%d.S[2]")
	return v
}

func (n *neon) store(v vector, to operand.Mem, mask register) {
	if mask == nil {
		n.emit("FMOVQ F%d, %d(R%d)", v, to.Disp, n.pointer(to))
	} else {
		n.moveLanes(v, to, mask, "FMOVQ F%d, (R26)", "FMOVS.P F%d, 4(R26)", "VST1.P V%d.S[1], 4(R26)", "VST1 V%d.S[2], (R26)")
	}
}

// factor loads lane 0 only, since a product can take one lane. An index counts bytes.
func (n *neon) factor(from operand.Mem) (v vector) {
	if from.Index == nil {
		v = n.newVector("FMOVS (R%d), F%d", from.Base)
	} else {
		v = n.newVector("FMOVS (R%d)(R%d), F%d", from.Base, from.Index)
	}
	n.factors[v] = true
	return v
}

func (n *neon) result() string { return resolve(n.signature.Results().At(0)).Addr.Asm() }

func (n *neon) returnSum(v vector) {
	for range 2 {
		v = n.compute(addPairs, "", v, v)
	}
	n.emit("FMOVS F%d, %s", v, n.result())
	n.end()
}

func (n *neon) argument(param gotypes.Component) register {
	basic := resolve(param)
	if basic.Type.Kind() == types.Bool {
		return n.newInteger("MOVBU %s, R%d", basic.Addr.Asm())
	}
	return n.newInteger("MOVD %s, R%d", basic.Addr.Asm())
}

func (n *neon) counter() register { return n.newInteger("MOVD ZR, R%d") }

// change applies an instruction to r, with a register or a constant.
func (n *neon) change(mnemonic string, r register, by operand.Op) {
	clear(n.addresses)
	if operand.IsRegister(by) {
		n.emit("%s R%d, R%d", mnemonic, by, r)
	} else {
		n.emit("%s %s, R%d", mnemonic, by.Asm(), r)
	}
}

func (n *neon) increase(r register, by operand.Op) { n.change("ADD", r, by) }
func (n *neon) decrease(r register, by operand.Op) { n.change("SUB", r, by) }
func (n *neon) prefetch(line operand.Mem)          { n.emit("PRFM (R%d), PLDL2KEEP", line.Base) }
func (n *neon) prefetchToWrite(line operand.Mem)   { n.emit("PRFM (R%d), PSTL2KEEP", line.Base) }

func (n *neon) scale(r register, power int) {
	if power < 0 {
		n.change("LSR", r, operand.U8(-power))
	} else {
		n.change("LSL", r, operand.U8(power))
	}
}

func (n *neon) rowStart(row operand.Mem, stride register) register {
	return n.newInteger("MUL R%d, R%d, R%d", stride, n.newInteger("MOVW (R%d), R%d", row.Base))
}

func (n *neon) nextRow(previous, stride, rows register, row int) register {
	next := n.newInteger("ADD R%d, R%d, R%d", stride, previous)
	n.emit("CMP $%d, R%d", row, rows)
	return n.newInteger("CSEL LE, R%d, R%d, R%d", previous, next)
}

func (n *neon) mark(label string) {
	clear(n.addresses)
	n.body = append(n.body, instruction{label: label})
}

func (n *neon) branch(label, format string, args ...any) {
	n.body = append(n.body, instruction{format: format + " " + label, args: args, jumps: label})
}

func (n *neon) jump(label string)                   { n.branch(label, "B") }
func (n *neon) jumpIfZero(r register, label string) { n.branch(label, "CBZ R%d,", r) }

func (n *neon) jumpIfBelow(r register, bound operand.U32, label string) {
	n.emit("CMP $%d, R%d", bound, r)
	n.branch(label, "BLT")
}

func (n *neon) jumpIfAbove(r register, bound operand.U32, label string) {
	n.emit("CMP $%d, R%d", bound, r)
	n.branch(label, "BGT")
}

func (n *neon) countDown(r register, ifZero bool, label string) {
	n.decrease(r, operand.U8(1))
	if ifZero {
		n.jumpIfZero(r, label)
	} else {
		n.branch(label, "CBNZ R%d,", r)
	}
}
