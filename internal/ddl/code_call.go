package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// This file follows calls: of the script's routines, of the server's, and of those that are neither.

// stepsOf reads a routine's code.
func (r *run) stepsOf(called *routine) []step {
	if called.source != "" {
		called.body = r.p.Sub(Tokenize(r.p.Syntax, called.source)).allSteps()
		called.source = ""
	}
	return called.body
}

// resolve gives the overloads that a name may call.
func (r *run) resolve(path []string) []*routine {
	name := path[len(path)-1]
	for f := r.frame; f != nil; f = f.parent {
		if local := f.routines[name]; local != nil && len(path) == 1 {
			return local
		}
	}

	memory := &r.p.Session.code
	if len(path) > 1 {
		for _, owner := range memory.routines[memory.keyOf(path[:len(path)-1], r.p.Session.Schema)] {
			if owner.isPackage {
				return r.openPackage(owner).routines[name]
			}
		}
	}
	return memory.routines[memory.keyOf(path, r.p.Session.Schema)]
}

// openPackage runs a package's declarations and its own block, once for a statement.
func (r *run) openPackage(owner *routine) *frame {
	if r.active[owner] {
		return owner.home
	}
	r.active[owner] = true
	owner.home = newFrame(r.globals)
	defer r.enter(owner.home)()

	if steps := r.stepsOf(owner); len(steps) > 0 {
		r.code(steps[0].body)
	}
	for _, overloads := range owner.home.routines {
		for _, member := range overloads {
			member.schema = owner.schema
		}
	}
	return owner.home
}

func (r *run) builtin(path []string) (b Builtin, found bool) {
	builtins := r.p.Syntax.Code.Builtins
	b, found = builtins[strings.Join(path[max(0, len(path)-2):], ".")]
	if !found {
		b, found = builtins[path[len(path)-1]]
	}
	return b, found
}

func (r *run) mayHaveEffect(path []string) bool {
	_, isBuiltin := r.builtin(path)
	return isBuiltin || len(r.resolve(path)) > 0
}

// call runs a routine of the script or of the server, and gives what it returns.
func (r *run) call(path []string, arguments [][]Token) codeValue {
	overloads := r.resolve(path)
	if b, isBuiltin := r.builtin(path); isBuiltin && len(overloads) == 0 {
		return r.callBuiltin(b, path, arguments)
	}

	if len(overloads) > 1 {
		overloads = slices.DeleteFunc(slices.Clone(overloads), func(f *routine) bool { return !f.accepts(len(arguments)) })
	}
	if len(overloads) == 0 {
		return r.function(path[len(path)-1], arguments)
	}
	return r.callAny(overloads, arguments)
}

// callStatement follows CALL. A schema's own procedure has to be in its script, or else anything may happen there.
func (r *run) callStatement(call []Token) {
	path, _ := cutPath(call)
	hasProcedures := r.p.Syntax.Code.Catalog != nil
	if hasProcedures && r.editor != nil && len(path) == 1 && !r.mayHaveEffect(path) {
		r.report(schema.Name{}, r.callLine(),
			"it calls "+call[0].Raw+", which may run DDL and is not defined before it; add its definition, or read the database live")
		return
	}
	r.evaluate(call)
}

// textFunctions are standard, and only look at their arguments.
var textFunctions = NewWords(`LENGTH CHAR_LENGTH REPLACE SUBSTR SUBSTRING TRIM LTRIM RTRIM LEFT RIGHT LPAD RPAD INSTR LOCATE
	STRPOS MD5 NULLIF DECODE REGEXP_REPLACE SPLIT_PART STRING_AGG GROUP_CONCAT ROW`)

// checkHandedText reports DDL that is given to a routine whose code is not at hand.
func (r *run) checkHandedText(name string, arguments []codeValue) {
	if textFunctions[name] {
		return
	}
	for _, argument := range arguments {
		if slices.ContainsFunc(argument.texts, r.isDDL) {
			r.report(schema.Name{}, r.callLine(), "it gives DDL to "+strings.ToLower(name)+", which may run it; "+writeItOut)
		}
	}
}

// isDDL reports whether a text is a statement with a bearing, or a block that executes one.
func (r *run) isDDL(text string) bool {
	if !mentionsDDL.MatchString(text) {
		return false
	}
	r.spend(len(text))
	tokens := Tokenize(r.p.Syntax, text)
	if startsWith(tokens, "BEGIN", "DECLARE") {
		return holdsDDL(tokens)
	}
	first, _ := cutAt(tokens, ";")
	inner, err := r.readAside(first)
	return err == nil && slices.ContainsFunc(inner.changes, r.hasBearing)
}

func (f *routine) accepts(arguments int) bool {
	isRequired := func(p parameter) bool { return len(p.fallback) == 0 && !p.returns }
	return arguments <= len(f.parameters) && !slices.ContainsFunc(f.parameters[arguments:], isRequired)
}

// callAny takes each overload in turn, since the types of arguments are not known.
func (r *run) callAny(overloads []*routine, arguments [][]Token) codeValue {
	if len(overloads) == 1 {
		return r.callRoutine(overloads[0], arguments)
	}
	return r.pick(unknown(dataDoubt),
		func() codeValue { return r.callAny(overloads[:1], arguments) },
		func() codeValue { return r.callAny(overloads[1:], arguments) })
}

// argumentFor finds an argument by its position, or by its name as in name => 1.
func argumentFor(arguments [][]Token, position int, name string) []Token {
	for i, argument := range arguments {
		isNamed := len(argument) > 2 && argument[1].IsAny("=>", ":=")
		if isNamed && upperName(argument[0]) == name {
			return argument[2:]
		}
		if !isNamed && i == position {
			return argument
		}
	}
	return nil
}

func (r *run) callRoutine(called *routine, arguments [][]Token) codeValue {
	if called.unreadable {
		r.report(schema.Name{}, r.callLine(), "it calls "+called.name+", whose code driftcheck cannot read; "+writeItOut)
	}
	// One run with unknown arguments stands for all further ones, so that recursion ends.
	surveys := r.active[called] || r.idle > maxIdleWork
	if called.isPackage || surveys && r.surveyed[called] {
		return unknown(dataDoubt)
	}
	if len(r.stepsOf(called)) == 0 { // it is in another language
		r.checkHandedText(called.name, r.evaluateAll(arguments))
		return unknown(dataDoubt)
	}
	r.surveyed[called] = r.surveyed[called] || surveys

	inner := newFrame(cmp.Or(called.home, r.globals))
	for i, p := range called.parameters {
		argument := argumentFor(arguments, i, p.name)
		if argument == nil {
			argument = p.fallback
		}
		v := r.evaluate(argument)
		if surveys {
			v = unknown(dataDoubt)
		}
		inner.declare(p.name, v)
		inner.variables["$"+strconv.Itoa(i+1)] = inner.variables[p.name]
	}
	inner.declare(returnedName, codeValue{})
	inner.declare(foundName, truthValue(false))
	r.runBody(called, inner)

	for i, p := range called.parameters {
		if p.returns {
			r.assign(variableName(argumentFor(arguments, i, p.name)), inner.variables[p.name].value)
		}
	}
	if returned := inner.variables[returnedName].value; len(returned.texts) > 0 {
		return returned
	}
	return unknown(dataDoubt)
}

// callLine is where the faults of a routine are reported.
func (r *run) callLine() int32 { return cmp.Or(r.line, r.p.line()) }

func (r *run) runBody(called *routine, inner *frame) {
	defer r.enter(inner)()
	session := r.p.Session
	if r.p.Syntax.Code.RunsInOwnSchema && called.schema != "" {
		callers := session.Schema
		session.Schema = called.schema
		defer func() { session.Schema = callers }()
	}

	outerLine := r.line
	faults := len(r.faults)
	r.line = r.callLine()
	effects := len(r.effects)
	wasActive := r.active[called]
	r.active[called] = true
	r.code(called.body)
	r.active[called] = wasActive
	r.checkOwnPath(called, r.effects[effects:])
	for i := range r.faults[faults:] {
		r.faults[faults+i].cause.line = r.line
	}
	r.line = outerLine
}

// checkOwnPath reports DDL whose names were looked for in the caller's schema, where the routine has another.
func (r *run) checkOwnPath(called *routine, effects []effect) {
	callers := cmp.Or(r.p.Session.Schema, r.p.Syntax.Behavior.DefaultSchema)
	if called.ownSchema == "" || strings.EqualFold(called.ownSchema, callers) {
		return
	}
	for _, e := range effects {
		if len(e.changes) > 0 && !Contains(e.tokens, ".") {
			r.report(schema.Name{}, r.line, "it calls "+called.name+", which runs DDL on a search path of its own; "+writeItOut)
		}
	}
}

func (r *run) callBuiltin(b Builtin, path []string, arguments [][]Token) codeValue {
	name := strings.ToLower(path[len(path)-1])
	argument := argumentFor(arguments, b.Position, b.Parameter)
	switch b.Effect {
	case RunsArgument:
		r.execute(r.evaluate(argument), r.callLine())
	case ReshapesTable:
		r.report(r.tableNamed(r.evaluate(argument), true), r.callLine(),
			"it calls "+name+", which changes a table in a way that only the server knows; read the database live or from a dump")
	case ReadByGrammar:
		if r.inCode {
			r.selectCall(name, arguments)
		}
	case FindsTable:
		asked := r.evaluate(argument)
		if r.tableNow(r.tableNamed(asked, true)).table != nil {
			return asked
		}
		return unknownFrom(askedAbout(asked), unknown(catalogDoubt)) // it may be a view or an index
	case KeepsText:
		r.evaluateAll(arguments)
	}
	return unknown(dataDoubt)
}

// selectCall gives a call to the grammar, as if it stood outside the code.
func (r *run) selectCall(name string, arguments [][]Token) {
	var list []string
	for _, argument := range arguments {
		list = append(list, Join(argument))
	}
	tokens := Tokenize(r.p.Syntax, "SELECT "+name+"("+strings.Join(list, ", ")+")")
	for i := range tokens {
		tokens[i].Line = r.callLine()
	}
	r.statement(tokens)
}
