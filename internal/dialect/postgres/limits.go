package postgres

import (
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// refuses says why PostgreSQL will not make a change, or "".
func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AlterColumn:
		return refusesColumn(w, op)
	case change.AddConstraint:
		return refusesConstraint(w.Table, op.Constraint)
	}
	return ""
}

func refusesColumn(w dialect.Writer, op change.AlterColumn) string {
	old := w.Table.Column(op.Name)
	wanted := op.Applied(*old)
	if !wanted.NotNull && wanted.Identity != "" {
		return "an identity column stays NOT NULL"
	}
	if wanted.Type != old.Type {
		return refusesType(w, old, &wanted)
	}

	dropsNotNull := op.NotNull != nil && !wanted.NotNull
	named := w.UserType(w.Catalog, old.Type)
	if dropsNotNull && named != nil && named.NotNull {
		return "its domain is NOT NULL"
	}
	return ""
}

func forbids(w dialect.Writer, op change.Op) string {
	if alter, _ := op.(change.AlterColumn); alter.Type != nil {
		return pinsType(w.Table, alter.Name)
	}
	return ""
}

// pinsType says what keeps a column from taking any other type, or "".
func pinsType(t *schema.Table, column string) string {
	if catalog.InPartitionKey(t, column) {
		return "the type of a partition key cannot change"
	}
	if generated := catalog.GeneratedFrom(t, column); generated != "" {
		return "the generated column " + generated + " uses it"
	}
	return ""
}

func refusesType(w dialect.Writer, old, wanted *schema.Column) string {
	if why := pinsType(w.Table, old.Name); why != "" {
		return why
	}

	changesFamily := w.Domain(w.Catalog, old).Family != w.Domain(w.Catalog, wanted).Family
	if changesFamily && inExpression(w.Table, old.Name) {
		return "a check or an index has an expression that was written for its present type"
	}
	return ""
}

// inExpression reports whether an expression of a constraint or an index names the column.
func inExpression(t *schema.Table, name string) bool {
	for _, k := range t.Constraints {
		if catalog.Mentions(k.Expression, name) {
			return true
		}
	}
	for _, index := range t.Indexes {
		if catalog.Mentions(index.Where, name) {
			return true
		}
		for _, part := range index.Parts {
			if catalog.Mentions(part.Expression, name) {
				return true
			}
		}
	}
	return false
}

func refusesConstraint(t *schema.Table, k schema.Constraint) string {
	withOnlyThisKey := &schema.Table{
		Columns:      t.Columns,
		Partitioning: t.Partitioning,
		Constraints:  []schema.Constraint{k},
	}
	if !catalog.KeysHoldPartitionColumns(withOnlyThisKey) {
		return "a key must hold every partition column"
	}
	return ""
}

// design gives up a new table's partitions where it could not keep its keys with them.
func design(w dialect.Writer) []string {
	if catalog.KeysHoldPartitionColumns(w.Table) {
		return nil
	}
	w.Table.Partitioning = nil
	return []string{"it is not partitioned, because a key would have to hold the partition columns"}
}

// reorder has nothing to offer, since PostgreSQL cannot move a column.
func reorder(dialect.Writer, []string) []change.Op { return nil }
