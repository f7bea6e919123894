package goldengate

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func conditionIn(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		// The lexer takes <= and <> for two marks.
		if endsOperator := i > 0 && t.is("=", ">") && tokens[i-1].is("<", ">"); !endsOperator {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return strings.TrimSpace(text.String())
}

// rowFilters is what some statements let through between them.
// Those that share the rows out by @RANGE are taken to cover them all.
func rowFilters(selections []selection) []pipeline.RowFilter {
	var alternatives []string
	for _, selected := range selections {
		s := selected.statement
		if !s.hasFilter || s.share.total > 0 && len(s.conditions) == 1 {
			return nil
		}
		alternatives = append(alternatives, dialect.AllOf(s.conditions...))
	}
	return []pipeline.RowFilter{{Condition: dialect.AnyOf(alternatives)}}
}

// filterDeliveries gives each delivery the filters of all the MAPs into its table.
func (r *router) filterDeliveries(selections []selection) {
	for i := range r.route.Deliveries {
		delivery := &r.route.Deliveries[i]
		delivery.Filters = rowFilters(slices.DeleteFunc(slices.Clone(selections), func(selected selection) bool {
			return selected.statement.targetFor(r.name, r.deployment.folding) != delivery.Target
		}))
	}
}
