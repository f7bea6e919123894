package glob

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatch(t *testing.T) {
	tests := []struct {
		pattern, name string
		want          bool
	}{
		{"", "", true},
		{"orders", "ORDERS", false},
		{"*", "", true},
		{"ord*", "orders", true},
		{"ord*", "words", false},
		{"a*a", "a", false},
		{"*", "a.b/c", true},
		{"订?", "订单", true},
		{"?", "", false},
		{`a\*`, "a*", true},
		{`a\*`, "ab", false},
		{`a\\*`, `a\b`, true},
		{`a\`, `a\`, false},
		{`a\`, `a`, false},
		{"[ab]*", "a", false},
		{"[ab]*", "[ab]c", true},
		{"{a,b}?", "{a,b}c", true},
		{"caf\ufffd*", "caf\ufffds", true},
		{"caf?", "caf\xe9", true},
		// It would not end if each way to place the stars were tried.
		{strings.Repeat("*a", 40) + "b*", strings.Repeat("a", 100), false},
		{strings.Repeat("*a?", 30) + "b?", strings.Repeat("a", 100), false},
	}
	for _, test := range tests {
		if got := Match(test.pattern, test.name); got != test.want {
			t.Errorf("Match(%q, %q) = %t", test.pattern, test.name, got)
		}
	}
}

func TestMatchAgreesWithARegularExpression(t *testing.T) {
	character := rapid.SampledFrom(strings.Split(`aaab订[]{},!-*?\`, ""))
	rapid.Check(t, func(t *rapid.T) {
		var pattern, expression, name string
		for _, c := range rapid.SliceOfN(character, 0, 6).Draw(t, "pattern") {
			quoted := c == `\` || rapid.IntRange(0, 4).Draw(t, "quoted") == 4
			switch {
			case quoted:
				pattern += `\` + c
				expression += regexp.QuoteMeta(c)
			case c == "*":
				pattern += c
				expression += ".*"
			case c == "?":
				pattern += c
				expression += "."
			default:
				pattern += c
				expression += regexp.QuoteMeta(c)
			}
			// The name stays near the pattern, so that both answers are common.
			name += rapid.OneOf(rapid.Just(c), rapid.Just(c), rapid.Just(""), character).Draw(t, "name")
		}

		want := regexp.MustCompile("^" + expression + "$").MatchString(name)
		if got := Match(pattern, name); got != want {
			t.Fatalf("Match(%q, %q) = %t", pattern, name, got)
		}
	})
}

func TestTables(t *testing.T) {
	set := NewTables([]string{"Orders", `"HR"."Staff"`, "tmp_*", "shop_?.log*", "`v1.x*`"})
	tests := []struct {
		schema, table string
		want          bool
	}{
		{"shop", "ORDERS", true},
		{"shop", "orders2", false},
		{"hr", "staff", true},
		{"", "staff", true},
		{"shop", "staff", false},
		{"any", "TMP_1", true},
		{"SHOP_1", "logins", true},
		{"", "logins", true},
		{"shop_12", "logins", false},
		{"shop", "v1.xyz", true},
	}
	for _, test := range tests {
		if got := set.Has(test.schema, test.table); got != test.want {
			t.Errorf("Has(%q, %q) = %t", test.schema, test.table, got)
		}
	}

	none := NewTables(nil)
	if set.Empty() || !none.Empty() || none.Has("", "") {
		t.Error("only a set with no pattern is empty, and it has nothing")
	}
}
