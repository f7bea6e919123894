package goldengate

import (
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func TestRestartIsPending(t *testing.T) {
	const pending = "changed-since-start(||changed since the start|)?"
	started := time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC)
	tests := []struct {
		name, extract, zone string
		changedAfter        time.Duration
		want                string
	}{
		{name: "changed later", extract: extractAll, changedAfter: time.Hour, want: pending},
		{name: "within the minute", extract: extractAll, changedAfter: time.Minute},
		{name: "later on the host's clock", extract: extractAll, zone: "Asia/Shanghai", changedAfter: -time.Hour, want: pending},
		{name: "it follows DDL", extract: extractAll + "DDL", changedAfter: time.Hour},
		{name: "another Extract's table", extract: "EXTRACT x\nTABLE shop.*;", changedAfter: time.Hour},
	}
	for _, test := range tests {
		built, table := site{
			files:    map[string]string{"e.prm": test.extract, "info.txt": "EXTRACT E Last Started 2026-03-01 09:00 Status RUNNING\n"},
			settings: pipeline.Settings{"timezone": test.zone},
		}.build(t)
		table.ChangedAt = started.Add(test.changedAfter)

		if got := facts(built.Route(table).Problems); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestTranscriptProblems(t *testing.T) {
	const record = "Hdr-Ind : E (x45)\nName: "
	for transcript, want := range map[string]string{
		"EXTRACT ABENDED E\nREPLICAT STOPPED R\n":       "process-abended(Extract E||ABENDED|)",
		record + "SHOP.ORDERS\nColumn 2 (x0002), Len 4": "",
		record + "SHOP.ORDERS\nColumn 3 (x0003), Len 4": "record-too-wide(logdump||column number 3|3 columns)",
		record + "HR.STAFF\n":                           "unmapped-records(logdump||in the trail|)",
		record + "OGG.GG_HEARTBEAT\n":                   "",
	} {
		built, _ := site{files: map[string]string{"info.txt": transcript, "r.prm": replicatAll}}.build(t)
		if got := facts(built.Problems); got != want {
			t.Errorf("%q: got %s, want %s", transcript, got, want)
		}
	}
}
