// Package replication runs real replication between throwaway servers, so that tests can
// hold driftcheck's predictions against what happens. A package that uses it calls dbtest.Main.
//
// TestPostgres and TestMySQL send rows through pairs of tables that have drifted apart, note
// whether replication stopped or changed a value, and judge what Compare says of each pair
// (see misses in judge_test.go). The pairs that Compare gets wrong are pinned by name in
// testdata/misses, a file for each run. A test fails when a pair's miss appears, changes or goes.
//
// TestPlanOnPostgres and TestPlanOnMySQL make a change under a steady load of writes: once
// alone, to see that Plan predicts the harm, and once by the runbook, to see that there is none.
package replication

import (
	"time"
)

// patience is how long replication may take to catch up, on a busy machine.
const patience = 2 * time.Minute
