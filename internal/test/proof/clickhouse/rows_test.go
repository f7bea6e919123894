package clickhouse

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	keyAndValue      = "id int PRIMARY KEY, n int NOT NULL"
	insertThenUpdate = `{"id":1,"n":1} {"id":1,"n":2}`
)

// prediction is what driftcheck says of a table, and what the engine then does with some rows.
type prediction struct {
	name string
	// source is a MySQL table's columns, and target is what follows the ClickHouse table's name.
	source string
	target string
	// rows has spaces between rows, as stored does.
	rows string
	// says is part of the one finding's message. A sound table has none.
	says   string
	stored string
}

var predictions = []prediction{
	{
		name:   "a sound table",
		source: keyAndValue,
		target: "(id Int32, n Int32)" + byID,
		rows:   insertThenUpdate,
		stored: "1,2",
	},
	{
		name:   "NULL becomes zero",
		source: "id int PRIMARY KEY, n int",
		target: "(id Int32, n Int32)" + byID,
		rows:   `{"id":1,"n":null}`,
		says:   "default, zero or empty",
		stored: "1,0",
	},
	{
		name:   "NULL becomes the default",
		source: "id int PRIMARY KEY, n int",
		target: "(id Int32, n Int32 DEFAULT 7)" + byID,
		rows:   `{"id":1,"n":null}`,
		says:   "default, zero or empty",
		stored: "1,7",
	},
	{
		name:   "an unknown column is dropped",
		source: keyAndValue,
		target: "(id Int32)" + byID,
		rows:   `{"id":1,"n":5}`,
		says:   "is dropped",
		stored: "1",
	},
	{
		name:   "a computed column ignores its value",
		source: keyAndValue,
		target: "(id Int32, n Int32 MATERIALIZED 9)" + byID,
		rows:   `{"id":1,"n":5}`,
		says:   "is ignored",
		stored: "1,9",
	},
	{
		name:   "MergeTree appends",
		source: keyAndValue,
		target: "(id Int32, n Int32) ENGINE = MergeTree ORDER BY id",
		rows:   insertThenUpdate,
		says:   "only appends",
		stored: "1,1 1,2",
	},
	{
		name:   "the whole ORDER BY is the key",
		source: keyAndValue,
		target: "(id Int32, n Int32) ENGINE = ReplacingMergeTree PRIMARY KEY id ORDER BY (id, n)",
		rows:   insertThenUpdate,
		says:   "leaves the old row",
		stored: "1,1 1,2",
	},
	{
		name:   "merges keep to a partition",
		source: keyAndValue,
		target: "(id Int32, n Int32)" + byID + " PARTITION BY n",
		rows:   insertThenUpdate,
		says:   "only within a partition",
		stored: "1,1 1,2",
	},
	{
		name:   "a key that repeats",
		source: keyAndValue,
		target: "(id Int32, n Int32) ENGINE = ReplacingMergeTree ORDER BY n",
		rows:   `{"id":1,"n":1} {"id":2,"n":1}`,
		says:   "overwrite each other",
		stored: "2,1",
	},
	{
		name:   "an empty key",
		source: keyAndValue,
		target: "(id Int32, n Int32) ENGINE = ReplacingMergeTree ORDER BY tuple() SETTINGS allow_suspicious_primary_key = 1",
		rows:   `{"id":1,"n":1} {"id":2,"n":2}`,
		says:   "collapse into one",
		stored: "2,2",
	},
	{
		name:   "sums",
		source: keyAndValue,
		target: "(id Int32, n Int32) ENGINE = SummingMergeTree ORDER BY id",
		rows:   insertThenUpdate,
		says:   "merges rows",
		stored: "1,3",
	},
}

func TestPredictionsOnRowsComeTrue(t *testing.T) {
	for _, p := range predictions {
		t.Run(p.name, func(t *testing.T) {
			source := parse(t, schema.MySQL, "CREATE TABLE t ("+p.source+");")
			db := dbtest.NewClickHouse(t)
			db.Exec(t, "CREATE TABLE {db}.t "+p.target)

			if found := errorsAndWarnings(compare(t, source, db)); !p.matches(found) {
				t.Errorf("want %q, found %+v", p.says, found)
			}

			// Each row is an insert of its own, as a sink sends a row and then its update.
			for row := range strings.FieldsSeq(p.rows) {
				db.Exec(t, "INSERT INTO {db}.t FORMAT JSONEachRow "+row)
			}
			if stored := mergedRows(t, db); stored != p.stored {
				t.Errorf("stored %q, want %q", stored, p.stored)
			}
		})
	}
}

func (p prediction) matches(found []diff.Finding) bool {
	if p.says == "" {
		return len(found) == 0
	}
	return len(found) == 1 && found[0].Effect == diff.Silent && strings.Contains(found[0].Message, p.says)
}

// mergedRows is what the table t holds once its parts are merged.
func mergedRows(t *testing.T, db dbtest.ClickHouse) string {
	db.Exec(t, "OPTIMIZE TABLE {db}.t FINAL")
	rows := db.Exec(t, "SELECT * FROM {db}.t ORDER BY ALL SETTINGS asterisk_include_materialized_columns = 1")
	return strings.NewReplacer("\t", ",", "\n", " ").Replace(rows)
}

func TestANullMakesAnEnumUnreadable(t *testing.T) {
	const unknownElementOfEnum = "691"
	source := parse(t, schema.MySQL, "CREATE TABLE t (id int PRIMARY KEY, e enum('a'));")
	db := dbtest.NewClickHouse(t)
	db.Exec(t, "CREATE TABLE {db}.t (id Int32, e Enum8('a' = 1))"+byID)
	db.Exec(t, `INSERT INTO {db}.t FORMAT JSONEachRow {"id":1,"e":null}`)

	found := errorsAndWarnings(compare(t, source, db))
	if len(found) != 1 || !strings.Contains(found[0].Message, "unreadable") {
		t.Errorf("found %+v", found)
	}
	if _, err := db.Run("SELECT e FROM {db}.t"); !failedWithCode(err, unknownElementOfEnum) {
		t.Errorf("reading it gave %v", err)
	}
}
