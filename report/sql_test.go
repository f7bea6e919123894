package report

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

func TestWhichStepsOfAScriptRun(t *testing.T) {
	const multiline = "x\nDROP TABLE t;\rDROP TABLE t;"
	side := &diff.Side{Name: multiline, Engine: schema.Postgres}
	fix := []diff.Step{
		{On: diff.OnTarget, Run: "DO safe", Why: multiline, Hazard: multiline, Verify: multiline, Undo: multiline},
		{On: diff.OnTarget, Run: "DO destructive", Destructive: true},
		{On: diff.OnSource, Run: "DO source"},
		{On: diff.OnTarget, Run: multiline, Manual: true, Destructive: true},
		{On: diff.ByOperator, Run: multiline},
		{On: diff.OnConsole, Run: multiline},
	}
	r := &diff.Report{
		Source:   side,
		Target:   side,
		Findings: []diff.Finding{{Severity: diff.Error, Table: multiline, Message: multiline, Fix: fix}},
	}

	for want, options := range map[string]Options{
		"DO safe;":                {Format: "sql"},
		"DO safe;DO destructive;": {Format: "sql", AllowDestructive: true},
		"DO source;":              {Format: "sql", AllowDestructive: true, On: diff.OnSource},
	} {
		text := written(t, r, options)
		expectText(t, statementsOf(text), want)
		expectInOrder(t, text, "DO destructive;")
	}
}

// statementsOf joins the lines of a PostgreSQL script that are neither comments nor its preamble.
func statementsOf(text string) string {
	skipped := regexp.MustCompile(`^(--|SET |\\set )`)
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(slices.DeleteFunc(lines, skipped.MatchString), "")
}

func TestScriptIsForOnePair(t *testing.T) {
	r := narrowed(t, 1)
	err := WriteFleet(io.Discard, []*diff.Report{r, r}, Options{Format: "sql"})
	if err == nil {
		t.Fatal("two pairs got one script")
	}
	expectText(t, err.Error(), "a script is for one database; choose its pair with report.Write")
	expectText(t, option.WithFlags(err), "a script is for one database; choose its pair with --pair")
}
