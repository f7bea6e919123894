package mysql

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
)

var rows = &dialect.Rows{
	Print:     printColumn,
	Value:     RowValue,
	Nth:       dialect.LimitAndOffset,
	Remainder: "MOD",
	Dual:      " FROM DUAL",
	Estimates: EstimateRows,
	Digest:    digestRows,
	Repair: &dialect.Repair{
		Is:        isValue,
		DeleteOne: deleteOne,
		Before:    "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'",
	},
}

// EstimateRows is dialect.Rows.Estimates, for all the engines that speak this protocol.
const EstimateRows = "SELECT table_schema, table_name, table_rows FROM information_schema.tables WHERE table_schema IN (%s)"

func printColumn(c *rowcheck.Column, quoted string) string {
	switch {
	case c.Domain.Family == value.Bits:
		return fmt.Sprintf("LPAD(BIN(%s), %d, '0')", quoted, c.Domain.Chars)
	case c.Domain.Mantissa == value.SingleMantissa:
		return quoted + " + 0e0" // by itself it is printed with only six digits
	}
	return quoted
}

var numeral = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// RowValue is dialect.Rows.Value, for all the engines that speak this protocol.
func RowValue(c *rowcheck.Column, text []byte) string {
	switch family := c.Domain.Family; {
	case family == value.Binary, family == value.Opaque && c.Domain.Name == value.Geometry:
		return "X'" + hex.EncodeToString(text) + "'"
	case family == value.Bits:
		return "b" + Literal(string(text))
	case family == value.Float:
		return floatValue(c, string(text))
	case (family == value.Number || family == value.Bool) && numeral.Match(text):
		return string(text)
	}
	return Literal(string(text))
}

// floatValue writes all the digits of what the column stores, which is how the server compares it.
func floatValue(c *rowcheck.Column, text string) string {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return Literal(text)
	}
	if c.Domain.Mantissa == value.SingleMantissa {
		number = float64(float32(number))
	}
	return strconv.FormatFloat(number, 'e', -1, 64)
}

// asBytes is a text in UTF-8, under no collation.
func asBytes(c *rowcheck.Column, expression string) string {
	if c.IsText() {
		expression = "CONVERT(" + expression + " USING utf8mb4)"
	}
	return "CAST(" + expression + " AS BINARY)"
}

// digestRows puts each value's length before it. A long one is hashed first, since CONCAT gives NULL past a packet's size.
func digestRows(columns []rowcheck.Column, printed []string) string {
	parts := make([]string, len(columns))
	for i := range columns {
		c := &columns[i]
		text := asBytes(c, printed[i])
		hasNoComma := []value.Family{value.Number, value.Float, value.Timestamp, value.Time, value.Bits}
		switch {
		case slices.Contains(hasNoComma, c.Domain.Family):
			parts[i] = "IFNULL(CONCAT(" + printed[i] + "), 'N'), ','"
		case c.IsText() && !c.Domain.Large:
			parts[i] = "IFNULL(CONCAT(LENGTH(" + text + "), ':', " + text + "), 'N')"
		default:
			parts[i] = "IFNULL(SHA2(" + text + ", 256), 'N')"
		}
	}
	return "SUM(CAST(CONV(LEFT(SHA2(CONCAT(" + strings.Join(parts, ", ") + "), 256), 16), 16, 10) AS UNSIGNED))"
}

func isValue(c *rowcheck.Column, quoted string, text []byte) string {
	if c.IsText() || c.Domain.Family == value.JSON {
		return asBytes(c, quoted) + " = " + RowValue(c, text)
	}
	return quoted + " = " + RowValue(c, text)
}

func deleteOne(table, condition string) string {
	return "DELETE FROM " + table + "\nWHERE " + condition + " LIMIT 1"
}
