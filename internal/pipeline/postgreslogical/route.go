package postgreslogical

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func (s *subscription) route(table *schema.Table) pipeline.Route {
	listed := s.listing(table)
	refresh := pipeline.Tell("on the target, ALTER SUBSCRIPTION ... REFRESH PUBLICATION, " +
		"with the table empty so that its rows are copied")
	if len(s.found) > 0 {
		refresh = []pipeline.Step{s.offerRefresh(s.takerOf(listing{publication: s.publications[0].definition.Name}))}
	}
	// The publication that is assumed has no name.
	name := strings.TrimSpace(publicationObject(cmp.Or(listed.publication, s.publications[0].definition.Name)))
	stage := pipeline.Stage{
		Role:   pipeline.Captures,
		Name:   name,
		Passes: listed.published,
		Fix:    append([]pipeline.Step{s.publish(table)}, refresh...),
	}

	route := pipeline.Route{
		Stages:      []pipeline.Stage{stage},
		InsertsOnly: !listed.needsIdentity(),
		Problems: slices.Concat(
			s.identityConflicts(table, listed),
			s.unsentIdentity(table, listed),
			s.unlistedColumns(table, listed),
			s.missingLeaves(table, listed),
			s.unsubscribed(table, listed),
		),
	}
	// A subscriber looks a table up under the publisher's own schema name.
	if table.Schema != "" {
		route.Deliveries = []pipeline.Delivery{{Target: schema.Name{Schema: table.Schema}}}
	}
	if !slices.Contains(listed.rowFilters, "") && len(listed.rowFilters) > 0 {
		route.Filters = []pipeline.RowFilter{{Condition: dialect.AnyOf(listed.rowFilters), IsSQL: true}}
	}
	if len(listed.columns) > 0 {
		route.Omits = listed.omitsColumn
	}
	return route
}

// publish is the step that adds a table to the first publication.
func (s *subscription) publish(table *schema.Table) pipeline.Step {
	op := change.Publish{
		Action: change.AddToPublication,
		Publication: schema.Publication{
			Name:   s.publications[0].definition.Name,
			Tables: []schema.PublishedTable{{Table: table.ID()}},
		},
	}
	return pipeline.Step{On: pipeline.OnSource, Op: op, Why: "the publication lists its tables"}
}

// logged asks for no identity where only inserts are published.
func (s *subscription) logged(table *schema.Table, logged dialect.Logged) dialect.Logged {
	if listed := s.listing(table); listed.published && !listed.needsIdentity() {
		logged.All = true
	}
	return logged
}
