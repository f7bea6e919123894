package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// This file keeps the DDL that code has run. The editor sees it only when the whole statement
// has been read, so until then each change is rehearsed on a draft of its table.

// effect is a statement that was run.
type effect struct {
	table   schema.Name
	tokens  []Token
	changes []change.Change
	drafts  []draft

	hasBearing bool
	// retypes is set if it gives a column another type or nullability, which the server does whether or not there is need.
	retypes bool
}

// draft is a table as the code has left it. One with no name says that any table may have changed.
type draft struct {
	name schema.Name
	// table is nil if there is none.
	table *schema.Table
	known bool
}

func withBearing(effects []effect) []effect {
	return slices.DeleteFunc(slices.Clone(effects), func(e effect) bool { return !e.hasBearing })
}

// rewind takes back the effects from this one on, and returns them.
func (r *run) rewind(from int) []effect {
	r.spend(len(r.effects) - from)

	taken := slices.Clone(r.effects[from:])
	r.effects = r.effects[:from]
	for _, e := range taken {
		for _, d := range e.drafts {
			stack := r.drafts[d.name]
			r.drafts[d.name] = stack[:len(stack)-1]
		}
	}
	return taken
}

// replay puts back what rewind returned.
func (r *run) replay(effects []effect) {
	r.effects = append(r.effects, effects...)
	for _, e := range effects {
		for _, d := range e.drafts {
			r.drafts[d.name] = append(r.drafts[d.name], d)
		}
	}
}

// tableNow gives a table as the statements so far have left it.
func (r *run) tableNow(name schema.Name) draft {
	if r.editor == nil || name.Name == "" {
		return draft{}
	}

	defaultSchema := r.p.Syntax.Behavior.DefaultSchema
	now := draft{name: name, table: r.editor.Subject(change.Change{Table: name}), known: true}
	now.name.Schema = cmp.Or(name.Schema, defaultSchema)
	switch {
	case now.table == nil:
		mayBeElsewhere := now.name.Schema == defaultSchema && r.touched[name.Name]
		now.known = !mayBeElsewhere
	case strings.EqualFold(now.table.Name, name.Name):
		now.name = schema.Name{Schema: cmp.Or(now.table.Schema, defaultSchema), Name: now.table.Name}
	default: // it is a partition, for which the editor gives the root
		now = draft{name: now.name}
	}

	if len(r.drafts[schema.Name{}]) > 0 {
		return draft{name: now.name}
	}
	if stack := r.drafts[now.name]; len(stack) > 0 {
		return stack[len(stack)-1]
	}
	return now
}

// record adds a statement's changes to the effects. Each is made optional, as a guard or a handler may have it so.
func (r *run) record(e effect) {
	stated := e.changes
	e.changes = nil
	r.effects = append(r.effects, e)
	last := &r.effects[len(r.effects)-1]

	for _, c := range stated {
		r.spend(workPerChange)
		last.hasBearing = last.hasBearing || r.hasBearing(c)
		refused := r.rehearse(last, c)
		if refused && (r.doubts > 0 || r.handling != handling{}) {
			r.rewind(len(r.effects) - 1)
			r.raise()
			return
		}
		c.Optional = c.Optional || !refused // the editor says why it refuses
		last.changes = append(last.changes, c)
	}
	if last.hasBearing {
		r.idle = 0
	}
}

// rehearse drafts what a change does, and reports whether the server would refuse it.
func (r *run) rehearse(e *effect, c change.Change) (refused bool) {
	if r.editor == nil || leavesTablesAlone(c.Op) {
		r.unsettled++
		return false
	}
	if owner := r.editor.Subject(c); c.Table.Name == "" && owner != nil {
		c.Table = owner.ID()
	}

	before := r.tableNow(c.Table)
	var after change.Rehearsal
	if before.known {
		after = r.editor.Rehearse(before.table, c)
	}
	if after.Refused {
		return true
	}
	if !after.Known {
		r.unsettled++
	}

	_, altersColumn := c.Op.(change.AlterColumn)
	if altersColumn && after.Table != nil && !slices.EqualFunc(before.table.Columns, after.Table.Columns, takesSameValues) {
		e.retypes = true
	}
	r.addDraft(e, draft{name: before.name, table: after.Table, known: after.Known})
	if other := otherTable(c); other.Name != "" {
		r.addDraft(e, draft{name: r.tableNow(other).name})
	}
	return false
}

func takesSameValues(a, b schema.Column) bool { return a.Type == b.Type && a.NotNull == b.NotNull }

func (r *run) addDraft(e *effect, d draft) {
	e.drafts = append(e.drafts, d)
	r.drafts[d.name] = append(r.drafts[d.name], d)
	r.touched[d.name.Name] = true
}

func leavesTablesAlone(op change.Op) bool {
	switch op := op.(type) {
	case change.CreateType, change.CreateSchema, change.Publish, change.SetLogging:
		return true
	case change.AlterType:
		return !op.Cascade
	}
	return false
}

// otherTable is the second name that a change bears on, or the zero name.
func otherTable(c change.Change) schema.Name {
	switch op := c.Op.(type) {
	case change.RenameTable:
		return schema.Name{Schema: cmp.Or(op.To.Schema, c.Table.Schema), Name: cmp.Or(op.To.Name, c.Table.Name)}
	case change.Attach:
		return op.Child
	case change.Detach:
		return op.Child
	}
	return schema.Name{}
}

// hasBearing reports whether it matters if a change is made.
func (r *run) hasBearing(c change.Change) bool {
	if r.p.Syntax.Behavior.IsTemporary(c.Table.Schema) {
		return false
	}
	switch op := c.Op.(type) {
	case change.Declare, change.Truncate:
		return false
	case change.CreateTable, change.Attach:
		return true
	case change.SetTable:
		if op == (change.SetTable{Comment: op.Comment}) {
			return false
		}
	case change.AlterColumn:
		if op == (change.AlterColumn{Name: op.Name, Comment: op.Comment}) {
			return false
		}
	}
	return r.mayExist(c.Table)
}

// mayExist reports false for a table that the script has not made, such as a temporary one.
func (r *run) mayExist(table schema.Name) bool {
	isUnknown := table.Name == "" || strings.Contains(table.Name+table.Schema, hole)
	if r.editor == nil || isUnknown || r.editor.Subject(change.Change{Table: table}) != nil {
		return true
	}
	return r.touched[table.Name] && !r.temporary[table.Name]
}

// judge reports DDL that hangs on a guard, unless the guard only asks whether that DDL is still to be done.
func (r *run) judge(guard codeValue, a, b []effect) {
	a = withBearing(a)
	b = withBearing(b)
	all := slices.Concat(a, b)
	if len(all) == 0 {
		return
	}

	oneSided := len(a) == 0 || len(b) == 0
	isAsked := func(e effect) bool { return r.asksAbout(guard, e) }
	if guard.doubt == catalogDoubt && oneSided && !all[0].retypes && slices.ContainsFunc(all, isAsked) {
		return
	}
	for _, e := range all {
		r.report(e.table, e.tokens[0].Line,
			"whether its DDL runs depends on a condition that only the server can decide; "+writeItOut)
	}
}

// asksAbout reports whether a guard names the very object that a statement is about.
func (r *run) asksAbout(guard codeValue, e effect) bool {
	names := func(asked string) bool {
		return slices.ContainsFunc(e.tokens, func(t Token) bool { return strings.EqualFold(t.Text, asked) })
	}
	parts := slices.DeleteFunc(slices.Clone(guard.asked), func(asked string) bool {
		isKind := len(asked) == 1 || strings.Contains(asked, " ") // such as 'r' and 'PRIMARY KEY'
		isTable := strings.EqualFold(asked, e.table.Name)
		return isKind || isTable || strings.EqualFold(asked, cmp.Or(e.table.Schema, r.p.Syntax.Behavior.DefaultSchema))
	})
	if len(parts) == 0 || startsWith(e.tokens, "CREATE") && startsWith(e.tokens[1:], "TABLE") {
		parts = guard.asked
	}
	return slices.ContainsFunc(parts, names)
}

func sameStatements(a, b []effect) bool {
	return slices.EqualFunc(a, b, func(x, y effect) bool { return Join(x.tokens) == Join(y.tokens) })
}
