package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

const (
	defaultWidth = 120
	leastWidth   = 40
	// dividerWidth is the most for the line between two pairs.
	dividerWidth = 80
)

var severityColors = map[diff.Severity]color{
	diff.Error:   boldRed,
	diff.Warning: boldYellow,
	diff.Info:    cyan,
}

// terminal writes the table format.
type terminal struct {
	out     *bufio.Writer
	width   int
	options Options
}

func newTerminal(w *bufio.Writer, options Options) terminal {
	width := cmp.Or(options.Width, defaultWidth)
	return terminal{out: w, width: max(width, leastWidth), options: options}
}

func writeTable(w *bufio.Writer, r *diff.Report, options Options) error {
	return newTerminal(w, options).report(r)
}

func writeFleetTable(w *bufio.Writer, pairs []*diff.Report, options Options) error {
	t := newTerminal(w, options)
	for _, r := range pairs {
		if err := t.report(r); err != nil {
			return err
		}
		fmt.Fprintf(w, "\n%s\n\n", strings.Repeat("=", min(t.width, dividerWidth)))
	}

	if err := t.table(pairTable(pairs)); err != nil {
		return err
	}
	t.verdict(fleetVerdict(pairs))
	return nil
}

// report ends with the verdict, which is then still on the screen.
func (t terminal) report(r *diff.Report) error {
	for _, line := range heading(r) {
		t.paragraph("", line)
	}
	if r.Chain != nil {
		if err := t.table(processTable(r.Chain)); err != nil {
			return err
		}
	}
	if counts := verifiedTable(r.Verified, t.options.All); counts != nil {
		fmt.Fprintln(t.out)
		if err := t.table(counts); err != nil {
			return err
		}
	}
	if len(r.Changes) > 0 {
		fmt.Fprintf(t.out, "\n%s:\n", changesTitle)
		if err := t.table(changeTable(r.Changes)); err != nil {
			return err
		}
	}

	if err := t.findings(findingsTitle(r), r.Findings); err != nil {
		return err
	}
	if err := t.findings(existingTitle, r.Existing); err != nil {
		return err
	}
	if len(r.Steps) > 0 {
		t.runbook(r.Steps)
	}
	if t.options.All && len(r.Routes) > 0 {
		fmt.Fprintln(t.out)
		if err := t.table(routeTable(r.Routes)); err != nil {
			return err
		}
	}

	t.conclusion(r)
	return nil
}

func (t terminal) conclusion(r *diff.Report) {
	fmt.Fprintln(t.out)
	if text := answer(r); text != "" {
		t.paragraph("", text)
	}
	t.verdict(verdictFor(r, t.options))

	if lines := caveats(r); len(lines) > 0 {
		fmt.Fprintln(t.out, "Not checked:")
		for _, line := range lines {
			t.paragraph("- ", line)
		}
	}
}

func (t terminal) verdict(v verdict) {
	word := v.word()
	lines := grid.Wrap(plain.Line(v.detail), t.width-len(word+" "))

	if t.options.Color {
		wordColor := boldGreen
		if v.needsRunbook {
			wordColor = boldYellow
		} else if v.failed {
			wordColor = boldRed
		}
		word = wordColor.paint(word)
	}
	fmt.Fprintln(t.out, word, strings.Join(lines, "\n"))
}

// paragraph wraps a text, and indents its later lines as far as the prefix of the first.
func (t terminal) paragraph(prefix, text string) {
	for _, line := range grid.Wrap(plain.Line(text), t.width-len(prefix)) {
		fmt.Fprintln(t.out, prefix+line)
		prefix = strings.Repeat(" ", len(prefix))
	}
}

func (t terminal) table(table *textTable) error {
	return grid.Write(t.out, t.width, slices.Concat([][]string{table.Header}, table.Rows))
}

func (t terminal) findings(title string, findings []diff.Finding) error {
	groups := fold(findings, t.options.All)
	if len(groups) == 0 {
		return nil
	}

	rows := []grid.Row{{{"SEVERITY"}, {"OBJECT AND RULE"}, {"WHAT HAPPENS"}}}
	for _, g := range groups {
		first := g[0]
		severity := []string{string(first.Severity), string(first.Effect)}
		object := append(g.subjects(t.options.All), "["+first.Rule+"]")
		happens := append([]string{g.facts()}, g.explanation()...)
		happens = slices.DeleteFunc(happens, func(line string) bool { return line == "" })
		rows = append(rows, grid.Row{severity, object, happens})
	}

	fmt.Fprintln(t.out)
	if title != "" {
		t.paragraph("", title+":")
	}
	return grid.Grid{Width: t.width, Ruled: true, PaintFirst: t.paintSeverity}.Write(t.out, rows)
}

func (t terminal) paintSeverity(cell string) string {
	severityColor, isSeverity := severityColors[diff.Severity(cell)]
	if !t.options.Color || !isSeverity {
		return cell
	}
	return severityColor.paint(cell)
}

func (t terminal) runbook(steps []diff.Step) {
	const indent = "    "

	fmt.Fprintln(t.out, "\nRunbook:")
	for i, step := range steps {
		fmt.Fprintf(t.out, "\n[ ] %d. %s:\n", i+1, stepPlace(step))
		if isSentence(step) {
			t.paragraph(indent, step.Run)
		} else {
			// A command is not wrapped, so that it can be copied.
			fmt.Fprintln(t.out, indent+strings.ReplaceAll(plain.Lines(stepText(step)), "\n", "\n"+indent))
		}

		for _, note := range stepNotes(step) {
			prefix := fmt.Sprintf("%s  %-8s", indent, note.Label+":")
			for line := range strings.SplitSeq(note.Text, "\n") {
				t.paragraph(prefix, line)
				prefix = strings.Repeat(" ", len(prefix))
			}
		}
	}
}
