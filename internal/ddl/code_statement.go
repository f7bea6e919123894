package ddl

import (
	"errors"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// This file runs the simple statements of procedural code, and the texts that it executes.

const (
	writeItOut     = "write the statement out, or read the database live"
	builtAtRunTime = "it builds DDL at run time, so the result cannot be known; " + writeItOut
)

// fault is something that code does and that cannot be followed.
type fault struct {
	table schema.Name
	cause syntaxError
}

func (r *run) report(table schema.Name, line int32, message string) {
	if strings.Contains(table.Name+table.Schema, hole) {
		table = schema.Name{}
	}
	r.faults = append(r.faults, fault{table: table, cause: syntaxError{message: message, line: line}})
}

// grammarVerbs start the statements that the grammar reads.
var grammarVerbs = NewWords("CREATE ALTER DROP RENAME TRUNCATE COMMENT IMPORT SET RESET USE DO")

func (r *run) simple(tokens []Token) {
	if len(tokens) == 0 {
		return
	}
	path, afterPath := cutPath(tokens)
	rest := tokens[1:]

	switch verb := tokens[0]; {
	case len(path) > 0 && startsWith(afterPath, ":=", "="):
		r.assign(strings.Join(path, "."), r.evaluate(afterPath[1:]))
	case verb.Is("SET") && r.p.Syntax.Code.UserVariables:
		r.set(tokens)
	case verb.Kind == Word && grammarVerbs[verb.Text]:
		r.statement(tokens)
	case verb.IsAny("SELECT", "PERFORM", "WITH", "VALUES"):
		r.selectInto(tokens)
	case verb.Is("PREPARE") && indexOutside(tokens, "FROM") == 2:
		r.assign(preparedName+upperName(rest[0]), r.evaluate(rest[2:]))
	case verb.Is("EXECUTE"):
		r.executeStatement(tokens)
	case verb.Is("CALL"):
		r.callStatement(rest)
	case verb.IsAny("INSERT", "UPDATE", "DELETE", "MERGE", "COPY"):
		r.writeRows(tokens)
	case !r.control(tokens):
		r.otherStatement(tokens)
	}
}

// control follows a statement that leaves the code around it, and reports whether this is one.
func (r *run) control(tokens []Token) bool {
	switch verb := tokens[0]; {
	case verb.Is("RETURN"):
		r.returnStatement(tokens[1:])
	case verb.IsAny("EXIT", "LEAVE", "CONTINUE", "ITERATE"):
		r.leave(tokens)
	case verb.Is("GOTO"):
		r.jump = &jump{label: returnedName, guard: unknown(dataDoubt)}
	case raises(tokens):
		r.raise()
	case verb.Is("ROLLBACK") && r.p.Syntax.Traits.TransactionalDDL:
		r.judge(unknown(dataDoubt), r.effects, nil)
	default:
		return false
	}
	return true
}

func (r *run) otherStatement(tokens []Token) {
	switch verb := tokens[0]; {
	case verb.IsAny("GRANT", "REVOKE", "SHOW", "AUDIT", "NOAUDIT", "NULL", "DEALLOCATE"):
	case hasHole(verb):
		r.report(schema.Name{}, verb.Line, builtAtRunTime)
	case holdsDDL(tokens):
		r.report(schema.Name{}, verb.Line, "it has DDL in code that driftcheck cannot follow; "+writeItOut)
	default:
		r.unsettled++
		r.evaluate(tokens)
		r.forgetTargets(tokens)
		r.forgetDiagnostics(tokens)
	}
}

// holdsDDL reports whether DDL, or a statement that executes some, starts at any of the tokens.
func holdsDDL(tokens []Token) bool {
	for i, t := range tokens {
		next := tokens[i+1:]
		changes := t.IsAny("CREATE", "ALTER", "DROP", "RENAME") && startsWith(next, "TABLE", "INDEX", "UNIQUE", "TRIGGER", "TYPE")
		if changes || t.Is("EXECUTE") && startsWith(next, "IMMEDIATE") {
			return true
		}
	}
	return false
}

func (r *run) forgetDiagnostics(tokens []Token) {
	if !startsWith(tokens, "GET") {
		return
	}
	for i, t := range tokens[1:] {
		if t.IsAny("=", ":=") {
			r.assign(upperName(tokens[i]), unknown(dataDoubt))
		}
	}
}

func (r *run) set(statement []Token) {
	assignments := statement[1:]
	if r.inCode && startsWith(assignments, "GLOBAL", "PERSIST", "SESSION", "STATEMENT") {
		r.statement(statement)
		return
	}
	for _, assignment := range splitAt(assignments, ",") {
		target, source := cutAt(assignment, "=", ":=")
		r.assign(variableName(target), r.evaluate(source))
	}
}

func (r *run) selectInto(tokens []Token) {
	names := targets(tokens)
	if r.p.Syntax.Code.UserVariables && len(names) == 0 && indexOutside(tokens, ":=") > 0 {
		tokens, names = assignedInList(tokens)
	}
	q := r.query(tokens)
	for i, name := range names {
		keepsValue := len(q.rows) == 0 && r.p.Syntax.Code.UserVariables
		if !keepsValue {
			r.assign(name, q.first(i))
		}
	}
	if !r.inCode {
		return
	}

	r.assign(foundName, r.compare(q.count, ">", constant("0")))
	if len(names) == 0 && tokens[0].Is("SELECT") {
		r.assign(returnedName, q.first(0)) // a function in plain SQL returns its last query
	}

	r.unsettled++
	needsRow := r.p.Syntax.Code.QueriesNeedRow && !Contains(tokens, "BULK") || Contains(tokens, "STRICT")
	if needsRow && r.handling.catchesNoRows {
		r.branch(r.compare(q.count, "=", constant("0")), r.raise, nil)
	}
}

// assignedInList takes the variables out of SELECT @a := 1, @b := 2.
func assignedInList(query []Token) (plain []Token, names []string) {
	list, _ := cutAt(query[1:], afterSelectList...)
	plain = []Token{query[0]}
	for _, item := range splitAt(list, ",") {
		target, source := cutAt(item, ":=")
		if source == nil {
			target = nil
			source = item
		}
		names = append(names, variableName(target))
		plain = append(append(plain, source...), Token{Kind: Symbol, Text: ","})
	}
	return append(plain, query[1+len(list):]...), names
}

func (r *run) returnStatement(rest []Token) {
	if startsWith(rest, "NEXT", "QUERY") {
		r.opaque(rest)
		return
	}
	r.assign(returnedName, r.evaluate(rest))
	r.jump = &jump{label: returnedName}
}

func (r *run) writeRows(tokens []Token) {
	inner := r.p.Sub(tokens)
	err := try(func() {
		if table, found := writtenTable(tokens); found {
			inner.setOff(table)
		}
		if check := r.p.Syntax.Code.WritesRows; check != nil {
			check(inner)
		}
	})
	if failure, failed := errors.AsType[syntaxError](err); failed {
		r.report(inner.Table, failure.line, failure.message)
	}

	r.unsettled++
	r.perhaps(tokens)
	_, returning := cutAt(tokens, "RETURNING")
	r.forgetTargets(returning)
	r.assign(foundName, unknown(dataDoubt))
}

// perhaps runs the calls in a statement, which makes them for any number of rows.
func (r *run) perhaps(tokens []Token) {
	r.either(unknown(dataDoubt), func() { r.opaque(tokens) }, nil)
}

func (r *run) executeStatement(tokens []Token) {
	source, _ := cutAt(tokens[1:], "INTO", "USING", "BULK", "RETURNING")
	line := tokens[0].Line
	switch {
	case startsWith(source, "IMMEDIATE"):
		r.execute(r.evaluate(source[1:]), line)
	case !r.p.Syntax.Code.UserVariables:
		r.execute(r.evaluate(source), line)
	default:
		text := unknown(dataDoubt)
		if prepared := r.frame.find(preparedName + variableName(source)); prepared != nil {
			text = prepared.value
		}
		r.execute(text, line)
	}
	r.forgetTargets(tokens)
}

// execute runs each text that a value may have.
func (r *run) execute(v codeValue, line int32) {
	if v.isNull() {
		r.report(schema.Name{}, line, builtAtRunTime)
		return
	}
	r.executeAny(v.texts, unknownFrom(v), line)
}

func (r *run) executeAny(texts []string, guard codeValue, line int32) {
	if len(texts) > 1 {
		r.either(guard,
			func() { r.executeAny(texts[:1], guard, line) },
			func() { r.executeAny(texts[1:], guard, line) })
		return
	}
	if len(texts) == 0 || texts[0] == nullText {
		return
	}
	defer r.p.descend()()

	r.spend(len(texts[0]))
	tokens := Tokenize(r.p.Syntax, texts[0])
	for i := range tokens {
		tokens[i].Line = line
	}

	// The text sees none of the code's variables.
	defer r.enter(newFrame(r.globals))()
	r.code(r.p.Sub(tokens).allSteps())
}

// code runs the whole of a block, a routine or a text.
func (r *run) code(steps []step) {
	if r.jump != nil {
		return // an argument has raised an error
	}
	wasInCode := r.inCode
	scope := r.scope
	r.inCode = true
	r.scope = nil
	r.steps(steps)
	r.inCode = wasInCode
	r.scope = scope
	if r.jump != nil && r.jump.label != raisedName {
		r.jump = nil
	}
}

func hasHole(t Token) bool { return strings.Contains(t.Text, hole) }

// statement gives a statement to the grammar.
func (r *run) statement(tokens []Token) {
	if r.line != 0 {
		tokens = slices.Clone(tokens)
		for i := range tokens {
			tokens[i].Line = r.line
		}
	}
	if slices.ContainsFunc(tokens, hasHole) {
		r.partlyKnown(tokens)
		return
	}

	schemaBefore := r.p.Session.Schema
	inner := r.p.Sub(tokens)
	inner.Table = schema.Name{}
	if failure, failed := errors.AsType[syntaxError](try(inner.statement)); failed {
		r.report(inner.Table, failure.line, failure.message)
		return
	}
	r.checkTemporary(tokens, inner.Table)
	movesSession := r.p.Session.Schema != schemaBefore
	r.record(effect{table: inner.Table, tokens: tokens, changes: inner.changes, hasBearing: movesSession})
}

// checkTemporary reports a statement on a table that a temporary one may hide.
// Unless that has a schema of its own, the grammar learns of it only when the whole of the code has been read.
func (r *run) checkTemporary(tokens []Token, table schema.Name) {
	head, _ := cutAt(tokens, "TABLE", "VIEW", "INDEX", "(")
	name := table.Name
	switch {
	case name == "", r.p.Syntax.Behavior.TemporarySchema != "":
	case tokens[0].IsAny("CREATE", "DROP") && Contains(head, "TEMP", "TEMPORARY"):
		r.temporary[name] = tokens[0].Is("CREATE")
	case r.temporary[name] && r.editor != nil && r.mayExist(table):
		r.report(table, tokens[0].Line, "its code makes a temporary table with this table's name; give that another name")
	}
}

// modelledKinds are the objects whose ALTER can have a bearing.
var modelledKinds = NewWords("TABLE INDEX TRIGGER TYPE DOMAIN PUBLICATION")

// partlyKnown reports a statement with unknown pieces, unless the known ones show that it has no bearing.
func (r *run) partlyKnown(tokens []Token) {
	if r.isHarmless(tokens) {
		return
	}

	inner, err := r.readAside(tokens)

	hidesAction := false
	if len(tokens) > 2 && tokens[0].Is("ALTER") && modelledKinds[tokens[1].Text] {
		_, action := cutPath(tokens[2:])
		hidesAction = len(action) == 0 || hasHole(action[0])
	}
	movesSession := inner.Session.Schema != r.p.Session.Schema
	if err != nil || hidesAction || movesSession || slices.ContainsFunc(inner.changes, r.hasBearing) {
		r.report(inner.Table, tokens[0].Line, builtAtRunTime)
	}
}

// readAside reads a statement in a session of its own, so that nothing of it is kept.
func (r *run) readAside(tokens []Token) (*Parser, error) {
	inner := r.p.Sub(tokens)
	inner.Session = &Session{Schema: r.p.Session.Schema}
	inner.Session.code.workLeft = r.p.Session.code.workLeft
	inner.Table = schema.Name{}
	err := try(inner.statement)
	r.p.Session.code.workLeft = inner.Session.code.workLeft
	return inner, err
}

// isHarmless knows the statements that have no bearing, whatever kind of object they are about.
func (r *run) isHarmless(tokens []Token) bool {
	if startsWith(tokens, "COMMENT", "TRUNCATE") {
		return true
	}
	nothingToChange := r.editor != nil && r.editor.IsEmpty() && len(r.touched) == 0
	if nothingToChange && startsWith(tokens, "ALTER", "DROP") {
		return true // the clean-up at the top of a script
	}
	if !startsWith(tokens, "ALTER") || len(tokens) < 4 || Contains(tokens, ",") {
		return false
	}
	end := tokens[len(tokens)-3:]
	return end[0].Is("OWNER") && end[1].Is("TO") || Contains(end, "COMPILE", "REBUILD")
}
