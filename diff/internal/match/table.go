package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Table is a source table in scope, and where it goes.
type Table struct {
	Source *schema.Table
	// Route has at least one delivery.
	Route pipeline.Route
	// Destinations has an item for each delivery, unless there is no target.
	Destinations []Destination
	// Key is what identifies a row on the source, and Logged what the log holds of an old row.
	Key    RowKey
	Logged dialect.Logged
	// IsNew is set when a planned change makes the table.
	IsNew bool

	comparison *Comparison
	// unsupported is set when the connector cannot capture the table at all.
	unsupported bool
}

// Destination is a delivery with the target table that it reaches.
type Destination struct {
	Delivery pipeline.Delivery
	// Name is the table that the delivery asks for.
	Name schema.Name
	// Target is nil when the target has no such table, or when the name could equally mean any of Rivals.
	Target *schema.Table
	Rivals []*schema.Table
}

// Route asks the pipeline where a source table goes, and lays the user's mapping over that.
func (c *Comparison) Route(source *schema.Table) *Table {
	t := &Table{
		Source:     source,
		Route:      c.Pipeline.Route(source),
		IsNew:      c.options.NewTables[source.ID()],
		comparison: c,
	}
	t.followPlannedChange()
	t.unsupported = slices.ContainsFunc(t.Route.Problems, func(p pipeline.Problem) bool {
		return p.Kind == pipeline.CannotCapture && p.Column == "" && !p.Doubtful
	})
	if len(t.Route.Deliveries) == 0 {
		t.Route.Deliveries = []pipeline.Delivery{{}}
	}
	for i, tables := range c.scope.mapped {
		if tables.Has(source.Schema, source.Name) {
			t.applyMapping(c.options.Mappings[i])
			break
		}
	}

	t.Key = t.findKey()
	t.Logged = t.findLogged()
	return t
}

// followPlannedChange amends the route of a table that a plan makes or alters.
func (t *Table) followPlannedChange() {
	options := &t.comparison.options
	for i := range t.Route.Stages {
		if stage := &t.Route.Stages[i]; t.IsNew {
			stage.Passes = options.RouteNewTables || stage.Passes && !stage.MissesNewTables
		}
	}
	if !options.FittedTables[t.Source.ID()] {
		return
	}
	for i := range t.Route.Deliveries {
		delivery := &t.Route.Deliveries[i]
		delivery.Binding = pipeline.ByName
		delivery.RefusesExtra = false
	}
}

func (t *Table) applyMapping(m Mapping) {
	target := strings.ReplaceAll(m.Target, "*", t.Source.Name)
	for i := range t.Route.Deliveries {
		delivery := &t.Route.Deliveries[i]
		if schemaName, tableName, qualified := strings.Cut(target, "."); qualified {
			delivery.Target = schema.Name{Schema: schemaName, Name: tableName}
		} else if target != "" {
			delivery.Target.Name = target
		}
		for _, from := range slices.Sorted(maps.Keys(m.Columns)) {
			delivery.Columns = append(slices.Clip(delivery.Columns), pipeline.ColumnMap{Source: from, Target: m.Columns[from]})
		}
	}

	if len(m.Omit) > 0 {
		unmapped := t.Route
		t.Route.Omits = func(column string) bool { return list.HasFold(m.Omit, column) || unmapped.Omitted(column) }
	}
	if len(m.Key) > 0 {
		t.Route.Key = m.Key
		t.Route.KeySetting = finding.FactMappingKey
	}
}

// BlockedAt returns the first stage that the table does not pass, or nil.
func (t *Table) BlockedAt() *pipeline.Stage {
	for i := range t.Route.Stages {
		if !t.Route.Stages[i].Passes {
			return &t.Route.Stages[i]
		}
	}
	return nil
}

// Flows reports whether the table's changes get through the pipeline.
func (t *Table) Flows() bool {
	return !t.Route.Excluded && !t.unsupported && t.BlockedAt() == nil
}

// HasTarget reports whether any delivery reaches a table.
func (t *Table) HasTarget() bool {
	return slices.ContainsFunc(t.Destinations, func(d Destination) bool { return d.Target != nil })
}

// SentColumns lists the source columns that are sent and whose values pass a test.
func (t *Table) SentColumns(test func(*value.Domain) bool) []string {
	var names []string
	for i := range t.Source.Columns {
		column := &t.Source.Columns[i]
		if t.comparison.IsSent(column) && test(t.comparison.Source.Domain(column)) && !t.Route.Omitted(column.Name) {
			names = append(names, column.Name)
		}
	}
	return names
}

// IncomparableColumns lists the columns that are sent and whose type has no equality.
func (t *Table) IncomparableColumns() []string {
	return t.SentColumns(func(d *value.Domain) bool { return d.NoEquality })
}
