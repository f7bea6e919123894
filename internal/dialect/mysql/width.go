package mysql

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// InnoDB's limits, in bytes.
const (
	keyLimit = 3072
	rowLimit = 65535
)

// The most bytes that a column takes in a row.
const (
	decimalWidth    = 30
	lobPointerWidth = 12
	scalarWidth     = 8
	// columnOverhead is a length of two bytes and a NULL flag.
	columnOverhead = 3
)

// width is about how many bytes of a row or key a column takes.
func width(cat *schema.Catalog, column *schema.Column) int64 {
	// Each change to a wide table asks this of all its columns, so the common types take a short cut.
	name, size, _ := strings.Cut(column.Type, "(")
	switch name {
	case "varchar", "char":
		if chars, err := strconv.ParseInt(strings.TrimSuffix(size, ")"), 10, 32); err == nil {
			return chars * int64(charsetOf(cat, column).MaxWidth)
		}
	case "decimal":
		return decimalWidth
	case "tinyint", "smallint", "int", "bigint", "double", "date", "datetime", "timestamp":
		return scalarWidth
	}

	values := domain(cat, column)
	switch {
	case values.Large:
		return lobPointerWidth
	case values.Family == value.Text:
		return values.Chars * int64(values.Charset.MaxWidth)
	case values.Family == value.Binary:
		return values.Bytes
	}
	return scalarWidth
}

func rowWidth(cat *schema.Catalog, table *schema.Table) int64 {
	var total int64
	for i := range table.Columns {
		total += width(cat, &table.Columns[i]) + columnOverhead
	}
	return total
}

// keyFault says why InnoDB cannot index these parts, or "".
func keyFault(cat *schema.Catalog, table *schema.Table, parts []schema.IndexPart) string {
	var total int64
	for _, part := range parts {
		column := table.Column(part.Column)
		switch {
		case column == nil: // an expression, whose width is unknown
		case part.Prefix > 0:
			total += int64(part.Prefix)
		case domain(cat, column).Large:
			return column.Type + " cannot be in an index (MySQL 1170)"
		default:
			total += width(cat, column)
		}
	}
	if total > keyLimit {
		return "an index would be longer than 3072 bytes (MySQL 1071)"
	}
	return ""
}
