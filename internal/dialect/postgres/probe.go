package postgres

import (
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var probes = &dialect.Probes{
	Text: func(c string, d value.Domain) string {
		if d.Family == value.Text || d.Family == value.Binary {
			return c
		}
		return c + "::text"
	},
	Chars:  func(text string, _ value.Domain) string { return "length(" + text + ")" },
	Bytes:  bytesIn,
	Moment: func(at time.Time) string { return ddl.TimeLiteral(at) },
	Lacks:  func(text, pattern string) string { return text + " !~ " + literal(pattern) },
	Folded: func(c string, by value.Collation) string {
		if c = dialect.Fold(c+"::text", by); by.IgnoresAccents {
			return "translate(" + c + ", 'àáâãäåçèéêëìíîïñòóôõöùúûüýÿ', 'aaaaaaceeeeiiiinooooouuuuyy')"
		}
		return c
	},
	Own: atRisk, Limit: dialect.LimitClause,
}

// bytesIn counts without convert_to where that would fail on the first foreign character.
func bytesIn(text string, d value.Domain, in *value.Charset) string {
	plus := func(class string) string {
		return fmt.Sprintf("(length(%s) + length(regexp_replace(%[1]s, %s, '', 'g')))", text, literal(class))
	}
	switch {
	case d.Family == value.Binary || in == nil || in == d.Charset:
		return "octet_length(" + text + ")"
	case in.MaxWidth == 1:
		return "length(" + text + ")"
	case in.Width("x") == 2:
		return "2 * " + plus(`[\u0001-\uFFFF]`)
	case in.Width("汉") == 2:
		return plus(`[\u0001-\u007F]`)
	}
	return "octet_length(convert_to(" + text + ", 'UTF8'))"
}

func atRisk(w dialect.Writer, c string, loss value.Loss, s, t value.Domain) string {
	if loss.Nested {
		if loss.Nested = false; s.Family != value.Array || len(t.Elements) == 0 {
			return ""
		}
		inner := w.AtRisk("element", loss, s.Elements[0].Domain, t.Elements[0].Domain)
		return dialect.When(inner != "", "EXISTS (SELECT 1 FROM unnest("+c+") AS element WHERE "+inner+")")
	}
	exact := c + "::text::numeric"
	switch loss.Aspect {
	case value.Null:
		return c + " IS NULL"
	case value.Scale:
		return dialect.When(s.Family == value.Float, fmt.Sprintf("%s <> round(%[1]s, %d)", exact, t.Scale))
	case value.Range:
		return dialect.When(s.Family == value.Bits, fmt.Sprintf("%s::bigint NOT BETWEEN 0 AND %s", c, value.Numeral(t.AsNumber().Max)))
	case value.Precision:
		if t.Family != value.Float {
			return fmt.Sprintf("length(btrim(replace(abs(%s)::text, '.', ''), '0')) > %d", exact, t.Kept())
		}
		float := map[bool]string{true: "real", false: "double precision"}[t.Mantissa == 24]
		return fmt.Sprintf("CASE WHEN abs(%s) BETWEEN 1e-37 AND 1e38 THEN %[1]s <> %[1]s::%s::text::numeric ELSE %[1]s <> 0 END", exact, float)
	case value.NotANumber:
		return c + "::text IN ('NaN', 'Infinity', '-Infinity')"
	case value.TimeOfDay:
		return fmt.Sprintf("%s <> date_trunc('day', %[1]s)", c)
	case value.Fraction:
		return fmt.Sprintf("extract(microseconds FROM %s)::bigint %% %s <> 0", c, dialect.PowerOfTen(6-t.Fraction))
	case value.TimeZone:
		return fmt.Sprintf("extract(timezone FROM %s) <> 0", c)
	case value.Duration:
		return fmt.Sprintf("abs(extract(year FROM %s) * 12 + extract(month FROM %[1]s)) > %d OR abs(extract(epoch FROM %[1]s - date_trunc('month', %[1]s))) > %[3]d",
			c, t.Months, (t.Hours+min(t.Hours, 1))*3600)
	case value.Repertoire:
		return c + "::text ~ " + literal(outside(t.Charset))
	}
	return ""
}

// outside is a pattern for the characters that a set lacks.
func outside(c *value.Charset) string {
	var class strings.Builder
	all := c.Repertoire()
	for i := 0; i < len(all); i++ {
		first := all[i]
		for i+1 < len(all) && all[i+1] == all[i]+1 {
			i++
		}
		if fmt.Fprintf(&class, `\u%04X`, first); all[i] > first {
			fmt.Fprintf(&class, `-\u%04X`, all[i])
		}
	}
	return "[^" + class.String() + "]"
}
