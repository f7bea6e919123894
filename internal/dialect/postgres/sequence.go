package postgres

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
)

// drawnSequence finds the sequence in a default, as the string that names it.
var drawnSequence = regexp.MustCompile(`(?i)nextval\s*\(+\s*('(?:[^']|'')+')`)

// advanceSequence computes the value when it runs, and never turns a sequence back.
func advanceSequence(w dialect.Writer, lag dialect.SequenceLag) []dialect.Statement {
	furthest := "GREATEST"
	last := "max"
	if lag.Descends {
		furthest = "LEAST"
		last = "min"
	}
	name := sequenceName(w, lag)
	bounds := []string{"nextval(" + name + ")"}
	if lag.Column != nil {
		bounds = append(bounds, fmt.Sprintf("(SELECT %s(%s)::bigint FROM %s)", last, quote(lag.Column.Name), w.Name()))
	}
	if lag.SourceNext != nil {
		bounds = append(bounds, lag.SourceNext.String())
	}
	sql := fmt.Sprintf("SELECT setval(%s, %s(%s))", name, furthest, strings.Join(bounds, ", "))
	return []dialect.Statement{w.Statement("", sql)}
}

func sequenceName(w dialect.Writer, lag dialect.SequenceLag) string {
	if lag.Name.Name != "" {
		return literal(w.Qualified(lag.Name))
	}
	if drawn := drawnSequence.FindStringSubmatch(lag.Column.Default); drawn != nil {
		return drawn[1]
	}
	return fmt.Sprintf("pg_get_serial_sequence(%s, %s)", literal(w.Name()), literal(lag.Column.Name))
}
