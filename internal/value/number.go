package value

import (
	"fmt"
	"math/big"
	"strings"
)

// usualDigits is the most digits, on either side of the point, of a number that is no edge value.
const usualDigits = 30

// AsNumber returns the numbers that booleans and bits stand for.
func (d Domain) AsNumber() Domain {
	const widestInteger = 64
	switch {
	case d.Family == Bool:
		return Int(1, false)
	case d.Family == Bits && d.Chars > 0 && d.Chars <= widestInteger:
		return Int(uint(d.Chars), false)
	}
	return d
}

func (to *destination) fitNumber(source, target Domain) []Loss {
	// A floating source has no exact match among fixed decimals, but a very wide
	// one loses nothing that people store.
	grade := Ordinary
	if source.Scale == AnyScale && target.holdsUsualNumbers() {
		grade = Edge
	}

	var losses []Loss
	if loss, found := to.rangeLoss(source, target); found {
		loss.Grade = grade
		isFlagIntoBit := source.Flag && target.Max != nil && target.Max.Cmp(big.NewRat(1, 1)) == 0
		if isFlagIntoBit {
			loss.Grade = Rare
		}
		losses = append(losses, loss)
	}
	if source.Scale > target.Scale {
		losses = append(losses, Loss{
			Aspect:  Scale,
			Grade:   grade,
			Example: Numeral(Pow10(-target.Scale - 1)),
			Detail:  to.scaleDetail(source, target),
		})
	}
	if example := tooPrecise(source, target); example != "" {
		needed := count(int64(source.significantDigits()), "significant digit")
		losses = append(losses, Loss{
			Aspect:  Precision,
			Grade:   grade,
			Example: example,
			Detail:  fmt.Sprintf("has %s on the source and keeps %d %s", needed, target.DigitsKept(), to.place),
		})
	}
	if source.NaN && !target.NaN {
		losses = append(losses, Loss{Aspect: NotANumber, Grade: Edge, Example: "NaN", Detail: "can be NaN only on the source"})
	}
	return losses
}

func (d Domain) holdsUsualNumbers() bool {
	if d.Family != Number || d.Scale < usualDigits {
		return false
	}
	return d.WholeDigits() >= usualDigits && (d.Digits == 0 || d.Digits >= usualDigits)
}

// rangeLoss leaves the grade to its caller.
func (to *destination) rangeLoss(source, target Domain) (Loss, bool) {
	tooLarge := target.Max != nil && (source.Max == nil || source.Max.Cmp(target.Max) > 0)
	if tooLarge {
		largest := "any number"
		if source.Max != nil {
			largest = Numeral(source.Max)
		}
		return Loss{
			Aspect:  Range,
			Example: source.justAbove(target.Max, source.Max),
			Detail:  to.limits(largest, Numeral(target.Max), source.Max != nil),
		}, true
	}

	tooSmall := target.Min != nil && (source.Min == nil || source.Min.Cmp(target.Min) < 0)
	if tooSmall {
		example := "1"
		if target.Min.Sign() <= 0 {
			example = "-" + source.justAbove(negated(target.Min), negated(source.Min))
		}
		return Loss{
			Aspect:  Range,
			Example: example,
			Detail:  "can be below " + Numeral(target.Min) + " only on the source",
		}, true
	}
	return Loss{}, false
}

// justAbove picks one of the domain's values above a bound, and no more than largest if that is not nil.
func (d Domain) justAbove(bound, largest *big.Rat) string {
	whole := wholePart(bound)
	digits := len(whole.String())

	next := new(big.Rat).SetInt(new(big.Int).Add(whole, big.NewInt(1)))
	if d.skipsIntegersOf(digits) {
		next = Pow10(max(digits, -d.Scale))
	}
	if largest != nil && next.Cmp(largest) > 0 {
		next = largest
	}
	return Numeral(next)
}

// skipsIntegersOf reports whether the domain may fail to tell an integer of this many digits from its neighbor.
func (d Domain) skipsIntegersOf(digits int) bool {
	if d.Scale != AnyScale {
		return d.Scale < 0
	}
	significant := d.significantDigits()
	return significant != 0 && digits >= significant && digits > singleDigitsKept
}

func (to *destination) scaleDetail(source, target Domain) string {
	if target.Scale < 0 {
		return "is rounded to a multiple of " + Numeral(Pow10(-target.Scale)) + " " + to.place
	}

	decimals := "any number of decimals"
	if source.Scale != AnyScale {
		decimals = count(int64(source.Scale), "decimal")
	}
	if target.Scale == 0 {
		return "has " + decimals + " on the source and none " + to.place
	}
	return fmt.Sprintf("has %s on the source and %d %s", decimals, target.Scale, to.place)
}

// tooPrecise returns a source value with more digits than the target keeps, or "".
func tooPrecise(source, target Domain) string {
	if source.Family == Float && target.Family == Float {
		if source.Mantissa > target.Mantissa {
			return "1.2345678901234567"
		}
		return ""
	}
	if !exceeds(int64(source.significantDigits()), int64(target.DigitsKept())) {
		return ""
	}

	if target.Family == Float && source.Scale >= 0 {
		// 2^mantissa + 1 is the first integer that a float cannot hold.
		firstInexact := new(big.Rat).SetInt(new(big.Int).SetBit(big.NewInt(1), target.Mantissa, 1))
		inRange := source.Max == nil || source.Max.Cmp(firstInexact) >= 0
		hasEnoughDigits := source.Digits == 0 || source.Digits > target.DigitsKept()
		if inRange && hasEnoughDigits {
			return Numeral(firstInexact)
		}
		if !inRange && source.Scale == 0 {
			return ""
		}
	}

	switch {
	case source.Scale == AnyScale || source.Max == nil:
		digits := strings.Repeat("1234567891", 10)
		return "0." + digits[:min(target.DigitsKept()+1, len(digits))]
	case target.Family == Float:
		return changedByFloat(source, target.Mantissa)
	}
	return Numeral(source.Max)
}

// changedByFloat finds a decimal that does not come back from a float, or "".
// They are densest at the top of the range; if none is there, the type fits.
func changedByFloat(source Domain, mantissa int) string {
	const valuesTried = 200
	decimal := new(big.Rat).Set(source.Max)
	step := Pow10(-source.Scale)
	for range valuesTried {
		stored := new(big.Float).SetPrec(uint(mantissa)).SetRat(decimal)
		readBack, _ := new(big.Rat).SetString(stored.Text('f', -1))
		if readBack.Cmp(decimal) != 0 {
			return Numeral(decimal)
		}
		decimal.Sub(decimal, step)
	}
	return ""
}
