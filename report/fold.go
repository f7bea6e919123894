package report

import (
	"fmt"
	"regexp"

	"github.com/driftcheck/driftcheck/diff"
)

// group is findings with one cause, which the human formats show as one row.
type group []*diff.Finding

// fewestFolded is the number of findings from which a cause is folded.
const fewestFolded = 3

// cause is what findings must share to be folded: all but their names and numbers.
type cause struct {
	rule      string
	variant   string
	severity  diff.Severity
	effect    diff.Effect
	facts     string
	probeNote string
}

func causeOf(f *diff.Finding) cause {
	c := cause{
		rule:      f.Rule,
		variant:   f.Variant,
		severity:  f.Severity,
		effect:    f.Effect,
		probeNote: f.ProbeNote,
	}
	// What one side lacks has the same cause, whatever its definition on the other.
	// A check is the exception, since what it says is the cause.
	switch {
	case f.Variant == "check", f.Variant == "domain":
		c.facts = f.Source + "\x00" + f.Target
	case f.Source != factAbsent && f.Target != factAbsent:
		c.facts = number.ReplaceAllString(f.Source+"\x00"+f.Target, "n")
	}
	return c
}

var (
	number = regexp.MustCompile(`\b\d[\d.]*\b`)
	// sizes are those of a type, as in varchar(10) and NUMBER(5,2).
	sizes = regexp.MustCompile(`\w\([\d, -]+(?: \w+)?\)`)
)

func maskSizes(text string) string {
	return sizes.ReplaceAllStringFunc(text, func(found string) string {
		return found[:1] + number.ReplaceAllString(found[1:], "n")
	})
}

// needsOwnRow is true of a count of rows, of a file and line to correct, and of what is about no table.
func needsOwnRow(f *diff.Finding) bool {
	hasRowsAtRisk := f.RowsAtRisk != nil && *f.RowsAtRisk != 0 || f.Rows > 0
	return hasRowsAtRisk || f.Effect == diff.Unknown && f.Severity != diff.Info || f.Table == ""
}

// fold groups the findings that a human format lists. A group takes the place of its first finding.
func fold(findings []diff.Finding, withInfo bool) []group {
	var listed []*diff.Finding
	causes := map[*diff.Finding]cause{}
	members := map[cause]group{}
	for i := range findings {
		f := &findings[i]
		if f.Severity == diff.Info && !withInfo {
			continue
		}
		listed = append(listed, f)
		if !needsOwnRow(f) {
			c := causeOf(f)
			causes[f] = c
			members[c] = append(members[c], f)
		}
	}

	var groups []group
	for _, f := range listed {
		c, foldable := causes[f]
		alike := members[c]
		switch {
		case !foldable || len(alike) < fewestFolded:
			groups = append(groups, group{f})
		case alike[0] == f:
			groups = append(groups, alike)
		}
	}
	return groups
}

// subjects names what the group is about, one name a line.
func (g group) subjects(nameAll bool) []string {
	first := g[0]
	if len(g) == 1 {
		if first.TargetTable != "" {
			return []string{first.Subject(), "into " + first.TargetTable}
		}
		return []string{first.Subject()}
	}

	// "and 1 more" would take the line of the name that it hides.
	named := g
	if !nameAll && len(g) > mostNamed+1 {
		named = g[:mostNamed]
	}

	lines := []string{counted(len(g), subjectNoun(first)) + ":"}
	for _, f := range named {
		if isPartOfTable := f.Rule == objectDiffersRule && f.Object != "" && f.Table != ""; isPartOfTable {
			lines = append(lines, f.Subject()+" "+f.Object)
		} else {
			lines = append(lines, f.Subject())
		}
	}
	if len(named) < len(g) {
		lines = append(lines, fmt.Sprintf("and %d more", len(g)-len(named)))
	}
	return lines
}

func subjectNoun(f *diff.Finding) string {
	switch {
	case f.Column != "":
		return "column"
	case f.Object != "":
		return "object"
	}
	return "table"
}

// facts is "source → target", as far as the group agrees on them.
func (g group) facts() string {
	first := factsOf(g[0])
	shared := first
	for _, f := range g[1:] {
		other := factsOf(f)
		if other == first {
			continue
		}
		shared = maskSizes(first)
		if maskSizes(other) != shared {
			return ""
		}
	}
	return shared
}

// explanation is that of the first finding.
func (g group) explanation() []string {
	lines := explain(g[0])
	if len(g) > 1 {
		lines[0] = "The first: " + lines[0]
	}
	return lines
}
