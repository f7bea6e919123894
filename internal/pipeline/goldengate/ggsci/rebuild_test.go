package ggsci

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func rebuildCommands(chain *Chain, group string, threads int) ([]string, error) {
	lines, err := chain.Rebuild(group, threads)

	var commands []string
	for _, line := range lines {
		if line.Command != "" {
			commands = append(commands, line.Command)
		}
	}
	return commands, err
}

func TestRebuild(t *testing.T) {
	tests := []struct {
		name, text, group string
		threads           int
		want              []string
	}{
		{name: "an Extract", text: sample(t, "source.txt"), group: "eshop", want: []string{
			"DELETE EXTRACT ESHOP",
			"ADD EXTRACT ESHOP, TRANLOG, THREADS 2, BEGIN 2026-03-01 09:58:30",
			"ADD EXTTRAIL ./dirdat/es, EXTRACT ESHOP, SEQNO 14, RBA 7311",
			"ALTER EXTRACT ESHOP, THREAD 1, EXTSEQNO 47, EXTRBA 6144",
			"ALTER EXTRACT ESHOP, THREAD 1, IOEXTSEQNO 46, IOEXTRBA 1040",
			"ALTER EXTRACT ESHOP, THREAD 2, EXTSEQNO 24, EXTRBA 2048",
			"ALTER EXTRACT ESHOP, THREAD 2, IOEXTSEQNO 24, IOEXTRBA 1552",
			"INFO EXTRACT ESHOP, SHOWCH",
			"START EXTRACT ESHOP",
		}},
		{name: "fewer threads", text: sample(t, "source.txt"), group: "ESHOP", threads: 1, want: []string{
			"DELETE EXTRACT ESHOP",
			"ADD EXTRACT ESHOP, TRANLOG, BEGIN 2026-03-01 09:58:30",
			"ADD EXTTRAIL ./dirdat/es, EXTRACT ESHOP, SEQNO 14, RBA 7311",
			"ALTER EXTRACT ESHOP, EXTSEQNO 47, EXTRBA 6144",
			"ALTER EXTRACT ESHOP, IOEXTSEQNO 46, IOEXTRBA 1040",
			"INFO EXTRACT ESHOP, SHOWCH",
			"START EXTRACT ESHOP",
		}},
		{name: "a pump that runs gets none", text: sample(t, "source.txt"), group: "PSHOP"},
		{name: "a pump that is stopped", text: strings.ReplaceAll(sample(t, "source.txt"), "RUNNING", "STOPPED"), group: "PSHOP", want: []string{
			"DELETE EXTRACT PSHOP",
			"ADD EXTRACT PSHOP, EXTTRAILSOURCE ./dirdat/es",
			"ADD RMTTRAIL ./dirdat/rs, EXTRACT PSHOP, MEGABYTES 500, SEQNO 9, RBA 51200",
			"ALTER EXTRACT PSHOP, EXTSEQNO 14, EXTRBA 7311",
			"INFO EXTRACT PSHOP, SHOWCH",
			"START EXTRACT PSHOP",
		}},
		{name: "an integrated Replicat", text: "REPLICAT STOPPED R1 INTEGRATED\n" + replicatShowch + "Checkpoint table = ogg.ckpt\n", group: "R1", want: []string{
			"DELETE REPLICAT R1",
			"ADD REPLICAT R1, INTEGRATED, EXTTRAIL ./dirdat/aa, CHECKPOINTTABLE ogg.ckpt",
			"ALTER REPLICAT R1, EXTSEQNO 14, EXTRBA 7311",
			"INFO REPLICAT R1, SHOWCH",
			"START REPLICAT R1",
		}},
		{name: "a parallel Replicat gets no commands", text: "REPLICAT STOPPED R1 PARALLEL\n" + replicatShowch, group: "R1"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := rebuildCommands(chainOf(test.text), test.group, test.threads)
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %v and\n%s", err, strings.Join(got, "\n"))
			}
		})
	}
}

func TestRebuildRefuses(t *testing.T) {
	tests := []struct {
		text, group string
		threads     int
		want        string
	}{
		{text: replicatShowch, group: "R2", want: "no group R2 (they show R1)"},
		{text: replicatShowch, group: "R1", threads: 2, want: "only a classic Extract has threads"},
		{text: "REPLICAT STOPPED R1\n", group: "R1", want: "it lacks the read checkpoint;"},
		{text: extractDetail("E1", Stopped, 5, 100), group: "E1", want: "it lacks the Recovery Checkpoint of thread 1;"},
	}
	for _, test := range tests {
		if _, err := rebuildCommands(chainOf(test.text), test.group, test.threads); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestRebuildWarnsOfStalePositions(t *testing.T) {
	for later, want := range map[string]bool{"": false, "GGSCI> ALTER R1, EXTSEQNO 2\n": true, "REPLICAT RUNNING R1\n": true} {
		lines, err := chainOf(replicatShowch+later).Rebuild("R1", 0)
		warns := slices.ContainsFunc(lines, func(line Line) bool { return strings.Contains(line.Note, "positions are stale") })
		if err != nil || warns != want {
			t.Errorf("after %q: got %v and %q", later, err, lines)
		}
	}
}

// Wherever a transcript is cut, a rebuild either refuses or is the right one.
func TestEveryCutIsRefusedOrHarmless(t *testing.T) {
	for text, groups := range map[string][]string{sample(t, "source.txt"): {"ESHOP", "PSHOP"}, replicatShowch: {"R1"}} {
		whole := chainOf(text)
		for end := range len(text) {
			cut := chainOf(text[:end])
			for _, group := range groups {
				want, err := rebuildCommands(whole, group, 0)
				if err != nil {
					t.Fatal(err)
				}
				if got, err := rebuildCommands(cut, group, 0); err == nil && !slices.Equal(got, want) {
					t.Fatalf("%s, cut after %q: %q", group, text[max(end-40, 0):end], got)
				}
			}
		}
	}
}
