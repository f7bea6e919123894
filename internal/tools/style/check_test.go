package main

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	tests := []struct{ body, fault string }{
		{"if err := g(); err != nil {}", ""},
		{"a, b := g()", ""},
		{"for a && b {}", ""},
		{"if a = g(); a {}", "side effect"},
		{"switch g(); {}", "side effect"},
		{"a, b = 1, 2", "several assignments"},
		{"for i := 0; a && i < 2; i++ {}", "hidden in a loop"},
		{"a = map[bool]int{true: 1}[b]", "indexed in place"},
		{"a = b && (c || d) && e && f", "long condition"},
		{strings.Repeat("if a {}\n", mostBranches), "branches"},
		{"// " + strings.Repeat("x", longestLine), "a line of over"},
	}
	for _, test := range tests {
		faults, err := check("f.go", "package p\nfunc f() {\n"+test.body+"\n}\n")
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(faults, "\n")
		if (got == "") != (test.fault == "") || !strings.Contains(got, test.fault) {
			t.Errorf("%q: got %q, want %q", test.body, got, test.fault)
		}
	}
}
