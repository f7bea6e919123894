package flinkcdc

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func (j *job) route(table *schema.Table) pipeline.Route {
	names := j.qualifier.Names(table)
	if j.exclude.Match(names...) {
		return pipeline.Route{Excluded: true}
	}

	capture := pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     objectTables,
		Passes:   j.include.IsEmpty() || j.include.Match(names...),
		Location: j.file.locate(j.file.Source),
		Fix: pipeline.Tell("add %s to source.tables, and restart from a savepoint with scan.newly-added-table.enabled",
			table.ID()),
	}
	route := pipeline.Route{Stages: []pipeline.Stage{capture}, KeySetting: objectPrimaryKeys}

	// Only the first transform that matches applies.
	var transformed pipeline.Delivery
	for _, transform := range j.transforms {
		if transform.tables.Match(names...) {
			transformed = applyTransform(transform, table, &route)
			j.noteUnjudged(transform)
			break
		}
	}

	route.Deliveries = j.deliveries(table, names, transformed)
	route.Problems = slices.Concat(route.Problems, j.reader.Limits(table, route.Omitted), j.sinkLimits(table, route.Omitted))
	return route
}

// deliveries sends the transformed table down each route that matches, or else to the table of its own name.
func (j *job) deliveries(table *schema.Table, names []string, transformed pipeline.Delivery) []pipeline.Delivery {
	var deliveries []pipeline.Delivery
	for _, route := range j.routes {
		target, matches := route.target(table, names)
		if !matches {
			continue
		}

		delivery := transformed
		delivery.Target = target
		delivery.Location = route.location
		deliveries = append(deliveries, delivery)
		if j.settings.Is("route-mode", "first_match") {
			break
		}
	}

	if len(deliveries) == 0 {
		return []pipeline.Delivery{transformed}
	}
	return deliveries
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
