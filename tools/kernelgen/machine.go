package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Every machine uses avo's types for virtual registers and addresses.
type (
	vector   = operand.Op   // of 32-bit lanes
	register = reg.Register // an integer, a pointer or a mask
)

// machine is what an instruction set must provide. A method that returns a
// vector leaves its arguments alone, unless it says otherwise.
type machine interface {
	vectorUnit
	integerUnit

	open(symbol, signature string)
	end() // returns from a kernel
	ret() // returns from a kernel that used no vectors
	returnSum(v vector)

	// These parts of kernels work across lanes, where the machines have little in common.

	// returnPick ends pick, given each lane's weight, their running sums, and the target.
	returnPick(s *isa, byLane, upTo, target vector)
	firstAtLeast(s *isa)
	// transposeBlocks transposes a row of 8×8 blocks. Strides are in bytes.
	transposeBlocks(s *isa, to, toRow, from, fromRow, blocks register)
}

type vectorUnit interface {
	zero() vector
	bits(pattern uint32) vector            // in every lane; it must not be updated
	spread(param gotypes.Component) vector // a 32-bit parameter in every lane
	laneNumbers() vector                   // 0, 1, 2...; only for the b of apply

	mask(n register) register                    // the first n lanes, from one to all
	load(from operand.Mem, mask register) vector // lanes outside the mask are zero; nil is all lanes
	store(v vector, to operand.Mem, mask register)
	factor(from operand.Mem) vector // one element; only for the b of addProduct

	clone(a vector) vector
	unary(o op, a vector) vector
	apply(o op, a, b vector) vector
	shift(o op, a vector, by uint8) vector
	update(o op, a, b vector)               // a = a o b
	addProduct(sum, a, b vector)            // sum += a·b
	horner(sum, by, constant vector) vector // sum·by + constant; a sum from bits or horner is used up

	laneMoves() []func(vector) vector // move lanes up by 1, 2, 4..., and bring in zeros
	lastLane() func(vector) vector    // copies the last lane to all
}

type integerUnit interface {
	argument(param gotypes.Component) register
	counter() register // starts at zero
	increase(n register, by operand.Op)
	decrease(n register, by operand.Op)
	scale(n register, power int)                               // multiplies by a power of two
	rowStart(row operand.Mem, stride register) register        // an int32 times the stride
	nextRow(previous, stride, rows register, row int) register // previous + stride, or previous if row ≥ rows
	prefetch(line operand.Mem)
	prefetchToWrite(line operand.Mem)

	mark(label string)
	jump(label string)
	jumpIfZero(n register, label string)
	jumpIfBelow(n register, bound operand.U32, label string)
	jumpIfAbove(n register, bound operand.U32, label string)
	countDown(n register, ifZero bool, label string) // takes 1 from n, and jumps if (n == 0) == ifZero
}

// op is an operation on each lane, as each machine spells it. To find a NEON word,
// assemble it on v0 alone: echo "fadd v0.4s, v0.4s, v0.4s" | llvm-mc -triple=aarch64 -show-encoding
type op struct {
	x86  func(...operand.Op)
	neon encoding
}

var (
	opAdd         = op{avo.VADDPS, encoding{"fadd", "4s", 0x4e20d400}}
	opSub         = op{avo.VSUBPS, encoding{"fsub", "4s", 0x4ea0d400}}
	opMul         = op{avo.VMULPS, encoding{"fmul", "4s", 0x6e20dc00}}
	opDiv         = op{avo.VDIVPS, encoding{"fdiv", "4s", 0x6e20fc00}}
	opSqrt        = op{avo.VSQRTPS, encoding{"fsqrt", "4s", 0x6ea1f800}}
	opMax         = op{avo.VMAXPS, encoding{"fmax", "4s", 0x4e20f400}} // both keep a NaN in b; only NEON keeps one in a
	opMin         = op{avo.VMINPS, encoding{"fmin", "4s", 0x4ea0f400}}
	opRound       = op{avo.VCVTPS2DQ, encoding{"fcvtns", "4s", 0x4e21a800}}
	opToFloat     = op{avo.VCVTDQ2PS, encoding{"scvtf", "4s", 0x4e21d800}}
	opAnd         = op{avo.VANDPS, encoding{"and", "16b", 0x4e201c00}}
	opOr          = op{avo.VORPS, encoding{"orr", "16b", 0x4ea01c00}}
	opXor         = op{avo.VXORPS, encoding{"eor", "16b", 0x6e201c00}}
	opAddInt      = op{avo.VPADDD, encoding{"add", "4s", 0x4ea08400}}
	opSubInt      = op{avo.VPSUBD, encoding{"sub", "4s", 0x6ea08400}}
	opMulInt      = op{avo.VPMULLD, encoding{"mul", "4s", 0x4ea09c00}}
	opShiftLeft   = op{avo.VPSLLD, encoding{"shl", "4s", 0x4f005400}}
	opShiftRight  = op{avo.VPSRLD, encoding{"ushr", "4s", 0x6f000400}}
	opShiftSigned = op{avo.VPSRAD, encoding{"sshr", "4s", 0x4f000400}}
)
