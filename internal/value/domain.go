// Package value treats a column type as a set of values. Each dialect maps its
// types to a Domain, and Fit says what one domain loses in another.
package value

import (
	"math"
	"math/big"
	"strings"
	"time"
)

// Family is the kind of value that a type holds.
type Family uint8

// The families. An Opaque type is known only by its name.
const (
	Opaque Family = iota
	Number
	Float
	Bool
	Text
	Binary
	Bits
	Timestamp // a date is a Timestamp without a clock
	Time
	Interval
	UUID
	JSON
	XML
	Enum
	Set
	Array
	Map
	Struct
)

var familyNames = [...]string{"values of its own kind", "numbers", "numbers", "booleans", "text", "bytes", "bits", "dates",
	"times of day", "intervals", "UUIDs", "JSON", "XML", "labels", "sets of labels", "arrays", "maps", "structures"}

func (f Family) String() string { return familyNames[f] }

// Zone is how much a temporal type knows of time zones.
type Zone uint8

// The zones, from least to most.
const (
	Naive   Zone = iota
	Instant      // a point in time, without the offset that it was written in
	Offset       // a point in time and its offset
)

// AnyScale is the Scale of a number whose point floats.
const AnyScale = math.MaxInt32

// Domain is the set of values that a type holds. A zero limit means no limit.
type Domain struct {
	Family Family
	// Name identifies an Opaque type.
	Name string

	// Min and Max bound a Number or a Float.
	Min, Max *big.Rat
	// Scale is the number of digits after the point, and may be negative.
	Scale int
	// Digits is the number of significant digits when the point floats.
	Digits int
	// Mantissa is a Float's number of binary digits.
	Mantissa int
	// Integer marks a machine integer, as opposed to a decimal with scale 0.
	Integer bool
	// Flag marks an integer that by convention holds only 0 and 1.
	Flag bool
	// NaN is set when NaN or infinity is a value.
	NaN bool

	// Chars limits characters, or the bits of Bits. Bytes limits bytes.
	Chars, Bytes int64
	Charset      *Charset
	// Padded types fill a short value up to their length.
	Padded bool
	// NoEmpty is set when the empty string becomes NULL.
	NoEmpty bool
	NoNUL   bool
	// AnyBytes marks text that also stores bytes which are not characters.
	AnyBytes bool

	Clock       bool
	Fraction    int
	Zone        Zone
	First, Last time.Time
	ZeroDate    bool
	// Hours is the largest Time where it can be a duration, and of an Interval.
	Hours int64
	// Months is the largest number of months in an Interval.
	Months int64

	Labels []string
	// Elements are an Array's element, a Map's key and value, or a Struct's fields.
	Elements []Element

	// Large marks a LOB: it is stored apart from the row and cannot be a key.
	Large bool
	// NoEquality marks a type whose values the engine cannot compare.
	NoEquality bool
}

// Element is a part of a nested value.
type Element struct {
	Name    string
	Domain  Domain
	NotNull bool
}

// Int is a binary integer.
func Int(bits uint, signed bool) Domain {
	low := new(big.Int)
	if signed {
		bits--
		low.Lsh(big.NewInt(-1), bits)
	}
	high := new(big.Int).Lsh(big.NewInt(1), bits)
	high.Sub(high, big.NewInt(1))
	return Domain{Family: Number, Min: new(big.Rat).SetInt(low), Max: new(big.Rat).SetInt(high), Integer: true}
}

// Decimal is a number with a fixed precision and scale.
func Decimal(precision, scale int) Domain {
	high := new(big.Rat).Sub(Pow10(precision-scale), Pow10(-scale))
	return Domain{Family: Number, Min: new(big.Rat).Neg(high), Max: high, Scale: scale}
}

// Floating is a decimal whose point floats, below 10^exponent. Zero is no limit.
func Floating(digits, exponent int) Domain {
	d := Domain{Family: Number, Scale: AnyScale, Digits: digits}
	if exponent > 0 {
		d.Max = new(big.Rat).Sub(Pow10(exponent), Pow10(exponent-digits))
		d.Min = new(big.Rat).Neg(d.Max)
	}
	return d
}

// Float32 is an IEEE 754 single.
func Float32(nan bool) Domain { return float(24, math.MaxFloat32, nan) }

// Float64 is an IEEE 754 double.
func Float64(nan bool) Domain { return float(53, math.MaxFloat64, nan) }

func float(mantissa int, largest float64, nan bool) Domain {
	high := new(big.Rat).SetFloat64(largest)
	return Domain{Family: Float, Mantissa: mantissa, Scale: AnyScale, Min: new(big.Rat).Neg(high), Max: high, NaN: nan}
}

// Dates is the days from the first year to the last.
func Dates(firstYear, lastYear int) Domain {
	return Domain{Family: Timestamp, First: time.Date(firstYear, 1, 1, 0, 0, 0, 0, time.UTC),
		Last: time.Date(lastYear, 12, 31, 23, 59, 59, 0, time.UTC)}
}

// WithClock adds a time of day to a domain of dates.
func (d Domain) WithClock(fraction int, zone Zone) Domain {
	d.Clock, d.Fraction, d.Zone = true, fraction, zone
	return d
}

// Pow10 returns 10^n.
func Pow10(n int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))
	if n < 0 {
		return power.Inv(power)
	}
	return power
}

// WholeDigits is the most digits that a number has before its point; -1 is no limit.
func (d Domain) WholeDigits() int {
	if d.Max == nil || d.Min == nil {
		return -1
	}
	largest := new(big.Rat).Abs(d.Min)
	if largest.Cmp(d.Max) < 0 {
		largest = d.Max
	}
	return len(strings.TrimLeft(new(big.Int).Quo(largest.Num(), largest.Denom()).String(), "0"))
}

// Numeral writes a number in full, or as a power of ten when it is very long.
func Numeral(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	if text := n.FloatString(digits); len(text) <= 80 {
		return text
	}
	return new(big.Float).SetRat(n).Text('e', 1)
}
