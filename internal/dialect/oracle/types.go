package oracle

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The limits of numbers.
const (
	maxPrecision = 38
	minScale     = -84
	maxScale     = 127
	maxExponent  = 126 // a NUMBER is below 10^126
	maxFloatBits = 126
	// digitsPerBit is the factor by which Oracle turns FLOAT's binary precision into a decimal one.
	digitsPerBit = 0.30103
)

// The limits of text and bytes.
const (
	maxCharBytes    = 2000
	maxRawBytes     = 2000
	maxVarcharBytes = 4000
	// maxExtendedBytes holds with MAX_STRING_SIZE = EXTENDED, which stores the longer values as LOBs.
	maxExtendedBytes = 32767
	maxRowIDBytes    = 4000
	rowIDChars       = 18
	// codeUnitBytes is the size of a UTF-16 code unit, which is what a national length counts.
	codeUnitBytes = 2
)

// The limits of times and intervals.
const (
	firstYear             = -4712
	lastYear              = 9999
	defaultFraction       = 6
	maxFraction           = 9
	defaultIntervalDigits = 2
	maxIntervalDigits     = 9
	monthsInYear          = 12
	hoursInDay            = 24
)

const (
	defaultCollation       = "BINARY"
	defaultNationalCharset = "AL16UTF16"
)

func domain(cat *schema.Catalog, c *schema.Column) value.Domain {
	name, sizes := dialect.SplitType(c.Type)
	size := sizes[0]

	switch name {
	case "NUMBER":
		if c.Type == "NUMBER" {
			return value.Floating(maxPrecision, maxExponent)
		}
		return value.Decimal(size, sizes[1])
	case "FLOAT":
		// It is a NUMBER that is rounded, so it has the same range.
		rounded := value.Floating(maxPrecision, maxExponent)
		rounded.Digits = int(math.Ceil(float64(size) * digitsPerBit))
		return rounded
	case "BINARY_FLOAT":
		return value.Float32(true)
	case "BINARY_DOUBLE":
		return value.Float64(true)
	case "BOOLEAN":
		return value.Domain{Family: value.Bool}

	case "VARCHAR2", "CHAR":
		return textDomain(cat, c.Type, size)
	case "NVARCHAR2", "NCHAR":
		return nationalDomain(cat, name, size)
	case "CLOB":
		return value.Domain{Family: value.Text, Charset: charsets.Resolve(cat.Charset), Large: true}
	case "NCLOB":
		return value.Domain{Family: value.Text, Charset: nationalCharset(cat), Large: true}
	case "LONG":
		return value.Domain{Family: value.Text, Charset: charsets.Resolve(cat.Charset), Large: true, NoEmpty: true}
	case "ROWID", "UROWID":
		chars := int64(cmp.Or(size, rowIDChars))
		return value.Domain{Family: value.Text, Charset: value.ASCII, Chars: chars, NoEmpty: true, NoNUL: true}
	case "RAW":
		return value.Domain{Family: value.Binary, Bytes: int64(size), NoEmpty: true, Large: size > maxRawBytes}
	case "BLOB", "LONG RAW":
		return value.Domain{Family: value.Binary, Large: true}

	case "DATE":
		return value.Dates(firstYear, lastYear).WithClock(0, value.Naive)
	case "TIMESTAMP":
		return value.Dates(firstYear, lastYear).WithClock(size, zoneOf(c.Type))
	case "INTERVAL YEAR":
		return value.Domain{Family: value.Interval, Months: monthsInYear*int64(math.Pow10(size)) - 1}
	case "INTERVAL DAY":
		return value.Domain{Family: value.Interval, Hours: hoursInDay*int64(math.Pow10(size)) - 1, Fraction: sizes[1]}

	case "JSON":
		return value.Domain{Family: value.JSON, Large: true}
	case "XMLTYPE":
		return value.Domain{Family: value.XML, Large: true}
	case "SDO_GEOMETRY":
		return value.Domain{Name: "geometry", Large: true}
	}

	// An object is treated as a LOB. A virtual column whose type is unknown cannot be either.
	return value.Domain{Name: c.Type, Large: c.Generated == ""}
}

// textDomain is that of a CHAR or a VARCHAR2.
func textDomain(cat *schema.Catalog, declared string, length int) value.Domain {
	text := value.Domain{
		Family:  value.Text,
		Charset: charsets.Resolve(cat.Charset),
		Bytes:   int64(length),
		Padded:  strings.HasPrefix(declared, "CHAR"),
		NoEmpty: true,
		Large:   length > maxVarcharBytes,
	}

	countsChars := strings.HasSuffix(declared, "CHAR)")
	if countsChars {
		text.Chars = int64(length)
		text.Bytes = byteLimit(cat, text.Padded, length)
	}
	return text
}

// nationalDomain is that of an NCHAR or an NVARCHAR2.
func nationalDomain(cat *schema.Catalog, name string, length int) value.Domain {
	charset := nationalCharset(cat)
	padded := name == "NCHAR"
	widestUnit := int64(charset.Width("汉"))
	bytes := min(int64(length)*widestUnit, byteLimit(cat, padded, codeUnitBytes*length))

	return value.Domain{
		Family:  value.Text,
		Charset: charset,
		Chars:   int64(length),
		Bytes:   bytes,
		Padded:  padded,
		NoEmpty: true,
		Large:   bytes > maxVarcharBytes,
	}
}

func nationalCharset(cat *schema.Catalog) *value.Charset {
	return charsets.Resolve(cmp.Or(cat.NationalCharset, defaultNationalCharset))
}

// byteLimit is the limit in bytes that holds even when a length counts characters.
func byteLimit(cat *schema.Catalog, padded bool, declaredBytes int) int64 {
	switch {
	case padded:
		return maxCharBytes
	case declaredBytes > maxVarcharBytes: // only a server with extended strings accepts it
		return maxExtendedBytes
	}
	return longestVarchar(cat)
}

func longestVarchar(cat *schema.Catalog) int64 {
	if cat.ExtendedStrings {
		return maxExtendedBytes
	}
	return maxVarcharBytes
}

func zoneOf(timestamp string) value.Zone {
	switch {
	case strings.Contains(timestamp, "LOCAL"):
		return value.Instant
	case strings.Contains(timestamp, "ZONE"):
		return value.Offset
	}
	return value.Naive
}

func collation(_ *schema.Catalog, c *schema.Column) value.Collation {
	ignoresAccents := strings.HasSuffix(c.Collation, "_AI")
	return value.Collation{
		Name:           cmp.Or(c.Collation, defaultCollation),
		IgnoresAccents: ignoresAccents,
		IgnoresCase:    ignoresAccents || strings.HasSuffix(c.Collation, "_CI"),
	}
}

func candidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	want = want.AsNumber() // booleans and bits go into numbers
	switch want.Family {
	case value.Number:
		if want.Scale == value.AnyScale {
			return dialect.Plain("NUMBER")
		}
		return dialect.Plain(numberType(dialect.DecimalSize(want, maxPrecision, maxPrecision)), "NUMBER")
	case value.Float:
		return dialect.Plain("BINARY_FLOAT", "BINARY_DOUBLE")
	case value.Text:
		return textCandidates(cat, want)
	case value.Binary:
		if want.Bytes > 0 && want.Bytes <= maxRawBytes {
			return dialect.Plain(fmt.Sprintf("RAW(%d)", want.Bytes), "BLOB")
		}
		return dialect.Plain("BLOB")
	case value.UUID:
		return dialect.Plain("VARCHAR2(36 BYTE)")
	case value.Timestamp:
		return timestampCandidates(want)
	case value.Time:
		return dialect.Plain(widestDayToSecond(want))
	case value.Interval:
		return dialect.Plain("INTERVAL YEAR(9) TO MONTH", widestDayToSecond(want))
	case value.XML:
		return dialect.Plain("XMLTYPE")
	}
	return nil
}

func textCandidates(cat *schema.Catalog, want value.Domain) []change.Type {
	longest := longestVarchar(cat)
	chars := want.MaxChars()
	bytes := want.BytesIn(charsets.Resolve(cat.Charset))
	codeUnits := want.BytesIn(value.UTF16) / codeUnitBytes

	var types []string
	if chars > 0 && chars <= longest {
		if chars == bytes {
			types = append(types, fmt.Sprintf("VARCHAR2(%d BYTE)", bytes))
		}
		types = append(types, fmt.Sprintf("VARCHAR2(%d CHAR)", chars))
	}
	if codeUnits > 0 && codeUnits*codeUnitBytes <= longest {
		types = append(types, fmt.Sprintf("NVARCHAR2(%d)", codeUnits))
	}
	types = append(types, "CLOB", "NCLOB")
	return dialect.Plain(types...)
}

func timestampCandidates(want value.Domain) []change.Type {
	timestamp := fmt.Sprintf("TIMESTAMP(%d)", want.Fraction)
	switch {
	case want.Zone != value.Naive:
		return dialect.Plain(timestamp + withTimeZone)
	case want.Fraction == 0:
		return dialect.Plain("DATE", timestamp)
	}
	return dialect.Plain(timestamp)
}

func widestDayToSecond(want value.Domain) string {
	return fmt.Sprintf("INTERVAL DAY(9) TO SECOND(%d)", want.Fraction)
}
