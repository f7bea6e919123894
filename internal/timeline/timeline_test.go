package timeline

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

func march(day int) time.Time {
	return time.Date(2026, time.March, day, 0, 0, 0, 0, time.UTC)
}

// history has a change between 5 and 10 March, and one exactly on 20 March.
var history = &schema.History{
	Name: "shop",
	Revisions: []schema.Revision{
		{Since: march(1), At: march(1), Position: "100"},
		{Since: march(5), At: march(10), Position: "200"},
		{Since: march(20), At: march(20), Position: "300"},
	},
	Latest: &schema.Catalog{ReadAt: march(25)},
}

func TestLocate(t *testing.T) {
	tests := []struct {
		text string
		want Point
	}{
		{"latest", Point{Revision: 2}},
		{"2026-03-01", Point{Revision: 0, Time: march(1)}},
		{"2026-03-05", Point{Revision: 0, Time: march(5)}},
		{"2026-03-07", Point{Revision: 0, Unsure: true, Time: march(7)}},
		{"2026-03-10", Point{Revision: 1, Time: march(10)}},
		{"2026-03-30", Point{Revision: 2, Time: march(30)}},
		{"150", Point{Revision: 0, Unsure: true}},
		{"SCN 200", Point{Revision: 1}},
		{"scn:20260307", Point{Revision: 2}},
		{"19990307", Point{Revision: 2}},
	}
	for _, test := range tests {
		got, err := Locate(history, test.text)
		if err != nil || got.Revision != test.want.Revision || got.Unsure != test.want.Unsure || !got.Time.Equal(test.want.Time) {
			t.Errorf("%s: got %+v (%v), want %+v", test.text, got, err, test.want)
		}
	}
}

func TestLocateRefuses(t *testing.T) {
	tests := []struct{ text, want string }{
		{"2026-02-01", "shop begins at 2026-03-01T00:00:00Z, so it knows nothing of 2026-02-01T00:00:00Z"},
		{"99", "shop begins at 100, so it knows nothing of 99"},
		{"20260307", "20260307 can be a date or an SCN; write 2026-03-07 or scn:20260307"},
		{"0/16B3748", "shop has no position like 0/16B3748"},
		{"soon", `"soon" is neither a time nor a position`},
	}
	for _, test := range tests {
		_, err := Locate(history, test.text)
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestPrecedes(t *testing.T) {
	tests := []struct {
		a, b string
		want bool
	}{
		{"9", "scn:10", true},
		{"10", "10", false},
		{"0/FF", "1/0", true},
		{"0/A", "0/9", false},
		{"/var/log/bin.000009:900", "bin.000010:4", true},
		{"one.000001:4", "two.000002:4", false},
		{"1", "0/2", false},
		{"", "", false},
	}
	for _, test := range tests {
		if got := Precedes(test.a, test.b); got != test.want {
			t.Errorf("Precedes(%q, %q) = %v", test.a, test.b, got)
		}
	}
}

func TestWhen(t *testing.T) {
	if got := When(history.Revisions[1]); got != "between 2026-03-05T00:00:00Z and 2026-03-10T00:00:00Z" {
		t.Error(got)
	}
	if got := When(history.Revisions[2]); got != "at 2026-03-20T00:00:00Z" {
		t.Error(got)
	}
}

func TestRenames(t *testing.T) {
	for statement, want := range map[string]bool{
		"alter table t rename column a to b":         true,
		"ALTER TABLE t CHANGE `a` `b` int":           true,
		"ALTER TABLE t RENAME COLUMN a TO c":         false,
		"ALTER TABLE t DROP a, RENAME COLUMN c TO b": false,
		"ALTER TABLE t ADD b int AFTER a":            false,
	} {
		if got := Renames(schema.Revision{Statements: []string{statement}}, "a", "b"); got != want {
			t.Errorf("%s: got %v", statement, got)
		}
	}
}

func TestStoredRows(t *testing.T) {
	a := schema.Column{Name: "a", Type: "int"}
	b := schema.Column{Name: "b", Type: "text"}
	withUnused := &schema.Table{Columns: []schema.Column{a, b}, StoredOrder: []string{"b", "gone", "a"}}
	if got := StoredColumns(withUnused); !slices.Equal(got, []schema.Column{b, {Name: "gone"}, a}) {
		t.Errorf("stored as %+v", got)
	}

	plain := &schema.Table{Columns: []schema.Column{a, b}}
	reordered := &schema.Table{Columns: []schema.Column{b, a}, StoredOrder: []string{"a", "b"}}
	if !SameStoredColumns(plain, reordered) {
		t.Error("the logical order counts")
	}
	if SameStoredColumns(plain, withUnused) {
		t.Error("the stored order does not count")
	}
}
