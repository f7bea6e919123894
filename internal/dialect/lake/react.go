package lake

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// icebergReact takes every faulty write to fail, with an error that depends on the writer.
var icebergReact = dialect.Codes(nil)

// paimonReact assumes the worse, because a writer casts values to the table's types.
func paimonReact(fault dialect.Fault, _ value.Domain) dialect.Reaction {
	if fault == dialect.TooLong || fault == dialect.OutOfRange {
		return dialect.Reaction{Silently: "fails the write or is cut by the writer's cast"}
	}
	return dialect.Reaction{}
}
