package checkpoint

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func sample(t testing.TB) string {
	text, err := os.ReadFile("../../fixtures/ggsci/source.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func commandsOf(text string) (commands []string, err error) {
	var chain Chain
	chain.Read("pasted", text)
	lines, err := chain.Rebuild("ESHOP", 0)
	for _, line := range lines {
		if line.Command != "" {
			commands = append(commands, line.Command)
		}
	}
	return commands, err
}

// Wherever a transcript is cut, a rebuild either refuses or is the right one.
func TestEveryCutIsRefusedOrHarmless(t *testing.T) {
	text := sample(t)
	want, err := commandsOf(text)
	if err != nil {
		t.Fatal(err)
	}
	for end := range len(text) {
		if got, err := commandsOf(text[:end]); err == nil && !slices.Equal(got, want) {
			t.Fatalf("cut after %q: %q", text[max(end-40, 0):end], got)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(sample(f))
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
