package postgres

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
)

var rows = &dialect.Rows{
	Print:          printColumn,
	Value:          rowValue,
	Source:         withoutHeirs,
	Nth:            dialect.LimitAndOffset,
	ComparesTuples: true,
	Remainder:      "MOD",
	Estimates: `SELECT nspname, relname, greatest(reltuples, 0)::bigint
		FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p') AND nspname IN (%s)`,
	Digest: digestRows,
	Repair: &dialect.Repair{Is: isValue, DeleteOne: deleteOne, OverIdentity: " OVERRIDING SYSTEM VALUE"},
}

func printColumn(c *rowcheck.Column, quoted string) string {
	if c.Type == "money" {
		return quoted + "::numeric"
	}
	return quoted
}

// rowValue quotes all but whole numbers, so that the literal takes its column's type.
func rowValue(c *rowcheck.Column, text []byte) string {
	if c.Domain.Family == value.Binary {
		return "decode('" + hex.EncodeToString(text) + "', 'hex')"
	}
	if _, err := strconv.ParseInt(string(text), 10, 64); err == nil && c.Domain.Family == value.Number && c.Type != "money" {
		return string(text)
	}
	return literal(string(text))
}

// withoutHeirs leaves out the tables that inherit from one, since they are replicated by themselves.
func withoutHeirs(side *rowcheck.Side, name string) string {
	if side.IsPartitioned {
		return name
	}
	return "ONLY " + name
}

// digestRows hashes each row as the server prints it, which quotes whatever could be taken for a separator.
func digestRows(_ []rowcheck.Column, printed []string) string {
	hash := "sha256(convert_to(ROW(" + strings.Join(printed, ", ") + ")::text, 'UTF8'))"
	return "SUM(('x' || encode(substr(" + hash + ", 1, 8), 'hex'))::bit(64)::bigint)"
}

func isValue(c *rowcheck.Column, quoted string, text []byte) string {
	switch c.Domain.Family {
	case value.Number, value.Float, value.Bool, value.Timestamp, value.Time, value.UUID, value.Binary, value.Bits:
		return quoted + " = " + rowValue(c, text)
	case value.Text:
		return quoted + `::text COLLATE "C" = ` + literal(paddingOff(c, string(text)))
	}
	// This is the type's own printing, which a cast to text is not always.
	return quoted + " IS DISTINCT FROM NULL AND concat(" + quoted + `) COLLATE "C" = ` + literal(string(text))
}

func paddingOff(c *rowcheck.Column, text string) string {
	if c.Domain.Padded {
		return strings.TrimRight(text, " ")
	}
	return text
}

func deleteOne(table, condition string) string {
	one := "SELECT tableoid, ctid FROM " + table + "\nWHERE " + condition + " LIMIT 1"
	return "DELETE FROM " + table + " WHERE (tableoid, ctid) = (" + one + ")"
}
