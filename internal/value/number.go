package value

import (
	"fmt"
	"math/big"
	"strings"
)

// farDigits is where a number with a floating point becomes an edge value:
// more digits than this on one side of the point.
const farDigits = 30

// AsNumber returns the numbers that booleans and bits stand for.
func (d Domain) AsNumber() Domain {
	switch {
	case d.Family == Bool:
		return Int(1, false)
	case d.Family == Bits && d.Chars > 0 && d.Chars <= 64:
		return Int(uint(d.Chars), false)
	}
	return d
}

func fitNumber(s, t Domain) (losses []Loss) {
	// A floating source has no exact match among fixed decimals, but one that is
	// this wide on both sides of the point loses nothing that people store.
	grade := Ordinary
	if s.Scale == AnyScale && t.Family == Number && t.Scale >= farDigits && t.WholeDigits() >= farDigits && (t.Digits == 0 || t.Digits >= farDigits) {
		grade = Edge
	}
	if loss, found := rangeLoss(s, t); found {
		loss.Grade = grade
		if s.Flag && t.Max != nil && t.Max.Cmp(big.NewRat(1, 1)) == 0 {
			loss.Grade = Rare
		}
		losses = append(losses, loss)
	}
	if s.Scale > t.Scale {
		losses = append(losses, Loss{Aspect: Scale, Grade: grade, Example: Numeral(Pow10(-t.Scale - 1)), Detail: scaleDetail(s, t)})
	}
	if example := tooPrecise(s, t); example != "" {
		losses = append(losses, Loss{Aspect: Precision, Grade: grade, Example: example,
			Detail: fmt.Sprintf("has %s on the source and keeps %d on the target", count(int64(s.significant()), "significant digit"), t.Kept())})
	}
	if s.NaN && !t.NaN {
		losses = append(losses, Loss{Aspect: NotANumber, Example: "NaN", Detail: "can be NaN only on the source"})
	}
	return losses
}

func rangeLoss(s, t Domain) (Loss, bool) {
	switch {
	case t.Max != nil && (s.Max == nil || s.Max.Cmp(t.Max) > 0):
		largest := "any number"
		if s.Max != nil {
			largest = Numeral(s.Max)
		}
		return Loss{Aspect: Range, Example: beyond(s, t.Max, s.Max), Detail: limits(largest, Numeral(t.Max))}, true
	case t.Min != nil && (s.Min == nil || s.Min.Cmp(t.Min) < 0):
		var floor *big.Rat
		if s.Min != nil {
			floor = new(big.Rat).Neg(s.Min)
		}
		example := "-" + beyond(s, new(big.Rat).Neg(t.Min), floor)
		if t.Min.Sign() > 0 {
			example = "1"
		}
		return Loss{Aspect: Range, Example: example, Detail: "can be below " + Numeral(t.Min) + " only on the source"}, true
	}
	return Loss{}, false
}

// beyond picks a source value just above a bound.
func beyond(s Domain, bound, largest *big.Rat) string {
	whole := new(big.Int).Quo(bound.Num(), bound.Denom())
	next := new(big.Rat).SetInt(new(big.Int).Add(whole, big.NewInt(1)))
	if s.Scale < 0 || s.Scale == AnyScale && len(whole.String()) > 6 && s.significant() != 0 && len(whole.String()) >= s.significant() {
		next = Pow10(max(len(whole.String()), -s.Scale)) // the source cannot tell the bound from its neighbour
	}
	if largest != nil && next.Cmp(largest) > 0 {
		next = largest
	}
	return Numeral(next)
}

func scaleDetail(s, t Domain) string {
	have := "any number of decimals"
	if s.Scale != AnyScale {
		have = count(int64(max(s.Scale, 1)), "decimal")
	}
	switch {
	case t.Scale < 0:
		return "is rounded to a multiple of " + Numeral(Pow10(-t.Scale)) + " on the target"
	case t.Scale == 0:
		return "has " + have + " on the source and none on the target"
	}
	return fmt.Sprintf("has %s on the source and %d on the target", have, t.Scale)
}

// significant is the most digits that a value needs; 0 is no limit.
func (d Domain) significant() int {
	switch {
	case d.Mantissa == 24:
		return 9
	case d.Mantissa > 0:
		return 17
	case d.Scale == AnyScale || d.Max == nil:
		return d.Digits
	}
	scaled := new(big.Rat).Mul(d.Max, Pow10(d.Scale))
	return len(scaled.FloatString(0))
}

// Kept is the number of significant digits that always survive; 0 is all.
func (d Domain) Kept() int {
	switch {
	case d.Mantissa == 24:
		return 6
	case d.Mantissa > 0:
		return 15
	}
	return d.Digits
}

// tooPrecise returns a source value with more digits than the target keeps, or "".
func tooPrecise(s, t Domain) string {
	if s.Family == Float && t.Family == Float {
		if s.Mantissa > t.Mantissa {
			return "1.2345678901234567"
		}
		return ""
	}
	digits := s.significant()
	if !exceeds(int64(digits), int64(t.Kept())) {
		return ""
	}
	if t.Family == Float && s.Scale >= 0 {
		odd := new(big.Rat).SetInt(new(big.Int).SetBit(big.NewInt(1), t.Mantissa, 1))
		if s.Max == nil || s.Max.Cmp(odd) >= 0 {
			if s.Digits == 0 || s.Digits > t.Kept() {
				return Numeral(odd)
			}
		} else if s.Scale == 0 {
			return ""
		}
	}
	if s.Scale == AnyScale || s.Max == nil {
		return "0." + strings.Repeat("1234567891", 10)[:min(t.Kept()+1, 100)]
	}
	if t.Family == Float {
		return unrepresentable(s, t)
	}
	return Numeral(s.Max)
}

// unrepresentable finds a decimal that does not come back from a float. They
// are densest at the top of the range; if none is there, the type fits.
func unrepresentable(s, t Domain) string {
	n, step := new(big.Rat).Set(s.Max), Pow10(-s.Scale)
	for range 200 {
		shortest, _ := new(big.Rat).SetString(new(big.Float).SetPrec(uint(t.Mantissa)).SetRat(n).Text('f', -1))
		if shortest.Cmp(n) != 0 {
			return Numeral(n)
		}
		n.Sub(n, step)
	}
	return ""
}
