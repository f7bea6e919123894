package debezium

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// route is that of the first connector that captures the table, or else of the first that does not exclude it.
func (d *deployment) route(table *schema.Table) pipeline.Route {
	best := d.connectors[0].route(table)
	for _, c := range d.connectors[1:] {
		route := c.route(table)
		if best.Excluded || captures(route) && !captures(best) {
			best = route
		}
	}
	return best
}

// captures relies on a connector's route having one stage, unless it is excluded.
func captures(route pipeline.Route) bool { return !route.Excluded && route.Stages[0].Passes }

func (c *connector) route(table *schema.Table) pipeline.Route {
	names := c.qualifier.Names(table)
	hasSchema := table.Schema != ""
	if hasSchema && c.schemas.exclude.Match(table.Schema) || c.tables.exclude.Match(names...) {
		return pipeline.Route{Excluded: true}
	}
	if hasSchema && !c.schemas.includes(table.Schema) {
		return c.routeOutsideSchemas(table, names)
	}

	route := pipeline.Route{
		Stages:     []pipeline.Stage{c.captureStage(table, names)},
		Omits:      c.omittedColumns(names),
		KeySetting: objectKeyColumns,
		Location:   c.location,
	}
	for _, name := range names {
		route.Names = append(route.Names, c.namedColumns[strings.ToLower(name)]...)
	}
	for _, key := range c.keys {
		if key.tables.Match(names...) {
			route.Key = append(route.Key, key.columns...)
		}
	}
	route.Problems = c.reader.Limits(table, route.Omitted)
	return route
}

// routeOutsideSchemas takes another schema's table to be out of scope, unless something expects it.
func (c *connector) routeOutsideSchemas(table *schema.Table, names []string) pipeline.Route {
	expected := c.tables.include.HasLiteral(names...) || c.targetTables.Has(table.ID())
	if !expected {
		return pipeline.Route{Excluded: true}
	}

	list := fmt.Sprintf(objectIncludeList, c.schemaLevel())
	stage := pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     list,
		Location: c.location,
		Fix:      pipeline.Tell("add %s to %s", table.Schema, list),
	}
	return pipeline.Route{Stages: []pipeline.Stage{stage}}
}

func (c *connector) captureStage(table *schema.Table, names []string) pipeline.Stage {
	listed := c.tables.includes(names...)
	publication := cmp.Or(c.reader.settings["publication.name"], "dbz_publication")
	if listed && c.publicationLacks(publication, table) {
		return pipeline.Stage{
			Role:     pipeline.Captures,
			Name:     fmt.Sprintf(objectPublication, publication),
			Location: c.location,
			Fix:      pipeline.Tell("add %s to publication %s, and take an incremental snapshot of it", table.ID(), publication),
		}
	}

	asPattern := strings.ReplaceAll(table.ID().String(), ".", `\.`)
	return pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     objectTableList,
		Passes:   listed,
		Location: c.location,
		Fix:      pipeline.Tell("add %s to table.include.list, and take an incremental snapshot of it", asPattern),
	}
}

// omittedColumns returns nil when the connector has no list of columns.
func (c *connector) omittedColumns(tableNames []string) func(column string) bool {
	if c.columns.include.IsEmpty() && c.columns.exclude.IsEmpty() {
		return nil
	}
	return func(column string) bool {
		names := make([]string, len(tableNames))
		for i, table := range tableNames {
			names[i] = table + "." + column
		}
		return !c.columns.includes(names...) || c.columns.exclude.Match(names...)
	}
}

const defaultPostgresSchema = "public"

// publicationLacks reports whether a publication exists, lacks the table, and is not kept up by the connector.
func (c *connector) publicationLacks(name string, table *schema.Table) bool {
	usesPublication := c.reader.settings.Is("plugin.name", "pgoutput")
	keepsItUp := c.reader.settings.Is("publication.autocreate.mode", "filtered")
	// A partitioned table may be published by its partitions.
	if !usesPublication || keepsItUp || table.Partitioning != nil {
		return false
	}

	schemaName := cmp.Or(table.Schema, defaultPostgresSchema)
	isTable := func(entry schema.PublishedTable) bool {
		return entry.Table.Name == table.Name && cmp.Or(entry.Table.Schema, defaultPostgresSchema) == schemaName
	}
	for _, publication := range c.reader.source.Catalog.Publications {
		if publication.Name != name || publication.AllTables {
			continue
		}
		if !slices.Contains(publication.Schemas, schemaName) && !slices.ContainsFunc(publication.Tables, isTable) {
			return true
		}
	}
	return false
}
