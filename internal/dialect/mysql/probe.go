package mysql

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var probes = &dialect.Probes{
	Text:         func(column string, _ value.Domain) string { return column },
	Chars:        func(text string, _ value.Domain) string { return "CHAR_LENGTH(" + text + ")" },
	Bytes:        bytesIn,
	TimeLiteral:  ddl.TimeLiteral,
	DoesNotMatch: func(text, pattern string) string { return text + " NOT REGEXP " + Literal(pattern) },
	Folded:       folded,
	Special:      atRisk,
	Limit:        dialect.LimitClause,
}

func bytesIn(text string, source value.Domain, charset *value.Charset) string {
	if source.Family == value.Binary || charset == nil || charset == source.Charset {
		return "LENGTH(" + text + ")"
	}
	return "LENGTH(" + convert(text, charset) + ")"
}

func folded(column string, by value.Collation) string {
	unicode := convert(column, value.UTF8)
	if by.IgnoresAccents {
		return unicode + " COLLATE utf8mb4_unicode_520_ci"
	}
	return asBinary(dialect.Fold(unicode, by))
}

// convert uses a character set of about the same width where MySQL lacks the one that is asked for.
func convert(text string, to *value.Charset) string {
	name := charsets.Name(to)
	switch {
	case name == "" && to.MaxWidth == 1:
		name = "latin1"
	case name == "":
		name = "utf8mb4"
	}
	return "CONVERT(" + text + " USING " + name + ")"
}

func asBinary(text string) string { return "CAST(" + text + " AS BINARY)" }

func atRisk(_ dialect.Writer, column string, loss value.Loss, source, target value.Domain) string {
	switch loss.Aspect {
	case value.Scale:
		// Arithmetic widens a single to a double, which gives 0.1 eight more decimals. Its text does not have them.
		if source.Mantissa == value.SingleMantissa {
			return fmt.Sprintf("CONCAT(%s) + 0e0 <> ROUND(CONCAT(%[1]s) + 0e0, %d)", column, target.Scale)
		}
	case value.Precision:
		return tooPrecise(column, source, target)
	case value.TimeOfDay:
		return fmt.Sprintf("%s <> DATE(%[1]s)", column)
	case value.Fraction:
		return fmt.Sprintf("MICROSECOND(%s) %% %s <> 0", column, dialect.PowerOfTen(maxFractionDigits-target.Fraction))
	case value.TimeZone:
		return fmt.Sprintf("TIMESTAMPDIFF(SECOND, '1970-01-01', %s) <> FLOOR(UNIX_TIMESTAMP(%[1]s))", column)
	case value.ZeroDate:
		return fmt.Sprintf("MONTH(%s) = 0 OR DAY(%[1]s) = 0", column)
	case value.Duration:
		return fmt.Sprintf("TIME_TO_SEC(%s) NOT BETWEEN 0 AND 86400", column)
	case value.NULCharacter:
		return "LOCATE(0x00, " + asBinary(convert(column, value.UTF8)) + ") > 0"
	case value.Repertoire:
		roundTrip := convert(convert(column, target.Charset), value.UTF8)
		return asBinary(roundTrip) + " <> " + asBinary(convert(column, value.UTF8))
	case value.Label:
		if source.Family == value.Set {
			hasLabel := func(label string) string { return "FIND_IN_SET(" + Literal(label) + ", " + column + ") > 0" }
			return dialect.JoinEach(value.MissingLabels(source, target), " OR ", hasLabel)
		}
	}
	return ""
}

func tooPrecise(column string, source, target value.Domain) string {
	switch {
	case source.Family == value.Float:
		// The cast fails on a value beyond a single's range.
		return fmt.Sprintf("%s <> CAST(LEAST(GREATEST(%[1]s, -3e38), 3e38) AS FLOAT)", column)
	case target.Family == value.Float && source.Scale == 0:
		// Beyond the mantissa, only multiples of a power of two survive.
		bitsLost := fmt.Sprintf("GREATEST(FLOOR(LOG2(ABS(%s + 0.0))) - %d, 0)", column, target.Mantissa-1)
		return fmt.Sprintf("MOD(%s, CAST(POW(2, %s) AS DECIMAL(65))) <> 0", column, bitsLost)
	}
	return fmt.Sprintf("CHAR_LENGTH(TRIM(BOTH '0' FROM REPLACE(ABS(%s), '.', ''))) > %d", column, target.DigitsKept())
}
