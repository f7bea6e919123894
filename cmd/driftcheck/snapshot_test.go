package main

import "testing"

const threeTables = "CREATE TABLE t1 (id int PRIMARY KEY); CREATE TABLE t2 LIKE t1; CREATE TABLE t3 LIKE t1;"

func TestAReportTellsOfASnapshotsScope(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", threeTables)
	writeFile(t, "list", "t1\nt2\n")
	expect(t, "snapshot mysql:s.sql -o whole.json", exitClean)
	expect(t, "snapshot mysql:s.sql --tables-from list -o part.json", exitClean)
	expect(t, "snapshot part.json --exclude t2 -o less.json", exitClean)

	wantNoText(t, readFile(t, "whole.json"), "scope")
	expect(t, "compare part.json whole.json", exitClean, "snapshot's scope on the source", "taken with --tables-from list")
	expect(t, "compare whole.json part.json", exitFindings, "snapshot's scope on the target")
	expect(t, "check less.json", exitClean, "taken with --tables-from list", "taken with --exclude t2")
}

func TestASnapshotOfSomeTablesDropsNoOtherFromAHistory(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", threeTables)
	expect(t, "snapshot mysql:s.sql --table t1 -o part.json", exitClean)

	expect(t, "history record mysql:s.sql --dir h", exitClean, "recorded a change")
	expect(t, "history record part.json --dir h", exitClean, "unchanged")
	expect(t, "history record mysql:s.sql --table t2 --dir h", exitClean, "unchanged")
}
