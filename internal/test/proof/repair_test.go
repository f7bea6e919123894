package proof

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// repair is a first comparison with the target's script. Its methods judge the target after that script.
type repair struct {
	source *schema.Catalog
	target *schema.Catalog
	report *diff.Report
	script string
}

func planRepair(t *testing.T, source, target *schema.Catalog, targetDDL string) repair {
	logOnFailure(t, "target (%s):\n%.3000s", target.Engine, targetDDL)
	r := repair{source: source, target: target, report: compare(t, source, target)}
	r.script = script(t, r.report, "target")
	logOnFailure(t, "script:\n%s", r.script)
	return r
}

func logOnFailure(t *testing.T, format string, args ...any) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf(format, args...)
		}
	})
}

// checkOutcome compares again. What the script fixes must be gone, with nothing broken and nothing more to run.
func (r repair) checkOutcome(t *testing.T, repaired *schema.Catalog) {
	second := compare(t, r.source, repaired)
	warnsOfEmptyStrings := strings.Contains(r.script, "keep empty strings out of")
	for _, f := range second.Findings {
		foretold := warnsOfEmptyStrings && f.Example == "''"
		if !foretold {
			r.checkMayRemain(t, f)
		}
	}

	second.Findings = slices.DeleteFunc(second.Findings, func(f diff.Finding) bool { return r.needsSecondRound(f.Table) })
	if again := statements(script(t, second, "target")); again != "" {
		t.Errorf("second script: %s", again)
	}

	checkNothingNarrowed(t, r.target, repaired)
}

// checkMayRemain judges a finding of the second comparison.
func (r repair) checkMayRemain(t *testing.T, f diff.Finding) {
	if f.Severity == diff.Info {
		return
	}

	earlier := slices.IndexFunc(r.report.Findings, func(old diff.Finding) bool {
		return old.Rule == f.Rule && old.Subject() == f.Subject() && old.Severity != diff.Info
	})
	isNew := earlier < 0
	switch {
	case !isNew && fixedByScript(r.report.Findings[earlier]):
		t.Errorf("still there: %s %s: %s", f.Rule, f.Subject(), f.Message)
	case isNew && f.Severity == diff.Error && !r.foretellsLoss(f):
		t.Errorf("new error: %s %s: %s", f.Rule, f.Subject(), f.Message)
	}
}

// fixedCount is how many errors and warnings the script claims to fix.
func (r repair) fixedCount() int {
	count := 0
	for _, f := range r.report.Findings {
		if f.Severity != diff.Info && fixedByScript(f) {
			count++
		}
	}
	return count
}

// fixedByScript reports whether the script does all that the finding needs, but for loading rows.
func fixedByScript(f diff.Finding) bool {
	for _, step := range f.Fix {
		leftToAPerson := step.Manual || step.Destructive
		runsElsewhere := step.On != "target" && step.Verify == ""
		fixesInPart := strings.Contains(step.Hazard, "afterwards it still")
		if leftToAPerson || runsElsewhere || fixesInPart {
			return false
		}
	}
	return len(f.Fix) > 0
}

// needsSecondRound reports whether the script says that it cannot finish a table: a key on a new
// column has to wait for the backfill, and no catalog tells if a dropped key took NOT NULL with it.
func (r repair) needsSecondRound(table string) bool {
	return slices.ContainsFunc(r.report.Script(), func(step diff.ScriptStep) bool {
		waitsForBackfill := strings.HasPrefix(step.Run, "once the new columns are filled")
		mayBeNullableAlready := strings.Contains(step.Hazard, "ORA-01451")
		return step.Findings[0].Table == table && (waitsForBackfill || mayBeNullableAlready)
	})
}

// foretellsLoss reports whether the script said that no type holds a new column's values.
func (r repair) foretellsLoss(f diff.Finding) bool {
	if f.Rule != "type-loss" && f.Rule != "charset-expansion" {
		return false
	}
	unwrapped := strings.ReplaceAll(r.script, "\n-- ", " ")
	prose := strings.ToLower(strings.Join(strings.Fields(unwrapped), " "))
	return strings.Contains(prose, "the nearest type") || strings.Contains(prose, "refuses longer values")
}

func checkNothingNarrowed(t *testing.T, before, after *schema.Catalog) {
	engine := dialectOf(before.Engine)
	for _, oldTable := range before.Tables {
		at := slices.IndexFunc(after.Tables, func(table *schema.Table) bool { return strings.EqualFold(table.Name, oldTable.Name) })
		if at < 0 {
			t.Fatalf("%s is gone", oldTable.Name)
		}

		for _, oldColumn := range oldTable.Columns {
			newColumn := after.Tables[at].Column(oldColumn.Name)
			if newColumn == nil {
				t.Fatalf("%s.%s is gone", oldTable.Name, oldColumn.Name)
			}

			for _, loss := range value.Fit(engine.Domain(before, &oldColumn), engine.Domain(after, newColumn)) {
				// A time zone is no loss, since the script says which one it assumes.
				if loss.Grade != value.Edge && loss.Aspect != value.TimeZone {
					t.Errorf("narrowed: %s from %s to %s: it %s", oldColumn.Name, oldColumn.Type, newColumn.Type, loss.Detail)
				}
			}

			hadDefault := oldColumn.Default != ""
			hasDefault := newColumn.Default != ""
			if hadDefault != hasDefault || oldColumn.Comment != newColumn.Comment {
				t.Errorf("lost its default or comment: %+v is now %+v", oldColumn, *newColumn)
			}
		}
	}
}
