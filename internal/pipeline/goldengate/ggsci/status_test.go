package ggsci

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

func TestStatus(t *testing.T) {
	const rollover = "GGSCI> ALTER EXTRACT E1, ETROLLOVER\n"
	extract := extractDetail("E1", Running, 5, 100)
	atEnd := replicatInfo(Running, 5, 100)
	tests := []struct {
		name, text string
		drained    schema.State
		// A doubtful fault has a question mark.
		faults []Variant
	}{
		{name: "drained", text: extract + atEnd, drained: schema.On},
		{name: "no reader", text: extract},
		{name: "no writer", text: atEnd},
		{name: "altered since", text: extract + atEnd + "GGSCI> ALTER R1, EXTSEQNO 2\n"},
		{name: "the writer has moved", text: extract + atEnd + "EXTRACT E1 Last Started 2026-03-01 09:00 Status RUNNING\n" +
			"Log Read Checkpoint Oracle Redo Logs\nSeqno 48, RBA 16\n"},
		{name: "behind", text: extract + replicatInfo(Running, 5, 99), drained: schema.Off, faults: []Variant{unreadRecords}},
		{name: "just ahead", text: extract + replicatInfo(Running, 5, 101), drained: schema.Off, faults: []Variant{readerAhead + "?"}},
		{name: "far ahead", text: extract + replicatInfo(Running, 7, 0), drained: schema.Off, faults: []Variant{readerAhead}},
		{name: "rolled over", text: extract + atEnd + rollover, drained: schema.Off, faults: []Variant{leftBehindByRollover}},
		{name: "a writer at RBA 0", text: extractDetail("E1", Running, 6, 0) + atEnd, drained: schema.Off, faults: []Variant{unreadRecords, leftBehindByRollover + "?"}},
		{name: "abended at the end", text: extract + replicatInfo(Abended, 5, 100), drained: schema.On, faults: []Variant{processAbended}},
		{name: "an abended Extract", text: extractDetail("E1", Abended, 5, 100) + atEnd, drained: schema.Off, faults: []Variant{processAbended}},
		{name: "stopped", text: "REPLICAT STOPPED R1\n", faults: []Variant{processStopped + "?"}},
		{name: "lag at the limit", text: "REPLICAT RUNNING R1 00:05:00 00:00:01\n"},
		{name: "lag over the limit", text: "REPLICAT RUNNING R1 00:05:01 00:00:01\n", drained: schema.Off, faults: []Variant{lagOverLimit + "?"}},
		{name: "no checkpoint", text: "REPLICAT RUNNING R1 unknown 26:00:00\n", faults: []Variant{noRecentCheckpoint + "?"}},
		{name: "services", text: "MANAGER STOPPED\nPMSRVR STOPPED\n", faults: []Variant{serviceDown}},
		{
			name:   "an open transaction",
			text:   strings.Replace(sample(t, "source.txt"), "09:58:30", "09:00:00", 1),
			faults: []Variant{openTransaction + "?", processStopped + "?"},
		},
		{
			name:    "recovery past current",
			text:    strings.Replace(sample(t, "source.txt"), "Sequence #: 46", "Sequence #: 48", 1),
			drained: schema.Off,
			faults:  []Variant{recoveryPastCurrent, processStopped + "?"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			status := chainOf(test.text).Status(5 * time.Minute)

			var faults []Variant
			for _, fault := range status.Faults {
				if fault.Doubtful {
					fault.Variant += "?"
				}
				faults = append(faults, fault.Variant)
			}
			if status.Drained != test.drained || !slices.Equal(faults, test.faults) {
				t.Errorf("got %q and %q, want %q and %q", status.Drained, faults, test.drained, test.faults)
			}
		})
	}
}

func TestFaultWording(t *testing.T) {
	fault := chainOf("EXTRACT ABENDED E1 00:00:00 02:00:00\n").Status(time.Minute).Faults[0]

	const want = "Extract E1 has abended; its last checkpoint was 2h ago"
	if fault.Reason != want || fault.Fact != "ABENDED" || !fault.HasFailed() {
		t.Errorf("got %+v", fault)
	}
}

func TestSpan(t *testing.T) {
	for given, want := range map[string]string{"0s": "0s", "10s": "10s", "600s": "10m", "59.7s": "1m", "10h": "10h", "1h10m": "1h10m", "1h5s": "1h0m5s"} {
		span, err := time.ParseDuration(given)
		if got := timeline.Span(span); err != nil || got != want {
			t.Errorf("%s: got %s and %v, want %s", given, got, err, want)
		}
	}
}
