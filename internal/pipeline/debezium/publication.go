package debezium

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Publication is the one that a connector reads through. The zero value leaves nothing out.
type Publication struct {
	name string
	// found is nil if the source lacks it, or if the connector reads through none.
	found *schema.Publication
	// isMade is set when the connector creates it if need be, and isKeptUp when it then fits it to its own lists.
	isMade   bool
	isKeptUp bool
	location schema.Location
}

const defaultPostgresSchema = "public"

// Publication looks the connector's publication up.
func (r Reader) Publication(where schema.Location) Publication {
	if r.source.Family != schema.Postgres || !r.settings.Is("plugin.name", "pgoutput") {
		return Publication{}
	}
	mode := strings.ToLower(cmp.Or(r.settings["publication.autocreate.mode"], "all_tables"))
	p := Publication{
		name:     cmp.Or(r.settings["publication.name"], "dbz_publication"),
		isMade:   mode == "all_tables" || mode == "filtered",
		isKeptUp: mode == "filtered",
		location: where,
	}
	for i, publication := range r.source.Catalog.Publications {
		if publication.Name == p.name {
			p.found = &r.source.Catalog.Publications[i]
		}
	}
	return p
}

func (p Publication) object() string { return fmt.Sprintf(objectPublication, p.name) }

func (p Publication) entry(name schema.Name) *schema.PublishedTable {
	if p.found == nil || p.isKeptUp {
		return nil
	}
	for i, entry := range p.found.Tables {
		isInSchema := cmp.Or(entry.Table.Schema, defaultPostgresSchema) == cmp.Or(name.Schema, defaultPostgresSchema)
		if entry.Table.Name == name.Name && isInSchema {
			return &p.found.Tables[i]
		}
	}
	return nil
}

func (p Publication) covers(name schema.Name) bool {
	return p.found.AllTables || slices.Contains(p.found.Schemas, cmp.Or(name.Schema, defaultPostgresSchema)) || p.entry(name) != nil
}

// Blocks returns the stage that keeps a table out, if the publication lacks it.
func (p Publication) Blocks(table *schema.Table) (stage pipeline.Stage, blocks bool) {
	if p.found == nil || p.isKeptUp || p.covers(table.ID()) || slices.ContainsFunc(catalog.Leaves(table), p.covers) {
		return pipeline.Stage{}, false
	}
	return pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     p.object(),
		Location: p.location,
		Fix:      pipeline.Tell("add %s to publication %s, and take an incremental snapshot of it", table.ID(), p.name),
	}, true
}

// Filters has the publication's row filter. Which rows arrive cannot be told from it, since a snapshot does not apply it.
func (p Publication) Filters(table *schema.Table) []pipeline.RowFilter {
	if entry := p.entry(table.ID()); entry != nil && entry.Where != "" {
		return []pipeline.RowFilter{{}}
	}
	return nil
}

// Limits lists what the publication leaves out of a table's rows.
func (p Publication) Limits(table *schema.Table, omitted func(column string) bool) []pipeline.Problem {
	entry := p.entry(table.ID())
	if entry == nil {
		return nil
	}
	var problems []pipeline.Problem
	left := pipeline.Problem{Kind: pipeline.LeavesOut, Doubtful: true, Object: p.object()}
	if entry.Where != "" {
		filter := left
		filter.Variant = variantRowFilter
		filter.Source = entry.Where
		filter.Message = fmt.Sprintf("Publication %s sends only the changes of %s where %s.", p.name, table.Name, entry.Where)
		problems = append(problems, filter)
	}
	for _, column := range table.Columns {
		if len(entry.Columns) == 0 || slices.Contains(entry.Columns, column.Name) || column.Generated != "" || omitted(column.Name) {
			continue
		}
		left.Variant = variantColumnNotListed
		left.Column = column.Name
		left.Source = factNotListed
		left.Message = fmt.Sprintf("%s is not in the column list of publication %s, so its changes never arrive.", column.Name, p.name)
		left.Fix = pipeline.Tell("add %s to that list, or put it in column.exclude.list", column.Name)
		problems = append(problems, left)
	}
	return problems
}

// Problems reports the operations that it leaves out.
func (p Publication) Problems() []pipeline.Problem {
	if p.found == nil {
		return nil
	}
	return pipeline.OmittedOperations(p.found, p.object())
}

// Uncaptured reports a table that the connector leaves out, and that its publication still keeps from being updated.
func (p Publication) Uncaptured(source pipeline.Side, table *schema.Table) []pipeline.Problem {
	takesAll := p.found == nil && p.isMade && !p.isKeptUp
	isPublished := p.found != nil && !p.isKeptUp && p.covers(table.ID()) && !slices.Contains(p.found.Omits, "update")
	if !takesAll && !isPublished {
		return nil
	}
	logged := source.Log.Table(source.Catalog, table)
	hasIdentity := logged.All || len(logged.Columns) > 0
	if !logged.Known || hasIdentity || logged.Bypass != "" {
		return nil
	}
	return []pipeline.Problem{{
		Kind:    pipeline.NotLogged,
		Variant: variantPublishedUncaptured,
		Stops:   true,
		Table:   table.ID(),
		Object:  p.object(),
		Source:  logged.State,
		Message: fmt.Sprintf("The connector leaves %s out, but publication %s takes it in, and it has %s. "+
			"The source refuses every UPDATE and DELETE on it.", table.Name, p.name, logged.State),
		Location: p.location,
		Fix: pipeline.Tell("give %s a replica identity, or use a publication of just the captured tables, "+
			"as publication.autocreate.mode=filtered makes", table.Name),
	}}
}
