package goldengate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func (g *chain) deliver(route *pipeline.Route, t *schema.Table, h hit, name schema.Name, format float64) {
	d := pipeline.Delivery{Target: g.targetOf(h.statement, name), Binding: g.binding(h.process, format), Key: h.keyColumns, OnlyListed: h.listedOnly,
		Discards: h.discards, DiscardsCodes: h.discardsCodes, Collides: dialect.When(h.collisions || g.globals["HANDLECOLLISIONS"], "HANDLECOLLISIONS"), Location: h.statement.at}
	// Of two MAPs into one table the first counts; those that split the rows by a filter are one delivery.
	if slices.ContainsFunc(route.Deliveries, func(known pipeline.Delivery) bool { return known.Target == d.Target }) {
		return
	}
	d.Rename = rename(h.matches, g.targetTable(d.Target))
	for _, a := range h.assignments {
		oldQuotes := g.globals["NOUSEANSISQLQUOTES"] || format > 0 && format < 12
		if oldQuotes && len(unquoted(t, []string{a.Source})) == 0 {
			a.Source = ""
		}
		a.Source, a.Uses = strings.Trim(a.Source, `"`), unquoted(t, a.Uses)
		d.Columns, route.Names = append(d.Columns, a), append(route.Names, a.Uses...)
		if a.Source == "" && len(a.Uses) == 0 {
			g.caveat("the values that COLMAP fills in by itself", "they are not in the source")
		} else if a.Source == "" {
			route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.CannotEvaluate, Doubtful: true, Column: a.Target, Object: h.title(), Source: strings.Join(a.Uses, ", "), Location: h.statement.at,
				Message: fmt.Sprintf("%s is computed by COLMAP from %s. driftcheck cannot tell whether the result fits.", a.Target, strings.Join(a.Uses, ", "))})
		}
	}
	g.checkUnlisted(route, t, d)
	g.reportOpaque(route, t, h)
	g.checkDefinitions(route, t, h.process, format)
	route.Deliveries = append(route.Deliveries, d)
}

// checkUnlisted finds the columns that both sides have and COLS does not list, as after ADD COLUMN.
func (g *chain) checkUnlisted(route *pipeline.Route, t *schema.Table, d pipeline.Delivery) {
	if route.Omits == nil {
		return
	}
	target := g.targetTable(d.Target)
	for i := 0; target != nil && i < len(t.Columns); i++ {
		c := &t.Columns[i]
		named := func(other schema.Column) bool { return strings.EqualFold(other.Name, c.Name) && !other.NotNull }
		filled := func(m pipeline.ColumnMap) bool { return strings.EqualFold(m.Target, c.Name) }
		// route.Names has the columns of COLSEXCEPT, which are left out on purpose.
		if c.Generated == "" && route.Omits(c.Name) && !hasFold(route.Names, c.Name) && slices.ContainsFunc(target.Columns, named) && !slices.ContainsFunc(d.Columns, filled) {
			route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.LeavesOut, Doubtful: true, Column: c.Name, Object: "COLS", Source: "not listed", Location: route.Location,
				Message: c.Name + " is on both sides, but COLS does not list it, so its values never arrive.", Fix: pipeline.Tell("add %s to COLS at %s", c.Name, route.Location)})
		}
	}
}

func (g *chain) targetTable(name schema.Name) *schema.Table {
	if g.targets == nil && g.Target.Catalog != nil {
		g.targets = map[string][]*schema.Table{}
		for _, t := range g.Target.Catalog.Tables {
			g.targets[strings.ToUpper(t.Name)] = append(g.targets[strings.ToUpper(t.Name)], t)
		}
	}
	for _, t := range g.targets[strings.ToUpper(name.Name)] {
		if t.Schema == "" || strings.EqualFold(t.Schema, name.Schema) {
			return t
		}
	}
	return nil
}

// trailDefinitions says whether Replicat takes the source's layout from the
// trail. The trail's format decides that, not the product's version.
func (g *chain) trailDefinitions(p *process, format float64) schema.State {
	switch {
	case p.flags["OVERRIDE"] || g.Settings.Is("assumetargetdefs", "override") || g.globals["NO_USE_TRAILDEFS"] || format > 0 && format < 12.2:
		return schema.Off
	case format > 0:
		return schema.On
	}
	return ""
}

func (g *chain) binding(p *process, format float64) pipeline.Binding {
	assumes := p.flags["ASSUMETARGETDEFS"] || g.globals["ASSUMETARGETDEFS"]
	switch fromTrail := g.trailDefinitions(p, format); {
	case fromTrail == schema.On || !assumes && p.role == pipeline.Applies:
		return pipeline.ByName
	case fromTrail == schema.Off && assumes:
		return pipeline.ByPosition
	}
	g.caveat("whether Replicat binds columns by name or by position", "that takes the Replicat's file and the trail's FORMAT RELEASE, or --set format-release")
	return pipeline.BindingUnknown
}
