package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// saving is a way in which people and editors change a file without changing what it says.
type saving struct {
	// kinds are the extensions that it applies to; empty is all.
	kinds   string
	options []string
	line    func(string) string
	above   string
}

var (
	keyword = regexp.MustCompile(`^(CREATE TABLE|ALTER TABLE|MAP|TABLE|REPLICAT|EXTRACT) |\b(NOT NULL|PRIMARY KEY|KEYCOLS|COLMAP|USEDEFAULTS)\b`)
	savings = map[string]saving{
		"crlf":      {options: []string{"crlf"}},
		"cr":        {options: []string{"cr"}},
		"bom":       {options: []string{"utf-8-sig"}},
		"utf-16":    {options: []string{"crlf", "utf-16"}},
		"utf-16-be": {options: []string{"utf-16-be"}},
		"blank lines": {line: func(line string) string {
			return line + map[bool]string{false: "\n"}[strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "&")]
		}},
		"blanks after": {kinds: ".sql .prm .txt .def .toml .json .jsonl .yaml", line: func(line string) string { return line + " \t" }},
		"tabs":         {kinds: ".sql .prm .txt .def .toml .json", line: func(line string) string { return regexp.MustCompile(`^ +| {2,}`).ReplaceAllString(line, "\t") }},
		"indented":     {kinds: ".sql .prm .txt .toml .json .properties", line: func(line string) string { return "  " + line }},
		"lower case":   {kinds: ".sql .prm", line: func(line string) string { return keyword.ReplaceAllStringFunc(line, strings.ToLower) }},
		"prompt":       {kinds: ".txt", above: "Output for ticket 1207\n[oracle@db1 ogg]$ ./ggsci\n"},
	}
)

func (s saving) of(f *caseFile) *caseFile {
	if len(f.options) > 0 || s.kinds != "" && !slices.Contains(strings.Fields(s.kinds), filepath.Ext(f.name)) {
		return f
	}
	saved := &caseFile{name: f.name, options: s.options, lines: []string{s.above}}
	for _, line := range f.lines {
		if s.line != nil {
			line = s.line(line)
		}
		saved.lines = append(saved.lines, line)
	}
	return saved
}

// verdicts runs a case in a folder whose name has spaces, and returns each run's exit code and findings.
func (c *testCase) verdicts(t *testing.T, s saving) (all []string) {
	folder := filepath.Join(t.TempDir(), "My Documents (2)")
	writeFile(t, filepath.Join(folder, ".keep"), "")
	t.Chdir(folder)
	for _, f := range c.files {
		s.of(f).write(t)
	}
	for _, r := range c.runs {
		all = append(all, r.verdict())
	}
	return all
}

// Each case is saved in a fifth of the ways, or in all of them when DRIFTCHECK_TEST_LONG is set.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	names := slices.Sorted(maps.Keys(savings))
	for i, c := range readCases(t) {
		if slices.ContainsFunc(c.runs, func(r caseRun) bool { return strings.Contains(r.args, "{port}") }) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			clean := c.verdicts(t, saving{})
			for j, name := range names {
				if (i+j)%5 != 0 && os.Getenv("DRIFTCHECK_TEST_LONG") == "" {
					continue
				}
				for k, got := range c.verdicts(t, savings[name]) {
					if got != clean[k] {
						t.Errorf("%s: driftcheck %s\ngives %.400s\nnot   %.400s", name, c.runs[k].args, got, clean[k])
					}
				}
			}
		})
	}
}

func (r caseRun) verdict() string {
	args := shellWords(r.args)
	code, stdout, stderr := driftcheck(append(args, "--format", "json")...)
	if code == exitUnchecked && strings.Contains(stderr, "format") {
		code, stdout, _ = driftcheck(args...)
	}
	var report caseReport
	_ = json.Unmarshal([]byte(stdout), &report) // other output has only its exit code
	return strings.Join(strings.Fields(fmt.Sprint("exit ", code, report.Findings, report.Changes)), " ")
}
