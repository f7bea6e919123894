package proof

import (
	"fmt"
	"regexp"
	"slices"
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

var repeatsOfN = schema.Probe{Table: schema.Name{Name: "t"}, GroupBy: []string{"n"}}

func where(condition string) schema.Probe {
	return schema.Probe{Table: schema.Name{Name: "t"}, Where: condition}
}

// runProbes also returns the number of scans, as progress tells it.
func runProbes(t *testing.T, db dbtest.Database, options introspect.ProbeOptions, probes ...schema.Probe) (counts []schema.Count, scans int) {
	t.Helper()
	source := introspect.Source{Location: db.URL(), Progress: func(string) { scans++ }}
	counts, err := introspect.Probe(t.Context(), source, probes, options)
	if err != nil {
		t.Fatal(err)
	}
	return counts, scans
}

func TestProbesShareAScanAndKeepToTheRowLimit(t *testing.T) {
	t.Parallel()
	const wantScans = 2
	wantByLimit := map[int64][]schema.Count{
		0: {{Rows: 5}, {Rows: 2}, {Rows: 3}},
		2: {{Rows: 2, Sampled: 2}, {Rows: 1, Sampled: 2}, {Rows: 2, Sampled: 2}},
		9: {{Rows: 5}, {Rows: 2}, {Rows: 3}},
	}

	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, fiveRows)
		for limit, want := range wantByLimit {
			counts, scans := runProbes(t, db, introspect.ProbeOptions{RowLimit: limit}, where("id > 0"), repeatsOfN, where("n = 1"))
			if !slices.Equal(counts, want) || scans != wantScans {
				t.Errorf("limit %d: %v in %d scans, want %v in %d", limit, counts, scans, want, wantScans)
			}
		}
	})
}

// Each engine gets a function that writes, and one whose error quotes its argument.
const (
	postgresFunctions = `
CREATE FUNCTION writes() RETURNS int LANGUAGE sql AS 'INSERT INTO log VALUES (1) RETURNING 1';
CREATE FUNCTION refuses(v text) RETURNS int LANGUAGE sql AS 'SELECT v::int';`
	mysqlFunctions = `
DELIMITER //
CREATE FUNCTION writes() RETURNS int DETERMINISTIC BEGIN INSERT IGNORE INTO log VALUES (1); RETURN 1; END//
CREATE FUNCTION refuses(v text) RETURNS int DETERMINISTIC RETURN v//`
)

var readOnly = regexp.MustCompile(`(?i)read[- ]only`)

func TestAFailingProbeSaysSoAndCannotWrite(t *testing.T) {
	t.Parallel()
	const quotesAValue = "refuses(name) = 1"

	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		functions := mysqlFunctions
		if server.Engine == schema.Postgres {
			functions = postgresFunctions
		}
		db := server.Create(t, fiveRows+"CREATE TABLE log (n int);"+functions)
		if _, err := db.Run("SELECT COUNT(*) FROM t WHERE " + quotesAValue); !failedWith(err, "secret") {
			t.Fatalf("the server's own error quotes no value: %v", err)
		}

		counts, _ := runProbes(t, db, introspect.ProbeOptions{},
			where("writes() = 1"), where("n = 1"), where(quotesAValue), where("nowhere = 1"))

		if err := counts[0].Err; err == nil || !readOnly.MatchString(err.Error()) {
			t.Errorf("a probe that writes gave %v", counts[0])
		}
		if written := db.Exec(t, "SELECT COUNT(*) FROM log"); written != "0" {
			t.Errorf("a probe wrote %s rows", written)
		}
		if counts[1] != (schema.Count{Rows: 3}) {
			t.Errorf("the sound probe gave %v", counts[1])
		}
		for _, faulty := range counts[2:] {
			if faulty.Err == nil || failedWith(faulty.Err, "secret") {
				t.Errorf("a faulty probe gave %v", faulty)
			}
		}
	})
}

func TestASlowProbeIsCancelledOnTheServer(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		slow := "SLEEP(60) = 0"
		countRunning := "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE '%SLEEP(60)%' AND id <> CONNECTION_ID()"
		if server.Engine == schema.Postgres {
			slow = "pg_sleep(60) IS NULL"
			countRunning = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
		}
		db := server.Create(t, fiveRows)

		counts, _ := runProbes(t, db, introspect.ProbeOptions{Timeout: 2 * time.Second}, where(slow), repeatsOfN)
		if !failedWith(counts[0].Err, "longer than 2s") || counts[1] != (schema.Count{Rows: 2}) {
			t.Errorf("got %v", counts)
		}

		deadline := time.Now().Add(3 * time.Second)
		for db.Exec(t, countRunning) != "0" {
			if time.Now().After(deadline) {
				t.Fatal("the query is still running")
			}
			time.Sleep(100 * time.Millisecond)
		}
	})
}

func TestRowsAtRiskRankFirstAndZeroLowersNothing(t *testing.T) {
	t.Parallel()
	db := dbtest.Start(t, schema.Postgres).Create(t, fiveRows)
	target := parse(t, schema.Postgres, "CREATE TABLE t (id smallint PRIMARY KEY, name varchar(20), n int UNIQUE);")
	r := compare(t, read(t, db), target)
	if f := r.Findings[1]; f.Rule != "constraint-extra" || f.Severity != diff.Warning {
		t.Fatalf("before the probes: %+v", f)
	}

	counts, _ := runProbes(t, db, introspect.ProbeOptions{}, r.Probes()...)
	r.SetCounts(counts)

	if f := r.Findings[0]; f.Rule != "constraint-extra" || f.Severity != diff.Error || *f.RowsAtRisk != 2 {
		t.Errorf("first: %+v", f)
	}
	if f := r.Findings[1]; f.Rule != "type-loss" || f.Severity != diff.Error || *f.RowsAtRisk != 0 {
		t.Errorf("second: %+v", f)
	}
}

const (
	// plantedSource takes the clause that makes code case-sensitive.
	plantedSource = `
CREATE TABLE t (id int PRIMARY KEY, code varchar(9) %s NOT NULL UNIQUE, note varchar(9), amount int, gone int);
INSERT INTO t VALUES (1, 'ann', NULL, 1, 1), (2, 'Ann', NULL, 1, NULL), (3, 'ANN', 'é', 1, NULL),
  (4, 'e', 'b', 2, NULL), (5, 'é', NULL, NULL, NULL), (6, 'z', 'a', NULL, NULL);
CREATE TABLE narrow (a int, b int, PRIMARY KEY (a, b));
INSERT INTO narrow VALUES (1, 1), (1, 2), (1, 3), (2, 1);
CREATE TABLE ranged (id int PRIMARY KEY);
INSERT INTO ranged VALUES (-5), (9), (10), (11);
CREATE TABLE listed (id int, land varchar(2));
INSERT INTO listed VALUES (1, 'DE'), (2, 'FR'), (3, 'CN'), (4, NULL), (5, 'US');
CREATE TABLE dated (day date PRIMARY KEY);
INSERT INTO dated VALUES ('2019-12-31'), ('2020-01-01');`
	plantedTarget = `
CREATE TABLE t (id int PRIMARY KEY, code varchar(9) COLLATE utf8mb4_0900_ai_ci NOT NULL UNIQUE, note varchar(9) NOT NULL, amount int UNIQUE);
CREATE TABLE narrow (a int PRIMARY KEY, b int NOT NULL);
CREATE TABLE ranged (id int PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (10));
CREATE TABLE listed (id int, land varchar(2)) PARTITION BY LIST COLUMNS (land) (PARTITION p VALUES IN ('DE', 'FR'));
CREATE TABLE dated (day date PRIMARY KEY) PARTITION BY RANGE (TO_DAYS(day)) (PARTITION p VALUES LESS THAN (TO_DAYS('2020-01-01')));`
)

var plantedRows = []struct {
	rule  string
	table string
	rows  int64
}{
	{rule: "collation-collision", table: "t", rows: 3},
	{rule: "column-nullability", table: "t", rows: 3},
	{rule: "constraint-extra", table: "t", rows: 2},
	{rule: "column-missing", table: "t", rows: 1},
	{rule: "key-mismatch", table: "narrow", rows: 2},
	{rule: "partition-missing", table: "ranged", rows: 2},
	{rule: "partition-missing", table: "listed", rows: 3},
	{rule: "partition-missing", table: "dated", rows: 1},
}

func TestProbesCountThePlantedRows(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		caseSensitive := "COLLATE utf8mb4_bin"
		if server.Engine == schema.Postgres {
			caseSensitive = ""
		}
		db := server.Create(t, fmt.Sprintf(plantedSource, caseSensitive))

		r := compare(t, read(t, db), parse(t, schema.MySQL, plantedTarget))
		counts, _ := runProbes(t, db, introspect.ProbeOptions{}, r.Probes()...)
		r.SetCounts(counts)

		for _, want := range plantedRows {
			at := slices.IndexFunc(r.Findings, func(f diff.Finding) bool {
				return f.Rule == want.rule && f.Table == want.table && f.RowsAtRisk != nil
			})
			if at < 0 {
				t.Errorf("%+v was not counted: %v", want, r.NotChecked)
				continue
			}
			if f := r.Findings[at]; *f.RowsAtRisk != want.rows || f.Severity != diff.Error {
				t.Errorf("%s with %d rows, want an error with %+v: %s", f.Severity, *f.RowsAtRisk, want, f.Probe)
			}
		}
	})
}
