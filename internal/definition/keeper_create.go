package definition

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// create follows CREATE. The tokens are the whole statement's.
func (k *Keeper) create(p *ddl.Parser, tokens []ddl.Token) {
	location := p.Location()
	h := readHead(p)
	if h.kind == "" {
		return
	}
	if h.kind == Index {
		k.createIndex(p, h, tokens)
		return
	}

	r := reference{kind: h.kind, name: schema.Name{Schema: p.Session.Schema, Name: h.path[len(h.path)-1]}}
	if len(h.path) > 1 {
		r.name = p.Qualify(h.path)
	}
	k.completeReference(p, &r)
	if !k.keeps(r) {
		return
	}
	if h.kind == Table {
		k.createTable(p, r.name, h)
		return
	}

	d := k.resolve(r)
	if d != nil && h.optional {
		return
	}
	if d == nil {
		d = k.add(schema.Definition{Kind: r.kind, Schema: r.name.Schema, Name: r.name.Name, Table: r.table, Location: location})
		if IsRoutine(d.Kind) && k.language.RoutinesArePublic {
			d.Privileges = []schema.Privilege{PublicExecute}
		}
	}
	if r.arguments != nil {
		d.Arguments = *r.arguments
	}
	d.Owner = cmp.Or(h.definer, d.Owner)
	k.define(p, d, tokens)
}

// completeReference reads on, to what tells a new object from others of its name.
func (k *Keeper) completeReference(p *ddl.Parser, r *reference) {
	switch {
	case IsRoutine(r.kind) && p.Is("("):
		r.arguments = new(k.language.argumentsOf(p, p.Group()))
	case IsOnTable(r.kind):
		seekTable(p, r.kind)
		table := p.QualifiedName()
		r.name.Schema = cmp.Or(table.Schema, r.name.Schema)
		r.table = table.Name
	case r.kind == Schema:
		r.name.Schema = r.name.Name
	}
}

func (k *Keeper) keeps(r reference) bool {
	switch {
	case IsView(r.kind), r.kind == Extension:
		return true
	case IsOnTable(r.kind):
		return true
	case r.kind == Type:
		return k.whole && k.language.KeepsSource // elsewhere the model has the types
	case r.kind == Schema:
		return k.whole && k.language.Syntax.Behavior.DefaultSchema != ""
	}
	return k.whole
}

func (k *Keeper) isView(name schema.Name) bool {
	found := k.findRelation(name)
	return found != nil && IsView(found.Kind)
}

func (k *Keeper) define(p *ddl.Parser, d *schema.Definition, tokens []ddl.Token) {
	delete(k.mentions, d)
	switch d.Kind {
	case Sequence:
		d.Settings = nil
		k.readSequenceOptions(p, d)
	case Extension:
		readExtensionOptions(p, d)
		d.SQL = ddl.Join(tokens)
	case Schema:
	default:
		setText(d, k.textOf(tokens))
	}
}

func (k *Keeper) textOf(tokens []ddl.Token) string {
	if k.text != "" {
		return strings.TrimSpace(k.text)
	}
	return ddl.JoinLines(tokens)
}

// Version is the setting of an extension that states one.
const Version = "version"

func readExtensionOptions(p *ddl.Parser, d *schema.Definition) {
	for !p.Done() {
		switch {
		case p.Accept("SCHEMA"):
			d.Schema = p.Name()
		case p.Accept("VERSION"), p.Accept("UPDATE", "TO"):
			set(d, schema.Setting{Name: Version, Value: p.Value()})
		case p.Accept("UPDATE"):
			unset(d, schema.Setting{Name: Version})
		default:
			p.Next()
		}
	}
}
