package exact

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// schemasOf lists the schemas that hold anything on a side.
func schemasOf(s *match.Side) []string {
	home := homeOf(s)
	var names []string
	for _, name := range s.Schemas() {
		names = append(names, cmp.Or(name, home))
	}
	if s.Catalog.Definitions != nil {
		for _, d := range s.Catalog.Definitions.List {
			if d.Kind != definition.Extension && (d.SQL != "" || d.Kind == definition.Sequence) {
				names = append(names, cmp.Or(d.Schema, home))
			}
		}
	}
	if len(names) == 0 {
		names = append(names, home)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// pairSchemas gives the target's schema for each of the source's, and for each of the target's own that is compared.
// With one schema on each side the two are paired, whatever their names.
func pairSchemas(c *match.Comparison) (ofSource, ofTarget map[string]string) {
	ofSource = map[string]string{}
	ofTarget = map[string]string{}
	pair := func(source, target string) {
		ofSource[source] = target
		ofTarget[target] = target
	}

	sources := schemasOf(c.Source)
	targets := schemasOf(c.Target)
	chosen := c.ChosenSchemas()
	switch {
	case len(chosen) > 0:
		for source, target := range chosen {
			if target == nil && len(targets) == 1 && len(chosen) == 1 {
				target = &targets[0]
			}
			pair(cmp.Or(source, homeOf(c.Source)), cmp.Or(*cmp.Or(target, &source), homeOf(c.Target)))
		}
	case len(sources) == 1 && len(targets) == 1 && (c.Target.DefaultSchema() == "" || len(c.Target.Catalog.Tables) > 0):
		pair(sources[0], targets[0])
	default:
		for _, name := range slices.Concat(sources, targets) {
			pair(name, name)
		}
	}
	if len(chosen) == 0 {
		pairTheRest(c, ofSource, ofTarget)
	}
	return ofSource, ofTarget
}

// pairTheRest pairs by name the schemas that are empty, or hold only types.
func pairTheRest(c *match.Comparison, ofSource, ofTarget map[string]string) {
	for _, s := range c.Sides() {
		var names []string
		for _, t := range s.Catalog.Types {
			names = append(names, cmp.Or(t.Schema, homeOf(s)))
		}
		for _, d := range cmp.Or(s.Catalog.Definitions, &schema.Definitions{}).List {
			if d.Kind == definition.Schema {
				names = append(names, d.Name)
			}
		}
		for _, name := range names {
			_, isSource := ofSource[name]
			if _, isTarget := ofTarget[name]; !isSource && !isTarget {
				ofSource[name] = name
				ofTarget[name] = name
			}
		}
	}
}
