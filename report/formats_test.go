package report

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

var hostileNames = []string{"=cmd|' /C calc'!A0", "@SUM(1)", " -2+3", "<script>alert(1)</script>", "]]><x a='", "{noformat}[a|b]!c!", "a\nb,\"c", `back\`, "列", "a;=1+1"}

// hostile has a finding on a column of each name. As a plan, it also has them in its steps.
func hostile(t *testing.T, plan bool) *diff.Report {
	const table = "CREATE TABLE t (id int PRIMARY KEY);"
	var script strings.Builder
	for _, name := range hostileNames {
		script.WriteString(`ALTER TABLE t ADD "` + strings.ReplaceAll(name, `"`, `""`) + "\" int;\n")
	}
	if !plan {
		return compared(t, table+script.String(), table)
	}
	r, err := diff.Plan(loadCatalog(t, table), loadCatalog(t, table), diff.Proposal{Source: []string{"db dir/v1.sql"}, Files: fstest.MapFS{"db dir/v1.sql": {Data: []byte(script.String())}}}, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for _, plan := range []bool{false, true} {
		text, hasMark := strings.CutPrefix(written(t, hostile(t, plan), Options{Format: "csv"}), "\ufeff")
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || !hasMark || len(rows) <= len(hostileNames) || rows[1][5] != "'"+hostileNames[0] {
			t.Fatalf("%v\n%s", err, text)
		}
		for _, cell := range slices.Concat(rows...) {
			if regexp.MustCompile(`(^\s*|;)[=+\-@]|\n`).MatchString(cell) {
				t.Errorf("a spreadsheet would run or split %q", cell)
			}
		}
	}
}

func TestJUnitCountsItsFailures(t *testing.T) {
	r := hostile(t, true)
	for failOn, want := range map[diff.Severity]int{diff.Error: len(hostileNames), diff.Never: 0} {
		var got struct {
			Suite junitSuite `xml:"testsuite"`
		}
		r.Settings.FailOn = failOn
		err := xml.Unmarshal([]byte(written(t, r, Options{Format: "junit"})), &got)
		failed := slices.DeleteFunc(slices.Clone(got.Suite.Cases), func(c junitCase) bool { return c.Failure == nil })
		if err != nil || got.Suite.Failures != want || len(failed) != want || got.Suite.Tests != len(got.Suite.Cases) || got.Suite.Cases[5].Name != "column-missing t."+hostileNames[4] {
			t.Errorf("failing on %s: %v, %+v", failOn, err, got.Suite)
		}
	}
}

func TestSARIFPointsAtTheStatement(t *testing.T) {
	var got struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(written(t, hostile(t, true), Options{Format: "sarif"})), &got); err != nil {
		t.Fatal(err)
	}
	result := got.Runs[0].Results[5]
	at := result.Locations[0].Physical
	if at.Artifact.URI != "db%20dir/v1.sql" || at.Region.StartLine != 6 || result.Level != "error" || !strings.Contains(result.Message.Text, `{{noformat}}\[a|b\]`) {
		t.Errorf("%+v at %+v", result, at)
	}
}

func TestJiraKeepsItsCells(t *testing.T) {
	r := hostile(t, true)
	for i := range r.Findings {
		r.Findings[i].RowsAtRisk = new(int64(1)) // so that none is folded
	}
	inCode := false
	for line := range strings.SplitSeq(written(t, r, Options{Format: "jira"}), "\n") {
		if line == "{noformat}" {
			inCode = !inCode
		} else if strings.Contains(line, "{noformat}") || !inCode && strings.ContainsAny(line, "[!{<") || strings.HasPrefix(line, "| error") && strings.Count(line, "|") != 7 {
			t.Errorf("markup in %s", line)
		}
	}
}

func TestPrometheusIsWellFormed(t *testing.T) {
	r := hostile(t, false)
	r.Name = "a \"pair\"\n\\"
	text := written(t, r, Options{Format: "prometheus"})
	series, seen := regexp.MustCompile(`^(driftcheck_\w+\{(?:\w+="(?:[^"\\]|\\[\\"n])*",?)+\}) \d+$`), map[string]bool{}
	for line := range strings.Lines(text) {
		if m := series.FindStringSubmatch(strings.TrimSuffix(line, "\n")); m != nil && !seen[m[1]] {
			seen[m[1]] = true
		} else if line[0] != '#' {
			t.Errorf("malformed or repeated: %s", line)
		}
	}
	if !strings.Contains(text, `severity="error"} 10`) {
		t.Error(text)
	}
}

func TestNamesAreNoEmphasisOrIcon(t *testing.T) {
	for text, want := range map[string][2]string{
		"order_id":   {"order_id", "order_id"},
		"(_a_, -b-)": {`(\_a\_, -b-)`, `(\_a\_, \-b\-)`},
		"f(g(*))":    {`f(g(\*))`, "f(g(&#42;&#41;&#41;"},
		"www.a(on)":  {"www&#46;a(on)", "www.a&#40;on&#41;"},
	} {
		if got := [2]string{markdown.escape(text), jira.escape(text)}; got != want {
			t.Errorf("%s is written as %q", text, got)
		}
	}
}

func TestCommentsHoldTheirSizeAndTheFailures(t *testing.T) {
	r := compared(t, tables(900, "n bigint"), tables(900, "n int"))
	for i := range r.Findings {
		r.Findings[i].RowsAtRisk = new(int64(1)) // so that none is folded
		r.NotChecked = append(r.NotChecked, schema.Caveat{What: "it", Why: fmt.Sprint(i, strings.Repeat("&", 300))})
	}
	r.Name = "broken"
	fleet := append(slices.Repeat([]*diff.Report{compared(t, tables(1, "n int"), tables(1, "n int"))}, 2000), r)
	for format, most := range map[string]int{"markdown": 65_536, "jira": 32_767} {
		var all strings.Builder
		if err := WriteFleet(&all, fleet, Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		for want, text := range map[string]string{"Not checked": written(t, r, Options{Format: format}), "broken": all.String()} {
			if len(text) > most || !strings.Contains(text, want) || !strings.Contains(text, "Cut to fit") {
				t.Errorf("%s has %d bytes, and should name %q", format, len(text), want)
			}
		}
	}
}

func TestJUnitNamesEachCaseOnce(t *testing.T) {
	r := compared(t, tables(1, "n bigint"), tables(1, "n int"))
	r.Accepted = []diff.Accepted{{Finding: r.Findings[0]}}
	if text := written(t, r, Options{Format: "junit"}); strings.Count(text, `"type-loss t0.n"`) != 1 || !strings.Contains(text, `"type-loss t0.n (2)"`) {
		t.Error(text)
	}
}

func TestSARIFHoldsTheWorstNewFindings(t *testing.T) {
	r := compared(t, tables(1, "n bigint"), tables(1, "n int"))
	r.Accepted = []diff.Accepted{{Finding: r.Findings[0]}}
	r.Findings = append(slices.Repeat([]diff.Finding{{Severity: diff.Info}}, mostResults), r.Findings...)
	text := written(t, r, Options{Format: "sarif"})
	if strings.Count(text, `"ruleId"`) != mostResults || strings.Count(text, `"ruleId": "type-loss"`) != 1 || !strings.Contains(text, "the last 1 finding") {
		t.Errorf("%d results", strings.Count(text, `"ruleId"`))
	}
}

func TestEveryFormatTakesAChain(t *testing.T) {
	for _, format := range Formats() {
		if written(t, &diff.Report{Chain: &diff.Chain{}}, Options{Format: format}) == "" {
			t.Errorf("%s is empty", format)
		}
	}
}
