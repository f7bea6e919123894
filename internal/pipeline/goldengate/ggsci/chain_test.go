package ggsci

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestWriter(t *testing.T) {
	shop := sample(t, "source.txt") + sample(t, "target.txt")
	replicat := replicatInfo(Running, 1, 0)
	tests := []struct{ name, text, reader, want string }{
		{name: "the same path", text: shop, reader: "PSHOP", want: "ESHOP"},
		{name: "another host's path", text: shop, reader: "RSHOP", want: "PSHOP"},
		{name: "an Extract reads no trail", text: shop, reader: "ESHOP"},
		{name: "another trail", text: shop + replicat, reader: "R1"},
		{name: "two that are alike", text: extractDetail("E1", Running, 1, 0) + extractDetail("E2", Running, 1, 0) + replicat, reader: "R1"},
	}
	for _, test := range tests {
		chain := chainOf(test.text)
		got := ""
		if writer, _ := chain.Writer(chain.find(test.reader)); writer != nil {
			got = writer.Name
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAdoptOnlyMovesForward(t *testing.T) {
	tests := []struct {
		row  schema.Checkpoint
		want string
	}{
		{row: schema.Checkpoint{Group: "r1", Sequence: 5, RBA: 200}, want: "./dirdat/aa seqno 5, RBA 200"},
		{row: schema.Checkpoint{Group: "R1", Sequence: 4, RBA: 900}, want: "./dirdat/aa seqno 5, RBA 100"},
		{row: schema.Checkpoint{Group: "R2", Sequence: 1, RBA: 2}, want: "seqno 1, RBA 2"},
	}
	for _, test := range tests {
		chain := chainOf(replicatInfo(Running, 5, 100))
		chain.Adopt([]schema.Checkpoint{test.row})
		if got := chain.find(test.row.Group).Reads.String(); got != test.want {
			t.Errorf("%+v: got %s, want %s", test.row, got, test.want)
		}
	}
}
