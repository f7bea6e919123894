package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestWhatIsFolded(t *testing.T) {
	tests := []struct {
		name       string
		changeLast func(f *diff.Finding)
		folded     bool
	}{
		{name: "another message", changeLast: func(f *diff.Finding) { f.Message = "wholly different words" }, folded: true},
		{name: "other numbers", changeLast: func(f *diff.Finding) { f.Source = "varchar(30)" }, folded: true},
		{name: "no rows at risk", changeLast: func(f *diff.Finding) { f.RowsAtRisk = new(int64(0)) }, folded: true},
		{name: "another variant", changeLast: func(f *diff.Finding) { f.Variant = "charset" }},
		{name: "another rule", changeLast: func(f *diff.Finding) { f.Rule = "other" }},
		{name: "another severity", changeLast: func(f *diff.Finding) { f.Severity = diff.Warning }},
		{name: "another effect", changeLast: func(f *diff.Finding) { f.Effect = diff.Silent }},
		{name: "another type", changeLast: func(f *diff.Finding) { f.Source = "char(20)" }},
		{name: "a failed probe", changeLast: func(f *diff.Finding) { f.ProbeNote = "timed out" }},
		{name: "rows at risk", changeLast: func(f *diff.Finding) { f.RowsAtRisk = new(int64(2)) }},
		{name: "no table", changeLast: func(f *diff.Finding) { f.Table = "" }},
	}
	for _, test := range tests {
		findings := slices.Repeat([]diff.Finding{{
			Rule:     "type-loss",
			Variant:  "length",
			Severity: diff.Error,
			Effect:   diff.Stops,
			Table:    "t",
			Source:   "varchar(20)",
			Target:   "varchar(10)",
		}}, fewestFolded)
		test.changeLast(&findings[fewestFolded-1])

		groups := fold(findings, false)
		if folded := len(groups) == 1; folded != test.folded {
			t.Errorf("%s: %d groups", test.name, len(groups))
		}
	}
}

func TestGroupShowsTheFactsThatItShares(t *testing.T) {
	first := &diff.Finding{Source: "char(9)", Target: "char(5)"}
	for want, second := range map[string]*diff.Finding{
		"char(9) → char(5)": first,
		"char(n) → char(n)": {Source: "char(8)", Target: "char(5)"},
		"":                  {Source: "text", Target: "char(5)"},
	} {
		expectText(t, group{first, second, first}.facts(), want)
	}
}

func TestRepeatsAreFolded(t *testing.T) {
	r := narrowed(t, 214)
	for _, format := range []string{"table", "markdown"} {
		text := written(t, r, Options{Format: format})
		expectInOrder(t, text, "214 columns", "and 209 more")
		if rows := strings.Count(text, "type-loss"); rows != 1 {
			t.Errorf("%s has %d rows", format, rows)
		}
	}
	expectInOrder(t, written(t, r, Options{All: true}), "t213.n")
}
