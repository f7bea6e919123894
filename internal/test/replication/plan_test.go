package replication

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestPlanOnPostgres(t *testing.T) {
	testScenarios(t, deployPostgres, slices.Concat(commonScenarios, postgresScenarios))
}

func TestPlanOnMySQL(t *testing.T) {
	testScenarios(t, deployMySQL, slices.Concat(commonScenarios, mysqlScenarios))
}

func testScenarios(t *testing.T, deploy func(*testing.T, scenario) deployment, scenarios []scenario) {
	for _, s := range scenarios {
		if !s.onlyRunbook {
			t.Run(s.name+"/alone", func(t *testing.T) { testChangeAlone(t, deploy(t, s), s) })
		}
		if !s.byHand {
			t.Run(s.name+"/runbook", func(t *testing.T) { testRunbook(t, deploy(t, s), s) })
		}
	}
	t.Logf("%d changes", len(scenarios))
}

// testChangeAlone runs only the user's scripts. The plan must not fail a harmless change, and
// must have an error or a warning with the effect of a harmful one.
func testChangeAlone(t *testing.T, d deployment, s scenario) {
	report := d.plan(t, s)
	w := startWriter(t, d.source, s)
	if s.targetChange == "" {
		d.source.Exec(t, s.change)
	} else {
		// The two scripts run at one moment.
		w.whilePaused(func() {
			d.catchUp()
			d.target.Exec(t, s.targetChange)
			d.source.Exec(t, s.change)
		})
	}

	refusal := w.finish()
	stopped := d.catchUp()
	switch {
	case stopped || refusal != nil:
		wantEffect(t, report, diff.Stops)
	case !d.hasEqualRows(t):
		wantEffect(t, report, diff.Silent)
	case report.Failed():
		t.Errorf("saw no harm, and the plan had %s", summarize(report.Findings))
	}
}

func wantEffect(t *testing.T, report *diff.Report, seen diff.Effect) {
	t.Helper()
	predicts := func(f diff.Finding) bool { return f.Severity != diff.Info && f.Effect == seen }
	if !slices.ContainsFunc(report.Findings, predicts) {
		t.Errorf("saw %s, and the plan had %s", seen, summarize(report.Findings))
	}
}

// testRunbook follows the runbook, which must leave the two sides equal, and then its undo steps.
func testRunbook(t *testing.T, d deployment, s scenario) {
	sourceBefore, targetBefore := d.read(t)
	report := d.plan(t, s)
	o := operator{t: t, deployment: d, writer: startWriter(t, d.source, s), steps: report.Steps}

	o.follow()
	if err := o.writer.finish(); err != nil {
		t.Fatal(err)
	}
	o.catchUp()
	if !d.hasEqualRows(t) {
		t.Errorf("the rows differ after:\n%s", o.runbook())
	}

	source, target := d.read(t)
	after, err := diff.Compare(source, target, d.options)
	if err != nil {
		t.Fatal(err)
	}
	if after.Failed() {
		t.Errorf("compare finds %s after:\n%s", summarize(after.Findings), o.runbook())
	}

	// Rows of the new shape would not fit the old one.
	for _, table := range source.Tables {
		d.source.Exec(t, "TRUNCATE TABLE "+table.Name)
	}
	o.undo()
	source, target = d.read(t)

	// A table that was dropped comes back outside its publication, and the undo says to see to the rest by hand.
	source.Publications = nil
	sourceBefore.Publications = nil
	wantRestored(t, sourceBefore, source)
	wantRestored(t, targetBefore, target)
}

func wantRestored(t *testing.T, before, after *schema.Catalog) {
	t.Helper()
	engine, err := dialects.For(before.Engine)
	if err != nil {
		t.Fatal(err)
	}
	dbtest.Agree(t, before, after, func(expression string) string { return ddl.NormalForm(engine.Syntax, expression) })
}
