package cases

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Case {
	t.Helper()
	parsed, err := parse(filepath.Join("subject", "stem.cases"), text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed[0]
}

func TestParse(t *testing.T) {
	c := mustParse(t, `# A remark.
=== first
$ check 'my file.sql' --set a='b c' postgres://127.0.0.1:{port}
exit 2
# Another.
$ version
-- dir/a.sql --

# Not a remark.
$ not a run

=== second
$ version`)

	if c.Subject != "subject" || c.Name != "stem/first" {
		t.Errorf("the case is %s in %s", c.Name, c.Subject)
	}
	if len(c.Runs) != 2 || !c.NeedsPort() {
		t.Fatalf("it has %d runs; needs a port: %t", len(c.Runs), c.NeedsPort())
	}
	wantArgs := []string{"check", "my file.sql", "--set", "a=b c", "postgres://127.0.0.1:7"}
	if got := c.Runs[0].Args("7"); !slices.Equal(got, wantArgs) {
		t.Errorf("the arguments are %q", got)
	}
	wantDirectives := []directive{{word: "exit", rest: "2", position: "subject/stem.cases:4"}}
	if got := c.Runs[0].directives; !slices.Equal(got, wantDirectives) {
		t.Errorf("the directives are %q", got)
	}
	if got := c.File("dir/a.sql").Text(); got != "# Not a remark.\n$ not a run\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"$ version":               "stem.cases:1: this line belongs to no case",
		"=== a\nexit 0":           "stem.cases:2: this check follows no run",
		"=== a\n=== a":            "two cases named stem/a",
		"=== a\n-- f --\n-- f --": "two files named f",
	} {
		_, err := parse("stem.cases", text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestFilesAreEncoded(t *testing.T) {
	for options, want := range map[string]string{
		"":            "é\n",
		"cr":          "é\r",
		"cp1252 crlf": "\xe9\r\n",
		"gbk":         "\xa8\xa6\n",
		"utf-8-sig":   "\xef\xbb\xbfé\n",
		"utf-16 crlf": "\xff\xfe\xe9\x00\r\x00\n\x00",
		"utf-16-be":   "\x00\xe9\x00\n",
	} {
		folder := t.TempDir()
		mustParse(t, "=== a\n-- sub/f ("+options+") --\né").WriteFiles(t, folder)
		got, err := os.ReadFile(filepath.Join(folder, "sub", "f"))
		if err != nil || string(got) != want {
			t.Errorf("(%s) gives %q, %v; want %q", options, got, err, want)
		}
	}

	misspelt := File{Options: []string{"utf16"}}
	if _, err := misspelt.encode(); err == nil {
		t.Error("an unknown option is taken")
	}
}
