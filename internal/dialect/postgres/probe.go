package postgres

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var probes = &dialect.Probes{
	Text:         asText,
	Chars:        charLength,
	Bytes:        byteLength,
	TimeLiteral:  ddl.TimeLiteral,
	DoesNotMatch: doesNotMatch,
	Folded:       folded,
	Special:      atRisk,
	Limit:        dialect.LimitClause,
}

func asText(column string, d value.Domain) string {
	if d.Family == value.Text || d.Family == value.Binary {
		return column
	}
	return column + "::text"
}

func charLength(text string, _ value.Domain) string { return "length(" + text + ")" }

// byteLength counts without convert_to, where that would fail on the first character that the set lacks.
func byteLength(text string, d value.Domain, in *value.Charset) string {
	switch {
	case d.Family == value.Binary || in == nil || in == d.Charset:
		return "octet_length(" + text + ")"
	case in.MaxWidth == 1:
		return "length(" + text + ")"
	case in.Width("x") == 2: // UTF-16
		return "2 * " + countTwiceOutside(text, `[\u0001-\uFFFF]`)
	case in.Width("汉") == 2: // a double-byte set, such as GBK
		return countTwiceOutside(text, `[\u0001-\u007F]`)
	}
	return "octet_length(convert_to(" + text + ", 'UTF8'))"
}

// countTwiceOutside counts the characters of a class once, and all others twice.
func countTwiceOutside(text, class string) string {
	return fmt.Sprintf("(length(%s) + length(regexp_replace(%[1]s, %s, '', 'g')))", text, literal(class))
}

func doesNotMatch(text, pattern string) string { return text + " !~ " + literal(pattern) }

// folded strips the common Latin accents by hand, since the unaccent extension may not be installed.
func folded(column string, by value.Collation) string {
	text := dialect.Fold(column+"::text", by)
	if by.IgnoresAccents {
		return "translate(" + text + ", 'àáâãäåçèéêëìíîïñòóôõöùúûüýÿ', 'aaaaaaceeeeiiiinooooouuuuyy')"
	}
	return text
}

func atRisk(w dialect.Writer, column string, loss value.Loss, source, target value.Domain) string {
	if loss.Nested {
		return elementAtRisk(w, column, loss, source, target)
	}

	switch loss.Aspect {
	case value.Null:
		return column + " IS NULL"
	case value.Scale:
		if source.Family == value.Float { // round takes no scale for a float
			return fmt.Sprintf("%s <> round(%[1]s, %d)", asNumeric(column), target.Scale)
		}
	case value.Range:
		if source.Family == value.Bits {
			return fmt.Sprintf("%s::bigint NOT BETWEEN 0 AND %s", column, value.Numeral(target.AsNumber().Max))
		}
	case value.Precision:
		return tooManyDigits(asNumeric(column), target)
	case value.NotANumber:
		return column + "::text IN ('NaN', 'Infinity', '-Infinity')"
	case value.Repertoire:
		return column + "::text ~ " + literal(charactersOutside(target.Charset))
	case value.TimeOfDay:
		return fmt.Sprintf("%s <> date_trunc('day', %[1]s)", column)
	case value.Fraction:
		step := dialect.PowerOfTen(maxFraction - target.Fraction)
		return fmt.Sprintf("extract(microseconds FROM %s)::bigint %% %s <> 0", column, step)
	case value.TimeZone:
		return fmt.Sprintf("extract(timezone FROM %s) <> 0", column)
	case value.Duration:
		return intervalTooLong(column, target)
	}
	return ""
}

// elementAtRisk finds the arrays in which an element suffers the loss.
func elementAtRisk(w dialect.Writer, array string, loss value.Loss, source, target value.Domain) string {
	if source.Family != value.Array || len(target.Elements) == 0 {
		return ""
	}

	loss.Nested = false
	condition := w.AtRisk("element", loss, source.Elements[0].Domain, target.Elements[0].Domain)
	if condition == "" {
		return ""
	}
	return "EXISTS (SELECT 1 FROM unnest(" + array + ") AS element WHERE " + condition + ")"
}

// asNumeric goes through text, because a float's own cast keeps only 15 digits.
func asNumeric(number string) string { return number + "::text::numeric" }

func tooManyDigits(number string, target value.Domain) string {
	if target.Family != value.Float {
		return fmt.Sprintf("length(btrim(replace(abs(%s)::text, '.', ''), '0')) > %d", number, target.DigitsKept())
	}

	floatType := "double precision"
	if target.Mantissa == value.SingleMantissa {
		floatType = "real"
	}

	// The cast raises an error outside the float's range, so it is tried only within that of a real.
	roundTrip := asNumeric(number + "::" + floatType)
	return fmt.Sprintf("CASE WHEN abs(%s) BETWEEN 1e-37 AND 1e38 THEN %[1]s <> %s ELSE %[1]s <> 0 END", number, roundTrip)
}

func intervalTooLong(column string, target value.Domain) string {
	const secondsInHour = 3600

	// The last hour comes with its minutes and seconds, as in 838:59:59.
	var maxSeconds int64
	if target.Hours > 0 {
		maxSeconds = (target.Hours + 1) * secondsInHour
	}

	months := fmt.Sprintf("extract(year FROM %s) * 12 + extract(month FROM %[1]s)", column)
	seconds := fmt.Sprintf("extract(epoch FROM %s - date_trunc('month', %[1]s))", column)
	return fmt.Sprintf("abs(%s) > %d OR abs(%s) > %d", months, target.Months, seconds, maxSeconds)
}

// charactersOutside is a regular expression for the characters that a set lacks.
func charactersOutside(charset *value.Charset) string {
	var class strings.Builder
	remaining := charset.Repertoire()
	for len(remaining) > 0 {
		run := 1
		for run < len(remaining) && remaining[run] == remaining[run-1]+1 {
			run++
		}

		fmt.Fprintf(&class, `\u%04X`, remaining[0])
		if run > 1 {
			fmt.Fprintf(&class, `-\u%04X`, remaining[run-1])
		}
		remaining = remaining[run:]
	}
	return "[^" + class.String() + "]"
}
