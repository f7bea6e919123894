package oracle

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var probes = &dialect.Probes{
	Text:         asText,
	Chars:        charLength,
	Bytes:        byteLength,
	TimeLiteral:  timeLiteral,
	DoesNotMatch: doesNotMatch,
	Folded:       folded,
	Special:      atRisk,
	Limit:        firstRows,
	Within:       amongFirstRows,
	IsOpaque:     isLong,
	SeesOnlyHead: seesOnlyHead,
}

// lobHeadChars is how much of a CLOB fits into a VARCHAR2 of 4000 bytes, in any character set.
const lobHeadChars = 1000

func asText(column string, d value.Domain) string {
	switch d.Family {
	case value.Text, value.Binary:
		return column
	case value.XML:
		return "XMLSERIALIZE(CONTENT " + column + " AS CLOB)"
	case value.JSON:
		return "JSON_SERIALIZE(" + column + " RETURNING CLOB)"
	}
	return "TO_CHAR(" + column + ")"
}

func charLength(text string, _ value.Domain) string { return "LENGTH(" + text + ")" }

func byteLength(text string, d value.Domain, in *value.Charset) string {
	switch {
	case d.Family == value.Binary && d.Large:
		return "DBMS_LOB.GETLENGTH(" + text + ")"
	case d.Family == value.Binary:
		return "UTL_RAW.LENGTH(" + text + ")"
	case d.Large && d.Bytes == 0:
		// LENGTHB refuses a multi-byte LOB, so its head is weighed and the rest counted.
		head := encodedLength(lobHead(text), d.Charset, in)
		return fmt.Sprintf("%s + GREATEST(LENGTH(%s) - %d, 0)", head, text, lobHeadChars)
	}
	return encodedLength(text, d.Charset, in)
}

func encodedLength(text string, stored, in *value.Charset) string {
	if in == nil || in == stored {
		return "LENGTHB(" + text + ")"
	}
	return fmt.Sprintf("LENGTHB(CONVERT(%s, '%s'))", text, charsetOrUTF8(in))
}

func lobHead(lob string) string { return fmt.Sprintf("DBMS_LOB.SUBSTR(%s, %d, 1)", lob, lobHeadChars) }

func charsetOrUTF8(charset *value.Charset) string { return cmp.Or(charsets.Name(charset), "AL32UTF8") }

func doesNotMatch(text, pattern string) string {
	return "NOT REGEXP_LIKE(" + text + ", " + literal(pattern) + ")"
}

func folded(column string, by value.Collation) string {
	if by.IgnoresAccents {
		return "NLSSORT(RTRIM(" + column + "), 'NLS_SORT=BINARY_AI')"
	}
	return dialect.Fold(column, by)
}

// firstRows uses ROWNUM, because FETCH FIRST needs 12c.
func firstRows(table string, rows int64) string {
	return fmt.Sprintf("SELECT * FROM %s WHERE ROWNUM <= %d", table, rows)
}

// amongFirstRows goes by ROWID, since SELECT * leaves out invisible columns.
func amongFirstRows(table string, rows int64) string {
	return fmt.Sprintf("ROWID IN (SELECT ROWID FROM %s WHERE ROWNUM <= %d)", table, rows)
}

func seesOnlyHead(loss value.Loss, source value.Domain) bool {
	weighsText := loss.Aspect == value.Repertoire || loss.Aspect == value.Expansion || loss.Aspect == value.Length
	return weighsText && source.Family == value.Text && source.Large
}

func atRisk(_ dialect.Writer, column string, loss value.Loss, source, target value.Domain) string {
	switch loss.Aspect {
	case value.Precision:
		return fmt.Sprintf("%s <> ROUND(%[1]s, %d - FLOOR(LOG(10, NULLIF(ABS(%[1]s), 0))))", column, target.DigitsKept()-1)
	case value.Range:
		// The end of NUMBER's range can be written only as a BINARY_DOUBLE (ORA-01426).
		if source.Family == value.Float && target.Max != nil && target.Max.Cmp(value.Pow10(maxExponent-1)) > 0 {
			return fmt.Sprintf("ABS(%s) >= %sd", column, value.Numeral(target.Max))
		}
	case value.NotANumber:
		return fmt.Sprintf("%s IS NAN OR %[1]s IS INFINITE", column)
	case value.Repertoire:
		return notEncodable(column, source, target)
	case value.NULCharacter:
		return fmt.Sprintf("INSTR(%s, CHR(0)) > 0", column)
	case value.TimeOfDay:
		return fmt.Sprintf("%s <> TRUNC(%[1]s)", column)
	case value.Fraction:
		return fmt.Sprintf("MOD(EXTRACT(SECOND FROM %s) * %s, 1) <> 0", column, dialect.PowerOfTen(target.Fraction))
	case value.TimeZone:
		return fmt.Sprintf("TO_CHAR(CAST(%s AS TIMESTAMP WITH TIME ZONE), 'TZH:TZM') <> '+00:00'", column)
	case value.Duration:
		return intervalTooLong(column, source, target)
	}
	return ""
}

// notEncodable finds the texts that change on their way to the target's character set and back.
func notEncodable(text string, source, target value.Domain) string {
	if source.Large {
		text = lobHead(text)
	}

	// Where Oracle has no such character set, as for three-byte UTF-8, look for supplementary characters.
	targetCharset := charsets.Name(target.Charset)
	if targetCharset == "" {
		return fmt.Sprintf("LENGTH2(%s) <> LENGTH4(%[1]s)", text)
	}

	sourceCharset := charsetOrUTF8(source.AsText().Charset)
	there := fmt.Sprintf("CONVERT(%s, '%s', '%s')", text, targetCharset, sourceCharset)
	back := fmt.Sprintf("CONVERT(%s, '%s', '%s')", there, sourceCharset, targetCharset)
	return text + " <> " + back
}

func intervalTooLong(column string, source, target value.Domain) string {
	if source.Months > target.Months {
		return fmt.Sprintf("ABS(EXTRACT(YEAR FROM %s) * 12 + EXTRACT(MONTH FROM %[1]s)) > %d", column, target.Months)
	}
	return fmt.Sprintf("ABS(EXTRACT(DAY FROM %s)) > %d", column, target.Hours/hoursInDay)
}
