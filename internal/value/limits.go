package value

import (
	"cmp"
	"math/big"
	"slices"
	"unicode/utf8"
)

// JSONCheck is how well-formed a check wants a text to be.
type JSONCheck uint8

// The checks, from none to the strictest.
const (
	LaxJSON JSONCheck = iota + 1
	StrictJSON
)

// Limits is what a column's checks say of its values, beyond its type. The zero value says nothing.
type Limits struct {
	Numbers Span
	// Chars and Bytes bound the length.
	Chars, Bytes Span
	// Listed holds the only values, as their literals' text, or is nil.
	Listed  []string
	JSON    JSONCheck
	NotNull bool
	// HasMore is set when a check says something of the column that is none of these.
	HasMore bool
}

// List allows only those values that are also among these.
func (l *Limits) List(values []string) {
	if l.Listed == nil {
		l.Listed = values
		return
	}
	l.Listed = slices.DeleteFunc(slices.Clone(l.Listed), func(listed string) bool { return !slices.Contains(values, listed) })
}

// KeepOnlyLengthsOfList is for a list that also lets in other spellings of its values.
func (l *Limits) KeepOnlyLengthsOfList() {
	if l.Listed == nil {
		return
	}
	longest := 0
	for _, listed := range l.Listed {
		longest = max(longest, utf8.RuneCountInString(listed))
	}
	l.Chars.AtMost(big.NewRat(int64(longest), 1), false)
	l.HasMore = true
	l.Listed = nil
}

// Narrow returns the values of a domain that are within the limits.
func (l *Limits) Narrow(d Domain) Domain {
	switch d.Family {
	case Number, Float:
		return l.narrowNumbers(d)
	case Text, Binary:
		return l.narrowStrings(d)
	case Enum:
		if l.Listed != nil {
			d.Labels = slices.DeleteFunc(slices.Clone(d.Labels), func(label string) bool { return !slices.Contains(l.Listed, label) })
		}
	}
	return d
}

// listedNumbers is nil unless all the listed values are numbers.
func (l *Limits) listedNumbers() []*big.Rat {
	var numbers []*big.Rat
	for _, listed := range l.Listed {
		number, isNumber := ParseNumber(listed)
		if !isNumber {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// numbersOf is the span of a domain's numbers within the limits.
func (l *Limits) numbersOf(d Domain) Span {
	span := l.Numbers
	span.AtLeast(d.Min, false)
	span.AtMost(d.Max, false)
	if listed := l.listedNumbers(); listed != nil {
		span.AtLeast(slices.MinFunc(listed, (*big.Rat).Cmp), false)
		span.AtMost(slices.MaxFunc(listed, (*big.Rat).Cmp), false)
	}
	return span.onScale(d.Scale)
}

func (l *Limits) narrowNumbers(d Domain) Domain {
	if listed := l.listedNumbers(); listed != nil {
		scale := 0
		for _, number := range listed {
			decimals, _ := number.FloatPrec()
			scale = max(scale, decimals)
		}
		if d.Family == Number && scale < d.Scale {
			d.Scale = scale
			d.Digits = 0
		}
	}
	span := l.numbersOf(d)
	d.Min = span.Low
	d.Max = span.High
	// NaN sorts above every number, and one of the infinities below.
	isBounded := l.Numbers.Low != nil && l.Numbers.High != nil
	d.NaN = d.NaN && !isBounded && l.Listed == nil
	return d
}

func (l *Limits) narrowStrings(d Domain) Domain {
	if len(l.Listed) > 0 && d.Family == Text && !l.listsShortOf(d) {
		return Domain{Family: Enum, Labels: l.Listed, Charset: d.Charset}
	}

	leastChars, mostChars := l.Chars.counts()
	leastBytes, mostBytes := l.Bytes.counts()
	if d.Family == Binary {
		leastBytes = max(leastBytes, leastChars)
		mostBytes = tighter(mostBytes, mostChars)
		d.Padded = d.Padded || mostBytes > 0 && leastBytes == mostBytes
	} else {
		d.Chars = tighter(d.Chars, mostChars)
	}
	d.Bytes = tighter(d.Bytes, mostBytes)
	d.NoEmpty = d.NoEmpty || leastChars > 0 || leastBytes > 0
	return d
}

// listsShortOf reports whether the type would pad a listed value, which then differs from its literal.
func (l *Limits) listsShortOf(d Domain) bool {
	isShort := func(listed string) bool { return int64(utf8.RuneCountInString(listed)) < d.MaxChars() }
	return d.Padded && slices.ContainsFunc(l.Listed, isShort)
}

// tighter picks the smaller of two limits, where zero is none.
func tighter(a, b int64) int64 {
	return min(cmp.Or(a, b), cmp.Or(b, a))
}
