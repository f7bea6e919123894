package plan

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match/matchtest"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

const orders = "postgres: CREATE TABLE t (id int PRIMARY KEY, a int, b varchar(9));"

func planOrders(t *testing.T, sourceScript, targetScript string) *Result {
	t.Helper()
	input := Input{
		Source:        matchtest.Catalog(t, orders),
		Target:        matchtest.Catalog(t, orders),
		SourceScripts: []string{"s.sql"},
		Files:         fstest.MapFS{"s.sql": {Data: []byte(sourceScript)}, "t.sql": {Data: []byte(targetScript)}},
	}
	if targetScript != "" {
		input.TargetScripts = []string{"t.sql"}
	}
	result, err := Run(input)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// outline words each step as its side if it is a statement, and else as its kind.
func outline(steps []finding.Step) string {
	var words []string
	for _, step := range steps {
		if step.Kind == finding.Statement {
			words = append(words, string(step.On))
		} else {
			words = append(words, string(step.Kind))
		}
	}
	return strings.Join(words, " ")
}

func TestManyStagesGiveTheSameStepsAsFew(t *testing.T) {
	const comeBack = "ALTER TABLE t DROP b; ALTER TABLE t ADD b date;"
	const steps = "source instruction target target source "
	for _, times := range []int{2, 2 * fewStages} {
		got := outline(planOrders(t, strings.Repeat(comeBack, times), "").Steps)
		if want := strings.Repeat(steps, times) + "command"; got != want {
			t.Errorf("%d times: got %s, want %s", times, got, want)
		}
	}
}

func TestRunbookOrder(t *testing.T) {
	const proof = " command"
	tests := []struct{ name, source, target, want string }{
		{"a new column goes to the target first", "ALTER TABLE t ADD c int;", "", "target source" + proof},
		{"a drop waits for the pipeline", "ALTER TABLE t DROP b;", "", "source instruction target" + proof},
		{"a default is backfilled", "ALTER TABLE t ADD c int DEFAULT random();", "", "target source backfill" + proof},
		{"a rename stops the writes", "ALTER TABLE t RENAME a TO c;", "", "stop-writes instruction target source instruction" + proof},
		{"a column that comes back takes two stages", "ALTER TABLE t DROP b; ALTER TABLE t ADD b date;", "",
			"source instruction target target source" + proof},
		{"a target's script is split", "ALTER TABLE t ADD c int; ALTER TABLE t DROP b;", "ALTER TABLE t DROP b; ALTER TABLE t ADD c int;",
			"target source source instruction target" + proof},
	}
	for _, test := range tests {
		if got := outline(planOrders(t, test.source, test.target).Steps); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestStepsKnowTheirVerifyAndUndo(t *testing.T) {
	step := planOrders(t, "ALTER TABLE t ALTER a TYPE bigint;", "").Steps[0]
	if step.On != pipeline.OnTarget || step.Verify != "t has a bigint, nullable" || !strings.Contains(step.Undo, "TYPE integer") {
		t.Errorf("the first step is %+v", step)
	}
}

func TestHarmThatTheEndStateHides(t *testing.T) {
	tests := []struct{ source, target, want string }{
		{"TRUNCATE t;", "", "rows-kept"},
		{"TRUNCATE t;", "TRUNCATE t;", ""},
		{"ALTER TABLE t ALTER a TYPE int USING a * 100;", "", "converted"},
		{"ALTER TABLE t ALTER a TYPE int USING a::int;", "", ""},
		{"ALTER TABLE t DROP b; ALTER TABLE t ADD b varchar(9);", "", "replaced"},
		{"ALTER TABLE t ADD c int; ALTER TABLE t DROP c;", "", "passing"},
		{"COMMENT ON TABLE t IS 'x';", "TRUNCATE t;", "rows-lost"},
	}
	for _, test := range tests {
		var variants []string
		for _, f := range planOrders(t, test.source, test.target).Added.Findings {
			variants = append(variants, f.Variant)
		}
		if got := strings.Join(variants, " "); got != test.want {
			t.Errorf("%s with %q on the target: got %q, want %q", test.source, test.target, got, test.want)
		}
	}
}

func TestOnlineToolsCommandHidesPasswords(t *testing.T) {
	const table = "mysql: CREATE TABLE t (id int PRIMARY KEY);"
	options := matchtest.Options("mysql-replication")
	options.Pipeline.Settings = map[string]string{"online-ddl": "gh-ost"}
	result, err := Run(Input{
		Source:        matchtest.Catalog(t, table),
		Target:        matchtest.Catalog(t, table),
		SourceScripts: []string{"-"},
		Stdin:         strings.NewReader("ALTER TABLE t ADD c int COMMENT 'mysql://u:tiger@h/db';"),
		Match:         options,
	})
	if err != nil {
		t.Fatal(err)
	}
	if command := result.Steps[0].Run; !strings.HasPrefix(command, "gh-ost") || strings.Contains(command, "tiger") {
		t.Errorf("the command is %s", command)
	}
}
