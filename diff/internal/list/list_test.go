package list

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestFew(t *testing.T) {
	tests := map[string]string{
		"":              "none that is named",
		"a b":           "a, b",
		"a b c d e f":   "a, b, c, d, e, f",
		"a b c d e f g": "a, b, c, d, e and 2 more",
	}
	for names, want := range tests {
		if got := Few(strings.Fields(names)); got != want {
			t.Errorf("Few(%s) = %q, want %q", names, got, want)
		}
	}
}

func TestOrderTellsLongOrdersApart(t *testing.T) {
	first := Order(strings.Fields("a b c d e f g"))
	second := Order(strings.Fields("a b c d e g f"))
	if first == second || !strings.HasPrefix(first, "7 columns, order ") {
		t.Errorf("the two orders read %q and %q", first, second)
	}
}

func TestWithoutShortAndLongLists(t *testing.T) {
	for _, padding := range []int{0, mostScanned} {
		others := append(slices.Repeat([]string{"x"}, padding), "b")
		if got := Without([]string{"a", "b", "B"}, others); !slices.Equal(got, []string{"a", "B"}) {
			t.Errorf("against %d names, %q are left", len(others), got)
		}
	}
}

func TestInOrderKeepsTheMost(t *testing.T) {
	stays := InOrder([]int{4, 0, 1, 5, 2, 3})
	if got := slices.Sorted(maps.Keys(stays)); !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("%v stay", got)
	}
}
