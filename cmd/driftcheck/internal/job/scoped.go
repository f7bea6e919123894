package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/text/shell"
	"github.com/driftcheck/driftcheck/schema"
)

// ReadScoped reads one source, and keeps the tables that the flags select. The
// configured scope does not apply, since it belongs to a comparison.
func (r *Runner) ReadScoped(ctx context.Context, location string) (*schema.Catalog, error) {
	j, err := r.newJob(config.Settings{Encoding: r.Config.Settings.Encoding}, config.Sides{Source: location})
	if err != nil {
		return nil, err
	}
	read, _, err := j.load(ctx)
	if err != nil {
		return nil, err
	}

	j.recordScope(read)
	covers := catalog.Covers(read.Scopes)
	read.Tables = slices.DeleteFunc(read.Tables, func(table *schema.Table) bool { return !covers(table.ID()) })
	read.Gaps = slices.DeleteFunc(read.Gaps, func(gap schema.Gap) bool { return !covers(gap.Table) })
	if definitions := read.Definitions; definitions != nil {
		definitions.List = slices.DeleteFunc(definitions.List, func(d schema.Definition) bool {
			return !covers(schema.Name{Schema: d.Schema, Name: cmp.Or(d.Table, d.Name)})
		})
	}

	// A live database may really be empty, as at the start of its history.
	isEmpty := len(read.Tables) == 0 && len(read.Gaps) == 0
	mayBeEmpty := j.source.IsLive() && len(j.settings.options.Tables) == 0
	if isEmpty && !mayBeEmpty {
		err := fmt.Errorf("no table of %s is in scope; check --table, --exclude and --schema", read.Name)
		return nil, j.settings.lists.Explain(err)
	}
	return read, nil
}

// recordScope says in a catalog that it may be only a part, if a flag has selected tables.
func (j *job) recordScope(read *schema.Catalog) {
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

	read.Scopes = append(read.Scopes, scope)
	read.Caveats = append(read.Caveats, schema.Caveat{
		What:  "tables outside the snapshot's scope",
		Why:   "it was taken with " + strings.Join(flags, " "),
		Topic: schema.AboutScope,
	})
	read.Caveats = append(read.Caveats, j.settings.caveats...)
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
