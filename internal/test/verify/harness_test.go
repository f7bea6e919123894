package verify

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// pair is a source and its target.
type pair struct {
	*testing.T
	source, target dbtest.Database
}

func newPair(t *testing.T, from, to schema.Engine, sourceSQL, targetSQL string) pair {
	t.Helper()
	return pair{T: t, source: dbtest.Start(t, from).Create(t, sourceSQL), target: dbtest.Start(t, to).Create(t, targetSQL)}
}

// onEachEngine gives a test two databases of one engine.
func onEachEngine(t *testing.T, sourceSQL, targetSQL string, test func(pair)) {
	for _, engine := range dbtest.Engines {
		t.Run(string(engine), func(t *testing.T) { test(newPair(t, engine, engine, sourceSQL, targetSQL)) })
	}
}

func (p pair) command(args ...string) *exec.Cmd {
	return exec.Command(cases.Program(p.T), append([]string{"verify", p.source.URL(), p.target.URL()}, args...)...)
}

// run returns all that the program printed.
func (p pair) run(args ...string) (output string, code int) {
	command := p.command(args...)
	printed, _ := command.CombinedOutput()
	return string(printed), command.ProcessState.ExitCode()
}

func (p pair) report(args ...string) *diff.Report {
	p.Helper()
	output, _ := p.run(append(args, "-f", "json")...)
	var r diff.Report
	if err := json.Unmarshal([]byte(output), &r); err != nil {
		p.Fatalf("%v in: %s", err, output)
	}
	return &r
}

// summary has a line for each finding, such as "rows-differ t.a 2 type-loss".
func summary(r *diff.Report) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(f.Rule, " ", strings.TrimSuffix(f.Table+"."+f.Column, "."), " ", f.Rows, " ", f.Cause)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func (p pair) expect(want string, args ...string) *diff.Report {
	p.Helper()
	r := p.report(args...)
	if got := summary(r); got != want {
		p.Errorf("with %v, got %q, want %q\n%+v\n%v", args, got, want, r.Findings, r.NotChecked)
	}
	return r
}

// repair runs the script, and returns it.
func (p pair) repair(args ...string) string {
	p.Helper()
	script, _ := p.run(append(args, "-f", "sql")...)
	p.target.Exec(p.T, script)
	return script
}

func (p pair) expectText(text string, wanted ...string) {
	p.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			p.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// numbered fills a PostgreSQL table t with so many rows.
func numbered(key string, rows int) string {
	return fmt.Sprintf("CREATE TABLE t (id bigint NOT NULL, tag text NOT NULL, v int %s);\n"+
		"INSERT INTO t SELECT n, md5(n::text), 0 FROM generate_series(1, %d) n; ANALYZE t;\n", key, rows)
}
