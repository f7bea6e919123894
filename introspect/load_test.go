package introspect_test

import (
	"path/filepath"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// anyEngine is DDL that does not tell its engine.
const anyEngine = "CREATE TABLE t (id int);"

func TestDDLTakesTheEngineOfTheOtherSide(t *testing.T) {
	folder := t.TempDir()
	vague := filepath.Join(folder, "vague.sql")
	snapshot := filepath.Join(folder, "snapshot.json")
	writeFile(t, vague, anyEngine)
	writeFile(t, snapshot, snapshotOf(t, loadFrom(t, "postgres:"+vague)))

	tests := []struct{ source, target string }{
		{source: "postgresql:" + vague, target: vague},
		{source: vague, target: "postgres:" + vague},
		{source: snapshot, target: vague},
		{source: vague, target: snapshot},
	}
	for _, test := range tests {
		source, target, err := introspect.LoadPair(t.Context(),
			introspect.Source{Location: test.source, Name: "left"}, introspect.Source{Location: test.target, Name: "right"})
		if err != nil {
			t.Fatal(err)
		}
		if source.Engine != schema.Postgres || target.Engine != schema.Postgres || source.Name != "left" {
			t.Errorf("%+v: %s is on %s, and %s on %s", test, source.Name, source.Engine, target.Name, target.Engine)
		}
	}
}

func TestBadSourcesAreExplained(t *testing.T) {
	tests := []struct{ location, stdin, says string }{
		{location: "-", stdin: anyEngine, says: "does not tell which engine"},
		{location: "mysql:-", stdin: "SELECT 1;", says: "holds no table"},
		{location: "-", stdin: "\x1f\x8b", says: "stdin: the gzip file is cut short"},
		{location: "-", stdin: "PGDMP", says: "pg_restore"},
		{location: "absent.sql", says: "absent.sql: no such file or folder"},
		{location: "postgress:a.sql", says: `"postgress" is not an engine`},
		{location: "scott/tiger@orcl", says: "may hold a password"},
		{location: "mssql://host", says: "known: bytehouse, clickhouse, doris,"},
		{location: "iceberg:" + t.TempDir(), says: "holds no iceberg table"},
	}
	for _, test := range tests {
		_, err := introspect.Load(t.Context(), onStdin(test.location, test.stdin))
		expectError(t, err, test.says)
	}
}
