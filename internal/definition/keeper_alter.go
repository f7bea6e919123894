package definition

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// alter follows ALTER. The tokens are the whole statement's.
func (k *Keeper) alter(p *ddl.Parser, tokens []ddl.Token) {
	h := readHead(p)
	if h.kind == "" || h.path == nil {
		return
	}
	r := k.readReference(p, h.kind, h.path)
	if h.kind == Index && p.Accept("ATTACH", "PARTITION") {
		k.remove(k.resolve(reference{kind: Index, name: p.QualifiedName()}), false) // its parent's stands for it
		return
	}

	d := k.resolveOrAdd(r)
	switch {
	case d == nil:
	case d.Kind == Table:
		k.alterTable(p, d)
	case p.Accept("OWNER", "TO"):
		d.Owner = readAccount(p)
	case p.Accept("RENAME", "TO"):
		k.rename(d, schema.Name{Schema: d.Schema, Name: p.Name()})
	case p.Accept("SET", "SCHEMA"):
		k.rename(d, schema.Name{Schema: p.Name(), Name: d.Name})
	case d.Kind == View && (p.Is("AS") || p.Is("(")):
		setText(d, "CREATE "+ddl.JoinLines(tokens[1:]))
		delete(k.mentions, d)
	default:
		k.amend(p, d)
	}
}

// amend takes in a clause that leaves an object's name as it is.
func (k *Keeper) amend(p *ddl.Parser, d *schema.Definition) {
	switch {
	case d.Kind == Sequence:
		k.readSequenceOptions(p, d)
	case d.Kind == Extension:
		readExtensionOptions(p, d)
	case d.Kind == Index && d.SQL == "":
		k.alterStorage(p, d, "")
	case d.Kind == Trigger, p.Is("COMPILE"), d.SQL == "":
		// The model has a trigger's state and all of a type.
	case p.Is("RENAME"):
		d.Inexact = "a later statement has renamed one of its columns"
	default:
		d.Alterations = append(d.Alterations, ddl.Join(p.Rest()))
	}
}

func (k *Keeper) rename(d *schema.Definition, to schema.Name) {
	from := schema.Name{Schema: d.Schema, Name: d.Name}
	d.Schema = to.Schema
	d.Name = to.Name
	k.list(d)
	switch {
	case d.Kind == Schema:
		d.Schema = to.Name
	case IsView(d.Kind):
		k.renameRelation(from, to)
	case IsRoutine(d.Kind):
		k.editUsers(from.Name, func(user *schema.Definition) { renameCalls(k.language.Syntax, user, from.Name, to) })
	}
}

// drop follows DROP. A table, an index and a type are dropped through their changes.
func (k *Keeper) drop(p *ddl.Parser) {
	kind := acceptKind(p)
	if kind == "" || kind == Table {
		return
	}
	p.Accept("CONCURRENTLY")
	p.Accept("IF", "EXISTS")
	p.Each(func() {
		r := k.readReference(p, kind, p.Path())
		d := k.resolve(r)
		k.remove(d, p.EndsInCascade())
		if d == nil && p.EndsInCascade() && IsRoutine(kind) {
			k.removeCallersOfUnseen(r)
		}
		if kind == Package || kind == Type {
			r.kind += " body"
			k.remove(k.resolve(r), false)
		}
	})
}

// remove drops a definition, which may be nil, with what is on it.
func (k *Keeper) remove(d *schema.Definition, cascades bool) {
	if d == nil || d.Kind == "" {
		return
	}
	kind := d.Kind
	name := schema.Name{Schema: d.Schema, Name: d.Name}
	d.Kind = ""
	if IsView(kind) {
		k.removeRelation(name, cascades)
	} else if cascades && !IsOnTable(kind) && k.find(name, func(*schema.Definition) bool { return true }) == nil {
		k.removeUsers(name.Name)
	}
}

func (k *Keeper) removeRelation(name schema.Name, cascades bool) {
	for _, part := range k.partsOf(name) {
		k.remove(part, false)
	}
	if cascades {
		k.removeReaders(name, "")
	}
}

// removeReaders drops the views that read a table or, if one is given, a column of it.
func (k *Keeper) removeReaders(table schema.Name, column string) {
	k.editUsers(table.Name, func(user *schema.Definition) {
		if IsView(user.Kind) && Reads(k.language.Syntax, user).Has(table, column) {
			k.remove(user, true)
		}
	})
}

// removeUsers drops what calls a routine, or casts to a type.
func (k *Keeper) removeUsers(name string) {
	k.editUsers(name, func(user *schema.Definition) {
		if Calls(k.language.Syntax, user, name) {
			k.remove(user, true)
		}
	})
}

// removeCallersOfUnseen drops what calls a routine whose definition is not kept.
func (k *Keeper) removeCallersOfUnseen(routine reference) {
	namesake := k.find(routine.name, func(d *schema.Definition) bool { return IsRoutine(d.Kind) })
	if namesake != nil {
		return // the callers mean that one
	}
	// A trigger's function has no parameters.
	hasParameters := routine.arguments != nil && *routine.arguments != ""
	k.editUsers(routine.name.Name, func(user *schema.Definition) {
		runsAnother := user.Kind == Trigger && hasParameters
		if !runsAnother && Calls(k.language.Syntax, user, routine.name.Name) {
			k.remove(user, true)
		}
	})
}

// editUsers visits the definitions whose text has a name, where the engine ties them to what they name.
func (k *Keeper) editUsers(name string, edit func(*schema.Definition)) {
	if !k.language.DropsDependents {
		return
	}
	for _, d := range slices.Clone(k.all) {
		if d.Kind == "" || d.SQL == "" {
			continue
		}
		if k.mentions[d] == nil {
			k.mentions[d] = Names(k.language.Syntax, d.SQL)
		}
		if k.mentions[d][name] {
			before := d.SQL
			edit(d)
			if d.SQL != before {
				delete(k.mentions, d)
			}
		}
	}
}

// comment follows COMMENT ON. The model has those of tables and their columns.
func (k *Keeper) comment(p *ddl.Parser) {
	if p.Accept("COLUMN") {
		k.commentOnColumn(p)
		return
	}
	kind := acceptKind(p)
	if p.Accept("CONSTRAINT") {
		kind = Constraint
	}
	if kind == "" {
		return
	}
	d := k.resolveOrAdd(k.readReference(p, kind, p.Path()))
	if d != nil && d.Kind != Table && d.Kind != Extension {
		d.Comment = readComment(p)
	}
}

// ColumnComment is the setting that holds the comment on a view's column.
const ColumnComment = "comment"

func (k *Keeper) commentOnColumn(p *ddl.Parser) {
	path := p.Path()
	last := len(path) - 1
	if last == 0 || !k.isView(p.Qualify(path[:last])) {
		return
	}
	view := k.findRelation(p.Qualify(path[:last]))
	setting := schema.Setting{Column: path[last], Name: ColumnComment, Value: readComment(p)}
	unset(view, setting)
	if setting.Value != "" {
		set(view, setting)
	}
}

func readComment(p *ddl.Parser) string {
	p.Expect("IS")
	text := ""
	for p.Peek().Kind == ddl.String {
		text += p.Next().Text
	}
	return text
}

// set gives a setting its value. Settings stay sorted, so that their order does not depend on the script's.
func set(d *schema.Definition, setting schema.Setting) {
	unset(d, setting)
	at, _ := slices.BinarySearchFunc(d.Settings, setting, compareSettings)
	d.Settings = slices.Insert(d.Settings, at, setting)
}

func unset(d *schema.Definition, setting schema.Setting) {
	d.Settings = slices.DeleteFunc(d.Settings, func(other schema.Setting) bool { return compareSettings(other, setting) == 0 })
}

func compareSettings(a, b schema.Setting) int {
	return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Part, b.Part), cmp.Compare(a.Name, b.Name))
}

// ValueOf returns the value of a setting that is about no one column or part, or "".
func ValueOf(settings []schema.Setting, name string) string {
	for _, setting := range settings {
		if setting.Name == name && setting.Column == "" && setting.Part == 0 {
			return setting.Value
		}
	}
	return ""
}
