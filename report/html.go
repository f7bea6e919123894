package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed page
var pageFiles embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{"text": plain.Lines, "place": place, "command": command, "notes": stepNotes}).ParseFS(pageFiles, "page/page.html"))
})

type page struct {
	Verdict string
	Failed  bool
	All     bool
	Style   template.CSS
	Script  template.JS
	// Policy lets nothing load or run but the page's own style and script.
	Policy   string
	Pairs    [][]string
	Sections []pageSection
}

type pageSection struct {
	*diff.Report
	Verdict          string
	Heading, Caveats []string
	// Tables are rows of text, the first of each being its heading.
	Tables   []pageTable
	Listings []pageListing
	Columns  []sideBySide
	Scripts  []pageScript
}

type pageTable struct {
	Title string
	Rows  [][]string
}

type pageListing struct {
	Title    string
	Findings []pageFinding
}

type pageFinding struct {
	*diff.Finding
	Name, Facts string
	Explanation []string
}

type pageScript struct{ Title, Text string }

func writeHTML(w *bufio.Writer, reports []*diff.Report, o Options) error {
	style, _ := pageFiles.ReadFile("page/page.css") // both are compiled in
	script, _ := pageFiles.ReadFile("page/page.js")
	sum := sha256.Sum256(script)
	p := page{Verdict: verdict(reports[0], true), All: o.All, Failed: slices.ContainsFunc(reports, (*diff.Report).Failed), Style: template.CSS(style), Script: template.JS(script),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"}
	if len(reports) > 1 {
		p.Verdict, p.Pairs = fleetVerdict(reports), pairRows(reports)
	}
	for _, r := range reports {
		p.Sections = append(p.Sections, sectionOf(r, o))
	}
	return pageTemplate().Execute(w, p)
}

func sectionOf(r *diff.Report, o Options) pageSection {
	s := pageSection{Report: r, Verdict: verdict(r, true), Heading: heading(r), Caveats: caveats(r), Columns: comparisons(r, o.All)}
	if answer(r) != "" {
		s.Heading = append(s.Heading, answer(r))
	}
	if r.Chain != nil {
		s.Tables = append(s.Tables, pageTable{"Processes", chainRows(r.Chain)})
	}
	if len(r.Changes) > 0 {
		s.Tables = append(s.Tables, pageTable{changesTitle, changeRows(r)})
	}
	if o.All && len(r.Routes) > 0 {
		s.Tables = append(s.Tables, pageTable{"How far each table gets", routeRows(r)})
	}
	for i, findings := range [][]diff.Finding{r.Findings, r.Existing} {
		listing := pageListing{Title: []string{cmp.Or(dialect.When(r.Changes != nil, newTitle), "Findings"), existingTitle}[i]}
		for j := range findings {
			g := group{&findings[j]}
			listing.Findings = append(listing.Findings, pageFinding{g[0], schema.Name{Schema: g[0].Schema, Name: g[0].Table}.String(), g.facts(), g.explanation()})
		}
		if len(findings) > 0 {
			s.Listings = append(s.Listings, listing)
		}
	}
	steps := r.Script()
	for _, on := range []string{"target", "source"} {
		var text strings.Builder
		o.On = on
		if slices.ContainsFunc(steps, func(step diff.ScriptStep) bool { return step.On == on }) && buffered(&text, func(w *bufio.Writer) error { return writeSQL(w, r, o) }) == nil {
			s.Scripts = append(s.Scripts, pageScript{"The " + on + "'s script", text.String()})
		}
	}
	return s
}

// sideBySide is the columns of a table on both sides. Paths join the columns that belong together.
type sideBySide struct {
	Name              string
	Titles            [2]string
	Sides             [2][]pageColumn
	Rows              int
	Straight, Shifted string
}

type pageColumn struct {
	Name, Type string
	Severity   diff.Severity
}

// comparisons draws the tables that have an error or a warning.
func comparisons(r *diff.Report, all bool) (drawn []sideBySide) {
	type subject struct {
		table  schema.Name
		column string
	}
	worst := map[subject]diff.Severity{}
	for i := range slices.Backward(r.Findings) {
		if f := &r.Findings[i]; all || f.Severity != diff.Info {
			table := schema.Name{Schema: f.Schema, Name: f.Table}
			worst[subject{table, ""}], worst[subject{table, f.Column}] = f.Severity, f.Severity
		}
	}
	for _, m := range r.Drifted {
		if m.Source == nil || m.Target == nil || worst[subject{m.Source.ID(), ""}] == "" {
			continue
		}
		s := sideBySide{Name: m.Source.ID().String(), Titles: [2]string{"Source: " + m.Source.Name, "Target: " + m.Target.Name}, Rows: max(len(m.Source.Columns), len(m.Target.Columns))}
		if r.Restart != nil {
			s.Titles = [2]string{"Then", "Today"}
		}
		for side, t := range []*schema.Table{m.Source, m.Target} {
			for i := range t.Columns {
				c := &t.Columns[i]
				s.Sides[side] = append(s.Sides[side], pageColumn{c.Name, c.Type + dialect.When(c.NotNull, " NOT NULL"), worst[subject{m.Source.ID(), c.Name}]})
			}
		}
		var paths [2]strings.Builder
		for i, c := range s.Sides[0] {
			j := slices.IndexFunc(s.Sides[1], func(other pageColumn) bool { return m.Columns == nil && other.Name == c.Name })
			if i < len(m.Columns) {
				j = m.Columns[i]
			}
			if j >= 0 {
				s.Sides[1][j].Severity = c.Severity
				fmt.Fprintf(&paths[oneIf(i != j)], "M0 %d.5C.5 %[1]d.5 .5 %d.5 1 %[2]d.5", i, j)
			}
		}
		s.Straight, s.Shifted = paths[0].String(), paths[1].String()
		drawn = append(drawn, s)
	}
	return drawn
}
