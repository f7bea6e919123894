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
		source, target = source.AsNumber(), target.AsNumber()
	}
	if source.Family == Float && target.Family == Number || source.Family == Number && target.Family == Float {
		if Holds(source, Float64(true)) && Holds(target, Float64(true)) {
			return Float64(source.NaN || target.NaN), true
		}
		return Floating(0, 0), true
	}
	if source.Family != target.Family {
		return Domain{}, false
	}
	u := target
	u.Min, u.Max = outer(source.Min, target.Min, -1), outer(source.Max, target.Max, 1)
	u.Scale, u.Mantissa = max(source.Scale, target.Scale), max(source.Mantissa, target.Mantissa)
	u.Integer, u.Flag = target.Integer && u.Scale == 0, false
	if u.Family == Number && u.Scale == AnyScale {
		u.Digits = int(wider(int64(source.significant()), int64(target.significant())))
	}
	u.Padded = source.Padded && target.Padded
	u.Chars, u.Bytes = wider(source.Chars, target.Chars), wider(source.Bytes, target.Bytes)
	if u.Family == Text {
		if convert(source.Charset, target.Charset).lost != 0 {
			u.Charset = UTF8
		}
		u.Chars = wider(source.MaxChars(), target.MaxChars())
		u.Bytes = wider(source.BytesIn(u.Charset), target.BytesIn(u.Charset))
	}
	u.Clock, u.Fraction, u.Zone = source.Clock || target.Clock, max(source.Fraction, target.Fraction), max(source.Zone, target.Zone)
	if source.First.Before(u.First) {
		u.First = source.First
	}
	if source.Last.After(u.Last) {
		u.Last = source.Last
	}
	u.Hours, u.Months = max(source.Hours, target.Hours), max(source.Months, target.Months)
	u.Labels = slices.Concat(target.Labels, MissingLabels(source, target))
	if len(source.Elements) != len(target.Elements) {
		return Domain{}, false
	}
	u.Elements = slices.Clone(target.Elements)
	for i, from := range source.Elements {
		var ok bool
		if u.Elements[i].Domain, ok = Union(from.Domain, target.Elements[i].Domain); !ok {
			return Domain{}, false
		}
		u.Elements[i].NotNull = u.Elements[i].NotNull && from.NotNull
	}
	return u, true
}

func wider(a, b int64) int64 {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)
}

func outer(a, b *big.Rat, direction int) *big.Rat {
	if a == nil || b == nil {
		return nil
	}
	if a.Cmp(b) == direction {
		return a
	}
	return b
}
