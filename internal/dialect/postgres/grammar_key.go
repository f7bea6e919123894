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

// includedColumns returns the INCLUDE list of a table constraint, or nil.
func includedColumns(item *ddl.Parser) []string {
	for ; !item.Done(); item.Skip() {
		if !item.Is("(") {
			continue
		}
		ahead := *item
		ahead.SkipGroup()
		if ahead.Accept("INCLUDE") {
			return ahead.Names()
		}
	}
	return nil
}

// addedKeys are the primary and unique keys of an ALTER TABLE, in their order.
type addedKeys []addedKey

type addedKey struct {
	kind              schema.ConstraintKind
	columns, included []string
}

// note takes in what follows an ADD.
func (keys *addedKeys) note(item *ddl.Parser) {
	if item.Accept("CONSTRAINT") {
		item.Next()
	}
	var key addedKey
	switch {
	case item.Accept("PRIMARY", "KEY"):
		key.kind = schema.PrimaryKey
	case item.Accept("UNIQUE"):
		key.kind = schema.Unique
	default:
		return
	}
	item.Accept("NULLS", "NOT", "DISTINCT")
	item.Accept("NULLS", "DISTINCT")

	ahead := *item
	key.included = includedColumns(&ahead)
	if ddl.Succeeds(func() { key.columns = item.Names() }) {
		*keys = append(*keys, key)
	}
}

// take returns the INCLUDE list of the first key of this kind and these columns, and forgets that key.
func (keys *addedKeys) take(key *schema.Constraint) []string {
	at := slices.IndexFunc(*keys, func(added addedKey) bool {
		return added.kind == key.Kind && slices.Equal(added.columns, key.Columns)
	})
	if at < 0 {
		return nil
	}
	included := (*keys)[at].included
	*keys = slices.Delete(*keys, at, at+1)
	return included
}

// mergeEqualKeys keeps one of the keys of a definition that have the same columns, as the server does.
// That is the primary key, or else the first. If it has no name, it gets that of another.
// The INCLUDE lists are given and returned by the places of their keys.
func mergeEqualKeys(constraints []schema.Constraint, included map[int][]string) ([]schema.Constraint, map[int][]string) {
	var kept []schema.Constraint
	var keptIncluded map[int][]string
	if len(included) > 0 {
		keptIncluded = map[int][]string{}
	}

	for place, key := range constraints {
		twin := -1
		for at := range kept {
			if areEqualKeys(&kept[at], &key) && slices.Equal(keptIncluded[at], included[place]) {
				twin = at
			}
		}

		switch {
		case twin < 0:
			if included[place] != nil {
				keptIncluded[len(kept)] = included[place]
			}
			kept = append(kept, key)
		case key.Kind == schema.PrimaryKey:
			key.Name = cmp.Or(key.Name, kept[twin].Name)
			kept[twin] = key
		default:
			kept[twin].Name = cmp.Or(kept[twin].Name, key.Name)
		}
	}
	return kept, keptIncluded
}

func areEqualKeys(a, b *schema.Constraint) bool {
	areKeys := a.Kind == schema.Unique && (b.Kind == schema.Unique || b.Kind == schema.PrimaryKey) ||
		a.Kind == schema.PrimaryKey && b.Kind == schema.Unique
	return areKeys && a.Deferrable == b.Deferrable && slices.Equal(a.Columns, b.Columns)
}

// mergeKeysOfColumn is for ADD COLUMN, whose constraints are in a table with no name.
func mergeKeysOfColumn(t *schema.Table, _ *schema.Column) {
	if t.Name == "" {
		t.Constraints, _ = mergeEqualKeys(t.Constraints, nil)
	}
}
