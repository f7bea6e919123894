// Package ddltest checks what a grammar makes of scripts.
package ddltest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Case is a script, and a line for each thing that reading it gives:
//
//	t AddColumn{Column:{Name:a Type:int NotNull}}   a change to t, without the fields that are zero
//	t? DropTable{}                                  an optional change
//	line 3: the table has no columns                a statement that cannot be read
//	include other.sql                               a file that the script runs
type Case struct {
	Script string
	Want   []string
}

// Reads is a Case. With nothing wanted, the script must be read and have no bearing.
func Reads(script string, want ...string) Case { return Case{Script: script, Want: want} }

// Run reads each case in a session of its own.
func Run(t *testing.T, syntax *ddl.Syntax, cases ...Case) {
	t.Helper()
	for _, c := range cases {
		got := read(t, syntax, c.Script)
		if !slices.Equal(got, c.Want) {
			t.Errorf("%s\n got: %s\nwant: %s", c.Script, strings.Join(got, "\n      "), strings.Join(c.Want, "\n      "))
		}
	}
}

func read(t *testing.T, syntax *ddl.Syntax, text string) []string {
	t.Helper()
	var lines []string
	script := ddl.Script{
		Syntax:  syntax,
		Missing: func(name string, _ schema.Location) { lines = append(lines, "include "+name) },
		Each: func(s change.Statement) error {
			if s.Err != nil {
				lines = append(lines, fmt.Sprintf("line %d: %v", s.Location.Line, s.Err))
			}
			for _, c := range s.Changes {
				lines = append(lines, describeChange(c))
			}
			return nil
		},
	}
	if err := script.Read("test.sql", strings.NewReader(text)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return lines
}

// Table builds a catalog from a script that has no fault, and returns its last table.
func Table(t *testing.T, syntax *ddl.Syntax, text string) *schema.Table {
	t.Helper()
	builder := ddl.NewBuilder(syntax, nil, &schema.Catalog{})
	if err := builder.Read("test.sql", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}

	built := builder.Catalog()
	if len(built.Gaps) > 0 || len(built.Tables) == 0 {
		t.Fatalf("%s\ngives %d tables and the gaps %v", text, len(built.Tables), built.Gaps)
	}
	return built.Tables[len(built.Tables)-1]
}

// Expect compares a part of the model with its description, in the form of a Case's lines.
func Expect[T any](t *testing.T, got T, want string) {
	t.Helper()
	if described := describe(reflect.ValueOf(got)); described != want {
		t.Errorf("\n got: %s\nwant: %s", described, want)
	}
}

func describeChange(c change.Change) string {
	subject := c.Table.String()
	if c.Optional {
		subject += "?"
	}
	op := reflect.ValueOf(c.Op)
	return strings.TrimSpace(subject + " " + op.Type().Name() + describe(op))
}

func describe(v reflect.Value) string {
	if name, isName := reflect.TypeAssert[schema.Name](v); isName {
		return name.String()
	}

	switch v.Kind() {
	case reflect.Pointer:
		return describe(v.Elem())
	case reflect.Struct:
		return "{" + strings.Join(describeFields(v), " ") + "}"
	case reflect.Slice:
		var items []string
		for i := range v.Len() {
			items = append(items, describe(v.Index(i)))
		}
		return "[" + strings.Join(items, " ") + "]"
	}
	return fmt.Sprint(v)
}

func describeFields(v reflect.Value) []string {
	var fields []string
	for field, content := range v.Fields() {
		switch {
		case !field.IsExported(), content.IsZero(), field.Name == "Location":
		case field.Anonymous:
			fields = append(fields, describeFields(content)...)
		case content.Kind() == reflect.Bool:
			fields = append(fields, field.Name)
		default:
			fields = append(fields, field.Name+":"+describe(content))
		}
	}
	return fields
}
