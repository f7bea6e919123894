package postgres

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestRefuses(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, `
		CREATE DOMAIN code AS text NOT NULL;
		CREATE TABLE t (
		  id int GENERATED ALWAYS AS IDENTITY, day date, c code, n int CHECK (n > 0), name text,
		  base int, twice int GENERATED ALWAYS AS (base * 2) STORED
		) PARTITION BY RANGE (day);
		CREATE INDEX ON t (lower(name));`)
	retype := func(name, declared string) change.Op {
		return change.AlterColumn{Name: name, Type: &change.Type{Type: declared}}
	}
	unique := func(columns ...string) change.Op {
		return change.AddConstraint{Constraint: schema.Constraint{Kind: schema.Unique, Columns: columns}}
	}

	tests := []struct {
		op   change.Op
		want string // a part of the reason, or "" if PostgreSQL allows it
	}{
		{change.AlterColumn{Name: "id", NotNull: new(false)}, "identity column"},
		{change.AlterColumn{Name: "c", NotNull: new(false)}, "its domain"},
		{change.AlterColumn{Name: "c", NotNull: new(false), Type: &change.Type{Type: "text"}}, ""},
		{retype("day", "timestamp"), "partition key"},
		{retype("base", "bigint"), "generated column twice"},
		{retype("n", "bigint"), ""},
		{retype("n", "text"), "has an expression"},
		{retype("name", "uuid"), "has an expression"},
		{unique("id"), "every partition column"},
		{unique("id", "day"), ""},
	}
	for i, test := range tests {
		got := refuses(Dialect.On(cat, cat.Tables[0]), test.op)
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("change %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestDesignPutsKeysBeforePartitions(t *testing.T) {
	for key, staysPartitioned := range map[string]bool{"id": false, "id, day": true} {
		cat := dialecttest.Read(t, Dialect, "CREATE TABLE t (id int, day date, PRIMARY KEY ("+key+")) PARTITION BY RANGE (day)")
		table := cat.Tables[0]

		notes := design(Dialect.On(cat, table))
		if (table.Partitioning != nil) != staysPartitioned || (notes == nil) != staysPartitioned {
			t.Errorf("key (%s): got %+v with the notes %q", key, table.Partitioning, notes)
		}
	}
}
