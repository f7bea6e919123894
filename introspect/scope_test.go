package introspect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func numberedTables(n int) string {
	var script strings.Builder
	for i := range n {
		fmt.Fprintf(&script, "CREATE TABLE t%d (id int PRIMARY KEY, up int UNIQUE CHECK (up > 0), FOREIGN KEY (up) REFERENCES t0 (id));\n", i)
	}
	return script.String()
}

// queriesToRead asks the server itself how many statements a read ran.
func queriesToRead(t *testing.T, db dbtest.Database) int {
	count := func() int {
		if db.Engine == schema.Postgres {
			log, err := os.ReadFile(filepath.Join(db.Folder, "log"))
			if err != nil {
				t.Fatal(err)
			}
			return strings.Count(string(log), "LOG:  execute") + strings.Count(string(log), "LOG:  statement")
		}
		n, err := strconv.Atoi(strings.Fields(db.Exec(t, "SHOW GLOBAL STATUS LIKE 'Com_select'"))[1])
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	if db.Engine == schema.Postgres {
		db.Exec(t, "ALTER DATABASE "+db.Name+" SET log_statement = 'all'")
	}
	before := count()
	load(t, introspect.Source{Location: db.URL()})
	return count() - before
}

func TestQueryCountIsFixed(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		few, many := queriesToRead(t, server.Create(t, numberedTables(2))), queriesToRead(t, server.Create(t, numberedTables(40)))
		if few != many || few < 5 || few > 25 {
			t.Errorf("%d queries for 2 tables, %d for 40", few, many)
		}
	})
}

func TestTablesNarrowTheRead(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, numberedTables(12))
		want := load(t, introspect.Source{Location: db.URL()})
		want.Tables = slices.DeleteFunc(want.Tables, func(t *schema.Table) bool { return !slices.Contains([]string{"t10", "t11", "t3"}, t.Name) })
		dbtest.Agree(t, want, load(t, introspect.Source{Location: db.URL(), Tables: []string{"T1?", want.Schemas[0] + ".t3"}}), strings.Clone)
		if none := load(t, introspect.Source{Location: db.URL(), Tables: []string{"absent"}}); len(none.Tables) > 0 {
			t.Errorf("got %d tables that match nothing", len(none.Tables))
		}
		if _, err := introspect.Load(t.Context(), introspect.Source{Location: db.URL(), Schemas: []string{"absent"}}); !strings.Contains(fmt.Sprint(err), "no schema absent") {
			t.Errorf("an unknown schema gave %v", err)
		}
	})
}

func TestEmptyTargetLacksEveryTable(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		source, target, err := introspect.LoadPair(t.Context(), introspect.Source{Location: server.Create(t, numberedTables(2)).URL()},
			introspect.Source{Location: server.Create(t, "").URL()})
		if err != nil {
			t.Fatal(err)
		}
		if found := findings(t, source, target); len(found) != 2 || found[0].Rule != "table-missing" || found[1].Rule != "table-missing" {
			t.Errorf("got %+v", found)
		}
	})
}
