package dialect_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestSplitType(t *testing.T) {
	tests := []struct {
		declared, name string
		sizes          [2]int
	}{
		{"date", "date", [2]int{}},
		{"NUMBER(5,-2)", "NUMBER", [2]int{5, -2}},
		{"INTERVAL DAY(3) TO SECOND(6)", "INTERVAL DAY", [2]int{3, 6}},
		{"VARCHAR2(32767 BYTE)", "VARCHAR2", [2]int{32767}},
		{"numeric(1001,-1001)", "numeric", [2]int{}},
		{"char(99999999999999999999)", "char", [2]int{}},
	}
	for _, test := range tests {
		name, sizes := dialect.SplitType(test.declared)
		if name != test.name || sizes != test.sizes {
			t.Errorf("%s: got %q %v, want %q %v", test.declared, name, sizes, test.name, test.sizes)
		}
	}
}

func TestDecimalSize(t *testing.T) {
	tests := []struct {
		name             string
		domain           value.Domain
		precision, scale int
	}{
		{"fits", value.Decimal(10, 2), 10, 2},
		{"negative scale", value.Decimal(3, -2), 5, 0},
		{"integer", value.Int(32, true), 10, 0},
		{"too wide", value.Decimal(60, 35), 38, 30},
		{"unbounded", value.Floating(0, 0), 38, 30},
	}
	for _, test := range tests {
		precision, scale := dialect.DecimalSize(test.domain, 38, 30)
		if precision != test.precision || scale != test.scale {
			t.Errorf("%s: got (%d,%d), want (%d,%d)", test.name, precision, scale, test.precision, test.scale)
		}
	}
}

func TestSplitNested(t *testing.T) {
	tooDeep := strings.Repeat("array<", 50) + "int" + strings.Repeat(">", 50)
	tests := []struct {
		declared, name string
		args           []string
	}{
		{"int", "int", nil},
		{"map<string, array<decimal(5,2)>>", "map", []string{"string", "array<decimal(5,2)>"}},
		{`Enum8('a,\')' = 1, 'b' = 2)`, "Enum8", []string{`'a,\')' = 1`, "'b' = 2"}},
		{"struct<`a>b` int>", "struct", []string{"`a>b` int"}},
		{"array<int", "array<int", nil},
		{"Enum8('a)", "Enum8('a)", nil},
		{tooDeep, tooDeep, nil},
	}
	for _, test := range tests {
		name, args := dialect.SplitNested(test.declared)
		if name != test.name || !slices.Equal(args, test.args) {
			t.Errorf("%s: got %q %q, want %q %q", test.declared, name, args, test.name, test.args)
		}
	}
}

func TestNested(t *testing.T) {
	opaque := func(declared string) value.Element { return value.Element{Domain: value.Domain{Name: declared}} }

	got := dialect.Nested(value.Struct, []string{dialect.Field("a`b", "int NOT NULL"), dialect.Field("", "text")}, opaque)
	want := []value.Element{{Name: "a'b", Domain: value.Domain{Name: "int"}, NotNull: true}, opaque("text")}
	if got.Family != value.Struct || !reflect.DeepEqual(got.Elements, want) {
		t.Errorf("got %+v, want a struct of %+v", got, want)
	}

	for family, parts := range map[value.Family][]string{value.Array: {"a", "b"}, value.Map: {"a"}, value.Struct: nil} {
		if got := dialect.Nested(family, parts, opaque); got.Family != value.Opaque {
			t.Errorf("a %s of %q is not opaque", family, parts)
		}
	}
}

func TestSmallest(t *testing.T) {
	for want, domain := range map[string]value.Domain{
		"integer":     value.Int(16, false),
		"numeric(20)": value.Int(64, false),
		"varchar(2)":  {Family: value.Enum, Labels: []string{"no"}},
	} {
		if got := dialect.Smallest(postgres.Dialect.Types, &schema.Catalog{}, domain); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestKeyToLayout(t *testing.T) {
	table := dialecttest.Read(t, postgres.Dialect, "CREATE TABLE t (a int, b int, c int, PRIMARY KEY (a))").Tables[0]
	dialect.KeyToLayout(table)
	if table.Layout.Rows != schema.Replaces || len(table.Constraints) > 0 {
		t.Errorf("the key did not become the layout: %+v", table)
	}

	table.Layout.SortBy = []schema.IndexPart{{Column: "a"}, {Expression: "abs(b)"}}
	for column, want := range map[string]dialect.Role{"a": dialect.InKey, "b": dialect.InSortKey, "c": dialect.NoRole} {
		if got := dialect.LayoutRole(table, column); got != want {
			t.Errorf("%s is pinned by %q, want %q", column, got, want)
		}
	}
}

func TestTouches(t *testing.T) {
	table := &schema.Table{Columns: []schema.Column{{Name: "a", Type: "int"}}}
	tests := []struct {
		op    change.Op
		found bool
		after schema.Column
	}{
		{change.AlterColumn{Name: "a", NotNull: new(true)}, true, schema.Column{Name: "a", Type: "int", NotNull: true}},
		{change.RenameColumn{From: "a", To: "b"}, true, schema.Column{Name: "b", Type: "int"}},
		{change.DropColumn{Name: "a"}, true, schema.Column{}},
		{change.AlterColumn{Name: "missing"}, false, schema.Column{}},
		{change.DropTable{}, false, schema.Column{}},
	}
	for _, test := range tests {
		old, after := dialect.AffectedColumn(table, test.op)
		if (old != nil) != test.found || after != test.after {
			t.Errorf("%+v: got %v and %+v", test.op, old, after)
		}
	}
}
