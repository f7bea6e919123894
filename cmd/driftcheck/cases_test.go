package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// testCase is a case from fixtures/cases, whose README gives the format.
type testCase struct {
	name  string
	runs  []caseRun
	files []*caseFile
}

type caseRun struct {
	args   string
	checks []check
}

type check struct{ word, spec string }

type caseFile struct {
	name    string
	options []string
	lines   []string
}

var fileHeader = regexp.MustCompile(`^-- (\S+)(?: \((.*)\))? --$`)

func readCases(t testing.TB) (cases []*testCase) {
	paths, _ := filepath.Glob("../../fixtures/cases/*.cases")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var c *testCase
		for line := range strings.SplitSeq(string(text), "\n") {
			header := fileHeader.FindStringSubmatch(line)
			word, rest, _ := strings.Cut(line, " ")
			switch {
			case word == "===":
				c = &testCase{name: strings.TrimSuffix(filepath.Base(path), ".cases") + "/" + rest}
				cases = append(cases, c)
			case header != nil:
				c.files = append(c.files, &caseFile{name: header[1], options: strings.Fields(header[2])})
			case c != nil && len(c.files) > 0:
				c.files[len(c.files)-1].lines = append(c.files[len(c.files)-1].lines, line)
			case word == "$":
				c.runs = append(c.runs, caseRun{args: rest})
			case line != "" && line[0] != '#':
				c.runs[len(c.runs)-1].checks = append(c.runs[len(c.runs)-1].checks, check{word, strings.TrimSpace(rest)})
			}
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases were found")
	}
	return cases
}

var encodings = map[string]encoding.Encoding{"gbk": simplifiedchinese.GBK, "cp1252": charmap.Windows1252, "utf-8-sig": unicode.UTF8BOM,
	"utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf-16-be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}

func (f *caseFile) write(t *testing.T) {
	text := strings.Trim(strings.Join(f.lines, "\n"), "\n") + "\n"
	if slices.Contains(f.options, "crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if slices.Contains(f.options, "cr") {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	for _, option := range f.options {
		if e := encodings[option]; e != nil {
			var err error
			if text, err = e.NewEncoder().String(text); err != nil {
				t.Fatal(err)
			}
		}
	}
	writeFile(t, f.name, text)
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// driftcheck runs the command in this process.
func driftcheck(args ...string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = run(context.Background(), args, strings.NewReader(""), &out, &errs)
	return code, out.String(), errs.String()
}

var shellWord = regexp.MustCompile(`(?:'[^']*'|[^\s'])+`)

func shellWords(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "'", "")
	}
	return words
}

// rudePort is a loopback port that hangs up on every client.
func rudePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connection.Close()
		}
	}()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func TestCases(t *testing.T) {
	port := rudePort(t)
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, f := range c.files {
				f.write(t)
			}
			for _, r := range c.runs {
				if faults, output := r.faults(port); len(faults) > 0 {
					t.Fatalf("$ driftcheck %s\n%s\n\n%.3000s", r.args, strings.Join(faults, "\n"), output)
				}
			}
		})
	}
}

func (r caseRun) faults(port string) (faults []string, output string) {
	args, codes := shellWords(strings.ReplaceAll(r.args, "{port}", port)), "0|1"
	wantsJSON := slices.ContainsFunc(r.checks, func(c check) bool { return c.word != "exit" && c.word != "says" && c.word != "never" })
	if wantsJSON {
		args = append(args, "--format", "json")
	}
	code, stdout, stderr := driftcheck(args...)
	if slices.Contains(args, "json") && stdout != "" && args[0] != "rules" && args[1] != "log" {
		faults = schemaFaults("report", stdout)
	}
	var report caseReport
	if err := json.Unmarshal([]byte(stdout), &report); err != nil && wantsJSON {
		return []string{"not a JSON report"}, stdout + stderr
	}
	for _, c := range r.checks {
		switch c.word {
		case "exit":
			codes = c.spec
		case "says", "never":
			if regexp.MustCompile("(?im)"+c.spec).MatchString(stdout+stderr) != (c.word == "says") {
				faults = append(faults, "failed: "+c.word+" "+c.spec)
			}
		default:
			if !report.meets(c) {
				faults = append(faults, "failed: "+c.word+" "+c.spec)
			}
		}
	}
	if !strings.Contains(codes, fmt.Sprint(code)) {
		faults = append(faults, fmt.Sprintf("exit %d, wanted %s", code, codes))
	}
	return append(faults, report.surplus(r.checks)...), stdout + stderr
}

type caseReport struct {
	Findings []caseFinding
	Changes  []struct{ Handling string }
	Steps    []struct{ On, Run string }
}

type caseFinding struct{ Rule, Severity, Effect, Table, Column string }

func anyOf(alternatives string, values ...string) bool {
	return slices.ContainsFunc(strings.Split(alternatives, "|"), func(a string) bool { return slices.Contains(values, a) })
}

func (f caseFinding) matches(spec string) bool {
	words := strings.Fields(strings.ToLower(spec))
	return len(words) > 1 && anyOf(words[0], f.Rule) && anyOf(words[1], "*", strings.ToLower(f.Table), strings.ToLower(f.Table+"."+f.Column)) &&
		!slices.ContainsFunc(words[2:], func(quality string) bool { return !anyOf(quality, f.Severity, f.Effect) })
}

func (r caseReport) count(test func(caseFinding) bool) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f caseFinding) bool { return !test(f) }))
}

func (r caseReport) meets(c check) bool {
	withInfo := c.word == "quiet" || regexp.MustCompile(`^\S+ \S+ .*\binfo\b`).MatchString(c.spec)
	hits := r.count(func(f caseFinding) bool { return f.matches(c.spec) && (withInfo || f.Severity != "info") })
	switch c.word {
	case "find":
		return c.spec == "nothing" || hits == 1
	case "has":
		return hits > 0
	case "lacks", "quiet":
		return hits == 0
	case "harm":
		if c.spec == "none" {
			return r.count(func(f caseFinding) bool { return f.Severity == "error" }) == 0
		}
		return r.count(func(f caseFinding) bool {
			return f.Severity != "info" && slices.Contains(strings.Fields(c.spec), f.Effect)
		}) > 0
	case "handling":
		return slices.EqualFunc(strings.Fields(c.spec), r.Changes, func(want string, got struct{ Handling string }) bool { return anyOf(want, got.Handling) })
	case "order":
		patterns := strings.Split(c.spec, " > ")
		for _, step := range r.Steps {
			if len(patterns) > 0 && regexp.MustCompile("(?is)"+patterns[0]).MatchString(step.On+": "+step.Run) {
				patterns = patterns[1:]
			}
		}
		return len(patterns) == 0
	}
	return c.word == "may"
}

func (r caseReport) surplus(checks []check) (faults []string) {
	for _, f := range r.Findings {
		allowed := func(c check) bool { return anyOf("find|has|may", c.word) && f.matches(c.spec) }
		if f.Severity != "info" && slices.ContainsFunc(checks, func(c check) bool { return c.word == "find" }) && !slices.ContainsFunc(checks, allowed) {
			faults = append(faults, fmt.Sprint("surplus: ", f))
		}
	}
	return faults
}
