package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

// The page is one file that loads nothing, so that it can be attached to a ticket.
var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"text":      plain.Lines,
		"stepPlace": stepPlace,
		"stepText":  stepText,
		"stepNotes": stepNotes,
	}
	return template.Must(template.New("page").Funcs(functions).Parse(pageHTML))
})

// page and the types below it are what page.html shows.
type page struct {
	Verdict      string
	Failed       bool
	NeedsRunbook bool
	ShowInfo     bool
	Style        template.CSS
	Script       template.JS
	Policy       string
	// Pairs is nil for a single report.
	Pairs    *textTable
	Sections []pageSection
}

// pageSection is one report.
type pageSection struct {
	Name     string
	Verdict  string
	Heading  []string
	Tables   []pageTable
	Listings []pageListing
	Steps    []diff.Step
	Figures  []figure
	// Definitions is for an exact comparison.
	Definitions []diff.Definitions
	Scripts     []pageScript
	Caveats     []string
}

type pageTable struct {
	Title string
	Table *textTable
}

type pageListing struct {
	Title    string
	Findings []pageFinding
}

type pageFinding struct {
	Finding *diff.Finding
	// Table is the name that the filter looks in.
	Table       string
	Facts       string
	Explanation []string
}

type pageScript struct {
	Title string
	Text  string
}

func writeHTML(w *bufio.Writer, pairs []*diff.Report, options Options) error {
	content := page{
		Verdict:      verdictOf(pairs[0]).String(),
		Failed:       slices.ContainsFunc(pairs, (*diff.Report).Failed),
		NeedsRunbook: len(pairs) == 1 && needsRunbook(pairs[0]),
		ShowInfo:     options.All,
		Style:        template.CSS(pageCSS),
		Script:       template.JS(pageJS),
		Policy:       contentSecurityPolicy(),
	}
	if len(pairs) > 1 {
		content.Verdict = fleetVerdict(pairs).String()
		content.Pairs = pairTable(pairs)
	}
	for _, r := range pairs {
		content.Sections = append(content.Sections, pageSectionOf(r, options))
	}
	return pageTemplate().Execute(w, content)
}

// contentSecurityPolicy lets nothing load or run but the page's own style and script.
func contentSecurityPolicy() string {
	digest := sha256.Sum256([]byte(pageJS))
	return "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

func pageSectionOf(r *diff.Report, options Options) pageSection {
	section := pageSection{
		Name:        r.Name,
		Verdict:     verdictOf(r).String(),
		Heading:     slices.Concat(boardHeading(r), heading(r)),
		Steps:       r.Steps,
		Figures:     figuresOf(r, options.All),
		Definitions: r.Definitions,
		Scripts:     pageScripts(r, options),
		Caveats:     caveats(r),
	}
	if text := answer(r); text != "" {
		section.Heading = append(section.Heading, text)
	}

	if r.Chain != nil {
		section.Tables = append(section.Tables, pageTable{Title: "Processes", Table: processTable(r.Chain)})
	}
	if counts := verifiedTable(r.Verified, true); counts != nil {
		section.Tables = append(section.Tables, pageTable{Title: "Rows", Table: counts})
	}
	if len(r.Changes) > 0 {
		section.Tables = append(section.Tables, pageTable{Title: changesTitle, Table: changeTable(r.Changes)})
	}
	if options.All && len(r.Routes) > 0 {
		section.Tables = append(section.Tables, pageTable{Title: "How far each table gets", Table: routeTable(r.Routes)})
	}

	if len(r.Findings) > 0 {
		section.Listings = append(section.Listings, pageListingOf(cmp.Or(findingsTitle(r), "Findings"), r.Findings))
	}
	if len(r.Existing) > 0 {
		section.Listings = append(section.Listings, pageListingOf(existingTitle, r.Existing))
	}
	return section
}

func pageListingOf(title string, findings []diff.Finding) pageListing {
	listing := pageListing{Title: title}
	for i := range findings {
		f := &findings[i]
		listing.Findings = append(listing.Findings, pageFinding{
			Finding:     f,
			Table:       schema.Name{Schema: f.Schema, Name: f.Table}.String(),
			Facts:       factsOf(f),
			Explanation: explain(f),
		})
	}
	return listing
}

// pageScripts has the script of each side that has a step.
func pageScripts(r *diff.Report, options Options) []pageScript {
	steps := r.Script()

	var scripts []pageScript
	for _, side := range []string{diff.OnTarget, diff.OnSource} {
		hasStep := slices.ContainsFunc(steps, func(step diff.ScriptStep) bool { return step.On == side })
		if !hasStep {
			continue
		}

		var text strings.Builder
		out := bufio.NewWriter(&text)
		options.On = side
		// A side that was not read has no script. Its steps still show under their findings.
		if err := writeSQL(out, r, options); err != nil {
			continue
		}
		_ = out.Flush() // a Builder takes every write
		scripts = append(scripts, pageScript{Title: "The " + side + "'s script", Text: text.String()})
	}
	return scripts
}
