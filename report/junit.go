package report

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w *bufio.Writer, reports []*diff.Report, o Options) error {
	document := struct {
		XMLName xml.Name     `xml:"testsuites"`
		Name    string       `xml:"name,attr"`
		Suites  []junitSuite `xml:"testsuite"`
	}{Name: "driftcheck"}
	for _, r := range reports {
		document.Suites = append(document.Suites, suiteOf(r, o.All))
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	fmt.Fprint(w, xml.Header)
	defer fmt.Fprintln(w)
	return encoder.Encode(document)
}

// suiteOf has a case for reading the catalogs, so that a clean report is not an empty one.
func suiteOf(r *diff.Report, all bool) junitSuite {
	suite := junitSuite{Name: plain.Line(label(r)), Cases: []junitCase{{Name: "can be checked", Class: "driftcheck"}},
		Output: plain.Lines(strings.Join(append([]string{verdict(r, true)}, stepLines(r.Steps)...), "\n"))}
	if r.Error != "" {
		suite.Errors, suite.Cases[0].Error = 1, &junitOutcome{Message: plain.Line(r.Error)}
	}
	// A test view shows one case of each name, so a case that passed could hide one that failed.
	seen := map[[2]string]int{}
	add := func(c junitCase) {
		key := [2]string{c.Class, c.Name}
		if seen[key]++; seen[key] > 1 {
			c.Name += fmt.Sprintf(" (%d)", seen[key])
		}
		suite.Cases = append(suite.Cases, c)
	}
	for f := range listing(r) {
		c := junitCase{Name: plain.Line(strings.TrimSpace(f.Rule + " " + f.Subject() + dialect.When(f.Table != "", " "+f.Object))),
			Class: plain.Line(cmp.Or(f.Table, "driftcheck")), File: plain.Line(f.Location.File), Line: f.Location.Line}
		details := plain.Lines(strings.Join(append(group{f.Finding}.explanation(), stepLines(f.Fix)...), "\n"))
		switch {
		case f.fails(r):
			suite.Failures, c.Failure = suite.Failures+1, &junitOutcome{plain.Line(f.Message), string(f.Severity), details}
		case f.Severity == diff.Info && !all:
			continue
		case f.standing != isNew:
			suite.Skipped, c.Skipped = suite.Skipped+1, &junitOutcome{Message: plain.Line(f.standing + ": " + cmp.Or(f.reason, f.Message))}
		default:
			c.Output = details
		}
		add(c)
	}
	for _, caveat := range r.NotChecked {
		suite.Skipped++
		add(junitCase{Name: plain.Line(caveat.What), Class: "not checked", Skipped: &junitOutcome{Message: plain.Line(caveat.Why)}})
	}
	suite.Tests = len(suite.Cases)
	return suite
}
