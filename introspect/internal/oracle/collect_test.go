package oracle

import (
	"database/sql"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
)

// spool does on the stand-in what the script's PL/SQL does: it tries each query's texts, and prints the rows in pieces.
func (s *standIn) spool(t *testing.T) string {
	db := sql.OpenDB(s)
	defer db.Close()
	lines := []string{"SQL> @collect.sql", "dc:begin oracle 1 2026-02-03T03:00:00Z;"}
	queries := 0
	ask := func(q query, a attempt) (failure string) {
		queries++
		key := a.label
		var arguments []any
		if q.bindsOwner {
			key += " " + inHex("SHOP")
			arguments = []any{"SHOP"}
		}
		printed, failure := printRows(t, db, a.text, arguments)
		lines = append(append(lines, "dc:query "+key+";"), printed...)
		lines = append(lines, fmt.Sprintf("dc:done %d %s;", max(0, len(printed)-1), failure))
		return failure
	}
	ask(query{}, attempt{label: recording.SchemasKey, text: schemasQuery([]string{"shop"})})
	for _, q := range collected {
		failure := ""
		for _, a := range q.attempts() {
			if a.after == nil || slices.Contains(a.after, failure) {
				failure = ask(q, a)
			}
		}
	}
	return strings.Join(lines, "\n") + fmt.Sprintf("\ndc:end %d;\n", queries)
}

func inHex(values ...string) string {
	var digits []string
	for _, value := range values {
		digits = append(digits, strings.ToUpper(hex.EncodeToString([]byte(value))))
	}
	return strings.Join(digits, ",")
}

func printRows(t *testing.T, db *sql.DB, text string, arguments []any) (lines []string, failure string) {
	rows, err := db.QueryContext(t.Context(), text, arguments...)
	if hasCode(err, "42703", "ORA-00904") {
		return nil, noSuchColumn
	}
	if err != nil {
		return nil, "00942"
	}
	names, _ := rows.Columns()
	values, err := live.Strings(rows, nil)
	if err != nil {
		t.Fatal(err)
	}
	lines = []string{"dc:names " + inHex(names...) + ";"}
	for _, row := range values {
		pending := inHex(row...)
		for ; len(pending) > 200; pending = pending[200:] {
			lines = append(lines, "dc:more "+pending[:200]+";")
		}
		lines = append(lines, "dc:row "+pending+";")
	}
	return lines, "00000"
}

func TestASpoolGivesTheLiveReading(t *testing.T) {
	for _, release := range []int{oldestRelease, newestRelease} {
		db := newStandIn(t, release, "READER")
		output, err := recording.Read(strings.NewReader(db.spool(t)))
		if err != nil {
			t.Fatal(err)
		}
		got, err := ReadCollected(t.Context(), output, live.Request{Schemas: output.Schemas(), Progress: func(string) {}})
		if err != nil {
			t.Fatal(err)
		}
		want := db.read(t)
		for _, table := range want.Tables {
			table.SupportMode = "" // the script does not ask for it
		}
		dbtest.Agree(t, want, got, strings.Clone)
		if !reflect.DeepEqual(want.Logging, got.Logging) || !reflect.DeepEqual(want.Server, got.Server) {
			t.Errorf("release %d: want %+v and %+v, got %+v and %+v", release, want.Logging, want.Server, got.Logging, got.Server)
		}
	}
}

func TestOnlyTheWantedTablesAreAskedFor(t *testing.T) {
	got, err := newStandIn(t, newestRelease, "READER").tryRead(t, live.Request{Tables: []string{"kind*"}, Progress: func(string) {}})
	if err != nil || len(got.Tables) != 1 || len(got.Tables[0].Columns) == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestASubpartitionTemplateIsRead(t *testing.T) {
	db := newStandIn(t, newestRelease, "READER")
	db.database.Exec(t, `INSERT INTO dictionary.subpartition_templates (user_name, table_name, subpartition_name, high_bound)
		VALUES ('SHOP', 'ORDERS', 'EU', '''DE'', ''FR''')`)
	for _, table := range db.read(t).Tables {
		if table.Name == "ORDERS" && len(table.Partitioning.Template.Partitions) == 1 {
			return
		}
	}
	t.Error("ORDERS has no template")
}
