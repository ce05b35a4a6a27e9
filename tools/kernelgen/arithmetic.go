package main

// The contracts of these kernels are in package tensor, beside the reference.
func (s *isa) arithmeticKernels() {
	s.binary("mul", s.mul)
	s.binary("div", s.div)
	s.binary("max", s.atLeast)

	s.begin("addScaled", "func(out, x []float32, a float32, y []float32)")
	a := s.scalar("a")
	s.sweep(4, []string{"out", "x", "y"}, func(at cursor) { at.put("out", s.fma(a, at.get("y"), at.get("x"))) })
	s.end()

	s.begin("affine", "func(out, x []float32, a, b float32)")
	a, b := s.scalar("a"), s.scalar("b")
	s.sweep(4, []string{"out", "x"}, func(at cursor) { at.put("out", s.fma(a, at.get("x"), b)) })
	s.end()

	s.begin("addProduct", "func(out, x, y []float32)")
	s.sweep(4, []string{"out", "x", "y"}, func(at cursor) { at.put("out", s.fma(at.get("x"), at.get("y"), at.get("out"))) })
	s.end()

	s.begin("mulSlope", "func(out, y []float32, a, b, c float32)")
	a, b, c, one := s.scalar("a"), s.scalar("b"), s.scalar("c"), s.float(1)
	s.sweep(1, []string{"out", "y"}, func(at cursor) {
		y := at.get("y")
		at.put("out", s.mul(at.get("out"), s.atMost(s.fma(s.fma(c, y, b), y, a), one)))
	})
	s.end()

	s.begin("dot", "func(x, y []float32) float32")
	s.reduce([]string{"x", "y"}, func(at cursor, sum vector) { s.addProduct(sum, at.get("x"), at.get("y")) })

	s.begin("weightedSquares", "func(x, y []float32) float32")
	s.reduce([]string{"x", "y"}, func(at cursor, sum vector) {
		x := at.get("x")
		s.addProduct(sum, s.mul(x, x), at.get("y"))
	})

	s.begin("sum", "func(x []float32) float32")
	s.reduce([]string{"x"}, func(at cursor, sum vector) { s.update(opAdd, sum, at.get("x")) })

	s.pick()

	s.begin("firstAtLeast", "func(x []float32, floor float32) int")
	s.firstAtLeast(s)

	s.adam()
}

func (s *isa) binary(name string, op func(a, b vector) vector) {
	s.begin(name, "func(out, x, y []float32)")
	s.sweep(4, []string{"out", "x", "y"}, func(at cursor) { at.put("out", op(at.get("x"), at.get("y"))) })
	s.end()
}

// reduce sums with four accumulators, to hide the latency of addition.
func (s *isa) reduce(slices []string, accumulate func(at cursor, sum vector)) {
	sums := []vector{s.zero(), s.zero(), s.zero(), s.zero()}
	s.sweep(len(sums), slices, func(at cursor) { accumulate(at, sums[at.slot]) })
	s.returnSum(s.add(s.add(sums[0], sums[1]), s.add(sums[2], sums[3])))
}

// lanePrefix returns the running sums of a vector's lanes. It adds the vector to itself,
// moved up by 1, 2, 4... lanes.
func (s *isa) lanePrefix(sum vector) vector {
	for _, move := range s.laneMoves() {
		sum = s.add(sum, move(sum))
	}
	return sum
}

// pick takes the weights lane by lane, so that it sums across lanes only once. It
// finds the lane that holds the target, and then the place within that lane.
func (s *isa) pick() {
	s.begin("pick", "func(sums, x, y []float32, offset, u float32) int")
	offset, byLane := s.scalar("offset"), s.zero()
	s.sweep(1, []string{"sums", "x", "y"}, func(at cursor) {
		s.addProduct(byLane, s.add(at.get("x"), offset), at.get("y"))
		at.put("sums", byLane)
	})
	upTo := s.lanePrefix(byLane)
	target := s.mul(s.lastLane()(upTo), s.scalar("u"))
	s.returnPick(s, byLane, upTo, target)
}

func (s *isa) adam() {
	s.begin("adam", "func(w, g, m, v []float32, rate, decay, beta1, beta2, epsilon float32)")
	rate, decay, beta1, beta2, epsilon := s.scalar("rate"), s.scalar("decay"), s.scalar("beta1"), s.scalar("beta2"), s.scalar("epsilon")
	zero, tiny := s.zero(), s.float(1e-18)
	s.sweep(1, []string{"w", "g", "m", "v"}, func(at cursor) {
		w := at.get("w")
		// The tiny constant keeps both moments clear of slow subnormal numbers.
		g := s.add(s.sub(at.get("g"), s.mul(decay, w)), tiny)
		square := s.mul(g, g)
		m := s.fma(beta1, s.sub(at.get("m"), g), g)
		v := s.fma(beta2, s.sub(at.get("v"), square), square)
		at.put("w", s.fma(rate, s.div(m, s.add(s.sqrt(v), epsilon)), w))
		at.put("m", m)
		at.put("v", v)
		at.put("g", zero)
	})
	s.end()
}
