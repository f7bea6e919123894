package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var mergeConflict = &rule{
	Rule: Rule{ID: "merge-conflict", Default: "error for a type; warning for keys",
		Summary: "Tables routed into one target disagree on a type, or their keys can collide",
		Problem: "One column has to suit every shard. And two shards that number their own rows both have a row 1, so one overwrites the other.",
		Cure:    "Give the shards one definition. Add the shard's name to the target's key, unless the keys are unique across shards."},
	whole: func(r *run) {
		var targets []string
		shards := map[string][]shard{}
		for _, c := range r.captures {
			for i, d := range c.route.Deliveries {
				name := d.Target
				if i < len(c.arrivals) {
					name = c.arrivals[i].wanted
				}
				if key := strings.ToLower(name.String()); c.flows() && name.Name != "" && (d.Target.Name != "" || len(r.partners) > 1) {
					if shards[key] = append(shards[key], shard{c, i, name}); len(shards[key]) == 2 {
						targets = append(targets, key)
					}
				}
			}
		}
		for _, key := range targets {
			compareShards(shards[key])
		}
	},
}

// shard is one of the deliveries into a shared target.
type shard struct {
	*capture
	delivery int
	into     schema.Name
}

func compareShards(shards []shard) {
	first := shards[0]
	type use struct {
		column *schema.Column
		table  string
	}
	seen, reported := map[string]use{}, map[string]bool{}
	var names []string
	for _, s := range shards {
		names = append(names, s.table.ID().String())
		for i := range s.table.Columns {
			c := &s.table.Columns[i]
			key := strings.ToLower(c.Name)
			other, known := seen[key]
			switch {
			case s.route.Omits != nil && s.route.Omits(c.Name):
			case !known:
				seen[key] = use{c, s.table.ID().String()}
			case other.column.Type != c.Type && !reported[key]:
				reported[key] = true
				s.advise(s.about(Finding{Severity: Error, Effect: Silent, Column: c.Name, TargetTable: s.into.String(), Source: c.Type, Target: other.column.Type, Location: c.Location,
					Message: fmt.Sprintf("%s is %s here and %s in %s, and both go into %s. One column cannot mirror both.", c.Name, c.Type, other.column.Type, other.table, s.into.Name)}),
					"give "+c.Name+" one type in all the tables that go into "+s.into.Name)
			}
		}
	}
	if len(first.key.columns) > 0 && !first.keyNamesShard() && slices.ContainsFunc(shards, func(s shard) bool { return s.table != first.table }) {
		first.advise(first.about(Finding{Severity: Warning, Effect: Silent, TargetTable: first.into.String(), Source: first.key.String(), Target: "shared by shards",
			Message: fmt.Sprintf("%d tables go into %s by the key %s: %s. Equal keys in two of them are one row there.", len(shards), first.into.Name, first.key, someOf(names))}),
			"add the shard's name to the key of "+first.into.Name+", unless the keys are unique across the shards")
	}
}

// keyNamesShard reports whether the target's key has a column that the pipeline computes.
func (s shard) keyNamesShard() bool {
	d := s.route.Deliveries[s.delivery]
	key := d.Key
	if s.delivery < len(s.arrivals) && s.arrivals[s.delivery].table != nil {
		if keys := uniqueKeys(s.arrivals[s.delivery].table); len(keys) > 0 {
			key = catalog.PlainColumns(keys[0].parts)
		}
	}
	return slices.ContainsFunc(d.Columns, func(m pipeline.ColumnMap) bool { return m.Source == "" && hasFold(key, m.Target) })
}
