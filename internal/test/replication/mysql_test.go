package replication

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// mysqlRun is a run under one value of replica_type_conversions.
type mysqlRun struct {
	run         run
	conversions string
}

// mysqlRuns have different strides, so that their samples cover different pairs.
func mysqlRuns() []mysqlRun {
	types := typePairs(mysqlTypes, adaptToMySQL)
	integers := typePairs(mysqlTypes[:1], adaptToMySQL)
	return []mysqlRun{
		{run: run{name: "mysql", shapes: slices.Concat(commonShapes, mysqlShapes), types: types, stride: 23}},
		{run: run{name: "mysql-non-lossy", shapes: mysqlShapes, types: types, stride: 13}, conversions: "ALL_NON_LOSSY"},
		{run: run{name: "mysql-lossy", types: types, stride: 29}, conversions: "ALL_LOSSY"},
		{run: run{name: "mysql-lossy-and-non-lossy", types: types, stride: 11}, conversions: "ALL_LOSSY,ALL_NON_LOSSY"},
		{run: run{name: "mysql-unsigned", types: integers, stride: 4}, conversions: "ALL_NON_LOSSY,ALL_UNSIGNED"},
		{run: run{name: "mysql-every-mode", types: integers, stride: 7}, conversions: "ALL_LOSSY,ALL_NON_LOSSY,ALL_SIGNED,ALL_UNSIGNED"},
	}
}

func TestMySQL(t *testing.T) {
	t.Parallel()
	for _, r := range mysqlRuns() {
		t.Run(r.run.name, func(t *testing.T) {
			score := &scorecard{pinned: pinnedMisses(t, r.run)}
			replicateMySQL(t, r.conversions, r.run.chosen(), score)
			score.log(t)
		})
	}
}

var tableT = regexp.MustCompile(`\bt(_\w+)?\b`)

// inBatch gives t, and the objects named t_..., a pair's own name.
func inBatch(script string, index int) string {
	return tableT.ReplaceAllString(script, nameInBatch(index)+"$1") + "\n"
}

// replicateMySQL puts all pairs into one database. A marker row tells which pair the replica stopped in.
func replicateMySQL(t *testing.T, conversions string, pairs []pair, score *scorecard) {
	servers := NewMySQL(t, conversions)

	var createSource, createTarget, write, readSource, readTarget string
	for i, p := range pairs {
		createSource += inBatch(p.source, i)
		createTarget += inBatch(p.target, i)
		write += fmt.Sprintf("UPDATE marker SET n = %d; BEGIN; %s COMMIT;", i, inBatch(p.writes+";", i))
		readSource += inBatch(nextTable+p.sourceQuery()+";", i)
		readTarget += inBatch(nextTable+p.targetQuery()+";", i)
	}
	const marker = "CREATE TABLE marker (n int PRIMARY KEY); INSERT INTO marker VALUES (-1);"
	servers.Source.Exec(t, Unlogged+marker+createSource)
	servers.Target.Exec(t, Unlogged+marker+createTarget)

	servers.Source.Exec(t, write)
	stopped := map[string]string{}
	servers.CatchUp(t, func(failure string) { stopped[servers.Value(t, "SELECT n FROM marker")] = failure })

	sourceRows := readBack(t, servers.Source, readSource)
	targetRows := readBack(t, servers.Target, readTarget)
	liveSource := load(t, introspect.Source{Location: servers.Source.URL()})
	liveTarget := load(t, introspect.Source{Location: servers.Target.URL()})

	// A live reading finds the setting on the replica; a script does not carry it.
	pipeline := diff.Pipeline{Inputs: []string{"mysql-replication"}}
	withSetting := pipeline
	withSetting.Settings = map[string]string{"replica_type_conversions": conversions}

	for i, p := range pairs {
		fromScripts := reading{
			source:  loadScript(t, schema.MySQL, p.source),
			target:  loadScript(t, schema.MySQL, p.target),
			options: diff.Options{Pipeline: withSetting},
			table:   "t",
		}
		live := reading{
			source:  liveSource,
			target:  liveTarget,
			options: diff.Options{Pipeline: pipeline, Tables: []string{nameInBatch(i)}},
			table:   nameInBatch(i),
		}
		seen := outcome{stopped: stopped[strconv.Itoa(i)], source: sourceRows[i], target: targetRows[i]}
		score.judge(t, p, seen, fromScripts, live)
	}
}
