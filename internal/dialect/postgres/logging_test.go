package postgres

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

// The expected names and states are spelled out, because fingerprints depend on their text.

func TestServerLogging(t *testing.T) {
	at := func(level string) *schema.Catalog { return &schema.Catalog{Logging: schema.Logging{WALLevel: level}} }

	if wrong, unknown := serverLogging(at("logical")); wrong != nil || unknown != nil {
		t.Errorf("logical: got %+v and %+v", wrong, unknown)
	}
	if wrong, unknown := serverLogging(at("")); wrong != nil || len(unknown) != 1 {
		t.Errorf("not read: got %+v and %+v", wrong, unknown)
	}
	if wrong, _ := serverLogging(at("replica")); len(wrong) != 1 || wrong[0].Name != "wal_level" || wrong[0].Is != "replica" {
		t.Errorf("replica: got %+v", wrong)
	}
}

func TestTableLogging(t *testing.T) {
	const partitioned = `
		CREATE TABLE t (a int PRIMARY KEY) PARTITION BY LIST (a);
		CREATE TABLE one PARTITION OF t FOR VALUES IN (1);
		CREATE TABLE two PARTITION OF t FOR VALUES IN (2);
		ALTER TABLE one REPLICA IDENTITY FULL;`
	tests := []struct {
		name, ddl, state string
		columns          []string
		all, bypass      bool
	}{
		{name: "primary key", ddl: "CREATE TABLE t (a int PRIMARY KEY)", state: "REPLICA IDENTITY DEFAULT", columns: []string{"a"}},
		{name: "unlogged", ddl: "CREATE UNLOGGED TABLE t (a int)", state: "REPLICA IDENTITY DEFAULT", bypass: true},
		{name: "deferrable", ddl: "CREATE TABLE t (a int PRIMARY KEY DEFERRABLE)", state: "REPLICA IDENTITY DEFAULT with a deferrable primary key"},
		{name: "nothing", ddl: "CREATE TABLE t (a int PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY NOTHING", state: "REPLICA IDENTITY NOTHING"},
		{
			name:    "index",
			ddl:     "CREATE TABLE t (a int PRIMARY KEY, b int NOT NULL); CREATE UNIQUE INDEX x ON t (b); ALTER TABLE t REPLICA IDENTITY USING INDEX x",
			state:   "REPLICA IDENTITY USING INDEX x",
			columns: []string{"b"},
		},
		{name: "the weakest partition", ddl: partitioned + "ALTER TABLE t REPLICA IDENTITY FULL", state: "REPLICA IDENTITY DEFAULT", columns: []string{"a"}},
		{name: "every partition", ddl: partitioned + "ALTER TABLE two REPLICA IDENTITY FULL, SET UNLOGGED", state: "REPLICA IDENTITY FULL", all: true, bypass: true},
		{
			name:    "a partition's index",
			ddl:     partitioned + "ALTER TABLE two REPLICA IDENTITY USING INDEX two_pkey",
			state:   "REPLICA IDENTITY USING INDEX t_pkey",
			columns: []string{"a"},
		},
	}
	for _, test := range tests {
		cat := dialecttest.Read(t, Dialect, test.ddl)
		got := tableLogging(cat, cat.Tables[0])
		if got.State != test.state || !slices.Equal(got.Columns, test.columns) || got.All != test.all {
			t.Errorf("%s: got %+v", test.name, got)
		}
		if (got.Bypass != "") != test.bypass {
			t.Errorf("%s: got the bypass %q", test.name, got.Bypass)
		}
	}
}

func TestEnsureLogging(t *testing.T) {
	table := dialecttest.Read(t, Dialect, `
		CREATE TABLE t (a int PRIMARY KEY, b int NOT NULL, nullable int UNIQUE, partial int NOT NULL);
		CREATE UNIQUE INDEX x ON t (a, b);
		CREATE UNIQUE INDEX ON t (partial) WHERE a > 0;`).Tables[0]
	full := schema.ReplicaIdentity{Kind: "full"}

	tests := []struct {
		columns []string
		want    schema.ReplicaIdentity
	}{
		{nil, full},
		{[]string{"a"}, schema.ReplicaIdentity{}},
		{[]string{"b"}, schema.ReplicaIdentity{Kind: "index", Index: "x"}},
		{[]string{"nullable"}, full},
		{[]string{"partial"}, full},
	}
	for _, test := range tests {
		got := *ensureLogging(table, test.columns)[0].(change.SetTable).ReplicaIdentity
		if got != test.want {
			t.Errorf("%q: got %+v, want %+v", test.columns, got, test.want)
		}
	}
}
