package ddl

import (
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/schema"
)

// Name consumes a name and returns it as the engine stores it.
func (p *Parser) Name() string {
	name := p.nameOf(p.Peek())
	p.pos++
	return name
}

func (p *Parser) nameOf(t Token) string {
	if !t.IsName() || t.Text == "" {
		p.Expected("a name")
	}
	if !utf8.ValidString(t.Raw) || strings.ContainsRune(t.Raw, utf8.RuneError) {
		p.Fail("a name has bytes that do not fit the rest of the file's encoding; save the file as UTF-8")
	}

	name := t.Raw
	if t.Kind != Word || p.Syntax.Fold == UpperCase {
		name = t.Text
	} else if p.Syntax.Fold == LowerCase {
		name = strings.Map(lowerASCII, t.Raw)
	}

	if limit := p.Syntax.CutsNamesAt; limit > 0 && len(name) > limit {
		return strings.ToValidUTF8(name[:limit], "")
	}
	return name
}

// lowerASCII leaves other letters alone, as the engines that fold names down do.
func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// Names consumes a list of names in parentheses.
func (p *Parser) Names() []string {
	var names []string
	p.List(func() { names = append(names, p.Name()) })
	return names
}

// Path consumes a dotted name.
func (p *Parser) Path() []string {
	p.skipSchemaVariable()
	path := []string{p.Name()}
	for p.Accept(".") {
		path = append(path, p.Name())
	}
	return path
}

// AtVariable reports whether &name or ${name} comes next, which a client or a migration tool fills in.
func (p *Parser) AtVariable() bool { return p.Is("&") || p.Is("$", "{") }

// skipSchemaVariable drops a variable in a schema's place, as in &owner..t, ${owner}.t and :owner.t.
func (p *Parser) skipSchemaVariable() {
	switch {
	case p.Is("&"):
		for p.Is("&") {
			p.Next()
		}
		p.Next()
		if !p.Accept(".", ".") {
			p.Fail("a name is a substitution variable; replace it with its value")
		}
	case p.Is("$", "{") && p.Ahead(3).Is("}") && p.Ahead(4).Is("."):
		p.Advance(5)
	case p.Is(":") && p.Ahead(2).Is("."):
		p.Advance(3)
	}
}

// Qualify makes a path the name of an object. Unless it names a schema, it is in the session's or on its search path.
func (p *Parser) Qualify(path []string) schema.Name {
	name := schema.Name{Schema: p.Session.Schema, Name: path[len(path)-1]}
	if len(path) > 1 {
		name.Schema = path[len(path)-2]
	} else if searcher, searches := p.Session.state.(SearchingState); searches {
		name.Schema = searcher.SchemaOf(name.Name)
	}
	return name
}

// QualifiedName consumes the name of an object in a schema.
func (p *Parser) QualifiedName() schema.Name { return p.Qualify(p.Path()) }

// SiblingName consumes the name of a table that, unless it names a schema, is in that of the statement's table.
func (p *Parser) SiblingName() schema.Name {
	path := p.Path()
	if len(path) == 1 {
		return schema.Name{Schema: p.Table.Schema, Name: path[0]}
	}
	return p.Qualify(path)
}

// ObjectName consumes the name of an index, trigger or other object that is no table.
// Only its schema goes to Table, from where the editor finds the table that owns it.
func (p *Parser) ObjectName() string {
	name := p.QualifiedName()
	p.Table = schema.Name{Schema: name.Schema}
	return name.Name
}
