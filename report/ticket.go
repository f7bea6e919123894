package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
)

// The most characters of one text, so that no single one fills a comment.
const (
	longestTitle    = 300
	longestItem     = 250
	longestCell     = 1000
	longestCellLine = 2000
)

const (
	// listReserve is the bytes past the limit in which what was read and what was not checked are still listed.
	listReserve = 3500
	// tooManyToName is the size from which a group is not named in full even with Options.All.
	tooManyToName = 200
)

// ticket is a comment being written, which stops growing at its limit.
type ticket struct {
	syntax  markup
	options Options
	text    strings.Builder
	// omitted says what did not fit.
	omitted []string
}

func (m markup) write(w *bufio.Writer, r *diff.Report, options Options) error {
	t := &ticket{syntax: m, options: options}
	t.report("driftcheck ", r)
	return t.finish(w)
}

// writeFleet starts with every pair's verdict, and with the pairs that failed, so that a cut hides those last.
func (m markup) writeFleet(w *bufio.Writer, pairs []*diff.Report, options Options) error {
	pairs = failedFirst(pairs)

	t := &ticket{syntax: m, options: options}
	t.add(t.title("driftcheck " + fleetVerdict(pairs).String()))
	t.table("pair", pairTable(pairs))
	for i, r := range pairs {
		if !t.fits("\n") {
			t.omitted = append(t.omitted, "the details of "+counted(len(pairs)-i, "pair"))
			break
		}
		t.add("\n")
		t.report(r.Name+": ", r)
	}
	return t.finish(w)
}

func failedFirst(pairs []*diff.Report) []*diff.Report {
	var failed, passed []*diff.Report
	for _, r := range pairs {
		if r.Failed() {
			failed = append(failed, r)
		} else {
			passed = append(passed, r)
		}
	}
	return slices.Concat(failed, passed)
}

func (t *ticket) report(titlePrefix string, r *diff.Report) {
	title := titlePrefix + verdictOf(r).String()
	t.text.WriteString(t.title(clipped(title, longestTitle)) + "\n")
	t.list(slices.Concat(boardHeading(r), heading(r)))
	if text := answer(r); text != "" {
		t.list([]string{text})
	}

	if r.Chain != nil {
		t.table("process", processTable(r.Chain))
	}
	if len(r.Changes) > 0 {
		t.add(t.subtitle(changesTitle))
		t.table("statement", changeTable(r.Changes))
	}
	t.findings(findingsTitle(r), r.Findings)
	if counts := verifiedTable(r.Verified, t.options.All); counts != nil {
		t.table("table", counts)
	}
	if len(r.Steps) > 0 {
		t.runbook(r.Steps)
	}
	t.findings(existingTitle, r.Existing)
	if t.options.All && len(r.Routes) > 0 {
		t.table("table", routeTable(r.Routes))
	}

	if lines := caveats(r); len(lines) > 0 {
		t.text.WriteString(t.subtitle("Not checked"))
		t.list(lines)
	}
}

func (t *ticket) finish(w *bufio.Writer) error {
	if len(t.omitted) > 0 {
		notice := t.bold("Cut to fit a comment: " + strings.Join(t.omitted, ", ") + ".")
		t.text.WriteString("\n" + notice + " Use the html or json format for all of it.\n")
	}
	_, err := w.WriteString(t.text.String())
	return err
}

// fits is false for every piece once something was omitted, so that a comment has no gaps.
func (t *ticket) fits(piece string) bool {
	return len(t.omitted) == 0 && t.text.Len()+len(piece) <= t.syntax.limit
}

// add appends a piece if it fits.
func (t *ticket) add(piece string) {
	if !t.fits(piece) {
		return
	}
	// One blank line is enough between a section's title and its table.
	if strings.HasSuffix(t.text.String(), "\n\n") {
		piece = strings.TrimPrefix(piece, "\n")
	}
	t.text.WriteString(piece)
}

func (t *ticket) omitLast(count int, noun string) {
	t.omitted = append(t.omitted, "the last "+counted(count, noun))
}

func (t *ticket) list(lines []string) {
	for i, line := range lines {
		item := fmt.Sprintf(t.syntax.itemFormat, t.syntax.escape(clipped(line, longestItem)))
		if t.text.Len()+len(item) > t.syntax.limit+listReserve {
			fmt.Fprintf(&t.text, t.syntax.itemFormat, fmt.Sprintf("and %d more, cut to fit a comment", len(lines)-i))
			return
		}
		t.text.WriteString(item)
	}
}

// table takes the noun that counts its rows if some are omitted.
func (t *ticket) table(noun string, table *textTable) {
	t.add("\n" + t.syntax.tableHeader(table.Header))
	for i, cells := range table.Rows {
		escaped := make([]string, len(cells))
		for j, cell := range cells {
			escaped[j] = t.syntax.escape(clipped(cell, longestCell))
		}

		row := markupRow(escaped)
		if !t.fits(row) {
			t.omitLast(len(table.Rows)-i, noun)
			return
		}
		t.add(row)
	}
}

func (t *ticket) findings(title string, findings []diff.Finding) {
	groups := fold(findings, t.options.All)
	if len(groups) == 0 {
		return
	}

	if title != "" {
		t.add(t.subtitle(title))
	}
	t.add("\n" + t.syntax.tableHeader([]string{"Severity", "Effect", "Rule", "Object", "Source → target", "What happens"}))
	for i, g := range groups {
		row := t.findingRow(g)
		if !t.fits(row) {
			t.omitLast(len(slices.Concat(groups[i:]...)), "finding")
			return
		}
		t.add(row)
	}
}

func (t *ticket) findingRow(g group) string {
	first := g[0]
	nameAll := t.options.All && len(g) < tooManyToName
	return markupRow([]string{
		t.cell(string(first.Severity)),
		t.cell(string(first.Effect)),
		first.Rule,
		t.cell(g.subjects(nameAll)...),
		t.cell(g.facts()),
		t.cell(g.explanation()...),
	})
}

func (t *ticket) runbook(steps []diff.Step) {
	t.add(t.subtitle("Runbook"))
	for i, step := range steps {
		task := t.task(i+1, step)
		if !t.fits(task) {
			t.omitted = append(t.omitted, "the last "+counted(len(steps)-i, "step")+" of the runbook")
			return
		}
		t.add(task)
	}
}

func (t *ticket) task(number int, step diff.Step) string {
	var task strings.Builder
	fmt.Fprintf(&task, t.syntax.taskFormat, t.bold(fmt.Sprintf("%d. %s", number, stepPlace(step))))
	task.WriteString(t.syntax.codeBlock(stepText(step)))
	for _, note := range stepNotes(step) {
		fmt.Fprintf(&task, t.syntax.subitemFormat, note.Label+": "+t.cell(strings.Split(note.Text, "\n")...))
	}
	return task.String()
}

func (t *ticket) cell(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = t.syntax.escape(clipped(line, longestCellLine))
	}
	return strings.Join(escaped, t.syntax.lineBreak)
}

func (t *ticket) title(text string) string {
	return fmt.Sprintf(t.syntax.titleFormat, t.syntax.escape(text))
}

func (t *ticket) subtitle(text string) string {
	return "\n" + t.bold(text) + "\n\n"
}

func (t *ticket) bold(text string) string {
	return fmt.Sprintf(t.syntax.boldFormat, text)
}
