package value

import (
	"math/big"
	"strings"
)

// Decimal digits of the IEEE 754 types: how many it takes to print any value
// exactly, and how many of any decimal come back unchanged.
const (
	singleDigitsNeeded = 9
	doubleDigitsNeeded = 17
	singleDigitsKept   = 6
	doubleDigitsKept   = 15
)

// longestNumeral is the most characters in which a number is written in full.
const longestNumeral = 80

// Pow10 returns 10^n.
func Pow10(n int) *big.Rat {
	exponent := big.NewInt(int64(max(n, -n)))
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), exponent, nil))
	if n < 0 {
		return power.Inv(power)
	}
	return power
}

// Numeral writes a number in full, or as a power of ten when it is very long.
func Numeral(n *big.Rat) string {
	decimals, _ := n.FloatPrec()
	inFull := n.FloatString(decimals)
	if len(inFull) <= longestNumeral {
		return inFull
	}
	return new(big.Float).SetRat(n).Text('e', 1)
}

// negated keeps nil, which is no limit.
func negated(n *big.Rat) *big.Rat {
	if n == nil {
		return nil
	}
	return new(big.Rat).Neg(n)
}

func wholePart(n *big.Rat) *big.Int { return new(big.Int).Quo(n.Num(), n.Denom()) }

// WholeDigits is the most digits that a number has before its point; -1 is no limit.
func (d Domain) WholeDigits() int {
	if d.Max == nil || d.Min == nil {
		return -1
	}
	largest := new(big.Rat).Abs(d.Min)
	if largest.Cmp(d.Max) < 0 {
		largest = d.Max
	}
	return len(strings.TrimLeft(wholePart(largest).String(), "0"))
}

// DigitsKept is the number of significant digits that always survive; 0 is all.
func (d Domain) DigitsKept() int {
	switch {
	case d.Mantissa == SingleMantissa:
		return singleDigitsKept
	case d.Mantissa > 0:
		return doubleDigitsKept
	}
	return d.Digits
}

// significantDigits is the most digits that a value needs; 0 is no limit.
func (d Domain) significantDigits() int {
	switch {
	case d.Mantissa == SingleMantissa:
		return singleDigitsNeeded
	case d.Mantissa > 0:
		return doubleDigitsNeeded
	case d.Scale == AnyScale || d.Max == nil:
		return d.Digits
	}
	unscaled := new(big.Rat).Mul(d.Max, Pow10(d.Scale))
	return len(unscaled.FloatString(0))
}
