package ggsci

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// describe writes a process's status and positions on one line.
func describe(p *Process) string {
	parts := []string{p.Title() + " " + p.Status}
	for _, thread := range p.Threads {
		parts = append(parts, fmt.Sprintf("thread %d from %s to %s", thread.Number, thread.Recovery, thread.Current))
	}
	if p.Reads != nil {
		parts = append(parts, "reads "+p.Reads.String())
	}
	for _, trail := range p.Writes {
		parts = append(parts, "writes "+trail.String())
	}
	return strings.Join(parts, "; ")
}

func TestRead(t *testing.T) {
	tests := []struct {
		name, text string
		want       []string
	}{
		{
			name: "the target's transcript before the source's",
			text: sample(t, "target.txt") + sample(t, "source.txt"),
			want: []string{
				"MANAGER RUNNING",
				"Extract ESHOP STOPPED; thread 1 from seqno 46, RBA 1040 to seqno 47, RBA 6144; " +
					"thread 2 from seqno 24, RBA 1552 to seqno 24, RBA 2048; writes ./dirdat/es seqno 14, RBA 7311",
				"pump PSHOP RUNNING; reads ./dirdat/es seqno 14, RBA 7311; writes ./dirdat/rs seqno 9, RBA 51200",
				"Replicat RSHOP RUNNING; reads /ogg/dirdat/rs seqno 9, RBA 48000",
			},
		},
		{
			name: "quoted in a mail, in lower case",
			text: "> > replicat   killed   r1   00:00:00   00:00:01\r\n",
			want: []string{"Replicat R1 ABENDED"},
		},
		{
			name: "a Manager on each host",
			text: "GGSCI (a) 1> info mgr\nManager is DOWN!\nGGSCI (b) 1> info mgr\nManager is running\n",
			want: []string{"MANAGER STOPPED", "MANAGER RUNNING"},
		},
		{
			name: "a later reply replaces an earlier one",
			text: replicatInfo(Running, 3, 10) + replicatInfo(Stopped, 4, 20),
			want: []string{"Replicat R1 STOPPED; reads ./dirdat/aa seqno 4, RBA 20"},
		},
		{
			name: "a number that is cut short does not replace the summary's",
			text: strings.TrimSuffix(replicatShowch, "11\n    Extract Trail: ./dirdat/aa\n"),
			want: []string{"Replicat R1 STOPPED; reads ./dirdat/aa seqno 14, RBA 7311"},
		},
		{
			name: "SHOWCH n goes on to older checkpoints",
			text: replicatShowch + "Read Checkpoint #1\n  Current Checkpoint:\n    Sequence #: 2\n    RBA: 5\n",
			want: []string{"Replicat R1 STOPPED; reads ./dirdat/aa seqno 14, RBA 7311"},
		},
		{
			name: "an old Extract names its redo file",
			text: "EXTRACT E1 Last Started 2026-03-01 09:00 Status RUNNING\nLog Read Checkpoint File /redo/log000123\nSeqno 5, RBA 16\n",
			want: []string{"Extract E1 RUNNING; thread 1 from an unknown position to seqno 5, RBA 16"},
		},
		{name: "no process", text: "GGSCI> dblogin userid ogg\nSuccessfully logged into database.\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var chain Chain
			found := chain.Read("pasted", test.text)

			var got []string
			for _, p := range chain.Processes {
				got = append(got, describe(p))
			}
			if !slices.Equal(got, test.want) || found != (len(test.want) > 0) {
				t.Errorf("found is %t with\n%q, want\n%q", found, got, test.want)
			}
		})
	}
}

func TestParseTrailFile(t *testing.T) {
	tests := []struct {
		file, path string
		sequence   int64
	}{
		{file: "./dirdat/aa000014", path: "./dirdat/aa", sequence: 14},
		{file: "./dirdat/a1000000014", path: "./dirdat/a1", sequence: 14},
		{file: `C:\ogg\dirdat\11000007`, path: `C:\ogg\dirdat\11`, sequence: 7},
		{file: "long000000003", path: "long", sequence: 3},
	}
	for _, test := range tests {
		got := parseTrailFile(test.file)
		if got.Path != test.path || *got.Position.Sequence != test.sequence {
			t.Errorf("%s: got %s and %d", test.file, got.Path, *got.Position.Sequence)
		}
	}
}

func TestParseSCN(t *testing.T) {
	for text, want := range map[string]uint64{"1001": 1001, "0.1001 (1001)": 1001, "2.1000": 8589935592, "Not available": 0} {
		if got := parseSCN(text); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(sample(f, "source.txt"))
	f.Add(replicatShowch + "GGSCI> alter r1, extseqno 2\nalter extract e, etrollover\n" + replicatShowch)
	f.Add("REPLICAT R Initialized 2026-03-01 09:00 Status STOPPED\nLog Read Checkpoint File aa000001\nFirst Record RBA 0\n" +
		"Read Checkpoint #1\nCurrent Checkpoint:\nRBA: 9")
	f.Add("EXTRACT STOPPED PSHOP INTEGRATED\n" + sample(f, "source.txt"))
	f.Fuzz(func(t *testing.T, text string) {
		chain := chainOf(text)
		chain.Status(time.Minute)
		for _, p := range chain.Processes {
			lines, _ := chain.Rebuild(p.Name, 0) // a refusal is harmless
			for _, line := range lines {
				if strings.HasSuffix(line.Command, "BEGIN NOW") || strings.Contains(line.Command, "\n") {
					t.Errorf("%q", line.Command)
				}
			}
		}
	})
}
