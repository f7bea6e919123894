package report

import (
	"bufio"
	"regexp"
	"strings"
	"testing"
)

func TestHunks(t *testing.T) {
	tests := []struct{ source, target, headers string }{
		{source: "a b", target: "a b", headers: ""},
		{source: "", target: "a b", headers: "@@ -0,0 +1,2 @@"},
		{source: "a 1 2 3 4 5 6 b", target: "1 2 3 4 5 6", headers: "@@ -1,8 +1,6 @@"},
		{source: "a 1 2 3 4 5 6 7 b", target: "1 2 3 4 5 6 7", headers: "@@ -1,4 +1,3 @@ @@ -6,4 +5,3 @@"},
	}
	for _, test := range tests {
		var text strings.Builder
		out := bufio.NewWriter(&text)
		for _, h := range hunksOf(diffLines(strings.Fields(test.source), strings.Fields(test.target))) {
			h.write(out, false)
		}
		if err := out.Flush(); err != nil {
			t.Fatal(err)
		}
		headers := regexp.MustCompile(`@@.*@@`).FindAllString(text.String(), -1)
		expectText(t, strings.Join(headers, " "), test.headers)
	}
}

func TestDiffShowsBothDefinitions(t *testing.T) {
	expectInOrder(t, written(t, narrowed(t, 1), Options{Format: "diff"}), "--- source/", "+++ target/", "\n-n bigint\n+n int", "\n PRIMARY KEY (id)\n")
}
