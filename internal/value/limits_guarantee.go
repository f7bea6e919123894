package value

import (
	"math/big"
	"slices"
	"unicode/utf8"
)

// Guarantee reports whether every value of a domain that is within the limits is within some wanted ones too.
// The wanted limits are those of a column of another domain, whose character set decides a text's bytes.
func (l *Limits) Guarantee(d Domain, wanted *Limits, column Domain) bool {
	isJSON := d.Family == JSON || l.JSON >= wanted.JSON
	if wanted.HasMore || wanted.NotNull && !l.NotNull || !isJSON {
		return false
	}
	narrowed := l.Narrow(d)
	return l.guaranteeNumbers(narrowed.AsNumber(), wanted) && l.guaranteeList(narrowed.AsNumber(), wanted) &&
		l.guaranteeLength(narrowed, wanted, column)
}

func (l *Limits) guaranteeNumbers(d Domain, wanted *Limits) bool {
	if !wanted.Numbers.isSet() {
		return true
	}
	return d.Family.isNumeric() && wanted.Numbers.covers(l.numbersOf(d))
}

func (l *Limits) guaranteeList(d Domain, wanted *Limits) bool {
	switch {
	case wanted.Listed == nil:
		return true
	case d.Family == Enum:
		return len(MissingLabels(d, Domain{Labels: wanted.Listed})) == 0
	case d.Family == Text:
		return l.Listed != nil && len(MissingLabels(Domain{Labels: l.Listed}, Domain{Labels: wanted.Listed})) == 0
	}

	allowed := wanted.listedNumbers()
	numbers := l.listedNumbers()
	if numbers == nil {
		numbers = d.fewIntegers(len(allowed))
	}
	isRefused := func(n *big.Rat) bool {
		return !slices.ContainsFunc(allowed, func(other *big.Rat) bool { return other.Cmp(n) == 0 })
	}
	return numbers != nil && !slices.ContainsFunc(numbers, isRefused)
}

// fewIntegers lists a domain's values, or is nil if it has others than integers or more than a number of them.
func (d Domain) fewIntegers(most int) []*big.Rat {
	if d.Family != Number || d.Scale != 0 || d.Min == nil || d.Max == nil {
		return nil
	}
	var integers []*big.Rat
	for n := d.Min; n.Cmp(d.Max) <= 0; n = new(big.Rat).Add(n, big.NewRat(1, 1)) {
		if len(integers) == most {
			return nil
		}
		integers = append(integers, n)
	}
	return integers
}

func (l *Limits) guaranteeLength(d Domain, wanted *Limits, column Domain) bool {
	switch {
	case !wanted.Chars.isSet() && !wanted.Bytes.isSet():
		return true
	case d.Family == Enum:
		isRefused := func(label string) bool {
			fitsChars := wanted.Chars.hasCount(int64(utf8.RuneCountInString(label)))
			return !fitsChars || !wanted.Bytes.hasCount(int64(column.Charset.Width(label)))
		}
		return !slices.ContainsFunc(d.Labels, isRefused)
	case d.Family == Binary:
		lengths := spanOfCounts(l.leastLength(d), d.Bytes)
		return wanted.Chars.covers(lengths) && wanted.Bytes.covers(lengths)
	case d.Family == Text:
		least := l.leastLength(d)
		return wanted.Chars.covers(spanOfCounts(least, d.MaxChars())) &&
			wanted.Bytes.covers(spanOfCounts(least, d.BytesIn(column.Charset)))
	}
	return false
}

// leastLength counts the characters of a text, or the bytes of a binary value. A text's padding may be cut on its way.
func (l *Limits) leastLength(d Domain) int64 {
	least, _ := l.Chars.counts()
	if d.NoEmpty {
		least = max(least, 1)
	}
	if d.Family == Text {
		return least
	}
	if d.Padded {
		return d.Bytes
	}
	leastBytes, _ := l.Bytes.counts()
	return max(least, leastBytes)
}

// spanOfCounts takes 0 for no upper limit.
func spanOfCounts(least, most int64) Span {
	span := Span{Low: big.NewRat(least, 1)}
	if most > 0 {
		span.High = big.NewRat(most, 1)
	}
	return span
}
