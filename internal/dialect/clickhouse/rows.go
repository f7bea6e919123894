package clickhouse

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var rows = &dialect.Rows{
	Print:       printColumn,
	CanPrint:    func(d *value.Domain) bool { return d.Family != value.Opaque },
	Value:       rowValue,
	HasVersions: hasVersions,
	Source:      withLatestVersions,
	Nth:         dialect.LimitAndOffset,
	Remainder:   "modulo",
	Estimates:   "SELECT database, name, total_rows FROM system.tables WHERE database IN (%s)",
}

func printColumn(c *rowcheck.Column, quoted string) string {
	if c.Domain.Family == value.Timestamp && c.Domain.Clock {
		return "toTimeZone(" + quoted + ", 'UTC')"
	}
	return quoted
}

// rowValue quotes a number too, since a bare one with decimals would be a float.
func rowValue(c *rowcheck.Column, text []byte) string {
	switch {
	case c.Domain.Family == value.Timestamp && c.Domain.Clock:
		return fmt.Sprintf("toDateTime64(%s, %d, 'UTC')", literal(string(text)), c.Domain.Fraction)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return "unhex('" + hex.EncodeToString(text) + "')"
	}
	return literal(string(text))
}

func withLatestVersions(side *rowcheck.Side, name string) string {
	if side.HasVersions {
		return name + " FINAL"
	}
	return name
}

func hasVersions(t *schema.Table) bool {
	merges := t.Layout != nil && t.Layout.Rows != schema.Appends
	return merges && (containsAny(t.Storage, "Replacing", "Collapsing", "Summing", "Aggregating") || t.Storage == distributed)
}
