package ground

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/schema"
)

// oracleStatements is the SQL that driftcheck has written for Oracle, each with the name of a case that gives it.
type oracleStatements map[string]string

func (found oracleStatements) collect(name string, report *diff.Report) {
	sides := map[string]*diff.Side{diff.OnSource: report.Source, diff.OnTarget: report.Target}
	steps := slices.Clone(report.Steps)
	for _, step := range report.Script() {
		steps = append(steps, step.Step)
	}
	for _, step := range steps {
		side := sides[step.On]
		if side == nil || side.Engine != schema.Oracle || step.Kind != diff.StepStatement {
			continue
		}
		// The user's own statements are not driftcheck's to answer for.
		if !strings.HasPrefix(step.Why, "this is the change") {
			found[step.Run] = name
		}
		if strings.HasSuffix(step.Undo, ";") {
			found[strings.TrimSuffix(step.Undo, ";")] = name
		}
	}
}

func mentionsOracle(c *cases.Case) bool {
	hasItsType := func(f *cases.File) bool { return strings.Contains(strings.ToUpper(f.Text()), "NUMBER") }
	return strings.Contains(c.Runs[0].Line, "oracle:") || slices.ContainsFunc(c.Files, hasItsType)
}

func (found oracleStatements) collectFromCases(t *testing.T) {
	for _, c := range cases.All(t) {
		if c.NeedsPort() || len(c.Runs) == 0 || !mentionsOracle(c) {
			continue
		}
		u := newUser(t)
		c.WriteFiles(t, u.folder)
		stdout, _, _ := u.run(append(c.Runs[0].Args(""), "--format", "json")...)
		var report diff.Report
		// Some cases are of bad input, or of commands that give no report.
		if json.Unmarshal([]byte(stdout), &report) == nil {
			found.collect(c.Subject+"/"+c.Name, &report)
		}
	}
}

func (found oracleStatements) collectFromEveryType(t *testing.T) {
	u := newUser(t)
	u.write("empty.sql", "CREATE TABLE unrelated (id NUMBER(9) PRIMARY KEY);")
	for _, engine := range sourceEngines {
		found.collect("every type of "+engine, u.report("compare", u.everyType(engine), "oracle:empty.sql"))
	}
}

// No Oracle can be installed, so a grammar that others wrote is the judge of what driftcheck writes for it.
func TestDebeziumsGrammarParsesTheSQLForOracle(t *testing.T) {
	if ParseOracle(t, "ALTER TABLE t ADD COLUMN (n NUMBER)") == nil {
		t.Fatal("the grammar takes what Oracle does not")
	}
	found := oracleStatements{}
	found.collectFromCases(t)
	found.collectFromEveryType(t)
	if len(found) < 50 {
		t.Fatalf("only %d statements were found", len(found))
	}
	for _, statement := range slices.Sorted(maps.Keys(found)) {
		if err := ParseOracle(t, statement); err != nil {
			t.Errorf("%s: %.120s\nin: %.600s", found[statement], err, statement)
		}
	}
	t.Logf("%d statements", len(found))
}

func TestDebeziumsGrammarParsesTheCollectScript(t *testing.T) {
	script, _, _ := newUser(t).run("collect", "oracle", "--schema", "it's")
	block := script[strings.Index(script, "DECLARE"):strings.LastIndex(script, ";\n/")]
	if err := ParseOracle(t, block); err != nil {
		t.Errorf("%.300s", err)
	}
}
