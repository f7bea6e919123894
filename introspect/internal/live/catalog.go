package live

import (
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Pool shares the strings that repeat from column to column.
type Pool map[string]string

// Get returns the one copy of a text. It allocates only the first time.
func (p Pool) Get(text []byte) string {
	shared, known := p[string(text)]
	if !known {
		shared = string(text)
		p[shared] = shared
	}
	return shared
}

// Types writes the types that a server prints as the DDL reader would, and parses each only once.
type Types struct {
	Syntax    *ddl.Syntax
	canonical map[string]string
}

// Canonical returns the canonical form of a type. One that is not understood comes back as it is, with an error.
func (t *Types) Canonical(printed string) (string, error) {
	if canonical, known := t.canonical[printed]; known {
		return canonical, nil
	}

	var column schema.Column
	if err := ddl.ParseType(t.Syntax, printed, &column); err != nil {
		return printed, err
	}
	if t.canonical == nil {
		t.canonical = map[string]string{}
	}
	t.canonical[printed] = column.Type
	return column.Type, nil
}

// ForeignKeyAction returns what a foreign key's rule does to child rows, or "" if it only refuses.
func ForeignKeyAction(rule string) string {
	if rule == "NO ACTION" || rule == "RESTRICT" {
		return ""
	}
	return rule
}

// Unreadable is the gap for a part of a table that was not understood.
func Unreadable(table *schema.Table, object string, err error) schema.Gap {
	return schema.Gap{
		Kind:   schema.Unreadable,
		Table:  table.ID(),
		Object: object,
		Reason: object + ": " + err.Error(),
	}
}
