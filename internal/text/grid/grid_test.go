package grid

import (
	"slices"
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	tests := []struct {
		text  string
		width int
		want  []string
	}{
		{"", 5, []string{""}},
		{"one two three", 7, []string{"one two", "three"}},
		{"one two three", 6, []string{"one", "two", "three"}},
		{"shop.orders.id", 9, []string{"shop.", "orders.id"}},
		{"abcdefg", 3, []string{"abc", "def", "g"}},
		{"订单明细", 5, []string{"订单", "明细"}},
		{"订单", 1, []string{"订", "单"}},
	}
	for _, test := range tests {
		if got := Wrap(test.text, test.width); !slices.Equal(got, test.want) {
			t.Errorf("Wrap(%q, %d) = %q, want %q", test.text, test.width, got, test.want)
		}
	}
}

func TestWriteFitsTheWidthAndEscapes(t *testing.T) {
	var got strings.Builder
	if err := Write(&got, 24, [][]string{{"Table", "Problem"}, {"订单\n", "it has no primary key"}}); err != nil {
		t.Fatal(err)
	}

	want := `+--------+-------------+
| Table  | Problem     |
+--------+-------------+
| 订单\n | it has no   |
|        | primary key |
+--------+-------------+
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}

func TestRulesParagraphsAndPaint(t *testing.T) {
	rows := []Row{{{"h"}, {"i"}}, {{"a", "b"}, {"c"}}, {{"d"}, {"e"}}}
	var got strings.Builder
	if err := (Grid{Width: 80, Ruled: true, PaintFirst: strings.ToUpper}).Write(&got, rows); err != nil {
		t.Fatal(err)
	}

	want := `+---+---+
| H | i |
+---+---+
| A | c |
| b |   |
+---+---+
| D | e |
+---+---+
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}
