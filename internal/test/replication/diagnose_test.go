package replication

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

// failure is a drift of the target that stops replication, or with no rule a stop that is no drift.
type failure struct {
	name, drift, code, rule string
}

const (
	failingTable = "(id int PRIMARY KEY, n bigint, note varchar(20))"
	secretValue  = "s3cret-of-a-row"
	failingWrite = "INSERT INTO t VALUES (1, 5000000000, '" + secretValue + "'), (2, NULL, 'b')"
)

// diagnose reads what the target has logged since it had a length.
func (d deployment) diagnose(t *testing.T, from int, f failure) *diff.Report {
	t.Helper()
	log := readLog(t, d)[from:]
	source, target := d.read(t)
	report, err := diff.Diagnose(diff.Logs{Names: []string{"-"}, Stdin: strings.NewReader(log)}, source, target, d.options)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(report)
	var rules []string
	for _, found := range report.Findings {
		rules = append(rules, found.Rule)
	}
	wanted := strings.Fields("process-down " + f.rule)
	slices.Sort(rules)
	slices.Sort(wanted)
	isRight := len(report.Stops) == 1 && report.Stops[0].Error == f.code && report.Stops[0].Table == "t" && slices.Equal(rules, wanted)
	if !isRight || strings.Contains(string(text), secretValue) {
		t.Fatalf("got %+v and %q from:\n%s", report.Stops, rules, log)
	}
	return report
}

func readLog(t *testing.T, d deployment) string {
	log, err := os.ReadFile(filepath.Join(d.target.Folder, "log"))
	if err != nil {
		t.Fatal(err)
	}
	return string(log)
}

// These tests are not parallel, since each reads the log of a server that others share.
func TestASubscribersLogIsDiagnosed(t *testing.T) {
	for _, f := range []failure{
		{name: "missing column", drift: "ALTER TABLE t DROP note", code: "SQLSTATE 42703", rule: "column-missing"},
		{name: "short column", drift: "ALTER TABLE t ALTER note TYPE varchar(3)", code: "SQLSTATE 22001", rule: "type-loss"},
		{name: "small number", drift: "ALTER TABLE t ALTER n TYPE int", code: "SQLSTATE 22003", rule: "type-loss"},
		{name: "required column", drift: "ALTER TABLE t ALTER n SET NOT NULL", code: "SQLSTATE 23502", rule: "column-nullability"},
		{name: "missing table", drift: "ALTER TABLE t RENAME TO u", code: "SQLSTATE 42P01", rule: "table-missing"},
		{name: "a row that is there", drift: "INSERT INTO t VALUES (1)", code: "SQLSTATE 23505"},
	} {
		t.Run(f.name, func(t *testing.T) {
			from := len(readLog(t, deployment{target: NewPostgres(t).Target}))
			d := deployPostgres(t, scenario{table: failingTable})
			d.catchUp()
			d.target.Exec(t, f.drift)
			d.source.Exec(t, failingWrite)
			if !d.catchUp() {
				t.Fatal("replication goes on")
			}
			report := d.diagnose(t, from, f)
			if f.rule == "" || f.rule == "table-missing" {
				return
			}
			for _, step := range report.Steps {
				if step.On == diff.OnTarget {
					d.target.Exec(t, step.Run)
				}
			}
			if d.catchUp() || d.target.Exec(t, "SELECT count(*) FROM t") != "2" {
				t.Errorf("it does not run again after %+v", report.Steps)
			}
		})
	}
}

func TestAReplicasLogIsDiagnosed(t *testing.T) {
	for _, f := range []failure{
		{name: "small number", drift: "ALTER TABLE t MODIFY n int", code: "MySQL 13146", rule: "type-loss"},
		{name: "missing table", drift: "DROP TABLE t", code: "MySQL 1146", rule: "table-missing"},
		{name: "a row that is there", drift: "INSERT INTO t (id) VALUES (1)", code: "MySQL 1062"},
	} {
		t.Run(f.name, func(t *testing.T) {
			servers := NewMySQL(t, "")
			d := deployment{source: servers.Source, target: servers.Target}
			d.source.Exec(t, Unlogged+"CREATE TABLE t "+failingTable)
			d.target.Exec(t, "CREATE TABLE t "+failingTable+";"+f.drift)
			from := len(readLog(t, d))
			d.source.Exec(t, failingWrite)
			stops := 0
			servers.CatchUp(t, func(string) {
				stops++
				fromLog := d.diagnose(t, from, f)
				status := d.target.Client()
				status.Args = append(status.Args, "--column-names", "--vertical", "--execute", "SHOW REPLICA STATUS")
				shown, _ := status.Output()
				fromStatus, err := diff.Diagnose(diff.Logs{Names: []string{"-"}, Stdin: bytes.NewReader(shown)}, nil, nil, diff.Options{})
				if err != nil || len(fromStatus.Stops) != 1 || fromStatus.Stops[0].Error != fromLog.Stops[0].Error {
					t.Errorf("the status gives %+v, %v", fromStatus, err)
				}
			})
			if stops != 1 {
				t.Errorf("it stopped %d times", stops)
			}
		})
	}
}
