package value

import (
	"math"
	"math/big"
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

var familyNames = [...]string{
	Opaque:    "values of its own kind",
	Number:    "numbers",
	Float:     "numbers",
	Bool:      "booleans",
	Text:      "text",
	Binary:    "bytes",
	Bits:      "bits",
	Timestamp: "dates",
	Time:      "times of day",
	Interval:  "intervals",
	UUID:      "UUIDs",
	JSON:      "JSON",
	XML:       "XML",
	Enum:      "labels",
	Set:       "sets of labels",
	Array:     "arrays",
	Map:       "maps",
	Struct:    "structures",
}

// String names the family's values, as in "the column holds numbers".
func (f Family) String() string { return familyNames[f] }

func (f Family) isNumeric() bool { return f == Number || f == Float }

func (f Family) isCollection() bool { return f == Set || f == Array || f == Map || f == Struct }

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

// The Mantissa of the IEEE 754 types.
const (
	SingleMantissa = 24
	DoubleMantissa = 53
)

// Geometry is the Name of the Opaque domain of spatial values, which can be stored as bytes.
const Geometry = "geometry"

// Domain is the set of values that a type holds. A zero limit means no limit.
type Domain struct {
	Family Family
	// Name identifies an Opaque type.
	Name string

	// Shape and SRID are the only ones that a Geometry takes, or "" for any.
	Shape, SRID string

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
	// NoNUL is set when text cannot hold U+0000.
	NoNUL bool
	// AnyBytes marks text that also stores bytes which are not characters.
	AnyBytes bool

	// Clock is set when a value has a time of day.
	Clock bool
	// Fraction is the number of decimals of a second.
	Fraction int
	Zone     Zone
	// First and Last bound a Timestamp.
	First, Last time.Time
	// ZeroDate is set when 0000-00-00 is a value.
	ZeroDate bool
	// Hours is the largest Time where it can be a duration, and of an Interval.
	Hours int64
	// Months is the largest number of months in an Interval.
	Months int64

	// Labels are the members of an Enum or a Set, in order.
	Labels []string
	// Elements are an Array's element, a Map's key and value, a Struct's fields, or the known parts of an Opaque type.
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

	return Domain{
		Family:  Number,
		Min:     new(big.Rat).SetInt(low),
		Max:     new(big.Rat).SetInt(high),
		Integer: true,
	}
}

// Decimal is a number with a fixed precision and scale.
func Decimal(precision, scale int) Domain {
	high := new(big.Rat).Sub(Pow10(precision-scale), Pow10(-scale))
	return Domain{Family: Number, Min: negated(high), Max: high, Scale: scale}
}

// Floating is a decimal whose point floats, below 10^exponent. Zero is no limit.
func Floating(digits, exponent int) Domain {
	d := Domain{Family: Number, Scale: AnyScale, Digits: digits}
	if exponent > 0 {
		d.Max = new(big.Rat).Sub(Pow10(exponent), Pow10(exponent-digits))
		d.Min = negated(d.Max)
	}
	return d
}

// Float32 is an IEEE 754 single.
func Float32(nan bool) Domain { return float(SingleMantissa, math.MaxFloat32, nan) }

// Float64 is an IEEE 754 double.
func Float64(nan bool) Domain { return float(DoubleMantissa, math.MaxFloat64, nan) }

func float(mantissa int, largest float64, nan bool) Domain {
	high := new(big.Rat).SetFloat64(largest)
	return Domain{
		Family:   Float,
		Mantissa: mantissa,
		Scale:    AnyScale,
		Min:      negated(high),
		Max:      high,
		NaN:      nan,
	}
}

// Dates is the days from the first year to the last.
func Dates(firstYear, lastYear int) Domain {
	return Domain{
		Family: Timestamp,
		First:  time.Date(firstYear, time.January, 1, 0, 0, 0, 0, time.UTC),
		Last:   time.Date(lastYear, time.December, 31, 23, 59, 59, 0, time.UTC),
	}
}

// WithClock adds a time of day to a domain of dates.
func (d Domain) WithClock(fraction int, zone Zone) Domain {
	d.Clock = true
	d.Fraction = fraction
	d.Zone = zone
	return d
}
