package match

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/expression"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Comparison is two sides and the pipeline between them, with their tables matched.
type Comparison struct {
	Source *Side
	// Target is nil when only the source is checked.
	Target   *Side
	Pipeline *pipeline.Pipeline
	// AsOf is today, or zero if nothing tells. Horizon is the moment up to which date partitions must reach.
	AsOf    time.Time
	Horizon time.Time

	// Tables holds the source tables in scope.
	Tables []*Table
	// ScopeError says why the scope is empty, under Options.AllowEmptyScope.
	ScopeError error

	options Options
	scope   *scope
	// feeders holds the source tables that go into each target table.
	feeders map[*schema.Table][]*Table
	losses  map[domainPair][]value.Loss
	// released is the memory of a pair that is done with, for the next one to use.
	released []ColumnPair
}

// Prepare reads the sides, the pipeline and the scope, and matches no table. The target may be nil.
func Prepare(source, target *schema.Catalog, options Options) (*Comparison, error) {
	c := &Comparison{
		AsOf:    cmp.Or(options.AsOf, source.ReadAt),
		options: options,
		feeders: map[*schema.Table][]*Table{},
		losses:  map[domainPair][]value.Loss{},
	}

	var err error
	c.Source, err = NewSide(source, pipeline.OnSource)
	if err != nil {
		return nil, err
	}
	if target != nil {
		c.Target, err = NewSide(target, pipeline.OnTarget)
		if err != nil {
			return nil, err
		}
		c.AsOf = cmp.Or(c.AsOf, target.ReadAt)
	}
	c.Horizon = c.AsOf.Add(options.Horizon)

	c.Pipeline, c.Source, err = options.Pipeline.Load(c.Source, c.Target)
	if err != nil {
		return nil, err
	}
	c.scope, err = newScope(c.Source, c.Target, options)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Build routes each source table in scope and finds its target tables. The target may be nil.
func Build(source, target *schema.Catalog, options Options) (*Comparison, error) {
	c, err := Prepare(source, target, options)
	if err != nil {
		return nil, err
	}
	for _, t := range c.Source.Catalog.Tables {
		if c.InScope(t.ID()) && !c.Pipeline.OwnsTable(t) {
			c.Tables = append(c.Tables, c.Route(t))
		}
	}
	if err := c.Pipeline.Err(); err != nil {
		return nil, err
	}

	c.ScopeError = c.CheckScope(c.foundTable())
	if c.ScopeError != nil && !options.AllowEmptyScope {
		return nil, c.ScopeError
	}
	if c.Target == nil {
		return c, nil
	}

	if err := c.pairSchemas(c.schemasToPair()); err != nil {
		return nil, err
	}
	for _, t := range c.Tables {
		t.findDestinations()
		c.recordFeeder(t)
	}
	return c, nil
}

// foundTable reports whether the scope has a table, even one that could not be read.
func (c *Comparison) foundTable() bool {
	isUnreadTable := func(gap schema.Gap) bool { return gap.Table.Name != "" && c.InScope(gap.Table) }
	isWanted := func(t *Table) bool { return !t.Route.Excluded }
	return slices.ContainsFunc(c.Tables, isWanted) || slices.ContainsFunc(c.Source.Catalog.Gaps, isUnreadTable)
}

// schemasToPair lists the source schemas with a table whose route leaves the target's schema open.
func (c *Comparison) schemasToPair() []string {
	if len(c.Tables) == 0 {
		return c.Source.Schemas()
	}
	var schemas []string
	seen := map[string]bool{}
	for _, t := range c.Tables {
		name := t.Source.Schema
		if t.Flows() && t.Route.Deliveries[0].Target.Schema == "" && !seen[name] {
			seen[name] = true
			schemas = append(schemas, name)
		}
	}
	return schemas
}

func (c *Comparison) recordFeeder(t *Table) {
	for _, destination := range t.Destinations {
		if destination.Target != nil {
			c.feeders[destination.Target] = append(c.feeders[destination.Target], t)
		}
		for _, rival := range destination.Rivals {
			c.feeders[rival] = append(c.feeders[rival], t)
		}
	}
}

// At returns a comparison with the same scope and partner schemas, for the two sides at a later moment.
// It has no Tables: a plan follows one table at a time through it, with Match.
func (c *Comparison) At(source, target *Side, p *pipeline.Pipeline) *Comparison {
	later := *c
	later.Source = source
	later.Target = target
	later.Pipeline = p
	later.Tables = nil
	later.feeders = nil
	later.released = nil
	return &later
}

// Only is given a comparison from At, and returns one that has just some of the source's tables, for the rules to judge.
// It takes the sets of tables from planned, and the new ones to pass every stage.
func (c *Comparison) Only(tables []*schema.Table, planned Options) *Comparison {
	part := *c
	part.options.NewTables = planned.NewTables
	part.options.FittedTables = planned.FittedTables
	part.options.ExtendedTables = planned.ExtendedTables
	part.options.RouteNewTables = true
	part.feeders = map[*schema.Table][]*Table{}
	for _, source := range tables {
		if part.InScope(source.ID()) && !part.Pipeline.OwnsTable(source) {
			t := part.Match(source)
			part.Tables = append(part.Tables, t)
			part.recordFeeder(t)
		}
	}
	return &part
}

// Match routes one source table and finds its target tables.
func (c *Comparison) Match(source *schema.Table) *Table {
	t := c.Route(source)
	t.findDestinations()
	return t
}

// Sides returns the source and, if there is one, the target.
func (c *Comparison) Sides() []*Side {
	if c.Target == nil {
		return []*Side{c.Source}
	}
	return []*Side{c.Source, c.Target}
}

// Feeders returns the source tables whose deliveries name a target table.
func (c *Comparison) Feeders(target *schema.Table) []*Table {
	return c.feeders[target]
}

// SameFamily reports whether the two engines understand each other's types and expressions.
func (c *Comparison) SameFamily() bool {
	return c.Source.Dialect.Family == c.Target.Dialect.Family
}

// SameExpression reports whether an expression of the source and one of the target are alike but for spelling.
func (c *Comparison) SameExpression(source, target string) bool {
	a := c.Source.Expression(source)
	b := c.Target.Expression(target)
	if c.SameFamily() {
		return expression.Same(a, b)
	}
	return a.String() == b.String() // each engine has its own names for the types in casts
}

// TargetName spells a source's name as the target would store it unquoted.
func (c *Comparison) TargetName(name string) string {
	from := c.Source.Dialect.Syntax.Fold
	to := c.Target.Dialect.Syntax.Fold
	switch {
	case from == to, wasQuoted(name, from):
		return name
	case to == ddl.UpperCase:
		return strings.ToUpper(name)
	case to == ddl.LowerCase, from == ddl.UpperCase:
		return strings.ToLower(name)
	}
	return name
}

// wasQuoted reports whether a name has a case that the engine would not have given it.
func wasQuoted(name string, fold ddl.Case) bool {
	switch fold {
	case ddl.UpperCase:
		return name != strings.ToUpper(name)
	case ddl.LowerCase:
		return name != strings.ToLower(name)
	}
	return false
}

// IsSent reports whether a source column's values are in what the pipeline reads.
func (c *Comparison) IsSent(column *schema.Column) bool {
	if column.Generated == "" {
		return true
	}
	source := c.Source.Dialect
	isReadFromTable := source.Log == nil
	isAddedByPipeline := column.Stored && c.Pipeline.SendsGenerated
	return source.LogsGenerated || isReadFromTable || isAddedByPipeline
}
