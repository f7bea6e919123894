package ddl

import "strings"

// variable is a place that holds a value.
type variable struct{ value codeValue }

// frame holds what a block or a routine declares, by names in upper case.
type frame struct {
	parent    *frame
	variables map[string]*variable
	routines  map[string][]*routine
}

// assignment is what a variable held before it was assigned.
type assignment struct {
	variable *variable
	before   codeValue
}

// These name variables that code does not declare. No name that it does declare is in lower case.
const (
	returnedName = "returned"
	preparedName = "prepared "
	foundName    = "FOUND"
)

func newFrame(parent *frame) *frame {
	return &frame{parent: parent, variables: map[string]*variable{}}
}

func (f *frame) declare(name string, v codeValue) { f.variables[name] = &variable{value: v} }

func (f *frame) find(name string) *variable {
	for ; f != nil; f = f.parent {
		if held := f.variables[name]; held != nil {
			return held
		}
	}
	return nil
}

func upperName(t Token) string { return strings.ToUpper(t.Text) }

// variableName gives the name that the tokens are, such as N, R.NAME, @S or $1, or "".
func variableName(tokens []Token) string {
	if len(tokens) == 2 && tokens[0].IsAny("@", "$") {
		return tokens[0].Text + upperName(tokens[1])
	}
	path, rest := cutPath(tokens)
	if len(rest) > 0 {
		return ""
	}
	return strings.Join(path, ".")
}

// read gives the value of the variable that the tokens name.
func (r *run) read(tokens []Token) (v codeValue, found bool) {
	name := variableName(tokens)
	held := r.frame.find(name)
	if held == nil {
		return codeValue{}, false
	}
	if r.scope != nil && r.scope.row[name] != "" {
		return unknownFrom(r.scope.source), true // servers differ on which of the two is meant
	}
	return held.value, true
}

// assign sets a variable, in a way that a branch can undo.
func (r *run) assign(name string, v codeValue) {
	if name == "" {
		return
	}
	held := r.frame.find(name)
	if held == nil {
		home := r.frame
		if strings.HasPrefix(name, "@") || strings.HasPrefix(name, preparedName) {
			home = r.globals
		}
		home.declare(name, unknown(dataDoubt))
		held = home.variables[name]
	}
	r.store(held, v)
}

func (r *run) store(held *variable, v codeValue) {
	r.trail = append(r.trail, assignment{variable: held, before: held.value})
	held.value = v
}

// undo takes back the assignments since a point of the trail, and returns what they had come to.
func (r *run) undo(since int) map[*variable]codeValue {
	r.spend(len(r.trail) - since)

	outcome := map[*variable]codeValue{}
	for _, a := range r.trail[since:] {
		if _, seen := outcome[a.variable]; !seen {
			outcome[a.variable] = a.variable.value
			a.variable.value = a.before
		}
	}
	r.trail = r.trail[:since]
	return outcome
}

// merge gives each variable the values that it has after either of two branches.
func (r *run) merge(guard codeValue, a, b map[*variable]codeValue) {
	for held, inA := range a {
		inB, assigned := b[held]
		if !assigned {
			inB = held.value
		}
		r.store(held, oneOf(guard, inA, inB))
	}
	for held, inB := range b {
		if _, merged := a[held]; !merged {
			r.store(held, oneOf(guard, held.value, inB))
		}
	}
}

// declare follows the declaration of variables or of a cursor.
func (r *run) declare(tokens []Token) {
	if len(tokens) < 2 || Contains(tokens[:2], "CURSOR", "PRAGMA") {
		r.declareCursor(tokens)
		return
	}

	head, initial := cutAt(tokens, ":=", "=", "DEFAULT")
	v := constant(nullText)
	if _, aliased := cutAt(head, "FOR"); len(aliased) > 0 {
		initial = aliased
	}
	if len(initial) > 0 {
		v = r.evaluate(initial)
	}
	for _, part := range splitAt(head, ",") {
		if len(part) > 0 {
			r.frame.declare(upperName(part[0]), v)
		}
	}
}

// declareCursor keeps only whether a cursor reads the catalog.
func (r *run) declareCursor(tokens []Token) {
	if len(tokens) < 2 {
		return
	}
	name := tokens[0]
	if name.Is("CURSOR") {
		name = tokens[1]
	}
	_, query := cutAt(tokens, "IS", "FOR")
	r.frame.declare(upperName(name), unknownFrom(r.sourceOf(unwrap(query)), namedIn(query)))
}

// targets gives the variables that follow INTO.
func targets(statement []Token) []string {
	_, list := cutAt(statement, "INTO")
	if startsWith(list, "STRICT") {
		list = list[1:]
	}

	var names []string
	for len(list) > 0 {
		_, rest := cutPath(list)
		if startsWith(list, "@") {
			rest = list[min(2, len(list)):]
		}
		names = append(names, variableName(list[:len(list)-len(rest)]))
		if !startsWith(rest, ",") {
			break
		}
		list = rest[1:]
	}
	return names
}

// forgetTargets follows an INTO whose values are not known.
func (r *run) forgetTargets(statement []Token) {
	for _, name := range targets(statement) {
		r.assign(name, unknown(dataDoubt))
	}
}
