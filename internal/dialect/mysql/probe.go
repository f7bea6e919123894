package mysql

import (
	"cmp"
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var probes = &dialect.Probes{
	Text:  func(c string, _ value.Domain) string { return c },
	Chars: func(text string, _ value.Domain) string { return "CHAR_LENGTH(" + text + ")" },
	Bytes: func(text string, d value.Domain, in *value.Charset) string {
		if d.Family == value.Binary || in == nil || in == d.Charset {
			return "LENGTH(" + text + ")"
		}
		return "LENGTH(" + convert(text, in) + ")"
	},
	Moment: func(at time.Time) string { return ddl.TimeLiteral(at) },
	Lacks:  func(text, pattern string) string { return text + " NOT REGEXP " + Literal(pattern) },
	Folded: func(c string, by value.Collation) string {
		if c = convert(c, value.UTF8); by.IgnoresAccents {
			return c + " COLLATE utf8mb4_unicode_520_ci"
		}
		return "CAST(" + dialect.Fold(c, by) + " AS BINARY)"
	},
	Own: atRisk, Limit: dialect.LimitClause,
}

func convert(text string, to *value.Charset) string {
	nearest := map[bool]string{true: "latin1", false: "utf8mb4"}[to.MaxWidth == 1]
	return "CONVERT(" + text + " USING " + cmp.Or(charsets.Name(to), nearest) + ")"
}

func atRisk(_ dialect.Writer, c string, loss value.Loss, s, t value.Domain) string {
	switch loss.Aspect {
	case value.Scale:
		// Arithmetic widens a single to a double, which gives 0.1 eight more decimals.
		return dialect.When(s.Mantissa == 24, fmt.Sprintf("CONCAT(%s) + 0e0 <> ROUND(CONCAT(%[1]s) + 0e0, %d)", c, t.Scale))
	case value.Precision:
		if s.Family == value.Float {
			return fmt.Sprintf("%s <> CAST(LEAST(GREATEST(%[1]s, -3e38), 3e38) AS FLOAT)", c)
		}
		if t.Family == value.Float && s.Scale == 0 {
			// Beyond the mantissa, only multiples of a power of two survive.
			return fmt.Sprintf("MOD(%s, CAST(POW(2, GREATEST(FLOOR(LOG2(ABS(%[1]s + 0.0))) - %d, 0)) AS DECIMAL(65))) <> 0", c, t.Mantissa-1)
		}
		return fmt.Sprintf("CHAR_LENGTH(TRIM(BOTH '0' FROM REPLACE(ABS(%s), '.', ''))) > %d", c, t.Kept())
	case value.TimeOfDay:
		return fmt.Sprintf("%s <> DATE(%[1]s)", c)
	case value.Fraction:
		return fmt.Sprintf("MICROSECOND(%s) %% %s <> 0", c, dialect.PowerOfTen(6-t.Fraction))
	case value.TimeZone:
		return fmt.Sprintf("TIMESTAMPDIFF(SECOND, '1970-01-01', %s) <> FLOOR(UNIX_TIMESTAMP(%[1]s))", c)
	case value.ZeroDate:
		return fmt.Sprintf("MONTH(%s) = 0 OR DAY(%[1]s) = 0", c)
	case value.Duration:
		return fmt.Sprintf("TIME_TO_SEC(%s) NOT BETWEEN 0 AND 86400", c)
	case value.NULCharacter:
		return fmt.Sprintf("LOCATE(0x00, CAST(%s AS BINARY)) > 0", convert(c, value.UTF8))
	case value.Repertoire:
		return fmt.Sprintf("CAST(%s AS BINARY) <> CAST(%s AS BINARY)", convert(convert(c, t.Charset), value.UTF8), convert(c, value.UTF8))
	case value.Label:
		if s.Family == value.Set {
			return dialect.JoinEach(value.MissingLabels(s, t), " OR ", func(label string) string { return "FIND_IN_SET(" + Literal(label) + ", " + c + ") > 0" })
		}
	}
	return ""
}
