package change

import (
	"errors"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// OrderBy gives a warehouse table a new sort key or, if it lists all columns, puts them in that order.
type OrderBy struct {
	Columns []string
	// SortsOnly names the kind of storage whose columns keep their order even so.
	SortsOnly string
}

func (OrderBy) op() {}

func (op OrderBy) applyTo(e *Editor, table *schema.Table) error {
	names, err := e.resolveColumns(table, op.Columns)
	if err != nil {
		return err
	}
	if len(slices.Compact(sorted(names))) < len(names) {
		return errors.New("ORDER BY lists a column twice")
	}
	if table.Layout == nil {
		return errors.New("the table has no sort key")
	}

	layout := table.Layout
	if len(names) < len(table.Columns) || op.SortsOnly != "" && table.Storage == op.SortsOnly {
		// Without a Key, SortBy holds the table's key columns, and those stay.
		if len(layout.Key) > 0 {
			layout.SortBy = catalog.Parts(names, nil)
		}
		return nil
	}

	places := make(map[string]int, len(names))
	for at, name := range names {
		places[name] = at
	}
	slices.SortFunc(table.Columns, func(a, b schema.Column) int { return places[a.Name] - places[b.Name] })

	// Key columns lead the table, in the key's order.
	key := layout.Key
	if len(key) == 0 {
		key = layout.SortBy
	}
	slices.SortFunc(key, func(a, b schema.IndexPart) int { return places[a.Column] - places[b.Column] })
	return nil
}

// Rebucket gives a warehouse table the columns by which its rows are spread. With none they are spread at random.
type Rebucket struct{ Columns []string }

func (Rebucket) op() {}

func (op Rebucket) applyTo(e *Editor, table *schema.Table) error {
	names, err := e.resolveColumns(table, op.Columns)
	if err == nil && table.Layout != nil {
		table.Layout.BucketBy = catalog.Parts(names, nil)
	}
	return err
}

// SetExpiry replaces the rule by which a warehouse table deletes old rows.
type SetExpiry struct {
	// Names are those in the rule. The ones that are no column of the table are left out.
	Names []string
	// Deletes is set when rows are removed, and not merely moved.
	Deletes bool
}

func (SetExpiry) op() {}

func (op SetExpiry) applyTo(_ *Editor, table *schema.Table) error {
	if table.Layout == nil {
		return nil
	}
	var columns []string
	for _, name := range op.Names {
		if table.Column(name) != nil && !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	table.Layout.ExpiresBy = columns
	table.Layout.DeletesOldRows = op.Deletes
	return nil
}
