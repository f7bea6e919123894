package replication

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// misses says how the findings on a pair are wrong, or is "" if they are right.
//
// On a pair that worked, each error and each warning is a miss. On one that did not, each effect
// that was seen needs an error or a warning with that effect, on the pair's table, and with a
// column and a rule that go with its drift. Further findings on such a pair are not judged.
func misses(findings []diff.Finding, table string, d drift, seen []diff.Effect) string {
	alarms := slices.DeleteFunc(slices.Clone(findings), func(f diff.Finding) bool { return f.Severity == diff.Info })

	var missed []string
	if len(seen) == 0 {
		for _, f := range alarms {
			missed = append(missed, fmt.Sprintf("false %s %s", f.Severity, f.Rule))
		}
	}

	for _, effect := range seen {
		hasEffect := func(f diff.Finding) bool { return f.Effect == effect }
		predicts := func(f diff.Finding) bool { return hasEffect(f) && f.Table == table && d.explains(f) }
		switch {
		case slices.ContainsFunc(alarms, predicts):
		case slices.ContainsFunc(alarms, hasEffect):
			missed = append(missed, "misplaced "+string(effect))
		default:
			missed = append(missed, "unpredicted "+string(effect))
		}
	}

	slices.Sort(missed)
	return strings.Join(slices.Compact(missed), ", ")
}

// reading is one way to give a pair to Compare: from its scripts, or from the servers.
type reading struct {
	source, target *schema.Catalog
	options        diff.Options
	// table is the name that t has in it.
	table string
}

const processDown = "process-down"

// findings leaves out that replication has stopped, which the servers show afterwards, and so is no prediction.
func (r reading) findings(t *testing.T) []diff.Finding {
	t.Helper()
	return slices.DeleteFunc(r.allFindings(t), func(f diff.Finding) bool { return f.Rule == processDown })
}

func (r reading) allFindings(t *testing.T) []diff.Finding {
	t.Helper()
	report, err := diff.Compare(r.source, r.target, r.options)
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}

// scorecard judges the pairs of one run, and holds them to the misses that are pinned for it.
type scorecard struct {
	pinned        map[string]string
	judged, right int
}

// judge counts a pair as right only if both of its readings are.
func (s *scorecard) judge(t *testing.T, p pair, seen outcome, fromScripts, live reading) {
	t.Helper()
	effects := seen.effects(p)
	liveFindings := live.findings(t)

	missed := misses(liveFindings, live.table, p.drift, effects)
	if other := misses(fromScripts.findings(t), fromScripts.table, p.drift, effects); other != missed {
		missed = fmt.Sprintf("live %s; DDL %s", cmp.Or(missed, "right"), cmp.Or(other, "right"))
	}

	s.judged++
	if missed == "" {
		s.right++
	}

	if pinned := s.pinned[p.name]; missed != pinned {
		t.Errorf("%s: %s\npinned: %s\nsaw %v: wrote %.40q, read %.40q %.60s\nfound live: %s",
			p.name, cmp.Or(missed, "right"), cmp.Or(pinned, "right"), effects, seen.source, seen.target, seen.stopped, summarize(liveFindings))
	}
}

func (s *scorecard) log(t *testing.T) {
	t.Helper()
	t.Logf("%d of %d pairs are predicted rightly", s.right, s.judged)
}

func summarize(findings []diff.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "[%s %s %s %s.%s]", f.Rule, f.Severity, f.Effect, f.Table, f.Column)
	}
	return text.String()
}

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func loadScript(t *testing.T, engine schema.Engine, script string) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(script)})
}

func TestMisses(t *testing.T) {
	stop := diff.Finding{Rule: "type-loss", Severity: diff.Error, Effect: diff.Stops, Table: "t", Column: "c"}
	stops := []diff.Effect{diff.Stops}
	tests := []struct {
		name string
		edit func(*diff.Finding)
		seen []diff.Effect
		want string
	}{
		{name: "predicted", seen: stops},
		{name: "by a warning", edit: func(f *diff.Finding) { f.Severity = diff.Warning }, seen: stops},
		{name: "only as info", edit: func(f *diff.Finding) { f.Severity = diff.Info }, seen: stops, want: "unpredicted stops"},
		{name: "another table", edit: func(f *diff.Finding) { f.Table = "u" }, seen: stops, want: "misplaced stops"},
		{name: "another column", edit: func(f *diff.Finding) { f.Column = "id" }, seen: stops, want: "misplaced stops"},
		{name: "no column", edit: func(f *diff.Finding) { f.Column = "" }, seen: stops, want: "misplaced stops"},
		{name: "another rule", edit: func(f *diff.Finding) { f.Rule = "key-mismatch" }, seen: stops, want: "misplaced stops"},
		{name: "another effect", seen: []diff.Effect{diff.Silent}, want: "unpredicted silent"},
		{name: "one effect of two", seen: []diff.Effect{diff.Stops, diff.Silent}, want: "unpredicted silent"},
		{name: "false error", want: "false error type-loss"},
		{name: "false warning", edit: func(f *diff.Finding) { f.Severity = diff.Warning }, want: "false warning type-loss"},
		{name: "info on a pair that works", edit: func(f *diff.Finding) { f.Severity = diff.Info }},
	}
	for _, test := range tests {
		finding := stop
		if test.edit != nil {
			test.edit(&finding)
		}
		if got := misses([]diff.Finding{finding}, "t", inType("c"), test.seen); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
