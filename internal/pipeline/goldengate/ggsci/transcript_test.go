package ggsci

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func sample(t testing.TB) string {
	text, err := os.ReadFile("../../../../fixtures/ggsci/source.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func commandsOf(text, group string) (commands []string, err error) {
	var chain Chain
	chain.Read("pasted", text)
	lines, err := chain.Rebuild(group, 0)
	for _, line := range lines {
		if line.Command != "" {
			commands = append(commands, line.Command)
		}
	}
	return commands, err
}

// Wherever a transcript is cut, a rebuild either refuses or is the right one.
func TestEveryCutIsRefusedOrHarmless(t *testing.T) {
	for group, text := range map[string]string{"ESHOP": sample(t), "PSHOP": sample(t), "R1": replicat} {
		want, err := commandsOf(text, group)
		if err != nil {
			t.Fatal(err)
		}
		for end := range len(text) {
			if got, err := commandsOf(text[:end], group); err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s, cut after %q: %q", group, text[max(end-40, 0):end], got)
			}
		}
	}
}

const replicat = `REPLICAT   R1  Last Started 2026-03-01 09:00   Status STOPPED
Log Read Checkpoint  File ./dirdat/aa000000014
                     2026-03-01 10:00:00.000000  RBA 7311
Current Checkpoint Detail:
Read Checkpoint #1
  Current Checkpoint (position of last record read in the data source):
    Sequence #: 14
    RBA: 7311
    Extract Trail: ./dirdat/aa
`

func FuzzTranscript(f *testing.F) {
	f.Add(sample(f))
	f.Add(replicat + "GGSCI> alter r1, extseqno 2\nalter extract e, etrollover\n" + replicat)
	f.Add("REPLICAT R Initialized 2026-03-01 09:00 Status STOPPED\nLog Read Checkpoint File aa000001\nFirst Record RBA 0\nRead Checkpoint #1\nCurrent Checkpoint:\nRBA: 9")
	f.Fuzz(func(t *testing.T, text string) {
		var chain Chain
		chain.Read("pasted", text)
		chain.Status(time.Minute)
		for _, p := range chain.Processes {
			lines, _ := chain.Rebuild(p.Name, 0)
			if slices.ContainsFunc(lines, func(l Line) bool {
				return strings.HasSuffix(l.Command, "BEGIN NOW") || strings.Contains(l.Command, "\n")
			}) {
				t.Errorf("%q", lines)
			}
		}
	})
}
