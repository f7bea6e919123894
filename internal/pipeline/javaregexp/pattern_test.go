package javaregexp

import (
	"strings"
	"testing"
)

func mustCompile(t *testing.T, text string) *Pattern {
	t.Helper()
	pattern, err := Compile(text)
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func TestMatch(t *testing.T) {
	tests := []struct{ pattern, matches, misses string }{
		{pattern: `shop.orders`, matches: "SHOP.Orders", misses: "shop.orders2"},
		{pattern: `shop\.a\$b`, matches: "shop.a$b", misses: "shop.ab"},
		{pattern: `shop.t.`, matches: "shop.té", misses: "shop.t"},
		{pattern: `shop\.t.id`, matches: "shop.t_ID", misses: "shop_t.id"},
		{pattern: `a|b`, matches: "B", misses: "ab"},
		{pattern: `shop\.(?!tmp).*`, matches: "shop.orders", misses: "shop.tmp1"},
		{pattern: `\Qa+b\E\d`, matches: "a+b1", misses: "aab1"},
		{pattern: `t\_\p{Digit}++`, matches: "t_12", misses: "t_x"},
		{pattern: `t\d`, matches: "t1", misses: "t1\n"},
	}
	for _, test := range tests {
		pattern := mustCompile(t, test.pattern)
		if !pattern.Match(test.matches) || pattern.Match(test.misses) {
			t.Errorf("%s should match %q and not %q", test.pattern, test.matches, test.misses)
		}
	}
}

// words returns every sequence of up to so many parts.
func words(parts []string, most int) []string {
	all := []string{""}
	if most == 0 {
		return all
	}
	for _, rest := range words(parts, most-1) {
		for _, part := range parts {
			all = append(all, part+rest)
		}
	}
	return all
}

func TestDottedNamesMatchAsTheEngineDoes(t *testing.T) {
	names := words([]string{"A", "b", ".", "é"}, 3)
	for _, text := range words([]string{"a", ".", `\.`}, 3) {
		plain := mustCompile(t, text)
		if plain.form != dotted {
			continue
		}
		byEngine := mustCompile(t, "(?:"+text+")")
		for _, name := range names {
			if got := plain.Match(name); got != byEngine.Match(name) {
				t.Errorf("%s on %q: got %t", text, name, got)
			}
		}
	}
}

func TestExpand(t *testing.T) {
	pattern := mustCompile(t, `(\w+)\.t_(\d+)`)
	if got := pattern.Expand("shop.t_7", "ods.$1_$21"); got != "ods.shop_71" {
		t.Errorf("got %q", got)
	}
}

func TestList(t *testing.T) {
	list, err := CompileList([]string{"shop.Orders", `shop\.t\d`})
	if err != nil {
		t.Fatal(err)
	}
	if !list.Match("x", "shop.t1") || !list.Match("SHOP.orders") || list.Match("shop.t") {
		t.Error("Match is wrong")
	}
	if !list.HasLiteral("shop.orders") || list.HasLiteral("shop.t1") {
		t.Error("HasLiteral is wrong")
	}

	if _, err := CompileList([]string{"a", "("}); err == nil || err.Error() != `"(" is not a valid pattern` {
		t.Errorf("got %v", err)
	}
}

func TestRunawayPatternTimesOut(t *testing.T) {
	list, err := CompileList([]string{`(a*)*b`})
	if err != nil || TimedOut(list) != nil {
		t.Fatal(err, TimedOut(list))
	}

	list.Match(strings.Repeat("a", 60))
	if TimedOut(list) == nil || list.Match("ab") {
		t.Error("the pattern is still in use")
	}
}
