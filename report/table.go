package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

var colours = map[string]string{"error": "1;31", "warning": "1;33", "info": "36", "FAIL:": "1;31", "PASS:": "1;32"}

func writeTable(w *bufio.Writer, r *diff.Report, o Options) error {
	t := newTerminal(w, o)
	for _, line := range heading(r) {
		t.paragraph("", line)
	}
	if r.Chain != nil {
		if err := grid.Write(w, t.width, chainRows(r.Chain)); err != nil {
			return err
		}
	}
	if len(r.Changes) > 0 {
		fmt.Fprintf(w, "\n%s:\n", changesTitle)
		if err := grid.Write(w, t.width, changeRows(r)); err != nil {
			return err
		}
	}
	if err := errors.Join(t.findings(dialect.When(r.Changes != nil, newTitle), r.Findings), t.findings(existingTitle, r.Existing)); err != nil {
		return err
	}
	if len(r.Steps) > 0 {
		t.runbook(r.Steps)
	}
	if o.All && len(r.Routes) > 0 {
		fmt.Fprintln(w)
		if err := grid.Write(w, t.width, routeRows(r)); err != nil {
			return err
		}
	}
	fmt.Fprintln(w)
	if text := answer(r); text != "" {
		t.paragraph("", text)
	}
	t.verdict(verdict(r, o.All))
	if lines := caveats(r); len(lines) > 0 {
		fmt.Fprintln(w, "Not checked:")
		for _, line := range lines {
			t.paragraph("- ", line)
		}
	}
	return nil
}

type terminal struct {
	*bufio.Writer
	width int
	Options
}

func newTerminal(w *bufio.Writer, o Options) terminal {
	return terminal{w, max(cmp.Or(o.Width, 120), 40), o}
}

func (t terminal) verdict(text string) {
	word, rest, _ := strings.Cut(plain.Line(text), " ")
	fmt.Fprintln(t, t.paint(word), strings.Join(grid.Wrap(rest, t.width-len(word)-1), "\n"))
}

func (t terminal) paint(word string) string {
	if code := colours[word]; t.Color && code != "" {
		return "\x1b[" + code + "m" + word + "\x1b[0m"
	}
	return word
}

func (t terminal) paragraph(lead, text string) {
	for _, line := range grid.Wrap(plain.Line(text), t.width-len(lead)) {
		fmt.Fprintln(t, lead+line)
		lead = strings.Repeat(" ", len(lead))
	}
}

func (t terminal) findings(title string, findings []diff.Finding) error {
	groups := fold(findings, t.All)
	if len(groups) == 0 {
		return nil
	}
	rows := []grid.Row{{{"SEVERITY"}, {"OBJECT AND RULE"}, {"WHAT HAPPENS"}}}
	for _, g := range groups {
		what := slices.DeleteFunc(append([]string{g.facts()}, g.explanation()...), func(line string) bool { return line == "" })
		rows = append(rows, grid.Row{{string(g[0].Severity), string(g[0].Effect)}, append(g.subjects(t.All), "["+g[0].Rule+"]"), what})
	}
	if fmt.Fprintln(t); title != "" {
		t.paragraph("", title+":")
	}
	return grid.Grid{Width: t.width, Ruled: true, PaintFirst: t.paint}.Write(t, rows)
}

func routeRows(r *diff.Report) [][]string {
	rows := [][]string{{"SOURCE TABLE", "CAPTURED", "PUMPED", "MAPPED", "IN TARGET", "LOGGED"}}
	for _, route := range r.Routes {
		rows = append(rows, []string{strings.TrimPrefix(route.Schema+"."+route.Table, "."), route.Captured, route.Pumped, route.Mapped, route.InTarget, route.Logged})
	}
	return rows
}
