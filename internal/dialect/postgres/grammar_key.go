package postgres

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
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

// keyOptions are what the model does not keep of a key, and yet tells it from another on the same columns.
type keyOptions struct{ nullsNotDistinct, initiallyDeferred bool }

func keyOptionsIn(item *ddl.Parser) keyOptions {
	var options keyOptions
	for ; !item.Done(); item.Skip() {
		options.nullsNotDistinct = options.nullsNotDistinct || item.Is("NULLS", "NOT", "DISTINCT")
		options.initiallyDeferred = options.initiallyDeferred || item.Is("INITIALLY", "DEFERRED")
	}
	return options
}

// endItem gives the constraints that a table's last item has added the options of that item.
func (s *scriptState) endItem(t *schema.Table) {
	for len(s.keyOptions) < len(t.Constraints) {
		s.keyOptions = append(s.keyOptions, s.itemOptions)
	}
	s.itemOptions = keyOptions{}
}

// mergeEqualKeys keeps one of the keys of a definition that have the same columns, as the server does.
// That is the primary key, or else the first. If it has no name, it gets that of another.
// The INCLUDE lists and the options are by the places of their keys.
func mergeEqualKeys(constraints []schema.Constraint, included map[int][]string, options []keyOptions) (
	[]schema.Constraint, map[int][]string,
) {
	var places []int
	for place := range constraints {
		key := &constraints[place]
		twin := slices.IndexFunc(places, func(earlier int) bool {
			hasSameDetails := options[earlier] == options[place] && slices.Equal(included[earlier], included[place])
			return hasSameDetails && areEqualKeys(&constraints[earlier], key)
		})
		if twin < 0 {
			places = append(places, place)
			continue
		}

		earlier := &constraints[places[twin]]
		if key.Kind == schema.PrimaryKey {
			key.Name = cmp.Or(key.Name, earlier.Name)
			places[twin] = place
		} else {
			earlier.Name = cmp.Or(earlier.Name, key.Name)
		}
	}
	if len(places) == len(constraints) {
		return constraints, included
	}

	var kept []schema.Constraint
	keptIncluded := map[int][]string{}
	for at, place := range places {
		kept = append(kept, constraints[place])
		keptIncluded[at] = included[place]
	}
	return kept, keptIncluded
}

func areEqualKeys(a, b *schema.Constraint) bool {
	if a.Kind == schema.Exclusion && b.Kind == schema.Exclusion {
		return a.Deferrable == b.Deferrable && a.Expression == b.Expression
	}
	areKeys := catalog.IsUniqueKey(a) && catalog.IsUniqueKey(b)
	areBothPrimary := a.Kind == schema.PrimaryKey && b.Kind == schema.PrimaryKey
	return areKeys && !areBothPrimary && a.Deferrable == b.Deferrable && slices.Equal(a.Columns, b.Columns)
}

// mergeKeysOfColumn is for ADD COLUMN, whose constraints are in a table with no name.
func mergeKeysOfColumn(t *schema.Table, _ *schema.Column) {
	if t.Name == "" {
		t.Constraints, _ = mergeEqualKeys(t.Constraints, nil, make([]keyOptions, len(t.Constraints)))
	}
}
