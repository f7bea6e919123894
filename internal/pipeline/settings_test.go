package pipeline

import (
	"slices"
	"testing"
)

func TestChoice(t *testing.T) {
	tests := []struct {
		given   string
		allowed []string
		want    string
		failure string
	}{
		{allowed: []string{"row", "mixed"}, want: "row"},
		{allowed: []string{"", "row"}},
		{given: " MIXED ", allowed: []string{"row", "mixed"}, want: "mixed"},
		{given: "Rows", allowed: []string{"", "row", "mixed"}, failure: `key cannot be "rows"; use row, mixed`},
	}
	for _, test := range tests {
		got, err := Settings{"key": test.given}.Choice("key", test.allowed...)
		failure := ""
		if err != nil {
			failure = err.Error()
		}
		if got != test.want || failure != test.failure {
			t.Errorf("%q: got %q, %q; want %q, %q", test.given, got, failure, test.want, test.failure)
		}
	}
}

func TestSwitch(t *testing.T) {
	for given, want := range map[string]bool{"": false, "off": false, "false": false, "ON": true, "true": true} {
		if got, err := (Settings{"key": given}).Switch("key"); got != want || err != nil {
			t.Errorf("%q: got %t, %v", given, got, err)
		}
	}
	if _, err := (Settings{"key": "yes"}).Switch("key"); err == nil {
		t.Error("yes is taken for a switch")
	}
}

func TestList(t *testing.T) {
	if got := (Settings{"key": "U, d,,t"}).List("key"); !slices.Equal(got, []string{"u", "d", "t"}) {
		t.Errorf("got %q", got)
	}
}

func TestSplitList(t *testing.T) {
	tests := map[string][]string{
		"":                nil,
		" a , ,b,":        {"a", "b"},
		"t{1,2},[a,b]":    {"t{1,2}", "[a,b]"},
		"f(a, g(b, c)),d": {"f(a, g(b, c))", "d"},
		"'a,(' AS x, y":   {"'a,(' AS x", "y"},
		`a\,b,\(,c\`:      {`a\,b`, `\(`, `c\`},
		"a),b":            {"a)", "b"},
	}
	for text, want := range tests {
		if got := SplitList(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
