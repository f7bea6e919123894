package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/shell"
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
	j, err := r.newJob(config.Settings{Encoding: r.Config.Settings.Encoding}, config.Sides{Source: location})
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
		err := fmt.Errorf("no table of %s is in scope; check --table, --exclude and --schema", catalog.Name)
		return nil, Scope{}, j.settings.lists.Explain(err)
	}
	j.recordScope(catalog)
	return catalog, scope, nil
}

// recordScope says in a catalog that it may be only a part, if a flag has selected tables.
func (j *job) recordScope(catalog *schema.Catalog) {
	scope := schema.Scope{
		Schemas:    j.source.Schemas,
		Tables:     j.settings.options.Tables,
		TablesFrom: j.settings.tablesFrom,
		Exclude:    j.settings.options.Exclude,
	}
	flags := slices.Concat(
		asFlags("--schema", scope.Schemas),
		asFlags("--table", j.runner.Flags.Settings.Tables),
		asFlags("--tables-from", scope.TablesFrom),
		asFlags("--exclude", scope.Exclude),
	)
	if len(flags) == 0 {
		return
	}

	catalog.Scopes = append(catalog.Scopes, scope)
	catalog.Caveats = append(catalog.Caveats, schema.Caveat{
		What:  "tables outside the snapshot's scope",
		Why:   "it was taken with " + strings.Join(flags, " "),
		Topic: schema.AboutScope,
	})
	catalog.Caveats = append(catalog.Caveats, j.settings.caveats...)
}

// mostShown keeps a caveat to a line or two. The snapshot has all the values.
const mostShown = 5

func asFlags(flag string, values []string) []string {
	var words []string
	for _, value := range values[:min(len(values), mostShown)] {
		words = append(words, shell.Join(flag, value))
	}
	if len(values) > mostShown {
		words = append(words, fmt.Sprintf("(and %d more)", len(values)-mostShown))
	}
	return words
}
