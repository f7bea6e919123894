package ddl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// routine is a procedure, a function or a package's body. Its code is read when it is first called.
type routine struct {
	name       string
	schema     string
	parameters []parameter
	isPackage  bool
	// unreadable is set for code that cannot be read and may hold DDL.
	unreadable bool
	// ownSchema is the first schema on its own search path, if it sets one.
	ownSchema string

	source string
	body   []step
	// home is the frame of the block or package that declares it, or nil.
	home *frame
}

type parameter struct {
	name string
	// dataType tells overloads apart.
	dataType string
	fallback []Token
	returns  bool
}

// mentionsDDL is all that can be told of code in another language.
var mentionsDDL = regexp.MustCompile(`(?i)\b(CREATE|ALTER|DROP)\s+(UNIQUE\s+)?(TABLE|INDEX|TRIGGER|TYPE|DOMAIN)\b`)

// createRoutine follows CREATE PROCEDURE or FUNCTION.
func (p *Parser) createRoutine() { p.defineRoutine(false) }

// CreatePackageBody follows CREATE PACKAGE BODY.
func (p *Parser) CreatePackageBody() { p.defineRoutine(true) }

func (p *Parser) defineRoutine(isPackage bool) {
	p.Accept("IF", "NOT", "EXISTS")
	var name schema.Name
	if try(func() { name = p.QualifiedName() }) != nil {
		return // nothing can call it by that name either
	}
	list, definition := cutGroup(p.Rest())
	defined := &routine{name: name.Name, schema: name.Schema, parameters: parameters(list), isPackage: isPackage}
	p.keepSource(defined, definition)
	defined.ownSchema = p.firstOnPath(definition)

	memory := &p.Session.code
	memory.add(defined)
	if p.Syntax.Code.FunctionsRunDDL && !memory.callsInRows {
		memory.callsInRows = defined.unreadable || mayRunDDL.MatchString(defined.source)
	}
}

// mayRunDDL matches any code that can, and much that does not.
var mayRunDDL = regexp.MustCompile(`(?i)\b(EXECUTE|CREATE|ALTER|DROP)\s`)

func (p *Parser) firstOnPath(definition []Token) string {
	_, path := cutAt(definition, p.Syntax.Code.PathSetting)
	if !startsWith(path, "=", "TO") {
		return ""
	}
	for _, item := range splitAt(path[1:], ",") {
		if len(item) > 0 && item[0].Text != "" && !p.Syntax.Code.Catalog[upperName(item[0])] {
			return strings.Clone(item[0].Text)
		}
	}
	return ""
}

// routineTraits are the words that can stand between the parameters and a body that nothing announces.
var routineTraits = NewWords("LANGUAGE SQL NOT DETERMINISTIC CONTAINS NO READS MODIFIES DATA SECURITY DEFINER INVOKER COMMENT")

// keepSource keeps a routine's body as text, which takes less memory than its tokens.
func (p *Parser) keepSource(defined *routine, definition []Token) {
	_, afterAs := cutAt(definition, "AS", "IS")
	switch {
	case startsWith(definition, "WRAPPED"): // its text is obfuscated
		defined.unreadable = true
	case p.Syntax.Traits.QuotedRoutines && len(afterAs) > 0 && afterAs[0].Kind == String:
		if p.ReadsLanguage(definition) {
			defined.source = strings.Clone(afterAs[0].Text)
		} else {
			defined.unreadable = mentionsDDL.MatchString(afterAs[0].Text)
		}
	case p.Syntax.Code.DeclareSections && !p.Syntax.Traits.QuotedRoutines:
		defined.source = "DECLARE " + Join(afterAs)
	default:
		if start := indexOutside(definition, "BEGIN", "RETURN"); startsWith(definition, "RETURNS") && start > 0 {
			definition = definition[start:]
		}
		for len(definition) > 0 && (routineTraits[definition[0].Text] || definition[0].Kind == String) {
			definition = definition[1:]
		}
		defined.source = Join(definition)
	}
}

// ReadsLanguage reports whether code can be read in the language that its statement names, if it names one.
func (p *Parser) ReadsLanguage(statement []Token) bool {
	_, language := cutAt(statement, "LANGUAGE")
	return len(language) == 0 || p.Syntax.Code.Languages[upperName(language[0])]
}

func parameters(list []Token) []parameter {
	var all []parameter
	for _, item := range splitAt(list, ",") {
		head, fallback := cutAt(item, "DEFAULT", ":=", "=")
		words := slices.DeleteFunc(slices.Clone(head), func(t Token) bool { return t.IsAny("IN", "OUT", "INOUT", "VARIADIC") })
		if len(words) == 0 {
			continue
		}

		next := parameter{fallback: slices.Clone(fallback), returns: Contains(head, "OUT", "INOUT")}
		if len(words) > 1 {
			next.name = upperName(words[0])
			words = words[1:]
		}
		next.dataType = strings.ToUpper(Join(words))
		all = append(all, next)
	}
	return all
}

func routineKey(inSchema, name string) schema.Name {
	return schema.Name{Schema: strings.ToUpper(inSchema), Name: strings.ToUpper(name)}
}

func (f *routine) takes(list []parameter) bool {
	return slices.EqualFunc(f.parameters, list, func(a, b parameter) bool { return a.dataType == b.dataType })
}

// add defines a routine, in place of one with the same parameters.
func (m *codeMemory) add(defined *routine) {
	if m.routines == nil {
		m.routines = map[schema.Name][]*routine{}
		m.lastSchema = map[string]string{}
	}
	key := routineKey(defined.schema, defined.name)
	others := slices.DeleteFunc(m.routines[key], func(f *routine) bool { return f.takes(defined.parameters) })
	m.routines[key] = append(others, defined)
	m.lastSchema[key.Name] = key.Schema
}

// keyOf finds the routines that a name means. The name or their definition may leave out the schema.
func (m *codeMemory) keyOf(path []string, current string) schema.Name {
	name := path[len(path)-1]
	key := routineKey(current, name)
	if len(path) > 1 {
		key.Schema = path[len(path)-2]
	}

	switch {
	case len(m.routines[key]) > 0:
	case len(path) > 1, len(m.routines[schema.Name{Name: name}]) > 0:
		key.Schema = ""
	default:
		key.Schema = m.lastSchema[name]
	}
	return key
}

// dropOrRenameRoutines follows DROP and ALTER of routines, and consumes nothing.
func (p *Parser) dropOrRenameRoutines() {
	memory := &p.Session.code
	list := p.Rest()[2:]
	for startsWith(list, "IF", "EXISTS", "BODY") {
		list = list[1:]
	}

	for _, item := range splitAt(list, ",") {
		path, rest := cutPath(item)
		signature, action := cutGroup(rest)
		renames := len(action) == 3 && action[0].Is("RENAME")
		if len(path) == 0 || p.Is("ALTER") && !renames {
			continue
		}

		key := memory.keyOf(path, p.Session.Schema)
		overloads := memory.routines[key]
		at := slices.IndexFunc(overloads, func(f *routine) bool { return len(rest) == 0 || f.takes(parameters(signature)) })
		if at < 0 && renames && len(overloads) == 1 {
			at = 0
		}
		if at < 0 {
			continue
		}
		taken := overloads[at]
		memory.routines[key] = slices.Delete(overloads, at, at+1)
		if renames {
			taken.name = action[2].Text
			memory.add(taken)
		}
	}
}

// define follows a routine that is declared inside a block or a package.
func (f *frame) define(s *step) {
	if len(s.tokens) == 0 {
		return
	}
	if f.routines == nil {
		f.routines = map[string][]*routine{}
	}
	name := upperName(s.tokens[0])
	list, _ := cutGroup(s.tokens[1:])
	f.routines[name] = append(f.routines[name], &routine{name: name, parameters: parameters(list), body: s.body, home: f})
}
