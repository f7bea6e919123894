package ddl

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// This file has the ways into procedural code. What the code executes is followed,
// so a word in a string that is only stored, compared or printed is no statement.

// FailBuiltAtRunTime abandons a statement whose DDL is put together as it runs.
func (p *Parser) FailBuiltAtRunTime() { p.Fail(builtAtRunTime) }

// AnswerGuardsFrom has the questions that code asks of the catalog answered by an editor, which the caller keeps up to date.
func (s *Session) AnswerGuardsFrom(editor *change.Editor) { s.code.editor = editor }

// follow runs code, and fails if any of it cannot be followed.
func (p *Parser) follow(code func(r *run)) {
	r := p.newRun()
	code(r)
	bearing := withBearing(r.effects)
	if r.failed && len(bearing) > 0 {
		r.report(bearing[0].table, p.line(), "it raises an error, so its DDL may not take effect; "+writeItOut)
	}
	if len(r.faults) == 0 {
		p.ran = append(p.ran, r.effects...)
		for _, e := range r.effects {
			p.changes = append(p.changes, e.changes...)
			p.dynamic = p.dynamic || len(e.changes) > 0
		}
		return
	}

	// The statement's changes are lost with it, so it is about one table only if they all are.
	p.Table = r.faults[0].table
	elsewhere := slices.ContainsFunc(r.faults, func(f fault) bool { return f.table != p.Table }) ||
		slices.ContainsFunc(bearing, func(e effect) bool { return e.table != p.Table })
	if elsewhere {
		p.Table = schema.Name{}
	}
	panic(r.faults[0].cause)
}

func (p *Parser) newRun() *run {
	memory := &p.Session.code
	if memory.globals == nil {
		memory.globals = map[string]*variable{}
	}

	globals := &frame{variables: memory.globals}
	r := &run{
		p:         p,
		globals:   globals,
		frame:     newFrame(globals),
		active:    map[*routine]bool{},
		surveyed:  map[*routine]bool{},
		drafts:    map[schema.Name][]draft{},
		touched:   map[string]bool{},
		temporary: map[string]bool{},
	}
	// Code that other code executes would not see that code's drafts.
	if p.depth == 0 {
		r.editor = memory.editor
		memory.workLeft = maxWork + workPerToken*len(p.tokens)
	}
	return r
}

// Block follows procedural code. Of a query, it follows the statements that the query returns.
func (p *Parser) Block(code []Token) {
	if startsWith(code, "SELECT", "WITH", "VALUES") {
		p.follow(func(r *run) { r.executeResult(code) })
		return
	}
	p.follow(func(r *run) { r.code(p.Sub(code).allSteps()) })
}

func (r *run) executeResult(query []Token) {
	q := r.query(query)
	for _, row := range q.rows {
		for _, text := range row {
			if text.isNull() {
				continue
			}
			r.branch(r.compare(q.count, ">", constant("0")), func() { r.execute(text, query[0].Line) }, nil)
		}
	}
}

// RunCalls follows the routines that this statement calls.
func (p *Parser) RunCalls() {
	p.follow(func(r *run) { r.simple(p.tokens) })
}

// TokensIn cuts the text of a string into tokens, which have their lines in the file.
func (p *Parser) TokensIn(literal Token) []Token {
	tokens := Tokenize(p.Syntax, literal.Text)
	for i := range tokens {
		tokens[i].Line += literal.Line - 1
	}
	return tokens
}

// codeStatement follows a statement that runs code or bears on it, and reports whether that is all there is to read.
func (p *Parser) codeStatement() bool {
	code := &p.Syntax.Code
	if len(p.Session.code.watchers) > 0 && p.atTableStatement() {
		p.setOff("")
	}

	switch {
	case code.Statement.reads(p):
	case p.Is("EXECUTE", "IMMEDIATE"), code.UserVariables && p.IsAny("PREPARE", "EXECUTE"):
		p.RunCalls()
	case p.IsAny("INSERT", "UPDATE", "DELETE", "MERGE", "COPY", "WITH", "VALUES"), code.UserVariables && p.Is("SET"):
		p.RunCalls()
		return false
	case p.Is("PREPARE"): // only a query can be prepared, and it may never run
		p.follow(func(r *run) { r.perhaps(p.Rest()) })
	case code.UserVariables && p.Is("DO"):
		p.follow(func(r *run) { r.opaque(p.Rest()) })
	case p.IsAny("DROP", "ALTER") && p.Ahead(1).IsAny("FUNCTION", "PROCEDURE", "ROUTINE", "PACKAGE"):
		p.dropOrRenameRoutines()
		return false
	default:
		return false
	}
	return true
}
