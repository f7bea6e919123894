package replication

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// deployment is running replication of one database.
type deployment struct {
	source, target dbtest.Database
	options        diff.Options
	// catchUp reports whether replication stopped on the way.
	catchUp func() (stopped bool)
}

func deployPostgres(t *testing.T, s scenario) deployment {
	servers := NewPostgres(t)
	subscription := servers.Target.Name // unique on the server
	servers.Source.Exec(t, s.tables()+"CREATE PUBLICATION shop FOR TABLE t")
	servers.Target.Exec(t, s.tables()+s.drift+";"+servers.Subscription(subscription, "shop"))

	pipeline := diff.Pipeline{
		Inputs:   []string{"postgres-logical"},
		Settings: map[string]string{"publication": "shop", "subscription": subscription},
	}
	return deployment{
		source:  servers.Source,
		target:  servers.Target,
		options: diff.Options{Schemas: []string{"public"}, Pipeline: pipeline},
		catchUp: func() bool { return len(servers.CatchUp(t)) > 0 },
	}
}

func deployMySQL(t *testing.T, s scenario) deployment {
	servers := NewMySQL(t, "")
	servers.Source.Exec(t, Unlogged+s.tables())
	servers.Target.Exec(t, s.tables()+s.drift)

	return deployment{
		source:  servers.Source,
		target:  servers.Target,
		options: diff.Options{Pipeline: diff.Pipeline{Inputs: []string{"mysql-replication"}}},
		catchUp: func() bool {
			stopped := false
			servers.CatchUp(t, func(string) { stopped = true })
			return stopped
		},
	}
}

func (d deployment) read(t *testing.T) (source, target *schema.Catalog) {
	source = load(t, introspect.Source{Location: d.source.URL(), Schemas: d.options.Schemas})
	target = load(t, introspect.Source{Location: d.target.URL(), Schemas: d.options.Schemas})
	return source, target
}

// hasEqualRows reports whether the target has the source's tables and no others, with the rows of all their columns.
func (d deployment) hasEqualRows(t *testing.T) bool {
	source, target := d.read(t)
	sameValue := func(a, b string) bool { return normalize(a) == normalize(b) }
	for _, table := range source.Tables {
		query := "SELECT " + strings.Join(catalog.ColumnNames(table), ", ") + " FROM " + table.Name + " ORDER BY id"
		want := d.source.Exec(t, query)
		got, err := d.target.Run(query)
		if err != nil || !slices.EqualFunc(strings.Fields(got), strings.Fields(want), sameValue) {
			return false
		}
	}
	return len(source.Tables) == len(target.Tables)
}

func (d deployment) plan(t *testing.T, s scenario) *diff.Report {
	proposal := diff.Proposal{
		Source: []string{"source.sql"},
		Files: fstest.MapFS{
			"source.sql": {Data: []byte(s.change)},
			"target.sql": {Data: []byte(s.targetChange)},
		},
	}
	if s.targetChange != "" {
		proposal.Target = []string{"target.sql"}
	}

	source, target := d.read(t)
	report, err := diff.Plan(source, target, proposal, d.options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
