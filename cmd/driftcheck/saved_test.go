package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

// saving is a way in which people and editors change a file without changing what it says.
type saving struct {
	name string
	// extensions are those of the files that it applies to; empty is all.
	extensions string
	options    []string
	editLine   func(string) string
	// above is put before the first line.
	above string
}

var (
	keyword    = regexp.MustCompile(`^(CREATE TABLE|ALTER TABLE|MAP|TABLE|REPLICAT|EXTRACT) |\b(NOT NULL|PRIMARY KEY|KEYCOLS|COLMAP|USEDEFAULTS)\b`)
	wideBlanks = regexp.MustCompile(`^ +| {2,}`)
	// firstWords ends before anything that could start a quote.
	firstWords = regexp.MustCompile(`^[\w ]+`)

	withNoBreakSpaces = strings.NewReplacer(" ", "\u00a0").Replace
)

var savings = []saving{
	{name: "crlf", options: []string{"crlf"}},
	{name: "cr", options: []string{"cr"}},
	{name: "bom", options: []string{"utf-8-sig"}},
	{name: "utf-16", options: []string{"crlf", "utf-16"}},
	// With no byte-order mark the encoding is a guess. A list is too short for one, and no baseline is written on one.
	{name: "utf-16-be", options: []string{"utf-16-be"}, extensions: ".sql .prm .oby .inc .txt .def .json .jsonl .yaml .properties"},
	{name: "blank lines", editLine: addBlankLine},
	{
		name:       "blanks after",
		extensions: ".sql .prm .txt .def .toml .json .jsonl .yaml .log .rpt .dsc",
		editLine:   func(line string) string { return line + " \t" },
	},
	{
		name:       "tabs",
		extensions: ".sql .prm .txt .def .toml .json",
		editLine:   func(line string) string { return wideBlanks.ReplaceAllString(line, "\t") },
	},
	{
		name:       "indented",
		extensions: ".sql .prm .txt .toml .json .properties",
		editLine:   func(line string) string { return "  " + line },
	},
	{
		name:       "lower case",
		extensions: ".sql .prm",
		editLine:   func(line string) string { return keyword.ReplaceAllStringFunc(line, strings.ToLower) },
	},
	{
		name:       "no-break spaces",
		extensions: ".prm .oby .inc .txt .def .toml .yaml .properties",
		editLine:   func(line string) string { return firstWords.ReplaceAllStringFunc(line, withNoBreakSpaces) },
	},
	{name: "title", extensions: ".log .rpt .dsc", above: "Log for ticket 1207\n$ tail -n 500 today.log\n"},
	{name: "indented log", extensions: ".log", editLine: func(line string) string { return "    " + line }},
	{name: "prompt", extensions: ".txt", above: "Output for ticket 1207\n[oracle@db1 ogg]$ ./ggsci\n"},
}

func addBlankLine(line string) string {
	continues := strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "&")
	if continues {
		return line
	}
	return line + "\n"
}

// apply returns the file as it would be saved. One that has options of its own stays as it is.
func (s saving) apply(file *cases.File) *cases.File {
	applies := s.extensions == "" || slices.Contains(strings.Fields(s.extensions), filepath.Ext(file.Name))
	if !applies || len(file.Options) > 0 {
		return file
	}

	saved := &cases.File{Name: file.Name, Options: s.options, Lines: []string{s.above}}
	for _, line := range file.Lines {
		if s.editLine != nil {
			line = s.editLine(line)
		}
		saved.Lines = append(saved.Lines, line)
	}
	return saved
}

// Each case is saved in a fifth of the ways, or in all of them when DRIFTCHECK_TEST_LONG is set.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	stride := 5
	if os.Getenv("DRIFTCHECK_TEST_LONG") != "" {
		stride = 1
	}

	for i, c := range cases.All(t) {
		if c.NeedsPort() {
			continue
		}
		t.Run(c.Subject+"/"+c.Name, func(t *testing.T) {
			want := verdicts(t, c, saving{})
			for j := i % stride; j < len(savings); j += stride {
				for k, got := range verdicts(t, c, savings[j]) {
					if got != want[k] {
						t.Errorf("%s: driftcheck %s\ngives %.400s\nnot   %.400s", savings[j].name, c.Runs[k].Line, got, want[k])
					}
				}
			}
		})
	}
}

// verdicts runs a case in a folder whose name has spaces, and returns each run's exit code and findings.
func verdicts(t *testing.T, c *cases.Case, s saving) []string {
	folder := filepath.Join(t.TempDir(), "My Documents (2)")
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	for _, file := range c.Files {
		s.apply(file).Write(t, folder)
	}

	var all []string
	for _, run := range c.Runs {
		all = append(all, verdict(run.Args("")))
	}
	return all
}

func verdict(args []string) string {
	code, stdout, stderr := driftcheck(append(args, "--format", "json")...)
	hasNoJSON := code == exitUnchecked && strings.Contains(stderr, "format")
	if hasNoJSON {
		code, stdout, _ = driftcheck(args...)
	}

	report, _ := cases.ParseReport(stdout) // other output has only its exit code
	return strings.Join(strings.Fields(fmt.Sprint("exit ", code, report.Findings, report.Changes)), " ")
}
