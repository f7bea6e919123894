package plan

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// tableKey stands for a table whichever way a statement, a finding or the other side spells it.
type tableKey schema.Name

// tableKeys makes the keys of one side's tables.
type tableKeys struct {
	// hasSeveralSchemas is false where a name may gain or lose its schema during a change, so that only the table's counts.
	hasSeveralSchemas bool
	defaultSchema     string
}

func keysOf(side *match.Side) tableKeys {
	return tableKeys{hasSeveralSchemas: len(side.Schemas()) > 1, defaultSchema: side.DefaultSchema()}
}

func (k tableKeys) of(name schema.Name) tableKey {
	key := tableKey{Name: strings.ToLower(name.Name)}
	if k.hasSeveralSchemas {
		key.Schema = cmp.Or(name.Schema, k.defaultSchema)
	}
	return key
}

// byTable is a list of edits or events that can be searched by table, so that a change to thousands of tables stays linear.
type byTable[T any] struct {
	keys tableKeys
	all  []T
	// positions holds the indexes in all of the items on each table, in order.
	positions map[tableKey][]int
}

func newByTable[T any](keys tableKeys) *byTable[T] {
	return &byTable[T]{keys: keys, positions: map[tableKey][]int{}}
}

// add lists an item under the table that its edit starts from, and the one that it leaves.
func (x *byTable[T]) add(item T, e edit) {
	position := len(x.all)
	x.all = append(x.all, item)
	for _, t := range []*schema.Table{e.before, e.after} {
		if t == nil {
			continue
		}
		key := x.keys.of(t.ID())
		if listed := x.positions[key]; len(listed) == 0 || listed[len(listed)-1] != position {
			x.positions[key] = append(listed, position)
		}
	}
}

// on returns the items on a table, in order.
func (x *byTable[T]) on(table schema.Name) []T {
	var items []T
	for _, position := range x.positions[x.keys.of(table)] {
		items = append(items, x.all[position])
	}
	return items
}

// onTableOf returns the items on the table of an edit, under either of its names.
func (x *byTable[T]) onTableOf(e edit) []T {
	var items []T
	for _, t := range []*schema.Table{e.before, e.after} {
		if t != nil {
			items = append(items, x.on(t.ID())...)
		}
	}
	return items
}

// backwards yields the items on a table from the last to the first. The caller may change the name as it meets renames.
func (x *byTable[T]) backwards(table *schema.Name) iter.Seq[T] {
	return func(yield func(T) bool) {
		position := len(x.all)
		for {
			positions := x.positions[x.keys.of(*table)]
			earlier, _ := slices.BinarySearch(positions, position)
			if earlier == 0 {
				return
			}
			position = positions[earlier-1]
			if !yield(x.all[position]) {
				return
			}
		}
	}
}

// rowWrites holds the statements that write rows, by their verb and each name that they mention.
type rowWrites struct {
	first  *proposal.Statement
	byName map[mention][]*proposal.Statement
}

type mention struct {
	verb string
	// name is in lower case.
	name string
}

func (w *rowWrites) add(statement *proposal.Statement, syntax *ddl.Syntax) {
	if w.first == nil {
		w.first = statement
		w.byName = map[mention][]*proposal.Statement{}
	}
	for _, token := range ddl.Tokenize(syntax, statement.Text) {
		if token.Kind == ddl.String {
			continue
		}
		key := mention{verb: statement.Verb, name: strings.ToLower(token.Text)}
		if listed := w.byName[key]; len(listed) == 0 || listed[len(listed)-1] != statement {
			w.byName[key] = append(listed, statement)
		}
	}
}

// any reports whether a statement writes rows.
func (w *rowWrites) any() bool {
	return w.first != nil
}

// has reports whether a statement with this verb names all of the names.
func (w *rowWrites) has(verb string, names ...string) bool {
	var fewest []*proposal.Statement
	for i, name := range names {
		if naming := w.byName[mention{verb: verb, name: strings.ToLower(name)}]; i == 0 || len(naming) < len(fewest) {
			fewest = naming
		}
	}
	return slices.ContainsFunc(fewest, func(statement *proposal.Statement) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !catalog.Mentions(statement.Text, name) })
	})
}
