package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// outcome is what becomes of old records.
type outcome struct {
	severity finding.Severity
	effect   finding.Effect
	variant  string
	message  string
}

func (o outcome) finding(source, target string) *finding.Finding {
	return &finding.Finding{
		Severity: o.severity,
		Effect:   o.effect,
		Variant:  o.variant,
		Source:   source,
		Target:   target,
		Message:  o.message,
	}
}

// decode says what becomes of a record of an old definition, or returns nil if nothing does.
// since has the revisions from its replacement on.
func decode(side *match.Side, old, today *schema.Table, since []schema.Revision) *finding.Finding {
	if today == nil {
		gone := outcome{finding.Error, finding.Stops, "dropped", "It is gone, so its records have no definition, and decoding fails."}
		if side.Dialect.LogNamesColumns {
			gone = outcome{finding.Warning, finding.Stops, "dropped", "It is gone, so its records have no table to go to."}
		}
		return gone.finding(finding.FactTable, finding.FactAbsent)
	}

	was := recordOf(side, old)
	is := recordOf(side, today)
	if side.Dialect.LogNamesColumns {
		return decodeByName(was, is).finding(list.Order(was.names), list.Order(is.names))
	}

	d := decoding{side: side, was: was, is: is, today: today, since: since}
	for i := range min(len(was.columns), len(is.columns)) {
		d.compare(&was.columns[i], &is.columns[i])
	}
	o := d.outcome()
	switch {
	case o.message == "":
		return nil
	case len(d.shifted) == 0 && len(d.retyped) > 0:
		// The order is the same, so the types are the fact.
		return o.finding(list.Order(was.names), list.Few(d.retyped))
	}
	return o.finding(list.Order(was.names), list.Order(is.names))
}

// record is the columns that a log record has a place for. An unused column has no type.
type record struct {
	columns []schema.Column
	names   []string
}

func recordOf(side *match.Side, t *schema.Table) record {
	var r record
	for _, column := range timeline.StoredColumns(t) {
		if column.Generated == "" || column.Stored || side.Dialect.LogsGenerated {
			r.columns = append(r.columns, column)
			r.names = append(r.names, column.Name)
		}
	}
	return r
}

func decodeByName(was, is record) outcome {
	if gone := list.Without(was.names, is.names); len(gone) > 0 {
		return outcome{finding.Warning, finding.Stops, "named", "Its records name their own columns, so nothing shifts. " +
			"They have " + list.Few(gone) + ", which a target of today's shape lacks."}
	}
	return outcome{finding.Info, finding.None, "named", "Its records name their own columns, so they still decode."}
}

// decoding reads an old record's values by position, as today's columns.
type decoding struct {
	side  *match.Side
	was   record
	is    record
	today *schema.Table
	since []schema.Revision

	// What becomes of the values, from the worst on.
	shifted  []string
	retyped  []string
	replaced []string
	widened  []string
}

// compare judges the value of an old column that is read as one of today's.
func (d *decoding) compare(from, to *schema.Column) {
	wasUnused := from.Type == ""
	// An unused column keeps its place.
	hasBecomeUnused := to.Type == "" && d.today.Column(from.Name) == nil
	hasOtherName := from.Name != to.Name
	eitherHasMoved := slices.Contains(d.is.names, from.Name) || slices.Contains(d.was.names, to.Name)

	switch {
	case wasUnused && to.Type != "":
		d.shifted = append(d.shifted, "an unused value in "+to.Name)
	case wasUnused, hasBecomeUnused:
	case hasOtherName && eitherHasMoved:
		d.shifted = append(d.shifted, from.Name+" in "+to.Name)
	case hasOtherName && !d.wasRenamed(from.Name, to.Name):
		d.replaced = append(d.replaced, from.Name+" in "+to.Name)
	case from.Type == to.Type && from.Charset == to.Charset:
	case readsAlike(d.side.Domain(from), d.side.Domain(to)):
		d.widened = append(d.widened, to.Name)
	default:
		d.retyped = append(d.retyped, fmt.Sprintf(finding.FormatRetyped, to.Name, typeWithCharset(from), typeWithCharset(to)))
	}
}

func (d *decoding) wasRenamed(from, to string) bool {
	return slices.ContainsFunc(d.since, func(revision schema.Revision) bool { return timeline.Renames(revision, from, to) })
}

func typeWithCharset(column *schema.Column) string {
	return strings.TrimSpace(column.Type + " " + column.Charset)
}

// outcome has no message if the record decodes as it did.
func (d *decoding) outcome() outcome {
	var miscount string
	if len(d.was.columns) != len(d.is.columns) {
		miscount = fmt.Sprintf("Old records have %d values for today's %d columns, so a reader that counts them fails.",
			len(d.was.columns), len(d.is.columns))
	}

	switch {
	case len(d.shifted) > 0:
		message := "With today's definition, old values land wrongly: " + list.Few(slices.Concat(d.shifted, d.replaced)) + ". " + miscount
		return outcome{finding.Error, finding.Silent, "shifted", strings.TrimSpace(message)}
	case len(d.retyped) > 0:
		return outcome{finding.Error, finding.Silent, "retyped",
			"Old values are read by another type, which alters them or fails: " + list.Few(d.retyped) + "."}
	case miscount != "":
		return outcome{finding.Error, finding.Stops, "column-count", miscount}
	case len(d.replaced) > 0:
		return outcome{finding.Warning, finding.Silent, "replaced", "Old values land under another name: " + list.Few(d.replaced) +
			". That is right after a rename, and wrong if the column was dropped and another added."}
	case len(d.widened) > 0:
		return outcome{finding.Info, finding.None, "widened", "It only widened " + list.Few(d.widened) + ", so old values still decode."}
	}
	return outcome{}
}

// readsAlike reports whether a stored value means the same under a wider type.
func readsAlike(old, wider *value.Domain) bool {
	if old.Family != wider.Family || old.Charset != wider.Charset || !value.Holds(*old, *wider) {
		return false
	}
	// Labels are stored as their numbers, and a number's top bit means something else once it has a sign.
	keepsLabels := slices.Equal(old.Labels, wider.Labels[:min(len(old.Labels), len(wider.Labels))])
	keepsSign := old.Family != value.Number || isSigned(old) == isSigned(wider)
	return keepsLabels && keepsSign
}

func isSigned(number *value.Domain) bool {
	return number.Min == nil || number.Min.Sign() < 0
}
