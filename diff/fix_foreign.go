package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

type tableColumn struct {
	table *schema.Table
	name  string
}

// retype is a column whose new type a foreign key may not allow.
type retype struct {
	tableColumn
	findings []*Finding
	steps    []Step
}

// tie is a foreign key on a column that is retyped.
type tie struct {
	child *schema.Table
	key   schema.Constraint
	// ends pairs each child column with its parent, whose table is nil if it was not read.
	ends    [][2]tableColumn
	retypes []retype
}

// finish lifts the foreign keys that stand in the way of the changes of type.
// A key can be put back only if both its ends end up alike; otherwise a person has to decide.
func (x *fixer) finish(r *run) {
	if len(x.retypes) == 0 {
		return
	}
	ties, held := r.ties(), map[tableColumn]bool{}
	// A column that is held back can leave another of its keys with unlike ends.
	for before := -1; before < len(held); {
		before = len(held)
		for _, t := range ties {
			for i := 0; i < len(t.retypes) && !r.canRelink(t, held); i++ {
				held[t.retypes[i].tableColumn] = true
				t.retypes[i].hold("the other end of foreign key " + t.key.Name + " has to get the same type, and the key has to be put back as it was")
			}
		}
	}
	for _, t := range ties {
		steps := slices.Concat(r.render(r.tgt, t.child, onUnlinking, change.DropKey{Key: change.Key{Name: t.key.Name, Kind: schema.ForeignKey}}),
			r.render(r.tgt, t.child, onRelinking, change.AddConstraint{Constraint: t.key}))
		runs := slices.ContainsFunc(t.retypes, func(c retype) bool { return !held[c.tableColumn] })
		for i := range steps {
			steps[i].Why, steps[i].Manual = "a column's type cannot change under a foreign key", !runs
		}
		for _, c := range t.retypes {
			attach(c.findings, steps...)
		}
	}
}

func (r *run) ties() (ties []tie) {
	changed := map[tableColumn][]retype{}
	for _, c := range r.fixes.retypes {
		changed[c.tableColumn] = append(changed[c.tableColumn], c)
	}
	for _, child := range r.tgt.catalog.Tables {
		for _, k := range child.Constraints {
			if k.Kind != schema.ForeignKey {
				continue
			}
			t := tie{child: child, key: k}
			parent, columns := r.parentOf(child, k)
			for i := range min(len(k.Columns), len(columns)) {
				end := [2]tableColumn{{child, k.Columns[i]}, {parent, columns[i]}}
				t.ends, t.retypes = append(t.ends, end), slices.Concat(t.retypes, changed[end[0]], changed[end[1]])
			}
			if len(t.retypes) > 0 {
				ties = append(ties, t)
			}
		}
	}
	return ties
}

func (r *run) parentOf(child *schema.Table, k schema.Constraint) (*schema.Table, []string) {
	name, columns := k.References.Table, k.References.Columns
	for _, t := range r.tgt.byName[strings.ToLower(name.Name)] {
		if t.Schema == cmp.Or(name.Schema, child.Schema) {
			return t, choose(len(columns) > 0, columns, primaryColumns(t))
		}
	}
	return nil, k.Columns
}

// canRelink reports whether a script can put a key back, given the columns that keep their type.
func (r *run) canRelink(t tie, held map[tableColumn]bool) bool {
	column := func(c tableColumn) *schema.Column {
		if c.table == nil {
			return nil
		}
		return choose(held[c], c.table, r.current(c.table)).Column(c.name)
	}
	// The model does not hold all of such a key's state, such as when it is checked.
	if t.key.Deferrable || t.key.NotValidated || t.key.Disabled {
		return false
	}
	return !slices.ContainsFunc(t.ends, func(end [2]tableColumn) bool {
		a, b := column(end[0]), column(end[1])
		return a == nil || b == nil || !r.tgt.joinable(a, b)
	})
}

// joinable reports whether two columns can be the ends of a foreign key.
func (s *side) joinable(a, b *schema.Column) bool {
	x, y := s.domain(a), s.domain(b)
	if !s.KeysPinTypes {
		return x.Family == y.Family && x.Integer == y.Integer
	}
	return (a.Type == b.Type || x.Family == value.Text && y.Family == value.Text) && a.Charset == b.Charset && a.Collation == b.Collation
}

// hold turns the column's statements into ones for a person to run.
func (c retype) hold(why string) {
	for _, f := range c.findings {
		for i := range f.Fix {
			if step := &f.Fix[i]; slices.ContainsFunc(c.steps, func(s Step) bool { return s.serial == step.serial }) {
				step.Manual, step.Why = true, why
			}
		}
	}
}
