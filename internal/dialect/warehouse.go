package dialect

import (
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// KeyToLayout turns a table's primary key into its layout, since a warehouse has no constraints.
func KeyToLayout(t *schema.Table) {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}

	if key := t.PrimaryKey(); key != nil {
		if t.Layout.Rows == schema.Appends {
			t.Layout.Rows = schema.Replaces
		}
		t.Layout.Key = catalog.Parts(key.Columns, nil)
		for _, name := range key.Columns {
			if c := t.Column(name); c != nil {
				c.NotNull = true
			}
		}
	}
	t.Constraints = nil
}

// Role is the part that a column has in a warehouse table's layout, as a message names it.
type Role string

// The roles.
const (
	NoRole         Role = ""
	InKey          Role = "key"
	InPartitionKey Role = "partition key"
	InBucketKey    Role = "bucket key"
	InSortKey      Role = "sort key"
)

// LayoutRole names the part of a warehouse table's layout that depends on a column.
func LayoutRole(t *schema.Table, column string) Role {
	layout := t.Layout
	switch {
	case layout == nil:
		return NoRole
	case catalog.Uses(layout.Key, column):
		return InKey
	case catalog.Uses(layout.PartitionBy, column) || catalog.InPartitionKey(t, column):
		return InPartitionKey
	case catalog.Uses(layout.BucketBy, column):
		return InBucketKey
	case catalog.Uses(layout.SortBy, column):
		return InSortKey
	}
	return NoRole
}

// AffectedColumn returns the column that a change drops, renames or redefines, as it is and as it would be.
// For any other change old is nil, and for a drop after has no name.
func AffectedColumn(t *schema.Table, op change.Op) (old *schema.Column, after schema.Column) {
	switch op := op.(type) {
	case change.AlterColumn:
		old = t.Column(op.Name)
		if old != nil {
			after = op.Applied(*old)
		}
	case change.RenameColumn:
		old = t.Column(op.From)
		if old != nil {
			after = *old
			after.Name = op.To
		}
	case change.DropColumn:
		old = t.Column(op.Name)
	}
	return old, after
}
