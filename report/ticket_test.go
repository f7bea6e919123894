package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

func TestNamesAreNoEmphasisOrIcon(t *testing.T) {
	tests := []struct{ text, markdown, jira string }{
		{text: "order_id", markdown: "order_id", jira: "order_id"},
		{text: "(_a_, -b-)", markdown: `(\_a\_, -b-)`, jira: `(\_a\_, \-b\-)`},
		{text: "f(g(*))", markdown: `f(g(\*))`, jira: "f(g(&#42;&#41;&#41;"},
		{text: "www.a(on)", markdown: "www&#46;a(on)", jira: "www.a&#40;on&#41;"},
	}
	for _, test := range tests {
		expectText(t, escapeMarkdown(test.text), test.markdown)
		expectText(t, escapeJira(test.text), test.jira)
	}
}

func TestJiraKeepsItsCells(t *testing.T) {
	const barsInARow = 7
	r := awkwardPlan(t)
	preventFolding(r)

	inCode := false
	for line := range strings.SplitSeq(written(t, r, Options{Format: "jira"}), "\n") {
		switch {
		case line == "{noformat}":
			inCode = !inCode
		case strings.Contains(line, "{noformat}"):
			t.Errorf("a block ends in %s", line)
		case !inCode && strings.ContainsAny(line, "[!{<"):
			t.Errorf("markup in %s", line)
		case strings.HasPrefix(line, "| error") && strings.Count(line, "|") != barsInARow:
			t.Errorf("a cell is split in %s", line)
		}
	}
}

func TestCommentsHoldTheirSizeAndTheFailures(t *testing.T) {
	broken := narrowed(t, 900)
	broken.Name = "broken"
	preventFolding(broken)
	for i := range broken.Findings {
		broken.NotChecked = append(broken.NotChecked, schema.Caveat{What: "it", Why: fmt.Sprint(i, strings.Repeat("&", 300))})
	}
	clean := compared(t, tables(1, "n int"), tables(1, "n int"))
	pairs := append(slices.Repeat([]*diff.Report{clean}, 2000), broken)

	for format, most := range map[string]int{"markdown": 65_536, "jira": 32_767} {
		single := written(t, broken, Options{Format: format})
		expectInOrder(t, single, "Not checked", "Cut to fit a comment: the last")
		fleet := writtenFleet(t, pairs, Options{Format: format})
		expectInOrder(t, fleet, "broken", "Cut to fit a comment: the last", "the details of 2001 pairs")

		if len(single) > most || len(fleet) > most {
			t.Errorf("%s has %d bytes, and %d for a fleet", format, len(single), len(fleet))
		}
	}
}
