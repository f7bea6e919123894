package proof

import (
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const fiveRows = `CREATE TABLE t (id int PRIMARY KEY, name varchar(20), n int);
INSERT INTO t VALUES (1, 'secret', 1), (2, 'b', 1), (3, 'c', 1), (4, 'd', 2), (5, 'e', 3);
`

func where(condition string) schema.Probe {
	return schema.Probe{Table: schema.Name{Name: "t"}, Where: condition}
}

// probe also returns the number of scans, as progress tells it.
func probe(t *testing.T, db dbtest.Database, options introspect.ProbeOptions, probes ...schema.Probe) (counts []schema.Count, scans int) {
	source := introspect.Source{Location: db.URL(), Progress: func(string) { scans++ }}
	counts = must(introspect.Probe(t.Context(), source, probes, options))
	return counts, scans
}

func TestProbesShareAScanAndKeepToTheRowLimit(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		db, repeats := server.Create(t, fiveRows), schema.Probe{Table: schema.Name{Name: "t"}, GroupBy: []string{"n"}}
		for limit, want := range map[int64][3]schema.Count{
			0: {{Rows: 5}, {Rows: 2}, {Rows: 3}},
			2: {{Rows: 2, Sampled: 2}, {Rows: 1, Sampled: 2}, {Rows: 2, Sampled: 2}},
			9: {{Rows: 5}, {Rows: 2}, {Rows: 3}},
		} {
			counts, scans := probe(t, db, introspect.ProbeOptions{RowLimit: limit}, where("id > 0"), repeats, where("n = 1"))
			if [3]schema.Count(counts) != want || scans != 2 {
				t.Errorf("limit %d: %v in %d scans, want %v in 2", limit, counts, scans, want)
			}
		}
	})
}

func TestAFailingProbeSaysSoAndCannotWrite(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		writer := "DELIMITER //\nCREATE FUNCTION writes() RETURNS int DETERMINISTIC BEGIN INSERT IGNORE INTO log VALUES (1); RETURN 1; END//"
		quoting := "JSON_EXTRACT(name, name) = nowhere"
		if server.Engine == schema.Postgres {
			writer, quoting = "CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'INSERT INTO log VALUES (1) RETURNING 1';", "name::int = 1"
		}
		db := server.Create(t, fiveRows+"CREATE TABLE log (n int);\n"+writer)
		counts, _ := probe(t, db, introspect.ProbeOptions{}, where("writes() = 1"), where("n = 1"), where(quoting))
		if err := counts[0].Err; err == nil || !strings.Contains(strings.ToLower(err.Error()), "read") || db.Exec(t, "SELECT COUNT(*) FROM log") != "0" {
			t.Errorf("a probe that writes gave %v", counts[0])
		}
		if counts[1] != (schema.Count{Rows: 3}) {
			t.Errorf("the sound probe gave %v", counts[1])
		}
		if err := counts[2].Err; err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("the faulty probe gave %v", counts[2])
		}
	})
}

func TestASlowProbeIsCancelledOnTheServer(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		slow, running := "SLEEP(60) = 0", "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE '%SLEEP(60)%' AND id <> CONNECTION_ID()"
		if server.Engine == schema.Postgres {
			slow, running = "pg_sleep(60) IS NULL", "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
		}
		db := server.Create(t, fiveRows)
		counts, _ := probe(t, db, introspect.ProbeOptions{Timeout: 2 * time.Second}, where(slow), schema.Probe{Table: schema.Name{Name: "t"}, GroupBy: []string{"n"}})
		if err := counts[0].Err; err == nil || !strings.Contains(err.Error(), "longer than 2s") || counts[1] != (schema.Count{Rows: 2}) {
			t.Errorf("got %v", counts)
		}
		for deadline := time.Now().Add(3 * time.Second); db.Exec(t, running) != "0"; time.Sleep(100 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the query is still running")
			}
		}
	})
}

func TestRowsAtRiskRankFirstAndZeroLowersNothing(t *testing.T) {
	t.Parallel()
	db := dbtest.Start(t, schema.Postgres).Create(t, fiveRows)
	r := must(diff.Compare(read(t, db), parse(t, schema.Postgres, "CREATE TABLE t (id smallint PRIMARY KEY, name varchar(20), n int UNIQUE);"), diff.Options{}))
	if f := r.Findings[1]; f.Rule != "constraint-extra" || f.Severity != diff.Warning {
		t.Fatalf("before the probes: %+v", f)
	}
	counts, _ := probe(t, db, introspect.ProbeOptions{}, r.Probes()...)
	r.SetCounts(counts)
	if f := r.Findings[0]; f.Rule != "constraint-extra" || f.Severity != diff.Error || *f.RowsAtRisk != 2 {
		t.Errorf("first: %+v", f)
	}
	if f := r.Findings[1]; f.Rule != "type-loss" || f.Severity != diff.Error || *f.RowsAtRisk != 0 {
		t.Errorf("second: %+v", f)
	}
}
