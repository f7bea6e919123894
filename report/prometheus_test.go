package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestPrometheusIsWellFormed(t *testing.T) {
	r := awkwardComparison(t)
	r.Name = "a \"pair\"\n\\"
	text := written(t, r, Options{Format: "prometheus"})
	expectInOrder(t, text, `severity="error"} 10`)

	series := regexp.MustCompile(`^(driftcheck_\w+\{(?:\w+="(?:[^"\\]|\\[\\"n])*",?)+\}) \d+\n$`)
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		match := series.FindStringSubmatch(line)
		if match == nil || seen[match[1]] {
			t.Fatalf("malformed or repeated: %s", line)
		}
		seen[match[1]] = true
	}
}

func TestUncheckedPairHasNoCounts(t *testing.T) {
	text := written(t, diff.Unchecked("west", "no route"), Options{Format: "prometheus"})
	samples := regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(text, "")
	expectText(t, samples, "driftcheck_checked{pair=\"west\"} 0\ndriftcheck_failed{pair=\"west\"} 1\n")
}
