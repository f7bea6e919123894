package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// markup is a ticket system's syntax.
type markup struct {
	escape    func(string) string
	lineBreak string
	// These are formats.
	title, bold, item, subitem, task string
	code                             func(text string) string
	header                           func(cells []string) string
	row                              func(cells []string) string
	// limit is the most bytes that a comment may have.
	limit int
}

var markdownSpecials = strings.NewReplacer(`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "&#64;", "#", "&#35;", "://", "&#58;//", "www.", "www&#46;")

// escapeAtEdges puts a backslash before each of the marks, except between two letters or digits, where it means nothing.
func escapeAtEdges(text, marks string) string {
	if !strings.ContainsAny(text, marks) {
		return text
	}
	var escaped strings.Builder
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if strings.ContainsRune(marks, r) && (!inWord(i-1) || !inWord(i+1)) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func markdownRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

var markdown = markup{
	escape:    func(text string) string { return escapeAtEdges(markdownSpecials.Replace(plain.Line(text)), "_") },
	lineBreak: "<br>", title: "### %s\n", bold: "**%s**", item: "- %s\n", subitem: "  - %s\n", task: "- [ ] %s\n", row: markdownRow,
	header: func(cells []string) string { return markdownRow(cells) + strings.Repeat("|---", len(cells)) + "|\n" },
	code: func(text string) string {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		return "  " + fence + "\n  " + strings.ReplaceAll(plain.Lines(text), "\n", "\n  ") + "\n  " + fence + "\n"
	},
	limit: 60_000, // GitHub takes 65,536 characters
}

// ticket is a comment being written, which stops growing at its limit.
type ticket struct {
	markup
	strings.Builder
	cut []string
}

func (m markup) write(w *bufio.Writer, r *diff.Report, o Options) error {
	t := &ticket{markup: m}
	t.report("driftcheck ", r, o)
	return t.finish(w)
}

// writeFleet starts with every pair's verdict, and with the pairs that failed, so that a cut hides those last.
func (m markup) writeFleet(w *bufio.Writer, pairs []*diff.Report, o Options) error {
	t := &ticket{markup: m}
	pairs = slices.Clone(pairs)
	slices.SortStableFunc(pairs, func(a, b *diff.Report) int { return int(oneIf(b.Failed()) - oneIf(a.Failed())) })
	t.add(fmt.Sprintf(m.title, m.escape("driftcheck "+fleetVerdict(pairs))))
	t.table("pair", pairRows(pairs))
	for i, r := range pairs {
		if len(t.cut) > 0 || !t.add("\n") {
			t.cut = append(t.cut, "the details of "+counted(len(pairs)-i, "pair"))
			break
		}
		t.report(r.Name+": ", r, o)
	}
	return t.finish(w)
}

func (t *ticket) report(lead string, r *diff.Report, o Options) {
	fmt.Fprintf(t, t.title+"\n", t.escape(clipped(lead+verdict(r, o.All), 300)))
	if t.list(heading(r)); answer(r) != "" {
		t.list([]string{answer(r)})
	}
	if r.Chain != nil {
		t.table("process", chainRows(r.Chain))
	}
	if len(r.Changes) > 0 {
		t.section(changesTitle)
		t.table("statement", changeRows(r))
	}
	t.findings(dialect.When(r.Changes != nil, newTitle), r.Findings, o.All)
	if len(r.Steps) > 0 {
		t.runbook(r.Steps)
	}
	t.findings(existingTitle, r.Existing, o.All)
	if rows := routeRows(r); o.All && len(rows) > 1 {
		t.table("table", rows)
	}
	if lines := caveats(r); len(lines) > 0 {
		fmt.Fprintf(t, "\n"+t.bold+"\n\n", "Not checked")
		t.list(lines)
	}
}

// What was read and what was not checked are listed even past the limit, in this many bytes.
const listReserve = 3500

func (t *ticket) finish(w *bufio.Writer) error {
	if len(t.cut) > 0 {
		fmt.Fprintf(t, "\n"+t.bold+" Use the html or json format for all of it.\n", "Cut to fit a comment: "+strings.Join(t.cut, ", ")+".")
	}
	_, err := w.WriteString(t.String())
	return err
}

// add appends a piece if there is room for it.
func (t *ticket) add(piece string) bool {
	if len(t.cut) > 0 || t.Len()+len(piece) > t.limit {
		return false
	}
	// One blank line is enough between a section's title and its table.
	if strings.HasSuffix(t.String(), "\n\n") {
		piece = strings.TrimPrefix(piece, "\n")
	}
	t.WriteString(piece)
	return true
}

func (t *ticket) list(lines []string) {
	for i, line := range lines {
		item := fmt.Sprintf(t.item, t.escape(clipped(line, 250)))
		if t.Len()+len(item) > t.limit+listReserve {
			fmt.Fprintf(t, t.item, fmt.Sprintf("and %d more, cut to fit a comment", len(lines)-i))
			return
		}
		t.WriteString(item)
	}
}

func (t *ticket) cell(lines ...string) string {
	for i := range lines {
		lines[i] = t.escape(clipped(lines[i], 2000))
	}
	return strings.Join(lines, t.lineBreak)
}

func (t *ticket) section(title string) { t.add(fmt.Sprintf("\n"+t.bold+"\n\n", title)) }

func (t *ticket) findings(title string, findings []diff.Finding, all bool) {
	groups, left := fold(findings, all), 0
	if len(groups) > 0 && title != "" {
		t.section(title)
	}
	if len(groups) > 0 {
		t.add("\n" + t.header([]string{"Severity", "Effect", "Rule", "Object", "Source → target", "What happens"}))
	}
	for _, g := range groups {
		f := g[0]
		if left > 0 || !t.add(t.row([]string{t.cell(string(f.Severity)), t.cell(string(f.Effect)), f.Rule, t.cell(g.subjects(all && len(g) < 200)...), t.cell(g.facts()), t.cell(g.explanation()...)})) {
			left += len(g)
		}
	}
	if left > 0 {
		t.cut = append(t.cut, "the last "+counted(left, "finding"))
	}
}

func (t *ticket) table(noun string, rows [][]string) {
	t.add("\n" + t.header(rows[0]))
	for i, row := range rows[1:] {
		for j := range row {
			row[j] = t.escape(clipped(row[j], 1000))
		}
		if !t.add(t.row(row)) {
			t.cut = append(t.cut, "the last "+counted(len(rows)-1-i, noun))
			return
		}
	}
}
