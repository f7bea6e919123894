package rowcheck

import (
	"bytes"
	"cmp"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Meaning is what a pair of columns is taken to hold.
type Meaning uint8

// The meanings. Values that are Verbatim are equal only byte for byte.
const (
	Verbatim Meaning = iota
	Number
	Moment
	Clock
	UUID
	JSON
)

// Reading is how two columns are compared. Its flags are for what one of the two engines cannot tell apart.
type Reading struct {
	Meaning Meaning
	// TrimsBlanks is set where a column fills its text up with blanks, and EmptyIsNull where one stores '' as NULL.
	TrimsBlanks, EmptyIsNull bool
	// Single is set where a column is a 32-bit float, whose 0.1 arrives in a wider one as 0.1 or as 0.10000000149011612.
	Single bool
}

// ReadingOf says how to compare two columns, or that they cannot be. On one engine, a type of any kind prints alike.
func ReadingOf(source, target *value.Domain, isOneEngine bool) (reading Reading, isComparable bool) {
	reading = allowances(source, target)
	ofSource, isKnown := meaningOf(source)
	ofTarget, isKnownToo := meaningOf(target)
	areAlike := isOneEngine && source.Family == target.Family
	areBothPadded := source.Padded && target.Padded
	switch {
	case source.Family == value.Bits && target.Family == value.Bits && !areBothPadded:
		return reading, true // leading zeros count
	case isDuration(source, target) || isDuration(target, source):
		reading.Meaning = Clock
		return reading, true
	case !isKnown || !isKnownToo:
		return reading, areAlike || isOneEngine && target.Family == value.Text
	}

	// What is kept as text or as bytes is read as its partner's kind.
	reading.Meaning = cmp.Or(ofSource, ofTarget)
	return reading, ofSource == ofTarget || ofSource == Verbatim || ofTarget == Verbatim
}

func allowances(source, target *value.Domain) Reading {
	isPadded := func(d *value.Domain) bool { return d.Family == value.Text && d.Padded && !d.AnyBytes }
	return Reading{
		TrimsBlanks: isPadded(source) || isPadded(target),
		EmptyIsNull: source.NoEmpty || target.NoEmpty,
		Single:      source.Mantissa == value.SingleMantissa || target.Mantissa == value.SingleMantissa,
	}
}

func isDuration(a, b *value.Domain) bool { return a.Family == value.Time && b.Family == value.Interval }

func meaningOf(d *value.Domain) (meaning Meaning, isKnown bool) {
	switch d.Family {
	case value.Number, value.Float, value.Bool, value.Bits:
		return Number, true
	case value.Timestamp:
		return Moment, true
	case value.Time:
		return Clock, true
	case value.UUID:
		return UUID, true
	case value.JSON:
		return JSON, true
	case value.Text, value.Enum, value.Set, value.Binary:
		return Verbatim, true
	}
	return Verbatim, false
}

// IsText reports whether the column keeps a value as it was spelt.
func (c *Column) IsText() bool {
	family := c.Domain.Family
	return family == value.Text || family == value.Enum || family == value.Set
}

// IsWhole reports whether the column holds only whole numbers.
func (c *Column) IsWhole() bool { return c.Domain.Family == value.Number && c.Domain.Scale == 0 }

// Normal is a value's normal form, which may share its bytes. A text that is not of the column's meaning stays as it is.
func (c *Column) Normal(text []byte) []byte {
	if text == nil {
		return nil
	}
	if c.TrimsBlanks {
		text = trimEnd(text, ' ')
	}
	if c.Domain.AnyBytes && c.Domain.Padded {
		text = trimEnd(text, 0)
	}
	if len(text) == 0 {
		if c.EmptyIsNull {
			return nil
		}
		return text
	}

	switch c.Meaning {
	case Number:
		return c.normalNumber(text)
	case Moment:
		return normalMoment(text)
	case Clock:
		return trimFraction(text)
	case UUID:
		return c.normalUUID(text)
	case JSON:
		return normalJSON(text)
	}
	return text
}

// trimEnd never gives nil, which would be NULL.
func trimEnd(text []byte, filler byte) []byte {
	for len(text) > 0 && text[len(text)-1] == filler {
		text = text[:len(text)-1]
	}
	return text
}

// Same reports whether two normal forms are of one value.
func Same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
