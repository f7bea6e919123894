package oracle

import (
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

const (
	oldestRelease = 11
	newestRelease = 23
)

// standIn is PostgreSQL dressed as Oracle's dictionary. It proves that the queries
// parse, name real columns and are read rightly; it cannot prove what Oracle puts in the rows.
type standIn struct {
	database   dbtest.Database
	queryCount int
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// readScript returns the part of a script that a release can run.
func readScript(t *testing.T, path string, release int) string {
	t.Helper()
	script, later, _ := strings.Cut(readFile(t, path), "-- Later releases only.")
	if release == oldestRelease {
		return script
	}
	return script + later
}

// newStandIn fills tables that have every column, then shows them through views that have only the release's.
func newStandIn(t *testing.T, release int, user string) *standIn {
	t.Helper()
	var script strings.Builder
	script.WriteString("CREATE SCHEMA dictionary;\n")
	for line := range strings.Lines(readFile(t, "testdata/views.txt")) {
		if !strings.HasPrefix(line, "#") {
			fields := strings.Fields(line)
			script.WriteString(createView(fields[0], fields[1:], release))
		}
	}

	fmt.Fprintf(&script, `CREATE VIEW dual AS SELECT 'X' AS dummy;
		CREATE FUNCTION sys_context(text, text) RETURNS text LANGUAGE sql AS $$ SELECT '%s' $$;
		SET search_path = dictionary;`, user)
	script.WriteString(readScript(t, "testdata/rows.sql", release))
	return &standIn{database: dbtest.Start(t, schema.Postgres).Create(t, script.String())}
}

// createView takes columns of the form name:type@release. A DBA_ view and its ALL_ view share a table.
func createView(view string, columns []string, release int) string {
	var declared, selected []string
	for _, column := range columns {
		nameAndType, firstRelease, _ := strings.Cut(column, "@")
		name, oracleType, _ := strings.Cut(nameAndType, ":")

		postgresType := "text"
		expression := fmt.Sprintf("%q", name)
		switch oracleType {
		case "number":
			postgresType = "numeric"
		case "date":
			postgresType = "timestamp"
		case "long":
			// Like a LONG, json can be selected but not compared, sorted or passed to a text function.
			expression = fmt.Sprintf("to_json(%q) AS %[1]q", name)
		}

		declared = append(declared, fmt.Sprintf("%q %s", name, postgresType))
		if live.Value(firstRelease).Int() <= release {
			selected = append(selected, expression)
		}
	}

	table := "dictionary." + strings.TrimPrefix(strings.TrimPrefix(view, "dba_"), "all_")
	statements := fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s);\n", table, strings.Join(declared, ", "))
	if len(selected) > 0 {
		statements += fmt.Sprintf("CREATE VIEW public.%s AS SELECT %s FROM %s;\n", view, strings.Join(selected, ", "), table)
	}
	return statements
}

// revokeCatalogRole takes away the views that need SELECT_CATALOG_ROLE.
func (s *standIn) revokeCatalogRole(t *testing.T) {
	s.database.Exec(t, `SELECT 'DROP VIEW ' || viewname FROM pg_views WHERE schemaname = 'public' AND viewname ~ '^(dba_|v\$)' \gexec`)
}

func (s *standIn) read(t *testing.T) *schema.Catalog {
	t.Helper()
	catalog, err := s.tryRead(t, live.Request{Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func (s *standIn) tryRead(t *testing.T, request live.Request) (*schema.Catalog, error) {
	opened := &server{db: sqlx.NewDb(sql.OpenDB(s), "oracle"), fetchArguments: noFetchArguments, readsSupportMode: true}
	defer opened.Close()

	request.Schemas = []string{"shop"}
	return opened.Read(t.Context(), request)
}
