package oracle

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestRefuses(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, `
		CREATE TABLE t (
		  id NUMBER GENERATED ALWAYS AS IDENTITY, n NUMBER(5), base NUMBER(5), twice AS (base * 2),
		  name VARCHAR2(9), code VARCHAR2(9) UNIQUE, free VARCHAR2(9), body LONG, day DATE, at TIMESTAMP WITH TIME ZONE
		) PARTITION BY RANGE (day) INTERVAL (NUMTODSINTERVAL(1, 'DAY')) (PARTITION p VALUES LESS THAN (DATE '2024-01-01'));
		CREATE INDEX x ON t (UPPER(name));`)
	retype := func(name, declared string) change.Op {
		return change.AlterColumn{Name: name, Type: &change.Type{Type: declared}}
	}
	unique := func(name string) change.Op {
		return change.AddConstraint{Constraint: schema.Constraint{Kind: schema.Unique, Columns: []string{name}}}
	}

	tests := []struct {
		op   change.Op
		want string // a part of the reason, or "" if Oracle allows it
	}{
		{retype("N", "NUMBER(7,2)"), ""},
		{retype("N", "NUMBER(5,2)"), "ORA-01440"},
		{retype("N", "VARCHAR2(9 BYTE)"), "ORA-01439"},
		{retype("FREE", "NVARCHAR2(9)"), "ORA-01439"},
		{retype("FREE", "CLOB"), "ORA-22858"},
		{retype("BODY", "CLOB"), ""},
		{retype("DAY", "TIMESTAMP(6)"), "ORA-14060"},
		{retype("BASE", "NUMBER(9)"), "virtual column TWICE"},
		{retype("NAME", "VARCHAR2(20 BYTE)"), "ORA-30556"},
		{retype("CODE", "VARCHAR2(20 BYTE)"), ""},
		{change.AlterColumn{Name: "CODE", Type: &change.Type{Type: "VARCHAR2(9 BYTE)", Collation: "BINARY_CI"}}, "indexed column"},
		{change.AlterColumn{Name: "ID", NotNull: new(false)}, "ORA-30671"},
		{change.AlterColumn{Name: "TWICE", Generated: new("")}, "ORA-54026"},
		{unique("AT"), "ORA-02329"},
		{unique("N"), ""},
		{change.AddPartition{}, "ORA-14760"},
		{change.AddPartition{Parent: "P"}, "no subpartitions"},
	}
	for i, test := range tests {
		got := refuses(Dialect.On(cat, cat.Tables[0]), test.op)
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("change %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestDesignRetypesOnlyKeyColumns(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, "CREATE TABLE t (a CLOB, b BLOB, c TIMESTAMP WITH TIME ZONE, d CLOB, UNIQUE (a, b, c))")
	notes := design(Dialect.On(cat, cat.Tables[0]))

	var got []string
	for _, c := range cat.Tables[0].Columns {
		got = append(got, c.Type)
	}
	want := []string{"VARCHAR2(4000 BYTE)", "RAW(2000)", "TIMESTAMP(6) WITH LOCAL TIME ZONE", "CLOB"}
	if !slices.Equal(got, want) || len(notes) != 3 {
		t.Errorf("got %q with the notes %q, want %q with three", got, notes, want)
	}
}

func TestReorder(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, "CREATE TABLE t (a DATE, b DATE, c DATE)")
	w := Dialect.On(cat, cat.Tables[0])
	order := []string{"A", "C", "B"}

	want := []change.Op{change.AlterColumn{Name: "B", Invisible: new(true)}, change.AlterColumn{Name: "B", Invisible: new(false)}}
	if got := reorder(w, order); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want B hidden and shown", got)
	}

	cat.Version = "11.2.0.4"
	if got := reorder(w, order); got != nil {
		t.Errorf("11.2 has no invisible columns, but got %+v", got)
	}
}

func TestNameLimit(t *testing.T) {
	for version, want := range map[string]int{"": 128, "unknown": 128, "11": 30, "12.1.0.2": 30, "12.2.0.1": 128, "19": 128} {
		if got := nameLimit(&schema.Catalog{Version: version}); got != want {
			t.Errorf("version %q: got %d, want %d", version, got, want)
		}
	}
}
