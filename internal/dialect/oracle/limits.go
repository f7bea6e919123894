package oracle

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// withTimeZone ends the type of a timestamp that keeps its offset.
const withTimeZone = " WITH TIME ZONE"

func isLOB(c *schema.Column) bool { return strings.HasSuffix(c.Type, "LOB") }

func keepsOffset(c *schema.Column) bool { return strings.HasSuffix(c.Type, withTimeZone) }

func nameLimit(cat *schema.Catalog) int {
	const (
		shortNameBytes = 30
		longNameBytes  = 128
	)
	if olderThan(cat, longNamesRelease) {
		return shortNameBytes
	}
	return longNameBytes
}

// refuses says why Oracle will not make a change to a table that has rows, or "".
func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AlterColumn:
		return refusesColumn(w, op)
	case change.AddConstraint:
		return refusesConstraint(w.Table, op.Constraint)
	case change.AddPartition:
		return refusesPartition(w.Table.Partitioning, op)
	}
	return ""
}

func refusesColumn(w dialect.Writer, op change.AlterColumn) string {
	old := w.Table.Column(op.Name)
	wanted := op.Applied(*old)

	becomesNullable := old.NotNull && !wanted.NotNull
	switch {
	case becomesNullable && (old.Identity != "" || old.DefaultOnNull):
		return "an identity or DEFAULT ON NULL column stays NOT NULL (ORA-30671, ORA-30666)"
	case old.Generated != wanted.Generated:
		return "a virtual column cannot become a stored one (ORA-54026)"
	case old.Collation != wanted.Collation && catalog.Indexed(w.Table, []string{wanted.Name}):
		return "the collation of an indexed column cannot change"
	case old.Type == wanted.Type:
		return ""
	}

	if reason := whyTypeIsFixed(w.Table, wanted.Name); reason != "" {
		return reason
	}
	return refusesConversion(w.Catalog, old, &wanted)
}

// whyTypeIsFixed names what in a table keeps a column from taking any other type, or "".
func whyTypeIsFixed(t *schema.Table, name string) string {
	if catalog.InPartitionKey(t, name) {
		return "the type of a partition key cannot change (ORA-14060)"
	}
	if virtual := catalog.GeneratedFrom(t, name); virtual != "" {
		return "the virtual column " + virtual + " uses it (ORA-54033)"
	}

	for _, index := range t.Indexes {
		isFunctionBased := catalog.PlainColumns(index.Parts) == nil
		if (isFunctionBased || index.Method == "domain") && catalog.Uses(index.Parts, name) {
			return "a function-based or domain index uses it (ORA-30556, ORA-29885)"
		}
	}
	return ""
}

func refusesConversion(cat *schema.Catalog, old, wanted *schema.Column) string {
	from := domain(cat, old)
	to := domain(cat, wanted)
	switch {
	case old.Type == "LONG" && wanted.Type == "CLOB":
		return ""
	case isLOB(old) || isLOB(wanted):
		return "a column cannot be changed to or from a LOB (ORA-22858)"
	case !storedAlike(from, to):
		return "a column with values cannot change its kind of type (ORA-01439)"
	case from.Family == value.Number && !value.Holds(from, to):
		return "precision and scale cannot be lowered while there are values (ORA-01440)"
	}
	return ""
}

// storedAlike reports whether two types differ only in their sizes.
func storedAlike(a, b value.Domain) bool {
	sameEncoding := a.Charset == b.Charset && a.Zone == b.Zone && a.Mantissa == b.Mantissa
	sameIntervalUnit := (a.Months > 0) == (b.Months > 0)
	return a.Family == b.Family && sameEncoding && sameIntervalUnit
}

func refusesConstraint(t *schema.Table, k schema.Constraint) string {
	if k.Kind == schema.Check {
		return ""
	}
	for _, name := range k.Columns {
		if c := t.Column(name); c != nil && keepsOffset(c) {
			return "a TIMESTAMP WITH TIME ZONE cannot be in a key (ORA-02329)"
		}
	}
	return ""
}

func refusesPartition(top *schema.Partitioning, op change.AddPartition) string {
	isSubpartition := op.Parent != ""
	switch {
	case !isSubpartition && top.Interval != "":
		return "an interval table takes no ADD PARTITION (ORA-14760)"
	case isSubpartition && top.Template == nil:
		return "the table has no subpartitions"
	}
	return ""
}

// design gives the key columns of a new table the nearest types that a key may have.
func design(w dialect.Writer) []string {
	var notes []string
	keyParts := slices.Concat(catalog.UniqueKeys(w.Table)...)
	for i := range w.Table.Columns {
		c := &w.Table.Columns[i]
		if !catalog.Uses(keyParts, c.Name) {
			continue
		}

		switch {
		case isLOB(c):
			c.Type = longestKeyType(c.Type)
			notes = append(notes, c.Name+" is in a key, so it is "+c.Type+" and refuses longer values")
		case keepsOffset(c):
			c.Type = strings.TrimSuffix(c.Type, withTimeZone) + " WITH LOCAL TIME ZONE"
			notes = append(notes, c.Name+" is in a key, so it keeps the instant but not the offset (ORA-02329)")
		}
	}
	return notes
}

func longestKeyType(lob string) string {
	if lob == "BLOB" {
		return "RAW(2000)"
	}
	return "VARCHAR2(4000 BYTE)"
}

// reorder moves columns to the end by hiding them and showing them again.
func reorder(w dialect.Writer, order []string) []change.Op {
	if olderThan(w.Catalog, invisibleColumnsRelease) {
		return nil
	}

	// The first names need no move, as far as the table has them in that order.
	inOrder := 0
	for _, name := range catalog.ColumnNames(w.Table) {
		if inOrder < len(order) && name == order[inOrder] {
			inOrder++
		}
	}

	var ops []change.Op
	for _, name := range order[inOrder:] {
		if w.Table.Column(name).Invisible {
			continue
		}
		hide := change.AlterColumn{Name: name, Invisible: new(true)}
		show := change.AlterColumn{Name: name, Invisible: new(false)}
		ops = append(ops, hide, show)
	}
	return ops
}
