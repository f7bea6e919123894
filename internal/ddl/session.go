package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
)

// Session is what earlier statements of a script have set.
type Session struct {
	// Schema takes the objects that name none.
	Schema string
	// CharSemantics is set while a length with no unit counts characters, in an engine where it can count bytes.
	CharSemantics bool
	// Editor holds what exists so far, for a grammar that looks names up. It may be nil.
	Editor *change.Editor
	// Exists reports whether a table or type is there, also where there is no Editor. It may be nil.
	Exists func(object change.Object) bool

	// code is what procedural code has defined.
	code codeMemory
	// types holds the spelling of the types that have been read.
	types map[shortType]string
	// state is nil until the grammar first asks for it.
	state State
}

// State is what a dialect's grammar remembers from one statement to the next.
type State interface {
	// Reconnect is called at each file that is not included by another, since it runs on a connection of its own.
	Reconnect()
	// Observe sees the changes of each statement, and returns those that take effect.
	Observe(changes []change.Change) []change.Change
}

// SearchingState is a [State] that looks for a bare name in several schemas.
type SearchingState interface {
	// SchemaOf returns the schema of the table or index that a bare name means.
	SchemaOf(name string) string
}

// ForgetTypes is called when a type's name may have come to mean another type.
func (s *Session) ForgetTypes() { s.types = nil }

// Changes returns what the statement has emitted so far, for a hook to amend in place.
func (p *Parser) Changes() []change.Change { return p.changes }

// State returns the session's state, which has the type that the syntax's NewState gives it.
func (p *Parser) State() State {
	if p.Session.state == nil {
		p.Session.state = p.Syntax.NewState()
	}
	return p.Session.state
}

// Setting is a variable that a statement sets.
type Setting struct {
	// Name is in upper case.
	Name string
	// Scope is SESSION, LOCAL, GLOBAL, PERSIST, SYSTEM for ALTER SYSTEM, or empty.
	Scope string
}

// set follows SET. The scope holds unless the statement names another.
func (p *Parser) set(scope string) {
	if stated := p.OneOf("SESSION", "LOCAL", "GLOBAL", "PERSIST"); stated != "" {
		scope = stated
	}
	setting := Setting{Name: p.Next().Text, Scope: scope}
	if p.OneOf("=", "TO") == "" || p.Done() || p.Peek().Kind == Symbol {
		return
	}

	switch {
	case p.Syntax.Grammar.Setting.reads(p, setting):
	case setting.Name == "CURRENT_SCHEMA":
		p.Session.Schema = p.Name()
	}
}

// alterSession follows ALTER SESSION, which may set several variables.
func (p *Parser) alterSession() {
	p.Accept("SET")
	for ; !p.Done(); p.Next() {
		if p.Ahead(1).Is("=") {
			p.Sub(p.Rest()).set("SESSION")
		}
	}
}
