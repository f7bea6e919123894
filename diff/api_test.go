package diff_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func compare(t *testing.T, source, target *schema.Catalog, options diff.Options) *diff.Report {
	t.Helper()
	r, err := diff.Compare(source, target, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func throughJSON(t *testing.T, r *diff.Report) *diff.Report {
	t.Helper()
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	var decoded diff.Report
	if err := json.Unmarshal(text, &decoded); err != nil {
		t.Fatal(err)
	}
	return &decoded
}

func TestDecodedReportKeepsItsOrderAndProbes(t *testing.T) {
	const tables = "CREATE TABLE p (id TYPE PRIMARY KEY); " +
		"CREATE TABLE c (id int PRIMARY KEY, p TYPE, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p (id));"
	source := load(t, "mysql", strings.ReplaceAll(tables, "TYPE", "bigint"))
	target := load(t, "mysql", strings.ReplaceAll(tables, "TYPE", "int"))
	direct := compare(t, source, target, diff.Options{})
	decoded := throughJSON(t, direct)

	var phases []string
	for _, step := range decoded.Script() {
		phases = append(phases, step.Phase)
	}
	if want := []string{"drop-foreign-keys", "columns", "columns", "add-foreign-keys"}; !slices.Equal(phases, want) {
		t.Errorf("the script has the phases %q, not %q", phases, want)
	}
	if probes := decoded.Probes(); len(probes) != 2 || !reflect.DeepEqual(probes, direct.Probes()) {
		t.Errorf("the probes are %+v, not %+v", probes, direct.Probes())
	}
}

func TestKind(t *testing.T) {
	tables := load(t, "mysql", "CREATE TABLE t (id int PRIMARY KEY);")
	must := func(r *diff.Report, err error) *diff.Report {
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	// This change has no statement that the pipeline would see.
	change := diff.Proposal{Source: []string{"-"}, Stdin: strings.NewReader("UPDATE t SET id = 1;")}
	history := &schema.History{Latest: tables, Revisions: []schema.Revision{{}}}
	transcripts := diff.Transcripts{Files: diff.Disk(), Names: []string{"../fixtures/ggsci/source.txt"}}

	reports := map[diff.Kind]*diff.Report{
		diff.KindCompare:    must(diff.Compare(tables, tables, diff.Options{})),
		diff.KindCheck:      must(diff.Check(tables, diff.Options{})),
		diff.KindPlan:       must(diff.Plan(tables, tables, change, diff.Options{})),
		diff.KindReplay:     must(diff.Replay(history, "latest", diff.Options{})),
		diff.KindCheckpoint: must(diff.CheckpointStatus(transcripts, diff.Options{})),
		diff.KindUnchecked:  diff.Unchecked("shop", "no route to the host"),
	}
	for want, r := range reports {
		if r.Kind() != want || throughJSON(t, r).Kind() != want {
			t.Errorf("a report of kind %s says %s, and after JSON %s", want, r.Kind(), throughJSON(t, r).Kind())
		}
	}
}

func TestDiskTakesPathsAsUsersTypeThem(t *testing.T) {
	source, target := loadShop()
	absolute, err := filepath.Abs("../fixtures/shop/dirprm")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{absolute, "../fixtures/shop/dirprm"} {
		r := compare(t, source, target, diff.Options{Pipeline: diff.Pipeline{Inputs: []string{path}, Files: diff.Disk()}})
		if r.Settings.Pipeline != "goldengate" || r.Routes[0].Captured != diff.RouteYes {
			t.Errorf("%s gave the pipeline %q and the routes %v", path, r.Settings.Pipeline, r.Routes)
		}
	}
}

func TestErrorsNameFieldsAndNotFlags(t *testing.T) {
	source := load(t, "postgres", "CREATE TABLE a.t (id int); CREATE TABLE b.t (id int);")
	target := load(t, "postgres", "CREATE TABLE a.t (id int);")
	tests := map[string]diff.Options{
		"Options.Schemas":   {},
		"Options.Exclude":   {Exclude: []string{"*"}},
		"Pipeline.Settings": {Pipeline: diff.Pipeline{Settings: map[string]string{"a": "b"}}},
	}
	for field, options := range tests {
		_, err := diff.Compare(source, target, options)
		if err == nil || !strings.Contains(err.Error(), field) || strings.Contains(err.Error(), "--") {
			t.Errorf("the error about %s is %v", field, err)
		}
	}
}

// The exported constants are untyped, so only this holds them to the values that are written.
func TestConstantsAreTheValuesInReports(t *testing.T) {
	same := map[string]string{
		diff.OnSource: string(pipeline.OnSource), diff.OnTarget: string(pipeline.OnTarget),
		diff.OnConsole: string(pipeline.OnConsole), diff.ByOperator: string(pipeline.ByOperator),
		diff.Carried: string(pipeline.Carried), diff.Ignored: string(pipeline.Ignored), diff.Breaks: string(pipeline.Breaks),
		diff.StepStatement: string(finding.Statement), diff.StepCommand: string(finding.Command),
		diff.StepInstruction: string(finding.Instruction), diff.StepLoad: string(finding.Load),
		diff.StepReload: string(finding.Reload), diff.StepBackfill: string(finding.Backfill),
		diff.StepStopWrites: string(finding.StopWrites),
	}
	for exported, written := range same {
		if exported != written {
			t.Errorf("the constant is %q, and reports have %q", exported, written)
		}
	}
}

// The command lets equal tables share their columns, so a write to one would reach others.
func TestJudgingLeavesTheCatalogsAsTheyAre(t *testing.T) {
	source, target := loadShop()
	options := diff.Options{Pipeline: diff.Pipeline{Inputs: []string{"../fixtures/shop/dirprm"}, Files: diff.Disk()}}
	compare(t, source, target, options)
	compare(t, source, source, diff.Options{Exact: true})
	change := diff.Proposal{Source: []string{"../fixtures/shop/change.sql"}, Files: diff.Disk()}
	if _, err := diff.Plan(source, target, change, options); err != nil {
		t.Fatal(err)
	}

	freshSource, freshTarget := loadShop()
	if !reflect.DeepEqual(source, freshSource) || !reflect.DeepEqual(target, freshTarget) {
		t.Error("a catalog has changed")
	}
}
