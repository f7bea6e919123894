package value

import (
	"math/big"
	"slices"
)

// Union returns a domain that holds the values of both, so that widening a
// column for a source never narrows it for the rows that it has. It reports
// false when the two are too unlike.
func Union(source, target Domain) (Domain, bool) {
	switch {
	case target.Family == Text && source.Family != Binary:
		source = source.AsText()
	case source.Family == Text && target.Family != Binary:
		target = target.AsText()
	case source.Family != target.Family:
		source = source.AsNumber()
		target = target.AsNumber()
	}

	if source.Family != target.Family {
		if source.Family.isNumeric() && target.Family.isNumeric() {
			return unionOfFloatAndDecimal(source, target), true
		}
		return Domain{}, false
	}

	elements, ok := unionOfElements(source.Elements, target.Elements)
	if !ok {
		return Domain{}, false
	}
	union := target
	union.Elements = elements
	union.Labels = slices.Concat(target.Labels, MissingLabels(source, target))
	union.widenNumbers(source, target)
	union.widenStrings(source, target)
	union.widenTimes(source, target)
	return union, true
}

func unionOfFloatAndDecimal(source, target Domain) Domain {
	double := Float64(true)
	if Holds(source, double) && Holds(target, double) {
		return Float64(source.NaN || target.NaN)
	}
	return Floating(0, 0)
}

func unionOfElements(source, target []Element) ([]Element, bool) {
	if len(source) != len(target) {
		return nil, false
	}
	elements := slices.Clone(target)
	for i := range elements {
		union, ok := Union(source[i].Domain, target[i].Domain)
		if !ok {
			return nil, false
		}
		elements[i].Domain = union
		elements[i].NotNull = source[i].NotNull && target[i].NotNull
	}
	return elements, true
}

func (d *Domain) widenNumbers(source, target Domain) {
	d.Min = lowerBound(source.Min, target.Min)
	d.Max = upperBound(source.Max, target.Max)
	d.Scale = max(source.Scale, target.Scale)
	d.Mantissa = max(source.Mantissa, target.Mantissa)
	d.Integer = target.Integer && d.Scale == 0
	d.Flag = false
	if d.Family == Number && d.Scale == AnyScale {
		d.Digits = widerLimit(source.significantDigits(), target.significantDigits())
	}
}

func (d *Domain) widenStrings(source, target Domain) {
	d.Padded = source.Padded && target.Padded
	if d.Family != Text {
		d.Chars = widerLimit(source.Chars, target.Chars)
		d.Bytes = widerLimit(source.Bytes, target.Bytes)
		return
	}

	if conversionOf(source.Charset, target.Charset).lost != 0 {
		d.Charset = UTF8
	}
	d.Chars = widerLimit(source.MaxChars(), target.MaxChars())
	d.Bytes = widerLimit(source.BytesIn(d.Charset), target.BytesIn(d.Charset))
}

func (d *Domain) widenTimes(source, target Domain) {
	d.Clock = source.Clock || target.Clock
	d.Fraction = max(source.Fraction, target.Fraction)
	d.Zone = max(source.Zone, target.Zone)
	d.First = earlier(target.First, source.First)
	d.Last = later(target.Last, source.Last)
	d.Hours = max(source.Hours, target.Hours)
	d.Months = max(source.Months, target.Months)
}

// widerLimit takes zero for no limit.
func widerLimit[N int | int64](a, b N) N {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)
}

// lowerBound takes nil for no limit.
func lowerBound(a, b *big.Rat) *big.Rat {
	switch {
	case a == nil || b == nil:
		return nil
	case a.Cmp(b) < 0:
		return a
	}
	return b
}

// upperBound takes nil for no limit.
func upperBound(a, b *big.Rat) *big.Rat {
	switch {
	case a == nil || b == nil:
		return nil
	case a.Cmp(b) > 0:
		return a
	}
	return b
}
