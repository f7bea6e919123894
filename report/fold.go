package report

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// group is findings with one cause, which the human formats show as one row.
type group []*diff.Finding

const (
	// foldFrom is the number of findings from which a cause is folded.
	foldFrom = 3
	// namedFew is how many of a folded cause's objects are named.
	namedFew = 5
)

var numbers = regexp.MustCompile(`\b\d[\d.]*\b`)

func masked(text string) string { return numbers.ReplaceAllString(text, "n") }

// cause is what findings must share to be folded: all but their names and numbers.
func cause(f *diff.Finding) string {
	facts := masked(f.Source + "\x00" + f.Target)
	if f.Source == "absent" || f.Target == "absent" {
		facts = ""
	}
	// Such messages start with the name, and their first words tell the kind of harm.
	words := strings.Fields(masked(f.Message))
	kind := strings.Join(words[min(1, len(words)):min(5, len(words))], " ")
	return strings.Join([]string{f.Rule, string(f.Severity), string(f.Effect), facts, kind}, "\x00")
}

// fold groups the findings that a human format lists, in their order.
func fold(findings []diff.Finding, all bool) (groups []group) {
	causes, members := make([]string, len(findings)), map[string]group{}
	for i := range findings {
		// A count of rows, and a file and line to correct, each deserve a row.
		if f := &findings[i]; (all || f.Severity != diff.Info) && f.Table != "" && f.Effect != diff.Unknown && (f.RowsAtRisk == nil || *f.RowsAtRisk == 0) {
			causes[i] = cause(f) + f.ProbeNote
			members[causes[i]] = append(members[causes[i]], f)
		}
	}
	for i := range findings {
		switch f, same := &findings[i], members[causes[i]]; {
		case !all && f.Severity == diff.Info:
		case len(same) < foldFrom:
			groups = append(groups, group{f})
		case same[0] == f:
			groups = append(groups, same)
		}
	}
	return groups
}

// subjects names what the group is about, one name a line.
func (g group) subjects(all bool) (lines []string) {
	if len(g) > 1 {
		noun := "table"
		if g[0].Column != "" {
			noun = "column"
		} else if g[0].Object != "" {
			noun = "object"
		}
		lines = append(lines, counted(len(g), noun)+":")
	}
	for i, f := range g {
		if i == namedFew && !all && len(g) > namedFew+1 {
			return append(lines, fmt.Sprintf("and %d more", len(g)-i))
		}
		if lines = append(lines, f.Subject()); f.TargetTable != "" && len(g) == 1 {
			lines = append(lines, "into "+f.TargetTable)
		}
	}
	return lines
}

// facts is "source → target", as far as the group agrees on them.
func (g group) facts() string {
	pair := func(f *diff.Finding) string {
		if f.Source == "" || f.Target == "" || f.Source == "table" || f.Target == "table" {
			return ""
		}
		return clipped(f.Source, 60) + " → " + clipped(f.Target, 60)
	}
	text := pair(g[0])
	for _, f := range g[1:] {
		if other := pair(f); masked(other) != masked(text) {
			return ""
		} else if other != text {
			text = masked(text)
		}
	}
	return text
}

func clipped(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

// explanation is the message and its evidence, one paragraph a line.
func (g group) explanation() []string {
	f := g[0]
	lines := []string{f.Message}
	if len(g) > 1 {
		lines[0] = "The first: " + f.Message
	}
	if f.Example != "" && len([]rune(f.Example)) <= 40 && !strings.Contains(f.Message, f.Example) && !strings.Contains(f.Example, "' and '") {
		lines = append(lines, "Example: "+f.Example)
	}
	switch {
	case f.RowsAtRisk != nil && f.ProbeNote != "":
		lines = append(lines, fmt.Sprintf("Rows at risk: %d (%s)", *f.RowsAtRisk, f.ProbeNote))
	case f.RowsAtRisk != nil:
		lines = append(lines, fmt.Sprintf("Rows at risk: %d", *f.RowsAtRisk))
	case f.ProbeNote != "":
		lines = append(lines, "Rows at risk: "+f.ProbeNote)
	}
	return lines
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// heading says what was read, and when.
func heading(r *diff.Report) (lines []string) {
	if r.Name != "" {
		lines = []string{plain.Line("Pair: " + r.Name)}
	}
	for i, side := range []*diff.Side{r.Source, r.Target} {
		if side == nil {
			continue
		}
		about := strings.TrimSpace(string(side.Engine) + " " + side.Version)
		if !side.ReadAt.IsZero() {
			about += ", read " + side.ReadAt.UTC().Format(time.RFC3339)
		}
		lines = append(lines, plain.Line(fmt.Sprintf("%s: %s (%s)", []string{"Source", "Target"}[i], side.Name, about)))
	}
	if r.Settings.Pipeline != "" {
		lines = append(lines, "Pipeline: "+r.Settings.Pipeline)
	}
	return lines
}

// verdict is the report in one line.
func verdict(r *diff.Report, all bool) string {
	if r.Error != "" {
		return "FAIL: it could not be checked: " + r.Error
	}
	s, silent, stale := r.Summary, 0, 0
	for i := range r.Findings {
		if r.Findings[i].Severity == diff.Error && r.Findings[i].Effect == diff.Silent {
			silent++
		}
		if r.Findings[i].Rule == "baseline-stale" {
			stale++
		}
	}
	text := "PASS: "
	if r.Failed() {
		text = "FAIL: "
	}
	if r.Changes != nil {
		text += "the change adds "
	}
	if text += counted(s.Error, "error"); silent > 0 {
		text += fmt.Sprintf(" (%d silent)", silent)
	}
	if text += ", " + counted(s.Warning, "warning"); s.Info > 0 {
		text += fmt.Sprintf(", %d info", s.Info)
		if !all {
			text += " (--all lists them)"
		}
	}
	if s.Accepted > 0 {
		text += fmt.Sprintf(", %d accepted", s.Accepted)
	}
	if s.Tables > 0 {
		text += " in " + counted(s.Tables, "table")
	}
	if stale > 0 {
		text += fmt.Sprintf("; stale or expired in the baseline: %d", stale)
	}
	return text + "."
}

// caveats words what was not checked, joining the things that share a reason.
func caveats(r *diff.Report) (lines []string) {
	var reasons []string
	things := map[string][]string{}
	for _, c := range r.NotChecked {
		if things[c.Why] == nil {
			reasons = append(reasons, c.Why)
		}
		things[c.Why] = append(things[c.Why], c.What)
	}
	for _, why := range reasons {
		what := things[why]
		if len(what) > namedFew {
			what = append(what[:namedFew-1:namedFew-1], fmt.Sprintf("%d more", len(what)-namedFew+1))
		}
		lines = append(lines, strings.Join(what, "; ")+": "+why)
	}
	if off := r.Settings.RulesOff; len(off) > 0 {
		lines = append(lines, strings.Join(off, ", ")+": switched off")
	}
	return lines
}
