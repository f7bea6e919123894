package postgreslogical

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

type publication struct {
	schema.Publication
	tables map[schema.Name]schema.PublishedTable
}

func full(name schema.Name) schema.Name {
	return schema.Name{Schema: cmp.Or(name.Schema, "public"), Name: name.Name}
}

func indexed(p schema.Publication) publication {
	tables := map[schema.Name]schema.PublishedTable{}
	for _, t := range p.Tables {
		tables[full(t.Table)] = t
	}
	return publication{p, tables}
}

func partitionsOf(t *schema.Table, leavesOnly bool) (names []schema.Name) {
	catalog.EachLevel(t.Partitioning, func(level *schema.Partitioning) {
		for _, p := range level.Partitions {
			if p.Sub == nil || !leavesOnly {
				names = append(names, full(schema.Name{Schema: cmp.Or(p.Schema, t.Schema), Name: p.Name}))
			}
		}
	})
	return names
}

func omissions(p schema.Publication) []pipeline.Problem {
	omitted := strings.Join(slices.DeleteFunc(slices.Clone(p.Omits), func(op string) bool { return op == "truncate" }), ", ")
	if omitted == "" {
		return nil
	}
	return []pipeline.Problem{{Kind: pipeline.LeavesOut, Doubtful: true, Object: "publication " + p.Name, Source: omitted,
		Message: fmt.Sprintf("Publication %s leaves out %s, so those changes never reach the target.", p.Name, omitted)}}
}

// listing is how the publications together send one table.
type listing struct {
	found, viaRoot bool
	by, where      string
	columns, omits []string
}

func (l listing) sends(operation string) bool { return l.found && !slices.Contains(l.omits, operation) }

func (s *subscription) listing(t *schema.Table) (l listing) {
	name := full(t.ID())
	for _, p := range s.publications {
		entry, named := p.tables[name]
		if !named && !p.AllTables && !slices.Contains(p.Schemas, name.Schema) &&
			!slices.ContainsFunc(partitionsOf(t, false), func(leaf schema.Name) bool { _, listed := p.tables[leaf]; return listed }) {
			continue
		}
		if !l.found {
			l = listing{found: true, by: p.Name, omits: slices.Clone(p.Omits)}
		}
		l.omits = slices.DeleteFunc(l.omits, func(op string) bool { return !slices.Contains(p.Omits, op) })
		if l.viaRoot = l.viaRoot || p.ViaRoot || s.viaRoot; len(entry.Columns) > 0 || entry.Where != "" {
			l.by, l.columns, l.where = p.Name, entry.Columns, entry.Where
		}
	}
	return l
}

// logged asks for no identity where only inserts are published.
func (s *subscription) logged(t *schema.Table, logged dialect.Logged) dialect.Logged {
	if l := s.listing(t); l.found && !l.sends("update") && !l.sends("delete") {
		logged.All = true
	}
	return logged
}

func (s *subscription) publish(t *schema.Table) []pipeline.Step {
	op := change.Publish{Action: change.AddToPublication, Publication: schema.Publication{Name: s.publications[0].Name, Tables: []schema.PublishedTable{{Table: t.ID()}}}}
	return append([]pipeline.Step{{On: pipeline.OnSource, Op: op, Why: "the publication lists its tables"}},
		pipeline.Tell("on the target, ALTER SUBSCRIPTION ... REFRESH PUBLICATION, with the table empty so that its rows are copied")...)
}

func (s *subscription) route(t *schema.Table) pipeline.Route {
	l := s.listing(t)
	route := pipeline.Route{Stages: []pipeline.Stage{{Role: pipeline.Captures, Name: strings.TrimSpace("publication " + cmp.Or(l.by, s.publications[0].Name)), Passes: l.found, Fix: s.publish(t)}}}
	route.InsertsOnly = !l.sends("update") && !l.sends("delete")
	// A subscriber looks a table up under the publisher's own schema name.
	if t.Schema != "" {
		route.Deliveries = []pipeline.Delivery{{Target: schema.Name{Schema: t.Schema}}}
	}
	if len(l.columns) > 0 {
		route.Omits = func(column string) bool { return !slices.Contains(l.columns, column) }
	}
	route.Problems = slices.Concat(s.identityConflicts(t, l), s.unlisted(t, l), s.missingLeaves(t, l))
	return route
}

// identityConflicts finds the column lists and row filters that make the source refuse updates.
func (s *subscription) identityConflicts(t *schema.Table, l listing) []pipeline.Problem {
	logged, why := s.Source.Log.Table(s.Source.Catalog, t), ""
	for _, name := range catalog.ColumnNames(t) {
		inIdentity := logged.All || slices.Contains(logged.Columns, name)
		if len(l.columns) > 0 && inIdentity && !slices.Contains(l.columns, name) {
			why = "its column list leaves out " + name + ", which is in the replica identity"
		} else if !inIdentity && catalog.Mentions(l.where, name) {
			why = "its row filter uses " + name + ", which is not in the replica identity"
		}
	}
	if len(l.columns) > 0 && logged.All {
		why = "it has a column list, and the table has REPLICA IDENTITY FULL"
	}
	if why == "" || !l.sends("update") && !l.sends("delete") {
		return nil
	}
	return []pipeline.Problem{{Kind: pipeline.BreaksIdentity, Stops: true, Object: "publication " + l.by, Source: logged.State,
		Message: fmt.Sprintf("%s is in publication %s, and %s. The source refuses every UPDATE and DELETE on it.", t.Name, l.by, why),
		Fix:     pipeline.Tell("change publication %s, or the replica identity of %s, so that they agree", l.by, t.Name)}}
}

// unlisted finds the columns that both sides have and a column list leaves out.
func (s *subscription) unlisted(t *schema.Table, l listing) (problems []pipeline.Problem) {
	target := s.targets[full(t.ID())]
	for i := 0; target != nil && len(l.columns) > 0 && i < len(t.Columns); i++ {
		if c := &t.Columns[i]; c.Generated == "" && !slices.Contains(l.columns, c.Name) && target.Column(c.Name) != nil {
			problems = append(problems, pipeline.Problem{Kind: pipeline.LeavesOut, Doubtful: true, Column: c.Name, Object: "publication " + l.by, Source: "not listed",
				Message: fmt.Sprintf("%s is on both sides, but not in the column list of publication %s, so its values never arrive.", c.Name, l.by),
				Fix:     pipeline.Tell("add %s to the column list with ALTER PUBLICATION %s SET TABLE, naming all its tables", c.Name, l.by)})
		}
	}
	return problems
}

// missingLeaves applies where partitions are sent under their own names.
func (s *subscription) missingLeaves(t *schema.Table, l listing) []pipeline.Problem {
	if l.viaRoot || s.Target.Catalog == nil {
		return nil
	}
	var missing []string
	for _, leaf := range partitionsOf(t, true) {
		if s.targets[leaf] == nil {
			missing = append(missing, leaf.Name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return []pipeline.Problem{{Kind: pipeline.NeedsPartition, Stops: true, Object: missing[0], Source: "partition", Target: "absent",
		Message: fmt.Sprintf("%s sends rows under its partitions' own names, and the target has no %s%s. Such a row stops the subscription.", t.Name, missing[0],
			dialect.When(len(missing) > 1, fmt.Sprintf(" and %d more", len(missing)-1))),
		Fix: pipeline.Tell("give the target partitions of those names, or set publish_via_partition_root = true on the publication")}}
}
