package match

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// withinLimits takes the losses of a source column's type, and leaves those of the values that the column can really hold.
// It also returns the set of those values.
func (p *Pair) withinLimits(source *schema.Column, to *value.Domain, losses []value.Loss) (*value.Domain, []value.Loss) {
	side := p.comparison.Source
	from := side.Domain(source)
	if len(losses) == 0 {
		return from, nil
	}

	if limits := side.Limits(p.Source, source); limits != nil {
		from, losses = checkedLosses(limits, *from, *to, losses)
	}
	if source.Identity != "" && from.Family == value.Number {
		losses = countedLosses(source.Identity, from, to, losses)
	}
	slices.SortStableFunc(losses, func(a, b value.Loss) int { return cmp.Compare(b.Grade, a.Grade) })
	return from, losses
}

func checkedLosses(limits *value.Limits, declared, to value.Domain, ofType []value.Loss) (*value.Domain, []value.Loss) {
	from := limits.Narrow(declared)
	losses := value.Fit(from, to)
	// A list of texts is a set of labels only where that says more than the text's own loss.
	if from.Family != declared.Family && len(losses) > 0 && losses[0].Aspect == value.Kind {
		from = declared
		losses = slices.Clone(ofType)
	}

	var kept []value.Loss
	for _, loss := range losses {
		isIntoJSON := loss.Aspect == value.Kind && to.Family == value.JSON
		switch {
		case isIntoJSON && limits.JSON == value.StrictJSON:
			continue
		case isIntoJSON && limits.JSON == value.LaxJSON:
			loss.Grade = value.Rare
			loss.Detail = "is checked only for lax JSON on the source, and has to be strict JSON on the target"
		}
		loss.Example = limits.Example(loss, from, to)
		kept = append(kept, loss)
	}
	return &from, kept
}

// countedLosses allows for a column that a counter fills: with whole numbers, and never with 2^63 of them.
func countedLosses(identity schema.Identity, from, to *value.Domain, losses []value.Loss) []value.Loss {
	// Where a statement may bring its own value, only a type with no scale of its own is taken to be left to the counter.
	if identity != schema.IdentityAlways && from.Scale != value.AnyScale {
		return losses
	}
	outlastsCounter := value.Holds(value.Int(64, true), *to)

	losses = slices.Clone(losses)
	for i := range losses {
		loss := &losses[i]
		if loss.Aspect == value.Scale && to.Scale >= 0 || loss.Aspect == value.Range && outlastsCounter {
			loss.Grade = value.Edge
		}
	}
	return losses
}
