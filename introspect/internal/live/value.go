package live

import (
	"database/sql"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Value is a catalog value as text. NULL is "", which is also how Oracle sees it.
type Value string

// Scan implements sql.Scanner.
func (v *Value) Scan(from any) error {
	var text sql.NullString
	err := text.Scan(from)
	*v = Value(text.String)
	return err
}

// Int returns the value as a number, or 0.
func (v Value) Int() int {
	n, _ := strconv.Atoi(string(v)) // NULL is 0
	return n
}

// Pool shares the strings that repeat from column to column.
type Pool map[string]string

// Get returns the one copy of a text.
func (p Pool) Get(text []byte) string {
	shared, known := p[string(text)]
	if !known {
		shared = string(text)
		p[shared] = shared
	}
	return shared
}

// Types turns the types that a catalog prints into their one spelling, once each.
type Types struct {
	Syntax *ddl.Syntax
	known  map[string]string
}

// Spell returns the one spelling of a type. One that is not understood keeps its text.
func (t *Types) Spell(printed string) (string, error) {
	if spelled, ok := t.known[printed]; ok {
		return spelled, nil
	}
	var c schema.Column
	if err := ddl.ParseType(t.Syntax, printed, &c); err != nil {
		return printed, err
	}
	if t.known == nil {
		t.known = map[string]string{}
	}
	t.known[printed] = c.Type
	return c.Type, nil
}

// Action returns what a foreign key does to child rows, or "" if it only refuses.
func Action(rule string) string {
	if rule == "NO ACTION" || rule == "RESTRICT" {
		return ""
	}
	return rule
}
