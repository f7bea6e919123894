package clickhouse

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// The server's errors, under its own names for them.
const (
	unknownTable         = "ClickHouse 60"
	argumentOutOfBound   = "ClickHouse 69"
	tooLargeStringSize   = "ClickHouse 131"
	decimalOverflow      = "ClickHouse 407"
	unknownElementOfEnum = "ClickHouse 691"
)

// finestClampedFraction is the most decimals of a second at which any date's ticks fit in 64 bits.
const finestClampedFraction = 7

// react is what JSONEachRow does with default settings; other formats and drivers may differ.
func react(fault dialect.Fault, column value.Domain) dialect.Reaction {
	switch fault {
	case dialect.NoTable:
		return dialect.Reaction{Code: unknownTable}
	case dialect.NoColumn:
		return dialect.Reaction{Silently: "is dropped"}
	case dialect.WritesGenerated:
		return dialect.Reaction{Silently: "is ignored"}
	case dialect.NullRefused:
		if column.Family == value.Enum {
			return dialect.Reaction{
				Silently: "is stored as the default or as 0, which makes the column unreadable unless a label has that number",
			}
		}
		return dialect.Reaction{Silently: "is stored as the default, zero or empty"}
	case dialect.BadDate:
		if column.Fraction > finestClampedFraction {
			return dialect.Reaction{Code: decimalOverflow}
		}
		return dialect.Reaction{Silently: "is clamped"}
	case dialect.OutOfRange:
		return reactToOutOfRange(column)
	case dialect.TooLong:
		return dialect.Reaction{Code: tooLargeStringSize}
	case dialect.BadLabel:
		return dialect.Reaction{Code: unknownElementOfEnum}
	}
	return dialect.Reaction{}
}

func reactToOutOfRange(column value.Domain) dialect.Reaction {
	switch {
	case column.Integer:
		return dialect.Reaction{Silently: "wraps around"}
	case column.Family == value.Float:
		return dialect.Reaction{Silently: "becomes infinite"}
	case column.Family == value.Number:
		return dialect.Reaction{Code: argumentOutOfBound}
	}
	return dialect.Reaction{}
}
