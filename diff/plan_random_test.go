package diff_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
)

const plainTables = "CREATE TABLE t (id int PRIMARY KEY, a int, b varchar(9) NOT NULL); CREATE TABLE u (id int, a int, b varchar(9));"

var planTables = map[string]string{
	"oracle":   plainTables + "CREATE TABLE p (id int PRIMARY KEY, a int) PARTITION BY RANGE (id) (PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20));",
	"mysql":    plainTables + "CREATE TABLE p (id int PRIMARY KEY, a int) PARTITION BY RANGE (id) (PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20));",
	"postgres": plainTables + "CREATE TABLE p (id int PRIMARY KEY, a int) PARTITION BY RANGE (id); CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10);",
	// These have a column and a table too few.
	"starrocks":  "CREATE TABLE t (id int NOT NULL, a int) PRIMARY KEY (id) DISTRIBUTED BY HASH (id); CREATE TABLE p (id int, a int) DISTRIBUTED BY HASH (id);",
	"clickhouse": "CREATE TABLE t (id Int32, a Nullable(Int32)) ENGINE = ReplacingMergeTree ORDER BY id; CREATE TABLE p (id Int32, a Int32) ENGINE = MergeTree ORDER BY id;",
	"paimon":     "CREATE TABLE t (id INT NOT NULL, a INT, PRIMARY KEY (id) NOT ENFORCED); CREATE TABLE p (id INT, a INT);",
}

// In a shape, # stands for a table, @ for a column and ^ for a type.
var changeShapes = map[string][]string{
	"": {"ALTER TABLE # ADD @ ^", "ALTER TABLE # ADD @ ^ DEFAULT 1 NOT NULL", "ALTER TABLE # DROP COLUMN @", "ALTER TABLE # RENAME COLUMN @ TO @", "ALTER TABLE # RENAME TO #",
		"DROP TABLE #", "TRUNCATE TABLE #", "CREATE TABLE # (id int PRIMARY KEY, a ^)", "CREATE TABLE # AS SELECT * FROM #", "CREATE UNIQUE INDEX x ON # (@)",
		"ALTER TABLE # ADD PRIMARY KEY (@)", "ALTER TABLE # ADD FOREIGN KEY (@) REFERENCES # (id)", "UPDATE # SET @ = 1", "INSERT INTO # SELECT * FROM #", "DROP TABLE IF EXISTS #",
		"CREATE TABLE IF NOT EXISTS # (id int)", "CREATE VIEW v AS SELECT 1 FROM #"},
	"oracle": {"ALTER TABLE # MODIFY (@ ^)", "ALTER TABLE # MODIFY (@ NULL)", "ALTER TABLE # SET UNUSED (@)", "ALTER TABLE # MODIFY (@ INVISIBLE)", "ALTER TABLE # DROP PRIMARY KEY", "RENAME # TO #",
		"ALTER TABLE p DROP PARTITION p1", "ALTER TABLE p TRUNCATE PARTITION p2", "ALTER TABLE p EXCHANGE PARTITION p1 WITH TABLE #", "ALTER TABLE p ADD PARTITION p3 VALUES LESS THAN (30)",
		"ALTER TABLE # ADD (@ AS (id + 1))", "COMMENT ON TABLE # IS 'x'"},
	"mysql": {"ALTER TABLE # CHANGE @ @ ^ FIRST", "ALTER TABLE # MODIFY @ ^ AFTER @", "ALTER TABLE # DROP @, ADD @ ^", "ALTER TABLE # DROP PRIMARY KEY", "RENAME TABLE # TO #, # TO #",
		"CREATE TABLE # LIKE #", "ALTER TABLE # CONVERT TO CHARACTER SET latin1", "ALTER TABLE # ADD @ ^, RENAME TO #", "ALTER TABLE p DROP PARTITION p1", "ALTER TABLE p REMOVE PARTITIONING",
		"ALTER TABLE p TRUNCATE PARTITION ALL", "ALTER TABLE # CHANGE a b int, CHANGE b a int", "SET sql_log_bin = 0", "CREATE OR REPLACE TABLE # (id int)", "ALTER TABLE # ENGINE = InnoDB"},
	"postgres": {"ALTER TABLE # ALTER @ TYPE ^ USING id + 1", "ALTER TABLE # ALTER @ SET NOT NULL, ALTER @ TYPE ^", "ALTER TABLE # DROP COLUMN IF EXISTS @", "ALTER TABLE IF EXISTS # ADD IF NOT EXISTS @ ^",
		"ALTER TABLE p DETACH PARTITION p1", "ALTER TABLE p ATTACH PARTITION # DEFAULT", "CREATE TABLE # PARTITION OF p FOR VALUES FROM (10) TO (20)", "DROP TABLE p1", "TRUNCATE p1",
		"ALTER TABLE p1 RENAME TO #", "ALTER TABLE # SET SCHEMA other", "DROP SCHEMA public CASCADE", "CREATE PUBLICATION pub FOR TABLE #", "ALTER TABLE # REPLICA IDENTITY FULL",
		"CREATE TABLE # () INHERITS (#)", "ALTER TABLE IF EXISTS # RENAME @ TO @"},
}

type planSetup struct {
	source, target, kind string
	settings             map[string]string
}

var planSetups = []planSetup{
	{"oracle", "oracle", "goldengate", nil},
	{"oracle", "oracle", "goldengate", map[string]string{"ddl": "on"}},
	{"oracle", "postgres", "debezium", map[string]string{"schema.evolution": "basic"}},
	{"oracle", "mysql", "", nil},
	{"mysql", "mysql", "mysql-replication", nil},
	{"mysql", "mysql", "mysql-replication", map[string]string{"online-ddl": "gh-ost"}},
	{"mysql", "oracle", "", nil},
	{"mysql", "starrocks", "flink-cdc", nil},
	{"mysql", "paimon", "flink-cdc", map[string]string{"schema.change.behavior": "evolve"}},
	{"mysql", "starrocks", "datasail", map[string]string{"create-table": "apply", "drop-column": "apply"}},
	{"postgres", "postgres", "postgres-logical", nil},
	{"postgres", "clickhouse", "", nil},
	{"postgres", "postgres", "flink-cdc", map[string]string{"schema.change.behavior": "try_evolve", "schema-change.enabled": "true"}},
}

var shapeWords = map[rune][]string{
	'#': {"t", "t", "t", "u", "p", "n", "n"},
	'@': {"id", "a", "a", "b", "c", "c"},
	'^': {"int", "varchar(4)", "varchar(40)", "decimal(9,2)", "date"},
}

func randomScript(random *rand.Rand, engine string) string {
	shapes := slices.Concat(changeShapes[""], changeShapes[engine])
	var script strings.Builder
	for range 1 + random.IntN(3) {
		for _, c := range shapes[random.IntN(len(shapes))] + ";\n" {
			if words := shapeWords[c]; words != nil {
				script.WriteString(words[random.IntN(len(words))])
			} else {
				script.WriteRune(c)
			}
		}
	}
	return script.String()
}

// planTrial is a change to the tables of a setup.
type planTrial struct {
	setup                      planSetup
	sourceScript, targetScript string
}

func (p planTrial) String() string {
	return fmt.Sprintf("%v\n%s-- on the target:\n%s", p.setup, p.sourceScript, p.targetScript)
}

func (p planTrial) options() diff.Options {
	return diff.Options{Pipeline: diff.Pipeline{Inputs: strings.Fields(p.setup.kind), Settings: p.setup.settings}}
}

func (p planTrial) plan(t *testing.T) (*diff.Report, error) {
	t.Helper()
	files := fstest.MapFS{"s.sql": {Data: []byte(p.sourceScript)}, "t.sql": {Data: []byte(p.targetScript)}}
	change := diff.Proposal{Source: []string{"s.sql"}, Files: files}
	if p.targetScript != "" {
		change.Target = []string{"t.sql"}
	}
	source := load(t, p.setup.source, planTables[p.setup.source])
	target := load(t, p.setup.target, planTables[p.setup.target])
	return diff.Plan(source, target, change, p.options())
}

// readsCleanly reports whether the DDL reader, which shares none of the planner's drafts, takes a script after an engine's tables.
func readsCleanly(t *testing.T, engine, script string) bool {
	t.Helper()
	cat, err := introspect.Load(t.Context(), introspect.Source{Location: engine + ":-", Stdin: strings.NewReader(planTables[engine] + script)})
	return err == nil && len(cat.Gaps) == 0
}

var namesStatement = regexp.MustCompile(`^[st]\.sql:\d+: `)

// Most random scripts name something that is not there. Such a refusal has to say where, and the others have to be planned.
func TestPlanTakesRandomChanges(t *testing.T) {
	const rounds = 1500
	random := rand.New(rand.NewPCG(1, 2))
	planned := 0
	for i := range rounds {
		trial := planTrial{setup: planSetups[i%len(planSetups)]}
		trial.sourceScript = randomScript(random, trial.setup.source)
		switch random.IntN(4) {
		case 0:
			trial.targetScript = trial.sourceScript
		case 1:
			trial.targetScript = randomScript(random, trial.setup.target)
		}

		r, err := trial.plan(t)
		if err != nil {
			checkRefusal(t, trial, err)
			continue
		}
		planned++
		checkRunbookHasScripts(t, trial, r)
		checkTargetStepsRun(t, trial, r)
	}
	t.Logf("%d of %d changes were planned", planned, rounds)
	if planned < rounds/4 {
		t.Errorf("only %d of %d changes could be planned", planned, rounds)
	}
}

func checkRefusal(t *testing.T, trial planTrial, err error) {
	t.Helper()
	if !namesStatement.MatchString(err.Error()) {
		t.Errorf("%v\nis refused without its line: %v", trial, err)
	}
}

// checkRunbookHasScripts holds that the source's statements stand in the runbook, in their order, and the target's too.
func checkRunbookHasScripts(t *testing.T, trial planTrial, r *diff.Report) {
	t.Helper()
	statements := slices.Collect(strings.Lines(strings.ReplaceAll(trial.sourceScript, ";", "")))
	for _, step := range r.Steps {
		// An online tool's command stands in for an ALTER TABLE.
		isByTool := step.Kind == diff.StepCommand && strings.HasPrefix(step.Run, "gh-ost")
		for run := range strings.SplitSeq(step.Run, ";\n") {
			if len(statements) > 0 && (isByTool || step.On == diff.OnSource && run+"\n" == statements[0]) {
				statements = statements[1:]
			}
		}
	}
	if len(statements) > 0 {
		t.Errorf("%v\nhas a runbook without %q", trial, statements)
	}

	for statement := range strings.Lines(strings.ReplaceAll(trial.targetScript, ";", "")) {
		isIt := func(step diff.Step) bool {
			return step.On == diff.OnTarget && slices.Contains(strings.Split(step.Run, ";\n"), strings.TrimSpace(statement))
		}
		isRefused := func(f diff.Finding) bool {
			return f.Severity == diff.Error && strings.HasPrefix(statement, f.Source+" ")
		}
		if !slices.ContainsFunc(r.Steps, isIt) && !slices.ContainsFunc(r.Findings, isRefused) {
			t.Errorf("%v\nhas a runbook without the target's %q", trial, statement)
		}
	}
}

// checkTargetStepsRun holds that the target takes the statements that driftcheck wrote for it, in their order.
// It leaves out the plans in which the pipeline or a person changes the target too.
func checkTargetStepsRun(t *testing.T, trial planTrial, r *diff.Report) {
	t.Helper()
	if trial.setup.kind != "" || trial.targetScript != "" {
		return
	}
	var script string
	for _, step := range r.Steps {
		if step.On != diff.OnTarget {
			continue
		}
		if step.Manual {
			return
		}
		if step.Verify == "" && !strings.HasPrefix(step.Run, "CREATE DATABASE") {
			t.Errorf("%v\nhas a step with nothing to verify: %+v", trial, step)
		}
		script += step.Run + ";\n"
	}
	if !readsCleanly(t, trial.setup.target, script) {
		t.Errorf("%v\nhas steps that the target refuses:\n%s", trial, script)
	}
}

// FuzzPlan holds that a plan never panics, and ends by comparing again.
func FuzzPlan(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for i, setup := range planSetups {
		f.Add(uint8(i), randomScript(random, setup.source), "")
	}
	const request = `{"table_name": "n", "partition_key": "a", "partitions": [{"name": "p", "less_than": 5}],
		"columns": [{"name": "a", "type": "int"}]}`
	f.Add(uint8(0), request, "DROP TABLE u;")
	f.Fuzz(func(t *testing.T, setup uint8, source, target string) {
		trial := planTrial{setup: planSetups[int(setup)%len(planSetups)], sourceScript: source, targetScript: target}
		r, err := trial.plan(t)
		if err == nil && !strings.HasPrefix(r.Steps[len(r.Steps)-1].Run, "driftcheck compare") {
			t.Errorf("%v\nhas a runbook that does not compare again", trial)
		}
	})
}
