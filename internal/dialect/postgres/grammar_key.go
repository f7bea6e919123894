package postgres

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readCreateIndex adds ONLY and the INCLUDE list to what the shared grammar reads.
func readCreateIndex(p *ddl.Parser, modifiers ddl.Modifiers) {
	ahead := *p
	p.CreateIndex(modifiers)
	if len(p.Changes()) != 1 {
		return
	}

	made := &p.Changes()[0]
	for !ahead.Done() && !ahead.Is("INCLUDE", "(") {
		made.Only = made.Only || ahead.Is("ON", "ONLY")
		ahead.Skip()
	}
	if ahead.Accept("INCLUDE") && ahead.Ahead(1).IsName() {
		add := made.Op.(change.AddIndex)
		add.Included = ahead.Names()
		made.Op = add
	}
}

// inclusions finds the keys that have an INCLUDE list.
func inclusions(p *ddl.Parser) []change.Inclusion {
	var found []change.Inclusion
	for !p.Done() {
		if !p.AcceptAny("UNIQUE", "KEY") {
			p.Skip()
			continue
		}
		p.Accept("NULLS", "NOT", "DISTINCT")
		p.Accept("NULLS", "DISTINCT")

		columns := *p
		p.SkipGroup()
		if p.Accept("INCLUDE") {
			found = append(found, change.Inclusion{Key: columns.Names(), Columns: p.Names()})
		}
	}
	return found
}

// mergeEqualKeys keeps one of the keys of a definition that have the same columns, as the server does.
// That is the primary key, or else the first. If it has no name, it gets that of another.
func mergeEqualKeys(constraints []schema.Constraint, differing []change.Inclusion) []schema.Constraint {
	kept := constraints[:0]
	for _, key := range constraints {
		at := slices.IndexFunc(kept, func(earlier schema.Constraint) bool { return areEqualKeys(&earlier, &key) })
		switch {
		case at < 0 || change.IncludedBy(differing, &key) != nil:
			kept = append(kept, key)
		case key.Kind == schema.PrimaryKey:
			key.Name = cmp.Or(key.Name, kept[at].Name)
			kept[at] = key
		default:
			kept[at].Name = cmp.Or(kept[at].Name, key.Name)
		}
	}
	return kept
}

func areEqualKeys(a, b *schema.Constraint) bool {
	areKeys := a.Kind == schema.Unique && (b.Kind == schema.Unique || b.Kind == schema.PrimaryKey) ||
		a.Kind == schema.PrimaryKey && b.Kind == schema.Unique
	return areKeys && a.Deferrable == b.Deferrable && slices.Equal(a.Columns, b.Columns)
}

// mergeKeysOfColumn is for ADD COLUMN, whose constraints are in a table with no name.
func mergeKeysOfColumn(t *schema.Table, _ *schema.Column) {
	if t.Name == "" {
		t.Constraints = mergeEqualKeys(t.Constraints, nil)
	}
}
