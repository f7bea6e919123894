package oracle

import (
	"cmp"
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

const withLocalTimeZone = " WITH LOCAL TIME ZONE"

func isLOB(c *schema.Column) bool { return strings.HasSuffix(c.Type, "LOB") }

func isLong(c *schema.Column) bool { return strings.HasPrefix(c.Type, "LONG") }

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
	case change.SetInterval:
		return refusesInterval(w.Table.Partitioning, op.Interval)
	case change.DropKey:
		return refusesDrop(w.Table, op)
	case dialect.ReplaceKey:
		return refusesDrop(w.Table, op.DropKey)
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
	return cmp.Or(refusesConversion(w.Catalog, old, &wanted), refusesInKeys(w, old, &wanted))
}

// refusesInKeys finds a foreign key or an index that cannot follow a column into its new type.
func refusesInKeys(w dialect.Writer, old, wanted *schema.Column) string {
	oldKind, _, _ := strings.Cut(old.Type, "(")
	wantedKind, _, _ := strings.Cut(wanted.Type, "(")
	if oldKind != wantedKind && isInForeignKey(w, old.Name) {
		return "neither end of a foreign key can take another data type (ORA-02267)"
	}
	widened := w.Table.Clone()
	*widened.Column(old.Name) = *wanted
	for _, key := range indexedColumnLists(widened) {
		if slices.Contains(key, old.Name) && keyBytes(w.Catalog, widened, key) > longestKey {
			return "its index would be too long for a block of 8 KB (ORA-01404)"
		}
	}
	return ""
}

func isInForeignKey(w dialect.Writer, column string) bool {
	isChild := func(k schema.Constraint) bool { return k.References != nil && slices.Contains(k.Columns, column) }
	refersToIt := func(k schema.Constraint) bool {
		return k.References != nil && k.References.Table.Name == w.Table.Name && slices.Contains(k.References.Columns, column)
	}
	if slices.ContainsFunc(w.Table.Constraints, isChild) {
		return true
	}
	// Only a key's column can be referred to, which spares most columns the search.
	return catalog.Uses(slices.Concat(catalog.UniqueKeys(w.Table)...), column) &&
		slices.ContainsFunc(w.Catalog.Tables, func(t *schema.Table) bool { return slices.ContainsFunc(t.Constraints, refersToIt) })
}

// refusesInterval finds a last bound from which months cannot be counted.
func refusesInterval(top *schema.Partitioning, interval string) string {
	const lastDayOfEveryMonth = 28
	if top == nil || len(top.Partitions) == 0 || !strings.Contains(strings.ToUpper(interval), "NUMTOYMINTERVAL") {
		return ""
	}
	for _, bound := range top.Partitions[len(top.Partitions)-1].To {
		text, _ := dialect.Unquote(bound)
		if at, isTime := value.ParseTime(text); isTime && at.Day() > lastDayOfEveryMonth {
			return "months cannot be counted from a bound after the 28th (ORA-14767)"
		}
	}
	return ""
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
		isFunctionBased := catalog.PlainColumns(index.Parts) == nil || index.Descends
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
	case availableType(cat, wanted) != wanted.Type:
		return "this release does not have that type (ORA-00902, ORA-00910)"
	case !storedAlike(from, to), isLong(old) != isLong(wanted):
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
