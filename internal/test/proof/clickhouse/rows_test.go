package clickhouse

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// Each row is an insert of its own, as a sink sends a row and then its update.
func TestPredictionsOnRowsComeTrue(t *testing.T) {
	const plain = "id int PRIMARY KEY, n int NOT NULL"
	const update = `{"id":1,"n":1} {"id":1,"n":2}`
	for _, c := range []struct{ name, source, target, rows, says, stored string }{
		{"a sound table", plain, "(id Int32, n Int32)" + byID, update, "", "1,2"},
		{"NULL becomes zero", "id int PRIMARY KEY, n int", "(id Int32, n Int32)" + byID, `{"id":1,"n":null}`, "default, zero or empty", "1,0"},
		{"NULL becomes the default", "id int PRIMARY KEY, n int", "(id Int32, n Int32 DEFAULT 7)" + byID, `{"id":1,"n":null}`, "default, zero or empty", "1,7"},
		{"an unknown column is dropped", plain, "(id Int32)" + byID, `{"id":1,"n":5}`, "is dropped", "1"},
		{"a computed column ignores its value", plain, "(id Int32, n Int32 MATERIALIZED 9)" + byID, `{"id":1,"n":5}`, "is ignored", "1,9"},
		{"MergeTree appends", plain, "(id Int32, n Int32) ENGINE = MergeTree ORDER BY id", update, "only appends", "1,1 1,2"},
		{"the whole ORDER BY is the key", plain, "(id Int32, n Int32) ENGINE = ReplacingMergeTree PRIMARY KEY id ORDER BY (id, n)", update, "leaves the old row", "1,1 1,2"},
		{"merges keep to a partition", plain, "(id Int32, n Int32)" + byID + " PARTITION BY n", update, "only within a partition", "1,1 1,2"},
		{"a key that repeats", plain, "(id Int32, n Int32) ENGINE = ReplacingMergeTree ORDER BY n", `{"id":1,"n":1} {"id":2,"n":1}`, "overwrite each other", "2,1"},
		{"an empty key", plain, "(id Int32, n Int32) ENGINE = ReplacingMergeTree ORDER BY tuple() SETTINGS allow_suspicious_primary_key = 1", `{"id":1,"n":1} {"id":2,"n":2}`, "collapse into one", "2,2"},
		{"sums", plain, "(id Int32, n Int32) ENGINE = SummingMergeTree ORDER BY id", update, "merges rows", "1,3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			db := dbtest.NewClickHouse(t)
			db.Exec(t, "CREATE TABLE {db}.t "+c.target)
			found := harms(compare(t, parse(t, schema.MySQL, "CREATE TABLE t ("+c.source+");"), db))
			predicted := slices.ContainsFunc(found, func(f diff.Finding) bool { return f.Effect == diff.Silent && strings.Contains(f.Message, c.says) })
			if predicted != (c.says != "") || len(found) > 1 {
				t.Errorf("want %q, found %+v", c.says, found)
			}
			for row := range strings.FieldsSeq(c.rows) {
				db.Exec(t, "INSERT INTO {db}.t FORMAT JSONEachRow "+row)
			}
			stored := db.Exec(t, "OPTIMIZE TABLE {db}.t FINAL;\nSELECT * FROM {db}.t ORDER BY ALL SETTINGS asterisk_include_materialized_columns = 1")
			if stored = strings.NewReplacer("\t", ",", "\n", " ").Replace(stored); stored != c.stored {
				t.Errorf("stored %q, want %q", stored, c.stored)
			}
		})
	}
}

func TestANullMakesAnEnumUnreadable(t *testing.T) {
	db := dbtest.NewClickHouse(t)
	db.Exec(t, "CREATE TABLE {db}.t (id Int32, e Enum8('a' = 1))"+byID+";\n"+`INSERT INTO {db}.t FORMAT JSONEachRow {"id":1,"e":null}`)
	found := harms(compare(t, parse(t, schema.MySQL, "CREATE TABLE t (id int PRIMARY KEY, e enum('a'));"), db))
	if len(found) != 1 || !strings.Contains(found[0].Message, "unreadable") {
		t.Errorf("found %+v", found)
	}
	if _, err := db.Run("SELECT e FROM {db}.t"); err == nil || !strings.Contains(err.Error(), "Code: 691") {
		t.Errorf("reading it gave %v", err)
	}
}
