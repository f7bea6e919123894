package oracle

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// standIn is PostgreSQL dressed as Oracle's dictionary. It proves that the queries
// parse, name real columns and are read rightly; it cannot prove what Oracle puts in the rows.
type standIn struct {
	dbtest.Database
	queries int
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// newStandIn fills tables that have every column, then shows them through views that have only the release's.
func newStandIn(t *testing.T, release int, login string) *standIn {
	var tables, views strings.Builder
	for line := range strings.Lines(readFile(t, "testdata/views.txt")) {
		if line[0] == '#' {
			continue
		}
		fields := strings.Fields(line)
		var declared, shown []string
		for _, field := range fields[1:] {
			field, since, _ := strings.Cut(field, "@")
			name, kind, _ := strings.Cut(field, ":")
			declared = append(declared, fmt.Sprintf("%q %s", name, cmp.Or(map[string]string{"number": "numeric", "date": "timestamp"}[kind], "text")))
			if live.Value(since).Int() <= release {
				// Like a LONG, json can be selected but not compared, sorted or passed to a text function.
				shown = append(shown, fmt.Sprintf(map[bool]string{true: "to_json(%q) AS %[1]q", false: "%q"}[kind == "long"], name))
			}
		}
		base := strings.TrimPrefix(strings.TrimPrefix(fields[0], "dba_"), "all_")
		fmt.Fprintf(&tables, "CREATE TABLE IF NOT EXISTS dictionary.%s (%s);\n", base, strings.Join(declared, ", "))
		if len(shown) > 0 {
			fmt.Fprintf(&views, "CREATE VIEW public.%s AS SELECT %s FROM dictionary.%s;\n", fields[0], strings.Join(shown, ", "), base)
		}
	}
	rows, later, _ := strings.Cut(readFile(t, "testdata/rows.sql"), "-- Later releases only.")
	if release > 11 {
		rows += later
	}
	return &standIn{Database: dbtest.Start(t, schema.Postgres).Create(t, fmt.Sprintf(`CREATE SCHEMA dictionary; %s %s
		CREATE VIEW dual AS SELECT 'X' AS dummy;
		CREATE FUNCTION sys_context(text, text) RETURNS text LANGUAGE sql AS $$ SELECT '%s' $$;
		SET search_path = dictionary; %s`, &tables, &views, login, rows))}
}

// refuse takes away the views that need SELECT_CATALOG_ROLE.
func (s *standIn) refuse(t *testing.T) {
	s.Exec(t, `SELECT 'DROP VIEW ' || viewname FROM pg_views WHERE schemaname = 'public' AND viewname ~ '^(dba_|v\$)' \gexec`)
}

func (s *standIn) read(t *testing.T) *schema.Catalog {
	t.Helper()
	catalog, err := s.try(t, live.Request{Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func (s *standIn) try(t *testing.T, request live.Request) (*schema.Catalog, error) {
	db := sqlx.NewDb(sql.OpenDB(s), "oracle")
	defer db.Close()
	request.Schemas = []string{"shop"}
	return server{db: db, fetch: func(int) []any { return nil }, supportMode: true}.Read(t.Context(), request)
}
