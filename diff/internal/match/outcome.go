package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// Outcome is what follows from a faulty write.
type Outcome struct {
	Effect finding.Effect
	// Text is the rest of a sentence such as "A larger value ...".
	Text string
}

// Outcome asks the target's engine, then the pipeline, what a fault that concerns no one column leads to.
func (p *Pair) Outcome(fault dialect.Fault) Outcome {
	return p.OutcomeIn(fault, &value.Domain{})
}

// OutcomeIn is Outcome for a write into a target column with this domain.
func (p *Pair) OutcomeIn(fault dialect.Fault, column *value.Domain) Outcome {
	c := p.comparison
	delivery := &p.Destination.Delivery
	reaction := c.Pipeline.React(fault, delivery, c.Target.Dialect.React(fault, *column))
	isThisError := func(number int) bool { return strings.HasSuffix(reaction.Code, fmt.Sprintf("%05d", number)) }

	var silently string
	switch {
	case reaction.Silently != "":
		silently = reaction.Silently + ", with no error"
	case delivery.HidesErrors != "":
		silently = "makes " + c.Applier() + " discard the row, because of " + delivery.HidesErrors
	case slices.ContainsFunc(delivery.HiddenCodes, isThisError):
		silently = "makes " + c.Applier() + " discard the row, as it is told to for " + reaction.Code
	case delivery.HidesDuplicates != "" && fault == dialect.Duplicate:
		silently = "overwrites the other row, because of " + delivery.HidesDuplicates
	default:
		return Outcome{Effect: finding.Stops, Text: c.StopsWith(reaction.Code)}
	}
	return Outcome{Effect: finding.Silent, Text: silently}
}

// Applier names what writes to the target, as in "stops Replicat".
func (c *Comparison) Applier() string {
	return cmp.Or(c.Pipeline.Applier, "replication")
}

// Stops completes a sentence such as "The first row ...".
func (c *Comparison) Stops() string {
	return "stops " + c.Applier()
}

// StopsWith is Stops with the error's code, if that is known.
func (c *Comparison) StopsWith(code string) string {
	if code == "" {
		return c.Stops()
	}
	return c.Stops() + " with " + code
}
