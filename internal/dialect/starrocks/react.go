package starrocks

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// react is what a stream load does that is not strict and filters no rows.
func react(fault dialect.Fault, _ value.Domain) dialect.Reaction {
	switch fault {
	case dialect.NoColumn:
		return dialect.Reaction{Silently: "is ignored by the load"}
	case dialect.OutOfRange, dialect.BadValue, dialect.BadDate, dialect.TooLong:
		return dialect.Reaction{Silently: "becomes NULL in a load that is not strict"}
	case dialect.NullRefused, dialect.NoPartition:
		return dialect.Reaction{Code: `"too many filtered rows"`}
	}
	return dialect.Reaction{}
}

// dorisReact differs on long text, which Doris 4 cuts. An older release may refuse it.
func dorisReact(fault dialect.Fault, column value.Domain) dialect.Reaction {
	if fault == dialect.TooLong {
		return dialect.Reaction{Silently: "is cut in a load that is not strict"}
	}
	return react(fault, column)
}
