package history

import (
	"slices"
	"strings"
	"testing"
)

// shopHistory has a snapshot, two records of one moment, and a statement that changes no table.
const shopHistory = `
{"position":{"file":"b.1","pos":4,"ts_sec":1767225600,"snapshot":true},"databaseName":"shop","ddl":"DROP TABLE IF EXISTS t"}
{"position":{"file":"b.1","pos":4,"ts_sec":1767225601,"snapshot":true},"databaseName":"shop","ddl":"CREATE TABLE t (id int)"}
{"position":{"file":"b.1","pos":"90","ts_sec":1767312000},"databaseName":"shop","ddl":"ALTER TABLE t ADD a int"}
{"position":{"file":"b.1","pos":"90","ts_sec":1767312000},"databaseName":"shop","ddl":"TRUNCATE TABLE t"}
{"position":{"file":"b.1","pos":200,"ts_sec":1767398400},"databaseName":"shop","ddl":"CREATE USER u IDENTIFIED BY 's3cret'"}`

func TestImport(t *testing.T) {
	store := &Store{folder: t.TempDir()}
	// The second time, nothing is new.
	for _, want := range []int{2, 0} {
		added, gaps, err := store.Import(t.Context(), "history.jsonl", strings.NewReader(shopHistory), "")
		if added != want || len(gaps) > 0 || err != nil {
			t.Fatalf("added %d, not %d: %+v, %v", added, want, gaps, err)
		}
	}

	revisions := revisionsOf(t, store)
	if snapshot := revisions[0]; !snapshot.At.Equal(day(1)) || len(snapshot.Statements) > 0 {
		t.Errorf("the snapshot is %+v", snapshot)
	}

	change := revisions[1]
	if change.Position != "b.1:90" || !change.Since.Equal(day(2)) || !change.Changes[0].Truncated {
		t.Errorf("the change is %+v", change)
	}
	if !slices.Equal(change.Statements, []string{"ALTER TABLE t ADD a int", "TRUNCATE TABLE t"}) {
		t.Errorf("the statements are %q", change.Statements)
	}
}

func TestABadHistoryStoresNothing(t *testing.T) {
	tests := map[string]string{
		"":                                   "h:1: not a record",
		shopHistory + `{"posi`:               "h:6: not a record",
		`{"position":{"scn":1}}`:             "h:1: the record has no time",
		`{"position":{},"ts_ms":1767225600}`: "neither binlog positions nor SCNs",
		`{"position":{"scn":1},"ts_ms":1767225600}`: "defines no table",
	}
	for text, says := range tests {
		store := &Store{folder: t.TempDir()}
		_, _, err := store.Import(t.Context(), "h", strings.NewReader(text), "")
		if err == nil || !strings.Contains(err.Error(), says) || Exists(store.folder) {
			t.Errorf("want %q and no entry, got %v", says, err)
		}
	}
}

// Whatever an import stores can be read back.
func FuzzImport(f *testing.F) {
	addFixtures(f, "history/*.jsonl")
	f.Add(`{"position":{"scn":"10","snapshot":true},"ts_ms":1767225600000,"schemaName":"S","ddl":"CREATE TABLE t (id INT)"}
{"position":{"scn":20},"ts_ms":1767225700000,"schemaName":"S","ddl":"TRUNCATE TABLE u; ALTER TABLE t ADD (a INT)"}`)

	f.Fuzz(func(t *testing.T, text string) {
		store := &Store{folder: t.TempDir()}
		added, _, _ := store.Import(t.Context(), "history.jsonl", strings.NewReader(text), "")

		reopened, err := Open(store.folder)
		if err != nil || len(reopened.entries) < added {
			t.Fatalf("%d revisions were added, and reading them gave %v", added, err)
		}
		if added > 0 {
			revisionsOf(t, reopened)
		}
	})
}
