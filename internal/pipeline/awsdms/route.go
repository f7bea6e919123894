package awsdms

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// matching returns the understood rules of a type that are about a table.
func (t *task) matching(ruleType string, table schema.Name) []*rule {
	var rules []*rule
	for i := range t.rules {
		if r := &t.rules[i]; r.Type == ruleType && r.locates(table) && r.isUnderstood() {
			rules = append(rules, r)
		}
	}
	return rules
}

func isExclusion(r *rule) bool { return r.Action == "exclude" }

// selects takes every table to be selected if no table mappings were given.
func (t *task) selects(table schema.Name) bool {
	return len(t.rules) == 0 || len(t.matching("selection", table)) > 0
}

func (t *task) route(table *schema.Table) pipeline.Route {
	selections := t.matching("selection", table.ID())
	if slices.ContainsFunc(selections, isExclusion) {
		return pipeline.Route{Excluded: true}
	}
	stage := pipeline.Stage{
		Role:   pipeline.Captures,
		Name:   objectSelection,
		Passes: t.selects(table.ID()),
		Fix:    pipeline.Tell("add a selection rule that includes %s, and reload the table", table.ID()),
	}
	if len(t.rules) > 0 {
		stage.Location = t.rules[0].location()
	}
	route := pipeline.Route{Stages: []pipeline.Stage{stage}, KeySetting: objectKey, Location: stage.Location}
	for _, r := range selections {
		for _, filter := range r.Filters {
			route.Needs = append(route.Needs, filter.Column)
			route.Filters = append(route.Filters, filter.asRowFilter())
		}
	}
	t.transform(table, &route)
	route.Problems = slices.Concat(t.columnLimits(table, &route), t.unselectedPartitions(table))
	return route
}

// transform follows the transformations. Only one may act on an object, so the first that matches does.
func (t *task) transform(table *schema.Table, route *pipeline.Route) {
	delivery := pipeline.Delivery{Target: schema.Name{Schema: t.settings["targetschema"]}, Location: route.Location}
	var ofColumns []*rule
	for _, r := range slices.Backward(t.matching("transformation", table.ID())) {
		switch {
		case r.Action == objectKey:
			delivery.Key = r.PrimaryKey.Columns
		case r.Action == "add-column":
			delivery.Columns = append(delivery.Columns, pipeline.ColumnMap{Target: r.Value})
		case r.Target == "schema":
			delivery.Target.Schema, _ = r.rename(table.Schema)
		case r.Target == "table":
			delivery.Target.Name, _ = r.rename(table.Name)
		case r.Target == "column":
			ofColumns = append(ofColumns, r)
		}
	}
	slices.Reverse(ofColumns)

	omitted := map[string]bool{}
	for _, column := range table.Columns {
		name, isSent := sentName(column.Name, ofColumns)
		omitted[column.Name] = !isSent
		if isSent && name != column.Name {
			delivery.Columns = append(delivery.Columns, pipeline.ColumnMap{Source: column.Name, Target: name})
		}
	}
	route.Omits = func(column string) bool { return omitted[column] }
	route.Deliveries = []pipeline.Delivery{delivery}
}

func sentName(column string, rules []*rule) (name string, isSent bool) {
	includesOthers := false
	for _, r := range rules {
		matches := r.columns.MatchString(column)
		switch {
		case !matches:
			includesOthers = includesOthers || r.Action == "include-column"
		case r.Action == "remove-column":
			return "", false
		default:
			name, _ = r.rename(column)
			return name, true
		}
	}
	return column, !includesOthers
}

// unselectedPartitions is for PostgreSQL, whose log names the partition and not its table.
func (t *task) unselectedPartitions(table *schema.Table) []pipeline.Problem {
	if t.source.Family != schema.Postgres {
		return nil
	}
	for _, leaf := range catalog.Leaves(table) {
		if t.selects(leaf) {
			continue
		}
		return []pipeline.Problem{{
			Kind:     pipeline.LeavesOut,
			Variant:  variantPartitions,
			Doubtful: true,
			Object:   objectSelection,
			Source:   leaf.Name,
			Message:  fmt.Sprintf("The changes of %s are logged under its partitions' names, and no rule selects %s.", table.Name, leaf.Name),
			Fix:      pipeline.Tell("select the partitions of %s in place of the table", table.Name),
		}}
	}
	return nil
}
