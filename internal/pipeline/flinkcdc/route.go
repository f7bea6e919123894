package flinkcdc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func (j *job) captures(names []string) bool {
	return !j.exclude.Match(names...) && (j.include.IsEmpty() || j.include.Match(names...))
}

func (j *job) route(table *schema.Table) pipeline.Route {
	names := j.qualifier.Names(table)
	if j.exclude.Match(names...) {
		return pipeline.Route{Excluded: true}
	}
	route := pipeline.Route{Stages: j.stages(table, names), KeySetting: objectPrimaryKeys, Narrows: j.narrows}

	var transformed pipeline.Delivery
	var projected []string
	if transform := j.transformOf(names); transform != nil {
		transformed = applyTransform(*transform, table, &route)
		if transform.settings.Has("filter") {
			route.Filters = []pipeline.RowFilter{{Condition: transform.settings["filter"]}}
		}
		projected = projectedNames(transform.settings[objectProjection], table)
	}
	route.Filters = append(route.Filters, j.publication.Filters(table)...)
	j.deliver(&transformed, projected)
	j.followRoutes(table, names, transformed, &route)
	route.Problems = slices.Concat(route.Problems, j.sourceLimits(table, &route), j.sinkLimits(table, &route))
	return route
}

func (j *job) stages(table *schema.Table, names []string) []pipeline.Stage {
	const restart = "restart from a savepoint with scan.newly-added-table.enabled"
	listed := pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     objectTables,
		Passes:   j.captures(names),
		Location: j.file.locate(j.file.Source),
		Fix:      pipeline.Tell("add %s to source.tables, and %s", table.ID(), restart),
	}
	stages := []pipeline.Stage{listed}
	if published, blocks := j.publication.Blocks(table); blocks {
		stages = append(stages, published)
	}
	if listed.Passes && j.missesNewTables() {
		listed.Name = objectNewTables
		listed.MissesNewTables = true
		listed.Fix = pipeline.Tell("%s, so that the job finds %s", restart, table.ID())
		stages = append(stages, listed)
	}
	return stages
}

// missesNewTables reports whether the running job reads only the tables that matched its patterns as it started.
// Without its file, that is not known.
func (j *job) missesNewTables() bool {
	const follows = "scan.binlog.newly-added-table.enabled"
	return (j.file.name != "" || j.settings.Has(follows)) && !j.settings.Is(follows, "true")
}

// transformOf returns the first transform that matches a table, which is the only one that applies to it; or nil.
func (j *job) transformOf(names []string) *rule {
	matching := slices.DeleteFunc(slices.Clone(j.transforms), func(transform rule) bool { return !transform.tables.Match(names...) })
	if len(matching) == 0 {
		return nil
	}
	first := matching[0]
	j.noteUnjudged(first)
	if len(matching) > 1 && first.settings.Has("filter") && j.release.Before(firstTransformWins) {
		j.addCaveat("the later transforms of a table", "in this release they apply to the rows that the first one's filter leaves out")
	}
	return &first
}

// followRoutes sends the transformed table down each route that matches, or else to the table of its own name.
func (j *job) followRoutes(table *schema.Table, names []string, transformed pipeline.Delivery, route *pipeline.Route) {
	for _, r := range j.routes {
		target, matches := r.target(table, names)
		if !matches {
			continue
		}
		if !j.fires(r, names) {
			route.Problems = append(route.Problems, idleRoute(r, table))
			continue
		}
		delivery := transformed
		delivery.Target = target
		delivery.Location = r.location
		route.Deliveries = append(route.Deliveries, delivery)
		if j.settings.Is("route-mode", "first_match") {
			break
		}
	}
	if len(route.Deliveries) == 0 {
		route.Deliveries = []pipeline.Delivery{transformed}
	}
}

// fires is given a route that is meant for a table, and reports whether the job's release takes it to be.
func (j *job) fires(r rule, names []string) bool {
	// With the database in a table's id, the source's name of that would be needed.
	if j.release.Before(routesMatchExactly) || j.settings.Is("table-id.include-database", "true") {
		return true
	}
	return r.exact != nil && slices.ContainsFunc(names, r.exact.Match)
}

func idleRoute(r rule, table *schema.Table) pipeline.Problem {
	written := r.settings[objectSourceTable]
	return pipeline.Problem{
		Kind:    pipeline.NamesNothing,
		Variant: variantIdleRoute,
		Object:  objectSourceTable,
		Source:  written,
		Message: fmt.Sprintf("The route for %s does not fire for %s, which goes into a table of its own name. From release %s, "+
			`a route has to match schema.table whole, in its letter case, and with \.* for any text.`,
			written, table.ID(), routesMatchExactly),
		Location: r.location,
		Fix:      pipeline.Tell("write the route's source-table as %s", table.ID()),
	}
}

// target returns where a route sends a table that has one of these names.
func (r rule) target(table *schema.Table, names []string) (target schema.Name, matches bool) {
	for _, name := range names {
		for _, pattern := range r.tables.Patterns() {
			if !pattern.Match(name) {
				continue
			}

			sinkTable := r.settings["sink-table"]
			if symbol := r.settings["replace-symbol"]; symbol != "" {
				sinkTable = strings.ReplaceAll(sinkTable, symbol, table.Name)
			} else if strings.Contains(sinkTable, "$") {
				sinkTable = pattern.Expand(name, sinkTable)
			}
			return parseTableID(sinkTable), true
		}
	}
	return schema.Name{}, false
}

// parseTableID reads table, schema.table or database.schema.table.
func parseTableID(text string) schema.Name {
	parts := strings.Split(text, ".")
	last := len(parts) - 1
	if last == 0 {
		return schema.Name{Name: text}
	}
	return schema.Name{Schema: parts[last-1], Name: parts[last]}
}
