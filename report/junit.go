package report

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

const toolName = "driftcheck"

type junitDocument struct {
	XMLName xml.Name     `xml:"testsuites"`
	Name    string       `xml:"name,attr"`
	Suites  []junitSuite `xml:"testsuite"`
}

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

func writeJUnit(w *bufio.Writer, pairs []*diff.Report, options Options) error {
	document := junitDocument{Name: toolName}
	for _, r := range pairs {
		document.Suites = append(document.Suites, junitSuiteOf(r, options))
	}

	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	fmt.Fprintln(w)
	return nil
}

func junitSuiteOf(r *diff.Report, options Options) junitSuite {
	output := slices.Concat([]string{verdictOf(r).String()}, stepLines(r.Steps))
	suite := junitSuite{
		Name:   plain.Line(reportName(r)),
		Cases:  junitCases(r, options),
		Output: plain.Lines(strings.Join(output, "\n")),
	}

	suite.Tests = len(suite.Cases)
	for _, testCase := range suite.Cases {
		switch {
		case testCase.Failure != nil:
			suite.Failures++
		case testCase.Error != nil:
			suite.Errors++
		case testCase.Skipped != nil:
			suite.Skipped++
		}
	}
	return suite
}

// junitCases starts with a case for reading the catalogs, so that a clean report is not an empty one.
func junitCases(r *diff.Report, options Options) []junitCase {
	reading := junitCase{Name: "can be checked", Class: toolName}
	if r.Kind() == diff.KindUnchecked {
		reading.Error = &junitOutcome{Message: plain.Line(r.Error)}
	}

	findings := listFindings(r)
	cases := make([]junitCase, 0, 1+len(findings)+len(r.NotChecked))
	cases = append(cases, reading)
	for _, listed := range findings {
		fails := listed.fails(r.Settings)
		if fails || options.All || listed.finding.Severity != diff.Info {
			cases = append(cases, junitCaseOf(listed, fails))
		}
	}
	for _, caveat := range r.NotChecked {
		cases = append(cases, junitCase{
			Name:    plain.Line(caveat.What),
			Class:   "not checked",
			Skipped: &junitOutcome{Message: plain.Line(caveat.Why)},
		})
	}

	numberRepeatedNames(cases)
	return cases
}

func junitCaseOf(listed listedFinding, fails bool) junitCase {
	f := listed.finding
	name := f.Rule + " " + f.Subject()
	if f.Table != "" { // otherwise the object is the subject
		name += " " + f.Object
	}
	testCase := junitCase{
		Name:  plain.Line(strings.TrimSpace(name)),
		Class: plain.Line(cmp.Or(f.Table, toolName)),
		File:  plain.Line(f.Location.File),
		Line:  f.Location.Line,
	}

	details := plain.Lines(strings.Join(append(explain(f), stepLines(f.Fix)...), "\n"))
	switch {
	case fails:
		testCase.Failure = &junitOutcome{Message: plain.Line(f.Message), Type: string(f.Severity), Text: details}
	case listed.status != statusNew:
		reason := cmp.Or(listed.reason, f.Message)
		testCase.Skipped = &junitOutcome{Message: plain.Line(string(listed.status) + ": " + reason)}
	default:
		testCase.Output = details
	}
	return testCase
}

// numberRepeatedNames is needed because a test view shows one case of each name,
// so that a case that passed could hide one that failed.
func numberRepeatedNames(cases []junitCase) {
	type fullName struct{ class, name string }

	seen := map[fullName]int{}
	for i := range cases {
		key := fullName{class: cases[i].Class, name: cases[i].Name}
		seen[key]++
		if seen[key] > 1 {
			cases[i].Name += fmt.Sprintf(" (%d)", seen[key])
		}
	}
}
