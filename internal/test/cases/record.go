package cases

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// Harm returns what the case's first run has on its line "harm", or "".
func (c *Case) Harm() string {
	for _, d := range c.Runs[0].directives {
		if d.word == "harm" {
			return d.rest
		}
	}
	return ""
}

var recording sync.Mutex

// RecordHarm rewrites that line in the case's file.
func (c *Case) RecordHarm(t testing.TB, harm string) {
	t.Helper()
	recording.Lock()
	defer recording.Unlock()
	stem, name, _ := strings.Cut(c.Name, "/")
	path := Path("fixtures", "cases", c.Subject, stem+extension)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	line := regexp.MustCompile(`(?m)^(=== ` + regexp.QuoteMeta(name) + `\n(?:.+\n)*?)harm .*$`)
	if !line.Match(text) {
		t.Fatalf("%s has no line for its harm", c.Name)
	}
	if err := os.WriteFile(path, line.ReplaceAll(text, []byte("${1}harm "+harm)), 0o666); err != nil {
		t.Fatal(err)
	}
}
