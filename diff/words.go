package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// someOf names the first few of a list.
func someOf(names []string) string {
	switch {
	case len(names) == 0 || len(names) == 1 && names[0] == "":
		return "none that is named"
	case len(names) > 6:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:5], ", "), len(names)-5)
	}
	return strings.Join(names, ", ")
}

func inParens(names []string) string { return "(" + strings.Join(names, ", ") + ")" }

// choose picks one of two values.
func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// consequence says what follows from a faulty write, as the rest of a sentence
// such as "A larger value ...".
func (r *run) consequence(f dialect.Fault, column *value.Domain, d *pipeline.Delivery) (Effect, string) {
	reaction := r.tgt.React(f, *cmp.Or(column, &value.Domain{}))
	if r.flow.React != nil {
		reaction = r.flow.React(f, d, reaction)
	}
	switch {
	case reaction.Silently != "":
		return Silent, reaction.Silently + ", with no error"
	case d.Discards != "":
		return Silent, "makes " + r.applier() + " discard the row, because of " + d.Discards
	case slices.ContainsFunc(d.DiscardsCodes, func(n int) bool { return strings.HasSuffix(reaction.Code, fmt.Sprintf("%05d", n)) }):
		return Silent, "makes " + r.applier() + " discard the row, as it is told to for " + reaction.Code
	case d.Collides != "" && f == dialect.Duplicate:
		return Silent, "overwrites the other row, because of " + d.Collides
	}
	return Stops, r.stops(reaction.Code)
}

func (r *run) applier() string { return cmp.Or(r.flow.Applier, "replication") }

func (r *run) stops(code string) string {
	return "stops " + r.applier() + dialect.When(code != "", " with "+code)
}
