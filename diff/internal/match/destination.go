package match

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func (t *Table) findDestinations() {
	t.Destinations = make([]Destination, len(t.Route.Deliveries))
	for i, delivery := range t.Route.Deliveries {
		t.Destinations[i] = t.findDestination(delivery)
	}
}

// findDestination finds a delivery's table: by its exact name, or ignoring case if that is unambiguous.
func (t *Table) findDestination(delivery pipeline.Delivery) Destination {
	c := t.comparison
	delivery.Binding = cmp.Or(delivery.Binding, c.Pipeline.Binding)
	d := Destination{
		Delivery: delivery,
		Name:     schema.Name{Schema: t.targetSchema(delivery), Name: cmp.Or(delivery.Target.Name, t.Source.Name)},
	}
	// The tables that only the target has are looked for in the schemas that the pipeline writes to.
	if _, paired := c.scope.partners[t.Source.Schema]; !paired && t.Flows() {
		c.scope.pair(t.Source.Schema, d.Name.Schema)
	}

	namesakes := c.Target.TablesIn(d.Name)
	for _, target := range namesakes {
		if target.ID() == d.Name {
			d.Target = target
			return d
		}
	}

	var twins []string
	if delivery.Target.Name == "" {
		twins = t.caseTwins()
	}
	var candidates []*schema.Table
	for _, target := range namesakes {
		if !slices.Contains(twins, target.Name) {
			candidates = append(candidates, target)
		}
	}

	// A twin that has no exact match of its own lays claim to the same tables.
	lacksExactMatch := func(twin string) bool {
		return !slices.ContainsFunc(namesakes, func(target *schema.Table) bool { return target.Name == twin })
	}
	if len(candidates) == 1 && !slices.ContainsFunc(twins, lacksExactMatch) {
		d.Target = candidates[0]
	} else {
		d.Rivals = candidates
	}
	return d
}

// targetSchema is the schema that a delivery goes into, as the target spells it.
func (t *Table) targetSchema(delivery pipeline.Delivery) string {
	c := t.comparison
	named := delivery.Target.Schema
	if partner, paired := c.scope.partners[t.Source.Schema]; paired && named == "" {
		return partner
	}
	if partner, found := c.scope.targetSchemas.find(cmp.Or(named, t.Source.Schema)); found {
		return partner
	}
	if named == "" && len(c.scope.targetSchemas.names) == 1 {
		return c.scope.targetSchemas.names[0]
	}
	return c.TargetName(named)
}

// caseTwins names the other source tables in the same schema whose names differ only in case.
func (t *Table) caseTwins() []string {
	var twins []string
	for _, other := range t.comparison.Source.TablesIn(t.Source.ID()) {
		if other.Name != t.Source.Name {
			twins = append(twins, other.Name)
		}
	}
	return twins
}

// TargetIsMissing reports whether the target is known to lack the pair's table.
func (p *Pair) TargetIsMissing() bool {
	d := p.Destination
	return d.Target == nil && len(d.Rivals) == 0 && !p.comparison.Target.IsUnread(d.Name.Name)
}
