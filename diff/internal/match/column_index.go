package match

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// ColumnIndex finds a table's columns by names that may be in another case.
type ColumnIndex struct {
	table  *schema.Table
	byName map[string][]int
}

// IndexColumns indexes a table's columns.
func IndexColumns(t *schema.Table) *ColumnIndex {
	index := &ColumnIndex{table: t, byName: make(map[string][]int, len(t.Columns))}
	for i := range t.Columns {
		name := strings.ToLower(t.Columns[i].Name)
		index.byName[name] = append(index.byName[name], i)
	}
	return index
}

// Find returns the position of the column with the exact name, or else of all that match ignoring case.
func (x *ColumnIndex) Find(name string) []int {
	candidates := x.byName[strings.ToLower(name)]
	for i, position := range candidates {
		if x.table.Columns[position].Name == name {
			return candidates[i : i+1]
		}
	}
	return candidates
}

// HasCaseTwin reports whether two columns have this name but for its case.
func (x *ColumnIndex) HasCaseTwin(name string) bool {
	return len(x.byName[strings.ToLower(name)]) > 1
}

// FindColumn returns the column with the exact name, or else the first that matches ignoring case, or nil.
func FindColumn(t *schema.Table, name string) *schema.Column {
	if exact := t.Column(name); exact != nil {
		return exact
	}
	for i := range t.Columns {
		if strings.EqualFold(t.Columns[i].Name, name) {
			return &t.Columns[i]
		}
	}
	return nil
}

// resolveColumns returns the columns of a setting as the table spells them, without those that it lacks.
func resolveColumns(t *schema.Table, names []string) []string {
	var resolved []string
	index := IndexColumns(t)
	for _, name := range names {
		if found := index.Find(name); len(found) > 0 {
			resolved = append(resolved, t.Columns[found[0]].Name)
		}
	}
	return resolved
}

// UsedColumns lists the columns that a key names, or mentions in its expressions.
func UsedColumns(t *schema.Table, parts []schema.IndexPart) []string {
	var used []string
	for i := range t.Columns {
		if name := t.Columns[i].Name; catalog.Uses(parts, name) {
			used = append(used, name)
		}
	}
	return used
}
