package introspect_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func numberedTables(count int) string {
	var script strings.Builder
	for i := range count {
		fmt.Fprintf(&script, "CREATE TABLE t%d (id int PRIMARY KEY, up int UNIQUE CHECK (up > 0), FOREIGN KEY (up) REFERENCES t0 (id));\n", i)
	}
	return script.String()
}

// queriesSoFar asks the server itself how many statements it has run.
func queriesSoFar(t *testing.T, db dbtest.Database) int {
	if db.Engine == schema.Postgres {
		log := readFile(t, filepath.Join(db.Folder, "log"))
		return strings.Count(log, "LOG:  execute") + strings.Count(log, "LOG:  statement")
	}

	nameAndValue := strings.Fields(db.Exec(t, "SHOW GLOBAL STATUS LIKE 'Com_select'"))
	count, err := strconv.Atoi(nameAndValue[1])
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func queriesToRead(t *testing.T, db dbtest.Database) int {
	if db.Engine == schema.Postgres {
		db.Exec(t, "ALTER DATABASE "+db.Name+" SET log_statement = 'all'")
	}
	before := queriesSoFar(t, db)
	loadFrom(t, db.URL())
	return queriesSoFar(t, db) - before
}

func TestQueryCountIsFixed(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		few := queriesToRead(t, server.Create(t, numberedTables(2)))
		many := queriesToRead(t, server.Create(t, numberedTables(40)))
		if few != many || few < 5 || few > 45 {
			t.Errorf("%d queries for 2 tables, %d for 40", few, many)
		}
	})
}

func TestTablesNarrowTheRead(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, numberedTables(12))
		want := loadFrom(t, db.URL())
		want.Tables = slices.DeleteFunc(want.Tables, func(table *schema.Table) bool {
			return !slices.Contains([]string{"t10", "t11", "t3"}, table.Name)
		})

		got := load(t, introspect.Source{Location: db.URL(), Tables: []string{"T1?", want.Schemas[0] + ".t3"}})
		dbtest.Agree(t, want, got, strings.Clone)

		none := load(t, introspect.Source{Location: db.URL(), Tables: []string{"absent"}})
		if len(none.Tables) > 0 {
			t.Errorf("got %d tables that match nothing", len(none.Tables))
		}

		_, err := introspect.Load(t.Context(), introspect.Source{Location: db.URL(), Schemas: []string{"absent"}})
		expectError(t, err, "no schema absent")
	})
}

func TestEmptyTargetLacksEveryTable(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		full := introspect.Source{Location: server.Create(t, numberedTables(2)).URL()}
		empty := introspect.Source{Location: server.Create(t, "").URL()}
		source, target, err := introspect.LoadPair(t.Context(), full, empty)
		if err != nil {
			t.Fatal(err)
		}

		found := findings(t, source, target)
		if len(found) != 2 || found[0].Rule != "table-missing" || found[1].Rule != "table-missing" {
			t.Errorf("got %+v", found)
		}
	})
}
