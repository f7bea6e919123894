package goldengate

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
)

func TestTrandata(t *testing.T) {
	tests := []struct {
		transcript string
		want       dialect.Logged
	}{
		{transcript: "Logging of supplemental redo log data is disabled for table SHOP.ORDERS.", want: dialect.Logged{Known: true}},
		{transcript: "All columns supplementally logged for table SHOP.ORDERS.", want: dialect.Logged{Known: true, All: true}},
		{transcript: "Columns supplementally logged for table SHOP.ORDERS: ALL.", want: dialect.Logged{Known: true, All: true}},
		{
			transcript: "INFO OGG-06480 Columns supplementally logged for table PDB.SHOP.ORDERS: id,\n  \"NOTE\".",
			want:       dialect.Logged{Known: true, FixedList: true, Columns: []string{"ID", "NOTE"}},
		},
		{
			transcript: "Schema level supplemental logging, excluding non-validated keys, is enabled on schema SHOP.",
			want:       dialect.Logged{Known: true, Columns: []string{"ID"}},
		},
		{
			transcript: `Schema level supplemental logging is enabled on schema "SHOP" for all columns.`,
			want:       dialect.Logged{Known: true, All: true, Columns: []string{"ID"}},
		},
		{transcript: "Schema level supplemental logging is disabled on schema SHOP."},
		{transcript: "All columns supplementally logged for table SHOP.OTHER."},
	}
	for _, test := range tests {
		built, table := site{files: map[string]string{"info.txt": test.transcript}}.build(t)
		got := built.Logged(table, dialect.Logged{})

		sameFlags := got.Known == test.want.Known && got.All == test.want.All && got.FixedList == test.want.FixedList
		if !sameFlags || !slices.Equal(got.Columns, test.want.Columns) {
			t.Errorf("%s: got %+v", test.transcript, got)
		}
	}
}

func TestRelog(t *testing.T) {
	const info = "INFO TRANDATA SHOP.ORDERS"
	tests := []struct {
		was           dialect.Logged
		columns, want []string
	}{
		{want: []string{"ADD TRANDATA SHOP.ORDERS", info}},
		{columns: []string{"ID"}, want: []string{"ADD TRANDATA SHOP.ORDERS", info}},
		{
			was:     dialect.Logged{FixedList: true},
			columns: []string{"ID", "Note"},
			want:    []string{"DELETE TRANDATA SHOP.ORDERS", `ADD TRANDATA SHOP.ORDERS, COLS (ID, "Note")`, info},
		},
	}
	built, table := site{}.build(t)
	for _, test := range tests {
		if got := commands(built.Relog(table, test.was, test.columns)); !slices.Equal(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
