package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// Scope is the tables that the flags select.
type Scope struct {
	schemas []string
	include glob.Tables
	exclude glob.Tables
}

// Covers reports whether a table is selected. The empty name, which a gap has if it could hide any table, always is.
func (s Scope) Covers(table schema.Name) bool {
	if table.Name == "" {
		return true
	}
	isIncluded := s.include.Empty() || s.include.Has(table.Schema, table.Name)
	return s.coversSchema(table.Schema) && isIncluded && !s.exclude.Has(table.Schema, table.Name)
}

func (s Scope) coversSchema(name string) bool {
	if name == "" || len(s.schemas) == 0 {
		return true
	}
	return slices.ContainsFunc(s.schemas, func(wanted string) bool { return strings.EqualFold(wanted, name) })
}

// ReadScoped reads one source, and keeps the tables that the flags select. The
// configured scope does not apply, since it belongs to a comparison.
func (r *Runner) ReadScoped(ctx context.Context, location string) (*schema.Catalog, Scope, error) {
	j, err := r.newJob(config.Settings{}, config.Sides{Source: location})
	if err != nil {
		return nil, Scope{}, err
	}
	catalog, _, err := j.load(ctx)
	if err != nil {
		return nil, Scope{}, err
	}

	scope := Scope{
		schemas: j.source.Schemas,
		include: glob.NewTables(j.settings.options.Tables),
		exclude: glob.NewTables(j.settings.options.Exclude),
	}
	catalog.Tables = slices.DeleteFunc(catalog.Tables, func(table *schema.Table) bool { return !scope.Covers(table.ID()) })
	catalog.Gaps = slices.DeleteFunc(catalog.Gaps, func(gap schema.Gap) bool { return !scope.Covers(gap.Table) })

	// A live database may really be empty, as at the start of its history.
	isEmpty := len(catalog.Tables) == 0 && len(catalog.Gaps) == 0
	mayBeEmpty := j.source.IsLive() && scope.include.Empty()
	if isEmpty && !mayBeEmpty {
		return nil, Scope{}, fmt.Errorf("no table of %s is in scope; check --table, --exclude and --schema", catalog.Name)
	}
	return catalog, scope, nil
}
