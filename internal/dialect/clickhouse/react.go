package clickhouse

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// react is what JSONEachRow does with default settings; other formats and drivers may differ.
func react(f dialect.Fault, column value.Domain) dialect.Reaction {
	silently := func(what string) dialect.Reaction { return dialect.Reaction{Silently: what} }
	code := func(number string) dialect.Reaction { return dialect.Reaction{Code: "ClickHouse " + number} }
	switch {
	case f == dialect.NoTable:
		return code("60")
	case f == dialect.NoColumn:
		return silently("is dropped")
	case f == dialect.WritesGenerated:
		return silently("is ignored")
	case f == dialect.NullRefused && column.Family == value.Enum:
		return silently("is stored as the default or as 0, which makes the column unreadable unless a label has that number")
	case f == dialect.NullRefused:
		return silently("is stored as the default, zero or empty")
	case f == dialect.BadDate && column.Fraction > 7: // the ticks overflow 64 bits
		return code("407")
	case f == dialect.BadDate:
		return silently("is clamped")
	case f == dialect.OutOfRange && column.Integer:
		return silently("wraps around")
	case f == dialect.OutOfRange && column.Family == value.Float:
		return silently("becomes infinite")
	case f == dialect.OutOfRange && column.Family == value.Number:
		return code("69")
	case f == dialect.TooLong:
		return code("131")
	case f == dialect.BadLabel:
		return code("691")
	}
	return dialect.Reaction{}
}
