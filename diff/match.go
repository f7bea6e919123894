package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// capture is a source table in scope, and where it goes.
type capture struct {
	*run
	table    *schema.Table
	route    pipeline.Route
	arrivals []arrival

	key    rowKey
	logged dialect.Logged
	// alsoNeeded lists further columns that must be logged.
	alsoNeeded []string
	// unlogged is set once a rule has found that too little is logged.
	unlogged bool
	// expiring holds the targets' partitions until both sides can be judged together.
	expiring []ending
	// skipped is set when the connector cannot capture the table at all.
	skipped bool
}

// arrival is one delivery with the target table that it reaches, if there is one.
type arrival struct {
	pipeline.Delivery
	wanted schema.Name
	table  *schema.Table
	// rivals are the tables that the name could equally mean.
	rivals []string
}

// blockedAt returns the first stage that the table does not pass, or nil.
func (c *capture) blockedAt() *pipeline.Stage {
	if at := slices.IndexFunc(c.route.Stages, func(s pipeline.Stage) bool { return !s.Passes }); at >= 0 {
		return &c.route.Stages[at]
	}
	return nil
}

func (c *capture) flows() bool { return !c.route.Excluded && !c.skipped && c.blockedAt() == nil }

// match routes each source table and finds its targets.
func (r *run) match() error {
	var needed []string
	found := slices.ContainsFunc(r.src.catalog.Gaps, func(g schema.Gap) bool { return g.Table.Name != "" && r.inScope(g.Table) })
	for _, t := range r.src.catalog.Tables {
		if !r.inScope(t.ID()) || r.flow.Ignores != nil && r.flow.Ignores(t) {
			continue
		}
		c := r.capture(t)
		if c.flows() && c.route.Deliveries[0].Target.Schema == "" && !slices.Contains(needed, t.Schema) {
			needed = append(needed, t.Schema)
		}
		r.captures, found = append(r.captures, c), found || !c.route.Excluded
	}
	if r.flow.Err != nil && r.flow.Err() != nil {
		return r.flow.Err()
	}
	if r.emptyScope = r.checkTableNames(found); r.emptyScope != nil && !r.planning || r.tgt == nil {
		return r.emptyScope
	}
	if len(r.captures) == 0 {
		needed = r.src.schemas()
	}
	if err := r.pairSchemas(needed); err != nil {
		return err
	}
	for _, c := range r.captures {
		for _, d := range c.route.Deliveries {
			c.arrivals = append(c.arrivals, c.arrive(d))
		}
	}
	return nil
}

func (r *run) capture(t *schema.Table) *capture {
	c := &capture{run: r, table: t}
	if r.flow.Route != nil {
		c.route = r.flow.Route(t)
	}
	// A runbook lets its new tables through, so the target must be ready for them.
	for i := 0; r.predates != nil && r.created[t.ID()] && i < len(c.route.Stages); i++ {
		c.route.Stages[i].Passes = true
	}
	c.skipped = slices.ContainsFunc(c.route.Problems, func(p pipeline.Problem) bool {
		return p.Kind == pipeline.CannotCapture && p.Column == "" && !p.Doubtful
	})
	if len(c.route.Deliveries) == 0 {
		c.route.Deliveries = make([]pipeline.Delivery, 1)
	}
	if at := slices.IndexFunc(r.mapped, func(m glob.Tables) bool { return m.Has(t.Schema, t.Name) }); at >= 0 {
		c.applyMapping(r.options.Mappings[at])
	}
	return c
}

func (c *capture) applyMapping(m Mapping) {
	for i := range c.route.Deliveries {
		d := &c.route.Deliveries[i]
		if owner, name, qualified := strings.Cut(strings.ReplaceAll(m.Target, "*", c.table.Name), "."); qualified {
			d.Target = schema.Name{Schema: owner, Name: name}
		} else if owner != "" {
			d.Target.Name = owner
		}
		for _, from := range slices.Sorted(maps.Keys(m.Columns)) {
			d.Columns = append(slices.Clip(d.Columns), pipeline.ColumnMap{Source: from, Target: m.Columns[from]})
		}
	}
	if omits := c.route.Omits; len(m.Omit) > 0 {
		c.route.Omits = func(column string) bool { return hasFold(m.Omit, column) || omits != nil && omits(column) }
	}
	if len(m.Key) > 0 {
		c.route.Key, c.route.KeySetting = m.Key, "the mapping's key"
	}
}

func hasFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// arrive finds a delivery's table: by its exact name, or ignoring case if that is unambiguous.
func (c *capture) arrive(d pipeline.Delivery) arrival {
	d.Binding = cmp.Or(d.Binding, c.flow.Binding)
	a := arrival{Delivery: d, wanted: schema.Name{Name: cmp.Or(d.Target.Name, c.table.Name)}}
	if partner, paired := c.partners[c.table.Schema]; paired && d.Target.Schema == "" {
		a.wanted.Schema = partner
	} else if partner, found := c.tgt.findSchema(c.targetSchemas, cmp.Or(d.Target.Schema, c.table.Schema)); found {
		a.wanted.Schema = partner
	} else if a.wanted.Schema = c.targetName(d.Target.Schema); d.Target.Schema == "" && len(c.targetSchemas) == 1 {
		a.wanted.Schema = c.targetSchemas[0]
	}
	if _, paired := c.partners[c.table.Schema]; !paired && c.flows() {
		c.partners[c.table.Schema] = a.wanted.Schema
	}
	// A twin is another source table whose name differs only in case.
	var twins, candidates []*schema.Table
	for _, t := range c.src.byName[strings.ToLower(c.table.Name)] {
		if t.Name != c.table.Name && t.Schema == c.table.Schema && d.Target.Name == "" {
			twins = append(twins, t)
		}
	}
	for _, t := range c.tgt.byName[strings.ToLower(a.wanted.Name)] {
		if t.ID() == a.wanted {
			candidates, twins = []*schema.Table{t}, nil
			break
		}
		if t.Schema == a.wanted.Schema && !slices.ContainsFunc(twins, func(twin *schema.Table) bool { return twin.Name == t.Name }) {
			candidates = append(candidates, t)
		}
	}
	twins = slices.DeleteFunc(twins, func(twin *schema.Table) bool {
		return slices.ContainsFunc(c.tgt.byName[strings.ToLower(twin.Name)], func(t *schema.Table) bool { return t.Name == twin.Name })
	})
	for _, t := range candidates {
		if c.fed[t] = append(c.fed[t], c); len(candidates) == 1 && len(twins) == 0 {
			a.table = t
		} else {
			a.rivals = append(a.rivals, t.Name)
		}
	}
	return a
}

// about starts a finding on the table.
func (c *capture) about(f Finding) *Finding {
	f.Schema, f.Table, f.Location = c.table.Schema, c.table.Name, cmp.Or(f.Location, c.table.Location)
	return c.add(f)
}

func (c *capture) describeRoute() Route {
	row := Route{Schema: c.table.Schema, Table: c.table.Name, Captured: "-", Pumped: "-", Mapped: "-", InTarget: "-", Logged: "-"}
	answer := func(yes bool) string { return choose(yes, "yes", "NO") }
	for _, stage := range c.route.Stages {
		*[]*string{&row.Captured, &row.Pumped, &row.Mapped}[stage.Role] = answer(stage.Passes && (stage.Role != pipeline.Captures || !c.skipped))
	}
	if c.route.Excluded {
		return Route{Schema: row.Schema, Table: row.Table, Captured: "excluded", Pumped: "-", Mapped: "-", InTarget: "-", Logged: "-"}
	}
	if c.tgt != nil {
		row.InTarget = answer(!slices.ContainsFunc(c.arrivals, func(a arrival) bool { return a.table == nil }))
	}
	if !c.flows() {
		c.readKey()
		c.unlogged = len(c.unloggedColumns()) > 0
	}
	if c.logged.Known {
		row.Logged = answer(!c.unlogged)
	}
	return row
}
