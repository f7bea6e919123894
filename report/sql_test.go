package report

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

func TestWhichStepsOfAScriptRun(t *testing.T) {
	const breakOut = "x\nDROP TABLE t;\rDROP TABLE t;"
	side := &diff.Side{Name: breakOut, Engine: schema.Postgres}
	r := &diff.Report{Source: side, Target: side, Findings: []diff.Finding{{Severity: diff.Error, Table: breakOut, Message: breakOut, Fix: []diff.Step{
		{On: "target", Run: "DO safe", Why: breakOut, Hazard: breakOut, Verify: breakOut, Undo: breakOut},
		{On: "target", Run: "DO destructive", Destructive: true},
		{On: "source", Run: "DO source"},
		{On: "target", Run: breakOut, Manual: true, Destructive: true},
		{On: "operator", Run: breakOut}, {On: "ggsci", Run: breakOut},
	}}}}
	for want, options := range map[string]Options{
		"DO safe;": {}, "DO safe;DO destructive;": {AllowDestructive: true}, "DO source;": {On: "source", AllowDestructive: true},
	} {
		var out strings.Builder
		options.Format = "sql"
		if err := Write(&out, r, options); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, line := range strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' || r == '\r' }) {
			if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "SET ") && !strings.HasPrefix(line, `\set `) {
				got += line
			}
		}
		if got != want || !strings.Contains(out.String(), "DO destructive;") {
			t.Errorf("%+v runs %q:\n%s", options, got, &out)
		}
	}
}
