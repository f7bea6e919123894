package introspect_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const threeRows = "CREATE TABLE t (a int); INSERT INTO t VALUES (1), (2), (3)"

// countRows probes the database's only table with each condition.
func countRows(t *testing.T, db dbtest.Database, options introspect.ProbeOptions, conditions ...string) []schema.Count {
	t.Helper()
	table := loadFrom(t, db.URL()).Tables[0].ID()
	var probes []schema.Probe
	for _, condition := range conditions {
		probes = append(probes, schema.Probe{Table: table, Where: condition})
	}

	counts, err := introspect.Probe(t.Context(), introspect.Source{Location: db.URL()}, probes, options)
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

func TestAFaultyProbeCostsOnlyItsOwnCount(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		counts := countRows(t, server.Create(t, threeRows), introspect.ProbeOptions{}, "a > 1", "absent > 1", "a = 1")
		if counts[0] != (schema.Count{Rows: 2}) || counts[2] != (schema.Count{Rows: 1}) {
			t.Errorf("got %+v", counts)
		}
		expectError(t, counts[1].Err, "the query failed")
	})
}

func TestACountIsASampleOnlyAtTheRowLimit(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, threeRows)
		for limit, want := range map[int64]schema.Count{2: {Rows: 2, Sampled: 2}, 5: {Rows: 3}} {
			if got := countRows(t, db, introspect.ProbeOptions{RowLimit: limit}, "a > 0")[0]; got != want {
				t.Errorf("with a limit of %d, got %+v", limit, got)
			}
		}
	})
}

func TestASlowProbeTimesOut(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		slow := "sleep(20) = 0"
		if server.Engine == schema.Postgres {
			slow = "pg_sleep(20) IS NULL"
		}

		err := countRows(t, server.Create(t, threeRows), introspect.ProbeOptions{Timeout: 200 * time.Millisecond}, slow)[0].Err
		if !errors.Is(err, introspect.ErrTimeout) || !strings.Contains(err.Error(), "longer than 200ms") {
			t.Errorf("got %v", err)
		}
	})
}
