package change

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// These have the behavior of the engines that they are named for, with simpler hooks.
var (
	postgres = Behavior{DefaultSchema: "public", PartitionsAreTables: true, RenamesAnyRelation: true, QuoteName: quoteCapitals}
	oracle   = Behavior{AdoptsIndexes: true, InvisibleLosesPlace: true, NotNullIsCheck: true}
	mysql    = Behavior{
		CaseBlindColumns:        true,
		UniqueIsIndex:           true,
		IndexesForeignKeys:      true,
		IgnoresPrimaryKeyName:   true,
		KeepsKeysToDroppedTable: true,
		MayIgnoreTableCase:      true,
		ShrinksIndexes:          true,
		InheritDefaults: func(table *schema.Table, column *schema.Column) {
			column.Charset = cmp.Or(column.Charset, table.Charset)
		},
	}
)

// editCase starts from the catalog that given makes, and applies its changes.
type editCase struct {
	name      string
	engine    Behavior
	forgiving bool
	given     []Change
	changes   []Change
	// want is the outline of the result. It is not checked if it is empty and an error is wanted.
	want string
	// wantErr is the last change's error.
	wantErr string
}

// runCases also holds each case to the editor's promise that it changes neither its catalog nor an operation.
func runCases(t *testing.T, cases []editCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			start := build(t, test.engine, test.given...)
			startBefore := asJSON(t, start)
			changesBefore := asJSON(t, test.changes)

			editor := NewEditor(start, test.engine)
			editor.Forgiving = test.forgiving
			last := len(test.changes) - 1
			mustApply(t, editor, test.changes[:last]...)
			gotErr := ""
			if err := editor.Apply(test.changes[last]); err != nil {
				gotErr = err.Error()
			}

			if gotErr != test.wantErr {
				t.Errorf("the error is %q, want %q", gotErr, test.wantErr)
			}
			checksResult := test.want != "" || test.wantErr == ""
			if got := outline(editor.Catalog()); checksResult && got != test.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
			}
			if asJSON(t, start) != startBefore {
				t.Errorf("the first catalog was changed to:\n%s", outline(start))
			}
			if asJSON(t, test.changes) != changesBefore {
				t.Error("an operation was changed")
			}
		})
	}
}

func build(t *testing.T, engine Behavior, changes ...Change) *schema.Catalog {
	t.Helper()
	editor := NewEditor(&schema.Catalog{}, engine)
	mustApply(t, editor, changes...)
	return editor.Catalog()
}

func mustApply(t *testing.T, editor *Editor, changes ...Change) {
	t.Helper()
	for _, change := range changes {
		if err := editor.Apply(change); err != nil {
			t.Fatalf("%T on %s: %v", change.Op, change.Table, err)
		}
	}
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// named reads "table" or "schema.table".
func named(text string) schema.Name {
	if schemaName, name, qualified := strings.Cut(text, "."); qualified {
		return schema.Name{Schema: schemaName, Name: name}
	}
	return schema.Name{Name: text}
}

func on(table string, op Op) Change {
	return Change{Table: named(table), Op: op}
}

func optional(change Change) Change {
	change.Optional = true
	return change
}

// definition has a column of type int for each name.
func definition(columns ...string) *schema.Table {
	table := &schema.Table{}
	for _, name := range columns {
		table.Columns = append(table.Columns, intColumn(name))
	}
	return table
}

func intColumn(name string) schema.Column {
	return schema.Column{Name: name, Type: "int"}
}

func create(table string, columns ...string) Change {
	return on(table, CreateTable{Table: definition(columns...)})
}

func addKey(name string, kind schema.ConstraintKind, columns ...string) AddConstraint {
	return AddConstraint{Constraint: schema.Constraint{Name: name, Kind: kind, Columns: columns}}
}

func addCheck(name, expression string) AddConstraint {
	return AddConstraint{Constraint: schema.Constraint{Name: name, Kind: schema.Check, Expression: expression}}
}

func addForeignKey(name, column, parent string, parentColumns ...string) AddConstraint {
	op := addKey(name, schema.ForeignKey, column)
	op.Constraint.References = &schema.Reference{Table: named(parent), Columns: parentColumns}
	return op
}

func addIndex(name string, columns ...string) AddIndex {
	return AddIndex{Index: schema.Index{Name: name, Parts: catalog.Parts(columns, nil)}}
}

// outline has a line for each table, type and publication, with all its fields that are set.
func outline(result *schema.Catalog) string {
	var lines []string
	for _, table := range result.Tables {
		lines = append(lines, outlineTable(table))
	}
	for _, userType := range result.Types {
		lines = append(lines, "type "+compact(userType))
	}
	for _, publication := range result.Publications {
		lines = append(lines, "publication "+compact(publication))
	}
	return strings.Join(lines, "\n")
}

// outlineTable shows a column of type int by its name alone, and NOT NULL as "!".
func outlineTable(table *schema.Table) string {
	var columns []string
	for _, column := range table.Columns {
		text := column.Name
		if column.NotNull {
			text += "!"
		}
		if column.Type != "int" {
			text += " " + column.Type
		}
		column.Name = ""
		column.Type = ""
		column.NotNull = false
		columns = append(columns, strings.TrimSpace(text+" "+compact(column)))
	}

	rest := *table
	rest.Schema = ""
	rest.Name = ""
	rest.Columns = nil
	return strings.TrimSpace(fmt.Sprintf("%s(%s) %s", table.ID(), strings.Join(columns, ", "), compact(rest)))
}

// compact is a struct's JSON without quotes, its outer braces, or the empty fields that JSON keeps.
func compact(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	tidy := strings.NewReplacer(
		`"schema":"",`, "", `"name":"",`, "", `"type":"",`, "", `"type":""`, "", `"columns":null,`, "", `"columns":null`, "",
		`,"timing":"","events":null`, "", `\"`, `"`, `\u003e`, ">", `"`, "", ",", " ",
	)
	return tidy.Replace(string(text[1 : len(text)-1]))
}

func quoteCapitals(name string) string {
	if name == strings.ToLower(name) {
		return name
	}
	return `"` + name + `"`
}
