package value

import "math/big"

// Span is the numbers between two bounds. A nil bound is none, and an open one is itself left out.
type Span struct {
	Low, High         *big.Rat
	LowOpen, HighOpen bool
}

// AtLeast raises the lower bound.
func (s *Span) AtLeast(bound *big.Rat, isOpen bool) {
	if bound != nil && s.reachesDownTo(bound) {
		s.Low = bound
		s.LowOpen = isOpen
	}
}

// AtMost lowers the upper bound.
func (s *Span) AtMost(bound *big.Rat, isOpen bool) {
	if bound != nil && s.reachesUpTo(bound) {
		s.High = bound
		s.HighOpen = isOpen
	}
}

func (s Span) reachesDownTo(n *big.Rat) bool {
	return s.Low == nil || s.Low.Cmp(n) < 0 || s.Low.Cmp(n) == 0 && !s.LowOpen
}

func (s Span) reachesUpTo(n *big.Rat) bool {
	return s.High == nil || s.High.Cmp(n) > 0 || s.High.Cmp(n) == 0 && !s.HighOpen
}

func (s Span) isSet() bool { return s.Low != nil || s.High != nil }

func (s Span) has(n *big.Rat) bool { return s.reachesDownTo(n) && s.reachesUpTo(n) }

func (s Span) hasCount(n int64) bool { return s.has(big.NewRat(n, 1)) }

// covers reports whether it has all of another span.
func (s Span) covers(other Span) bool {
	return s.coversLow(other) && s.coversHigh(other)
}

func (s Span) coversLow(other Span) bool {
	if s.Low == nil || other.Low == nil {
		return s.Low == nil
	}
	return s.reachesDownTo(other.Low) || other.LowOpen && s.Low.Cmp(other.Low) == 0
}

func (s Span) coversHigh(other Span) bool {
	if s.High == nil || other.High == nil {
		return s.High == nil
	}
	return s.reachesUpTo(other.High) || other.HighOpen && s.High.Cmp(other.High) == 0
}

// onScale moves the bounds inwards, to the nearest numbers that have so many decimals.
func (s Span) onScale(scale int) Span {
	if scale == AnyScale {
		return s
	}
	return Span{Low: firstFrom(s.Low, s.LowOpen, scale), High: negated(firstFrom(negated(s.High), s.HighOpen, scale))}
}

// firstFrom returns the least number of a scale that a lower bound allows, or nil for no bound.
func firstFrom(bound *big.Rat, isOpen bool, scale int) *big.Rat {
	if bound == nil {
		return nil
	}
	steps := new(big.Rat).Mul(bound, Pow10(scale))
	whole := new(big.Int).Div(steps.Num(), steps.Denom()) // it rounds down
	if isOpen || !steps.IsInt() {
		whole.Add(whole, big.NewInt(1))
	}
	return new(big.Rat).Mul(new(big.Rat).SetInt(whole), Pow10(-scale))
}

// counts gives a span of lengths as whole numbers. The most is 0 for no limit.
func (s Span) counts() (least, most int64) {
	whole := s.onScale(0)
	if whole.Low != nil && whole.Low.Num().IsInt64() {
		least = max(whole.Low.Num().Int64(), 0)
	}
	if whole.High != nil && whole.High.Num().IsInt64() {
		most = max(whole.High.Num().Int64(), 0)
	}
	return least, most
}
