// Package dialecttest helps to test a dialect without a server.
package dialecttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Read builds a catalog from DDL, all of which must be understood.
func Read(t testing.TB, d *dialect.Dialect, script string) *schema.Catalog {
	t.Helper()
	editor := change.NewEditor(&schema.Catalog{Engine: d.Engine}, d.Syntax.Behavior)
	return apply(t, editor, readChanges(t, d, script), script)
}

// Render writes a change to a table of the catalog, or with a nil table to none.
// It checks each statement with CheckChanges, and returns them.
func Render(t testing.TB, d *dialect.Dialect, cat *schema.Catalog, table *schema.Table, op change.Op) []dialect.Statement {
	t.Helper()
	statements := d.On(cat, table).Render(op)
	CheckChanges(t, d, cat, statements)
	return statements
}

// SQL lists the text of statements.
func SQL(statements []dialect.Statement) []string {
	var texts []string
	for _, statement := range statements {
		texts = append(texts, statement.SQL)
	}
	return texts
}

// CheckChanges runs statements on a catalog in two ways: by applying their Changes, and
// by reading their SQL. Both must give the same kinds of operation, and the same catalog after each.
func CheckChanges(t testing.TB, d *dialect.Dialect, cat *schema.Catalog, statements []dialect.Statement) {
	t.Helper()
	byChanges := change.NewEditor(cat, d.Syntax.Behavior)
	bySQL := change.NewEditor(cat, d.Syntax.Behavior)

	for _, statement := range statements {
		read := readChanges(t, d, statement.SQL)
		if !slices.Equal(kinds(statement.Changes), kinds(read)) {
			t.Errorf("%s\nstates the changes %v, but reads as %v", statement.SQL, kinds(statement.Changes), kinds(read))
			return
		}

		for i := range read {
			got := asJSON(t, apply(t, byChanges, statement.Changes[i:i+1], statement.SQL))
			want := asJSON(t, apply(t, bySQL, read[i:i+1], statement.SQL))
			if got != want {
				t.Errorf("%s\nchange %d gives\n%s\nbut reading the SQL gives\n%s", statement.SQL, i+1, got, want)
				return
			}
		}
	}
}

func readChanges(t testing.TB, d *dialect.Dialect, sql string) []change.Change {
	t.Helper()
	var changes []change.Change
	script := ddl.Script{Syntax: d.Syntax, Each: func(statement change.Statement) error {
		changes = append(changes, statement.Changes...)
		return statement.Err
	}}
	if err := script.Read("", strings.NewReader(sql)); err != nil {
		t.Fatalf("reading %s: %v", sql, err)
	}
	return changes
}

func apply(t testing.TB, editor *change.Editor, changes []change.Change, sql string) *schema.Catalog {
	t.Helper()
	for _, c := range changes {
		if err := editor.Apply(c); err != nil {
			t.Fatalf("applying a %T of %s: %v", c.Op, sql, err)
		}
	}
	return editor.Catalog()
}

func kinds(changes []change.Change) []string {
	var names []string
	for _, c := range changes {
		names = append(names, fmt.Sprintf("%T", c.Op))
	}
	return names
}

// asJSON leaves out the file locations, which only the reader knows.
func asJSON(t testing.TB, cat *schema.Catalog) string {
	t.Helper()
	text, err := json.Marshal(cat)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Column reads the definition of one column, given without its name.
func Column(d *dialect.Dialect, definition string) (schema.Column, error) {
	create, err := ddl.ParseOp[change.CreateTable](d.Syntax, "CREATE TABLE t (c "+definition+")")
	if err != nil {
		return schema.Column{}, err
	}
	return create.Table.Columns[0], nil
}

// Candidates lists the names of the types that a dialect offers for a domain.
func Candidates(d *dialect.Dialect, cat *schema.Catalog, want value.Domain) []string {
	var names []string
	for _, candidate := range d.Candidates(cat, want, false) {
		names = append(names, candidate.Type)
	}
	return names
}
