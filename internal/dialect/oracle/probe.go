package oracle

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var probes = &dialect.Probes{
	Text: func(c string, d value.Domain) string {
		switch d.Family {
		case value.Text, value.Binary:
			return c
		case value.XML:
			return "XMLSERIALIZE(CONTENT " + c + " AS CLOB)"
		case value.JSON:
			return "JSON_SERIALIZE(" + c + " RETURNING CLOB)"
		}
		return "TO_CHAR(" + c + ")"
	},
	Chars: func(text string, _ value.Domain) string { return "LENGTH(" + text + ")" },
	Bytes: bytesIn,
	Lacks: func(text, pattern string) string { return "NOT REGEXP_LIKE(" + text + ", " + literal(pattern) + ")" },
	Folded: func(c string, by value.Collation) string {
		if by.IgnoresAccents {
			return "NLSSORT(RTRIM(" + c + "), 'NLS_SORT=BINARY_AI')"
		}
		return dialect.Fold(c, by)
	},
	Limit: func(table string, n int64) string {
		return fmt.Sprintf("SELECT * FROM %s WHERE ROWNUM <= %d", table, n)
	},
	Moment: timeLiteral, Own: atRisk,
}

func bytesIn(text string, d value.Domain, in *value.Charset) string {
	switch {
	case d.Family == value.Binary && !d.Large:
		return "UTL_RAW.LENGTH(" + text + ")"
	case d.Family == value.Binary:
		return "DBMS_LOB.GETLENGTH(" + text + ")"
	case d.Large && d.Bytes == 0:
		// LENGTHB refuses a multi-byte LOB: the first 1000 characters are weighed, the rest counted.
		head := bytesIn("DBMS_LOB.SUBSTR("+text+", 1000, 1)", value.Domain{Charset: d.Charset}, in)
		return fmt.Sprintf("%s + GREATEST(LENGTH(%s) - 1000, 0)", head, text)
	case in == nil || in == d.Charset:
		return "LENGTHB(" + text + ")"
	}
	return fmt.Sprintf("LENGTHB(CONVERT(%s, '%s'))", text, cmp.Or(charsets.Name(in), "AL32UTF8"))
}

func atRisk(_ dialect.Writer, c string, loss value.Loss, s, t value.Domain) string {
	switch loss.Aspect {
	case value.TimeOfDay:
		return fmt.Sprintf("%s <> TRUNC(%[1]s)", c)
	case value.Fraction:
		return fmt.Sprintf("MOD(EXTRACT(SECOND FROM %s) * %s, 1) <> 0", c, dialect.PowerOfTen(t.Fraction))
	case value.TimeZone:
		return fmt.Sprintf("TO_CHAR(CAST(%s AS TIMESTAMP WITH TIME ZONE), 'TZH:TZM') <> '+00:00'", c)
	case value.NotANumber:
		return fmt.Sprintf("%s IS NAN OR %[1]s IS INFINITE", c)
	case value.NULCharacter:
		return fmt.Sprintf("INSTR(%s, CHR(0)) > 0", c)
	case value.Duration:
		if s.Months > t.Months {
			return fmt.Sprintf("ABS(EXTRACT(YEAR FROM %s) * 12 + EXTRACT(MONTH FROM %[1]s)) > %d", c, t.Months)
		}
		return fmt.Sprintf("ABS(EXTRACT(DAY FROM %s)) > %d", c, t.Hours/24)
	case value.Precision:
		return fmt.Sprintf("%s <> ROUND(%[1]s, %d - FLOOR(LOG(10, NULLIF(ABS(%[1]s), 0))))", c, t.Kept()-1)
	case value.Repertoire:
		if s.Large {
			c = "DBMS_LOB.SUBSTR(" + c + ", 1000, 1)"
		}
		if charsets.Name(t.Charset) == "" {
			return fmt.Sprintf("LENGTH2(%s) <> LENGTH4(%[1]s)", c)
		}
		return fmt.Sprintf("%s <> CONVERT(CONVERT(%[1]s, '%s', '%s'), '%[3]s', '%[2]s')", c, charsets.Name(t.Charset), cmp.Or(charsets.Name(s.AsText().Charset), "AL32UTF8"))
	}
	return ""
}
