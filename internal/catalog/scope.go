package catalog

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// Covers returns a test of whether a table is in all of the scopes.
// The empty name, which a gap has if it could hide any table, always is.
func Covers(scopes []schema.Scope) func(schema.Name) bool {
	selections := make([]selection, len(scopes))
	for i, scope := range scopes {
		selections[i] = selection{
			schemas: scope.Schemas,
			include: glob.NewTables(scope.Tables),
			exclude: glob.NewTables(scope.Exclude),
		}
	}

	return func(table schema.Name) bool {
		leavesOut := func(s selection) bool { return !s.has(table) }
		return table.Name == "" || !slices.ContainsFunc(selections, leavesOut)
	}
}

// selection is a scope with its globs compiled.
type selection struct {
	schemas []string
	include glob.Tables
	exclude glob.Tables
}

func (s selection) has(table schema.Name) bool {
	isIncluded := s.include.Empty() || s.include.Has(table.Schema, table.Name)
	return s.hasSchema(table.Schema) && isIncluded && !s.exclude.Has(table.Schema, table.Name)
}

func (s selection) hasSchema(name string) bool {
	if name == "" || len(s.schemas) == 0 {
		return true
	}
	return slices.ContainsFunc(s.schemas, func(wanted string) bool { return strings.EqualFold(wanted, name) })
}
