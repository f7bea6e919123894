package cases

import (
	"strings"
	"testing"
)

var someRules = []string{"type-loss", "type-differs", "keyless-table"}

func compileLines(t *testing.T, lines string) (*expectation, error) {
	t.Helper()
	c := mustParse(t, "=== a\n$ check s.sql --set keys=shop.gone\n"+lines+"\n-- s.sql --\nCREATE TABLE orders (total int, note text); CREATE TABLE heap (a int);")
	return compile(c, c.Runs[0], someRules)
}

func TestChecksThatCannotFailAreRefused(t *testing.T) {
	refusals := map[string]string{
		"lack type-loss orders": "no such directive",
		"says":                  "needs an argument",
		"order":                 "needs an argument",
		"never (":               "missing closing )",
		"order a > (":           "missing closing )",
		"exit 12":               "exit codes are",
		"harm slow":             "harm is none",
		"may type-loss orders":  "without find or harm",
		"lacks nothing":         "needs a rule and an object",
	}
	for _, word := range []string{"find", "has", "may", "lacks", "quiet"} {
		refusals[word+" type-los orders"] = `no rule "type-los"`
		refusals[word+" type-loss|typo orders"] = `no rule "typo"`
		refusals[word+" type-loss"] = "needs a rule and an object"
		refusals[word+" type-loss order"] = `mentions "order"`
		refusals[word+" type-loss heap|orders.totl"] = `mentions "totl"`
		refusals[word+" type-loss shop.orders.total"] = "not table or table.column"
		refusals[word+" type-loss orders eror"] = "not a severity or an effect"
		refusals[word+" type-loss orders error warning"] = "a second one"
	}

	for line, want := range refusals {
		_, err := compileLines(t, line)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", line, err, want)
		}
	}
}

const sampleReport = `{
	"findings": [
		{"rule": "type-loss", "severity": "error", "effect": "silent", "table": "ORDERS", "column": "TOTAL"},
		{"rule": "type-loss", "severity": "error", "effect": "silent", "table": "ORDERS", "column": "NOTE"},
		{"rule": "keyless-table", "severity": "warning", "effect": "slow", "table": "heap"},
		{"rule": "type-differs", "severity": "info", "effect": "none", "table": "heap", "column": "a"}
	],
	"changes": [{"handling": "carried"}, {"handling": "ignored"}],
	"steps": [{"on": "target", "run": "ALTER"}, {"on": "operator", "run": "wait"}, {"on": "source", "run": "ALTER"}]
}`

func TestFaults(t *testing.T) {
	tests := []struct {
		lines string
		// fault is a part of the first fault, or empty if the checks hold.
		fault string
	}{
		{"", ""},
		{"exit 0|2", "exit 1, wanted 0 or 2"},
		{"says ^A NOTE$\nsays keyless\nnever hunter2", ""},
		{"says hunter2", "failed: subject/stem.cases:3: says hunter2"},
		{"never a note", "failed"},

		{"find type-loss orders.total error silent\nfind type-loss orders.note\nmay keyless-table *", ""},
		{"find type-loss orders\nmay keyless-table *", "failed"},
		{"find keyless-table heap", "surplus: type-loss ORDERS.TOTAL error silent"},
		{"find keyless-table heap\nhas type-loss orders", ""},
		{"find nothing", "surplus"},
		{"has type-loss orders warning|error", ""},
		{"has type-loss orders warning", "failed"},
		{"has type-loss orders stops", "failed"},
		{"has type-differs heap", "failed"},
		{"has type-differs heap info", ""},

		{"lacks type-differs heap\nlacks type-loss heap\nlacks type-loss gone", ""},
		{"lacks type-differs|type-loss *", "failed"},
		{"quiet type-differs orders", ""},
		{"quiet type-differs heap", "failed"},

		{"harm silent\nmay keyless-table heap", ""},
		{"harm stops silent\nmay keyless-table heap", ""},
		{"harm silent", "surplus: keyless-table heap warning slow"},
		{"harm stops\nmay keyless-table|type-loss *", "failed"},
		{"harm none\nmay type-loss orders", "surplus: keyless-table"},

		{"handling carried breaks|ignored", ""},
		{"handling carried", "failed"},
		{"handling ignored carried", "failed"},
		{"order target: alter > source: alter", ""},
		{"order source: alter > target: alter", "failed"},
	}
	for _, test := range tests {
		expected, err := compileLines(t, test.lines)
		if err != nil {
			t.Fatal(err)
		}

		faults := expected.faults(outcome{exitCode: 1, stdout: sampleReport, stderr: "\na note\n"})
		switch {
		case test.fault == "" && len(faults) > 0:
			t.Errorf("%q should hold, but: %q", test.lines, faults)
		case test.fault != "" && (len(faults) == 0 || !strings.Contains(faults[0], test.fault)):
			t.Errorf("%q gives %q, want %q", test.lines, faults, test.fault)
		}
	}
}

func TestOnlyAReportCanLackAFinding(t *testing.T) {
	expected, err := compileLines(t, "lacks type-loss *")
	if err != nil {
		t.Fatal(err)
	}
	for _, stdout := range []string{"", "PASS", `{"pairs": []}`} {
		if len(expected.faults(outcome{stdout: stdout})) == 0 {
			t.Errorf("%q passes", stdout)
		}
	}
}
