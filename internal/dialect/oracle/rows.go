package oracle

import (
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
)

var rows = &dialect.Rows{
	Print:     printColumn,
	CanPrint:  canPrint,
	Value:     rowValue,
	Nth:       nthRow,
	Remainder: "MOD",
	Dual:      " FROM DUAL",
	Estimates: "SELECT owner, table_name, num_rows FROM all_tables WHERE owner IN (%s)",
	Repair:    &dialect.Repair{Is: isValue, DeleteOne: deleteOne, After: "COMMIT", LongestValue: longestLiteral},
}

// longestLiteral fits a line of SQL*Plus, which has 2499 characters, also when it is written in hex.
const longestLiteral = 1000

func canPrint(d *value.Domain) bool {
	return !slices.Contains([]value.Family{value.Opaque, value.XML, value.Interval, value.Array, value.Struct}, d.Family)
}

// printColumn names every format, so that no setting of the session counts. Each value is fetched by itself,
// since a joined text could have at most 4000 bytes.
func printColumn(c *rowcheck.Column, quoted string) string {
	d := c.Domain
	switch {
	case d.Family == value.Number, d.Family == value.Float:
		return "TO_CHAR(" + quoted + ", 'TM9', 'NLS_NUMERIC_CHARACTERS=''.,''')"
	case d.Family == value.Bool:
		return "TO_CHAR(" + quoted + ")"
	case d.Family == value.JSON:
		return "JSON_SERIALIZE(" + quoted + " RETURNING CLOB)"
	case d.Family != value.Timestamp:
		return quoted
	case d.Zone != value.Naive:
		quoted = "SYS_EXTRACT_UTC(" + quoted + ")"
	}
	return "TO_CHAR(CAST(" + quoted + " AS TIMESTAMP(9)), 'SYYYY-MM-DD HH24:MI:SS.FF9')"
}

var numeral = regexp.MustCompile(`^-?\d*\.?\d+(E[+-]\d+)?$`)

func rowValue(c *rowcheck.Column, text []byte) string {
	d := c.Domain
	switch {
	case d.Family == value.Binary:
		return "HEXTORAW('" + hex.EncodeToString(text) + "')"
	case d.Family == value.Float && d.Mantissa == value.SingleMantissa:
		return "TO_BINARY_FLOAT(" + floatValue(c, text) + ")"
	case d.Family == value.Float:
		return floatValue(c, text)
	case d.Family == value.Number && numeral.Match(text):
		return string(text)
	case d.Family == value.Timestamp:
		return momentValue(c, string(c.Normal(text)))
	case strings.HasPrefix(c.Type, "NCHAR"), strings.HasPrefix(c.Type, "NVARCHAR"), c.Type == "NCLOB":
		return unicodeValue(string(text))
	}
	return literal(string(text))
}

func floatValue(c *rowcheck.Column, text []byte) string {
	normal := string(c.Normal(text))
	number, err := strconv.ParseFloat(normal, 64)
	switch {
	case err != nil, math.IsNaN(number):
		return "BINARY_DOUBLE_NAN"
	case math.IsInf(number, 0):
		return strings.Replace(normal, "Infinity", "BINARY_DOUBLE_INFINITY", 1)
	}
	return strconv.FormatFloat(number, 'E', -1, 64) + "d"
}

// momentValue is of the column's own type, so that its index can be used.
func momentValue(c *rowcheck.Column, normal string) string {
	if !strings.Contains(normal, ":") {
		normal += " 00:00:00"
	}
	switch {
	case c.Type == "DATE":
		return "TO_DATE(" + literal(normal) + ", 'SYYYY-MM-DD HH24:MI:SS')"
	case c.Domain.Zone != value.Naive:
		normal += " +00:00"
	}
	return "TIMESTAMP " + literal(normal)
}

// unicodeValue keeps the characters that the database's own character set lacks.
func unicodeValue(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < ' ' || unit > '~' || unit == '\\' {
			fmt.Fprintf(&escaped, `\%04X`, unit)
		} else {
			escaped.WriteByte(byte(unit))
		}
	}
	return "UNISTR(" + literal(escaped.String()) + ")"
}

func nthRow(query string, number int64) string {
	// ROWNUM counts before ORDER BY, and release 11 has no OFFSET. The row's number comes as a last column.
	return fmt.Sprintf("SELECT * FROM (SELECT sorted.*, ROWNUM AS place FROM (%s) sorted WHERE ROWNUM <= %[2]d) WHERE place = %[2]d",
		query, number)
}

func isValue(c *rowcheck.Column, quoted string, text []byte) string {
	switch {
	case c.Domain.Family == value.JSON, len(text) > longestLiteral, strings.HasPrefix(c.Type, "LONG"):
		return ""
	case c.Domain.Large && c.Domain.Family == value.Binary:
		return "DBMS_LOB.COMPARE(" + quoted + ", TO_BLOB(" + rowValue(c, text) + ")) = 0"
	case c.Domain.Large:
		return "DBMS_LOB.COMPARE(" + quoted + ", TO_" + c.Type + "(" + rowValue(c, text) + ")) = 0"
	}
	return quoted + " = " + rowValue(c, text)
}

func deleteOne(table, condition string) string {
	return "DELETE FROM " + table + "\nWHERE " + condition + " AND ROWNUM = 1"
}
