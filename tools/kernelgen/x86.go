package main

import (
	"fmt"
	"go/types"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is the machine for AVX-512 and AVX2. Avo allocates its registers.
type x86 struct {
	*target
	tables map[string]operand.Mem
}

func (x *x86) wide() bool { return x.lanes == 16 }

func (x *x86) open(symbol, signature string) {
	avo.TEXT(symbol, avo.NOSPLIT, signature)
	avo.Pragma("noescape")
}

func (x *x86) ret() { avo.RET() }

func (x *x86) end() {
	avo.VZEROUPPER()
	avo.RET()
}

func (x *x86) vector() reg.VecVirtual {
	if x.wide() {
		return avo.ZMM()
	}
	return avo.YMM()
}

// table returns read-only data, declared on first use.
func (x *x86) table(name string, length int, at func(i int) uint32) operand.Mem {
	if x.tables == nil {
		x.tables = map[string]operand.Mem{}
	}
	if _, ok := x.tables[name]; !ok {
		x.tables[name] = avo.GLOBL(name+x.name, avo.RODATA|avo.NOPTR)
		for i := range length {
			avo.DATA(4*i, operand.U32(at(i)))
		}
	}
	return x.tables[name]
}

func (x *x86) broadcast(from operand.Op) vector {
	v := x.vector()
	avo.VBROADCASTSS(from, v)
	return v
}

func (x *x86) bits(pattern uint32) vector {
	return x.broadcast(x.table(fmt.Sprintf("x%08x", pattern), 1, func(int) uint32 { return pattern }))
}

func (x *x86) spread(param gotypes.Component) vector { return x.broadcast(resolve(param).Addr) }

func (x *x86) factor(from operand.Mem) vector { return x.broadcast(from) }

func (x *x86) laneNumbers() vector {
	return x.table("lanes", x.lanes, func(lane int) uint32 { return uint32(lane) })
}

func (x *x86) zero() vector {
	v := x.vector()
	avo.VXORPS(v, v, v)
	return v
}

func (x *x86) emit(instruction func(...operand.Op), sources ...operand.Op) vector {
	v := x.vector()
	instruction(append(sources, v)...)
	return v
}

func (x *x86) apply(o op, a, b vector) vector        { return x.emit(o.x86, b, a) }
func (x *x86) unary(o op, a vector) vector           { return x.emit(o.x86, a) }
func (x *x86) shift(o op, a vector, by uint8) vector { return x.emit(o.x86, operand.U8(by), a) }
func (x *x86) clone(a vector) vector                 { return x.emit(avo.VMOVAPS, a) }
func (x *x86) update(o op, a, b vector)              { o.x86(b, a, a) }
func (x *x86) addProduct(sum, a, b vector)           { avo.VFMADD231PS(a, b, sum) }

func (x *x86) horner(sum, by, constant vector) vector {
	avo.VFMADD213PS(constant, by, sum)
	return sum
}

func (x *x86) laneMoves() (moves []func(vector) vector) {
	lanes := func(name string, at func(lane int) int) vector {
		return x.load(x.table(name, x.lanes, func(lane int) uint32 { return uint32(at(lane)) }), nil)
	}
	for by := 1; by < x.lanes; by *= 2 {
		source := lanes(fmt.Sprint("source", by), func(lane int) int { return max(lane-by, 0) })
		keep := lanes(fmt.Sprint("keep", by), func(lane int) int { return -min(lane/by, 1) })
		moves = append(moves, func(v vector) vector { return x.apply(opAnd, x.emit(avo.VPERMPS, v, source), keep) })
	}
	return moves
}

func (x *x86) lastLane() func(vector) vector {
	last := x.bits(uint32(x.lanes - 1))
	return func(v vector) vector { return x.emit(avo.VPERMPS, v, last) }
}

func (x *x86) mask(n register) register {
	bits := avo.GP64()
	if x.wide() {
		mask := avo.K()
		avo.MOVQ(operand.I32(-1), bits)
		avo.BZHIQ(n, bits, bits)
		avo.KMOVW(bits.As32(), mask)
		return mask
	}
	// A window that slides over eight words of ones and eight of zeros.
	window := x.table("window", 16, func(i int) uint32 { return uint32(int32(i-8) >> 31) })
	back, mask := avo.GP64(), avo.YMM()
	avo.LEAQ(window.Offset(32), bits)
	avo.MOVQ(n, back)
	avo.NEGQ(back)
	avo.VMOVUPS(operand.Mem{Base: bits, Index: back, Scale: 4}, mask)
	return mask
}

func (x *x86) load(from operand.Mem, mask register) vector {
	v := x.vector()
	switch {
	case mask == nil:
		avo.VMOVUPS(from, v)
	case x.wide():
		avo.VMOVUPS_Z(from, mask, v)
	default:
		avo.VMASKMOVPS(from, mask, v)
	}
	return v
}

func (x *x86) store(v vector, to operand.Mem, mask register) {
	switch {
	case mask == nil:
		avo.VMOVUPS(v, to)
	case x.wide():
		avo.VMOVUPS(v, mask, to)
	default:
		avo.VMASKMOVPS(v, mask, to)
	}
}

func (x *x86) returnSum(sums vector) {
	v := sums.(reg.VecVirtual)
	if x.wide() {
		high := avo.YMM()
		avo.VEXTRACTF32X8(operand.U8(1), v, high)
		avo.VADDPS(high, v.AsY(), v.AsY())
	}
	high := avo.XMM()
	avo.VEXTRACTF128(operand.U8(1), v.AsY(), high)
	avo.VADDPS(high, v.AsX(), high)
	other := avo.XMM()
	avo.VMOVHLPS(high, high, other)
	avo.VADDPS(other, high, high)
	avo.VMOVSHDUP(high, other)
	avo.VADDSS(other, high, high)
	avo.VZEROUPPER()
	avo.Store(high, avo.ReturnIndex(0))
	avo.RET()
}

func (x *x86) argument(param gotypes.Component) register {
	if resolve(param).Type.Kind() == types.Bool {
		return avo.Load(param, avo.GP8())
	}
	return avo.Load(param, avo.GP64())
}

func (x *x86) counter() register {
	n := avo.GP64()
	avo.XORQ(n, n)
	return n
}

func (x *x86) increase(n register, by operand.Op) { avo.ADDQ(by, n) }
func (x *x86) decrease(n register, by operand.Op) { avo.SUBQ(by, n) }
func (x *x86) prefetch(line operand.Mem)          { avo.PREFETCHT1(line) }
func (x *x86) mark(label string)                  { avo.Label(label) }
func (x *x86) jump(label string)                  { avo.JMP(operand.LabelRef(label)) }

// Go's assembler has no PREFETCHW, so this is the bytes of PREFETCHW (AX) and a NOP.
func (x *x86) prefetchToWrite(line operand.Mem) {
	avo.LEAQ(line, reg.RAX)
	avo.Instruction(&ir.Instruction{Opcode: "LONG", Operands: []operand.Op{operand.U32(0x90080d0f)}, Inputs: []operand.Op{reg.RAX}})
}

func (x *x86) scale(n register, power int) {
	if power < 0 {
		avo.SHRQ(operand.U8(-power), n)
	} else {
		avo.SHLQ(operand.U8(power), n)
	}
}

func (x *x86) rowStart(row operand.Mem, stride register) register {
	start := avo.GP64()
	avo.MOVLQSX(row, start)
	avo.IMULQ(stride, start)
	return start
}

func (x *x86) nextRow(previous, stride, rows register, row int) register {
	next := avo.GP64()
	avo.LEAQ(operand.Mem{Base: previous, Index: stride, Scale: 1}, next)
	avo.CMPQ(rows, operand.U32(row))
	avo.CMOVQLE(previous, next)
	return next
}

func (x *x86) jumpIfBelow(n register, bound operand.U32, label string) {
	avo.CMPQ(n, bound)
	avo.JL(operand.LabelRef(label))
}

func (x *x86) jumpIfAbove(n register, bound operand.U32, label string) {
	avo.CMPQ(n, bound)
	avo.JG(operand.LabelRef(label))
}

func (x *x86) jumpIfZero(n register, label string) {
	if n.Size() == 1 {
		avo.TESTB(n, n)
	} else {
		avo.TESTQ(n, n)
	}
	avo.JZ(operand.LabelRef(label))
}

func (x *x86) countDown(n register, ifZero bool, label string) {
	avo.DECQ(n)
	if ifZero {
		avo.JZ(operand.LabelRef(label))
	} else {
		avo.JNZ(operand.LabelRef(label))
	}
}
