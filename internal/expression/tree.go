package expression

import (
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	// column also stands for a keyword such as CURRENT_DATE, which reads like one.
	column kind = iota
	number
	text
	null
	// call is a function or an operator.
	call
	// unparsed holds the words of an expression that has no tree.
	unparsed
)

// Tree is an expression in normal form.
type Tree struct {
	kind kind
	// name is a column's, a function's or an operator's in lower case, or a literal's value.
	name     string
	operands []*Tree
	// casts are the types that the value is converted to, the first one first. A server adds some, so String leaves them out.
	casts []string
}

func apply(name string, operands ...*Tree) *Tree {
	return &Tree{kind: call, name: name, operands: operands}
}

func (t *Tree) is(name string) bool { return t.kind == call && t.name == name }

func (t *Tree) isLiteral() bool { return t.kind == number || t.kind == text || t.kind == null }

// String is the normal form as text.
func (t *Tree) String() string {
	switch t.kind {
	case text:
		if numeral, isNumber := numeralOf(t.name); isNumber {
			return numeral // a server quotes a negative number, and an author may quote any
		}
		return strconv.Quote(strings.TrimSuffix(t.name, " 00:00:00"))
	case call:
		forms := make([]string, len(t.operands))
		for i, operand := range t.operands {
			forms[i] = operand.String()
		}
		if t.is(and) || t.is(or) || t.is("=") || t.is("<>") {
			slices.Sort(forms)
		}
		return t.name + "(" + strings.Join(forms, ", ") + ")"
	}
	return t.name
}

// Same reports whether two expressions of one engine are alike but for spelling.
func Same(a, b *Tree) bool { return a.String() == b.String() && CastsAgree(a, b) }

// CastsAgree reports whether two expressions convert alike each value that both convert.
// A cast that only one has is taken for the server's.
func CastsAgree(a, b *Tree) bool {
	castsOfB := b.firstCasts()
	for operand, types := range a.firstCasts() {
		others := castsOfB[operand]
		isShared := func(name string) bool { return slices.Contains(others, name) }
		if len(others) > 0 && !slices.ContainsFunc(types, isShared) {
			return false
		}
	}
	return true
}

// firstCasts lists the types that each part which is no literal is first converted to.
func (t *Tree) firstCasts() map[string][]string {
	casts := map[string][]string{}
	t.walk(func(part *Tree) {
		if len(part.casts) > 0 && !part.isLiteral() {
			casts[part.String()] = append(casts[part.String()], part.casts[0])
		}
	})
	return casts
}

func (t *Tree) walk(visit func(*Tree)) {
	visit(t)
	for _, operand := range t.operands {
		operand.walk(visit)
	}
}

// Renamed returns a copy in which each column has the name that a function gives it. Names are in lower case.
func (t *Tree) Renamed(rename func(column string) string) *Tree {
	copied := *t
	if t.kind == column {
		copied.name = strings.ToLower(rename(t.name))
	}
	copied.operands = make([]*Tree, len(t.operands))
	for i, operand := range t.operands {
		copied.operands[i] = operand.Renamed(rename)
	}
	return &copied
}

// IsParsed reports whether the expression has a tree, and not only its words.
func (t *Tree) IsParsed() bool { return t.kind != unparsed }

// StringIn is String for an expression in a schema, whose own functions it writes without that.
func (t *Tree) StringIn(ownSchema string) string {
	copied := t.Renamed(func(column string) string { return column })
	copied.walk(func(part *Tree) {
		if part.kind == call {
			part.name = strings.TrimPrefix(part.name, strings.ToLower(ownSchema)+".")
		}
	})
	return copied.String()
}
