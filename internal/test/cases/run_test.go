package cases

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestRunCase(t *testing.T) {
	const (
		compare = "$ compare postgres:s.sql postgres:t.sql\n"
		files   = "\n-- s.sql --\nCREATE TABLE t (id bigint PRIMARY KEY);\n-- t.sql --\nCREATE TABLE t (id int PRIMARY KEY);"
	)
	for runs, want := range map[string]string{
		compare + "exit 1\nfind type-loss t.id":                   "",
		"$ snapshot postgres:s.sql -o s.json\n$ check s.json":     "",
		compare + "quiet type-loss t":                             "failed: subject/stem.cases:3: quiet type-loss t",
		compare + "quiet type-los t":                              "there is no rule",
		compare + "$ check absent.sql":                            "exit 2, wanted 0 or 1",
		"$ check postgres://app@127.0.0.1:{port}/shop\nsays PASS": "exit 2, wanted 0 or 1",
		"": "the case has no run",
	} {
		err := runCase(t, build(t), mustParse(t, "=== a\n"+runs+files), HangUpPort(t))
		switch {
		case want == "" && err != nil:
			t.Errorf("%q should pass, but: %v", runs, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%q gives %v, want %q", runs, err, want)
		}
	}
}

func TestTheSchemaIsClosed(t *testing.T) {
	got, err := build(t).run(t.Context(), Path("fixtures", "shop"), []string{"check", "source.sql", "-f", "json"})
	if err != nil {
		t.Fatal(err)
	}
	if err := MeetsSchema("report", got.stdout); err != nil {
		t.Error(err)
	}
	if MeetsSchema("report", strings.Replace(got.stdout, "{", `{"undescribed": 1,`, 1)) == nil {
		t.Error("a field that the schema does not describe is taken")
	}
}

// rulesNamedBy returns the rules that any case names in one of these directives.
func rulesNamedBy(t *testing.T, words ...string) map[string]bool {
	named := map[string]bool{}
	for _, c := range All(t) {
		for _, run := range c.Runs {
			for _, d := range run.directives {
				if slices.Contains(words, d.word) {
					rules, _, _ := strings.Cut(d.rest, " ")
					named[rules] = true // a list of alternatives counts for none of them
				}
			}
		}
	}
	return named
}

func TestEachRuleHasACaseThatFiresAndANearMiss(t *testing.T) {
	fires := rulesNamedBy(t, "find", "has")
	misses := rulesNamedBy(t, "quiet", "lacks")
	for _, rule := range build(t).rules {
		if needsServers := strings.HasPrefix(rule, "rows-"); needsServers {
			continue // package verify, beside this one, holds these
		}
		if !fires[rule] {
			t.Errorf("no case has `find %s` or `has %[1]s`", rule)
		}
		if !misses[rule] {
			t.Errorf("no case has `quiet %s` or `lacks %[1]s`", rule)
		}
	}
}

func TestEachSubjectIsRunByOnePackage(t *testing.T) {
	call := regexp.MustCompile(`cases\.Run\(t, "(\w+)"\)`)
	callers := map[string]int{}
	err := filepath.WalkDir(moduleRoot, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "cases_test.go" {
			return err
		}
		text, err := os.ReadFile(path)
		for _, match := range call.FindAllStringSubmatch(string(text), -1) {
			callers[match[1]]++
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	subjects, err := os.ReadDir(Path("fixtures", "cases"))
	if err != nil {
		t.Fatal(err)
	}
	for _, subject := range subjects {
		if count := callers[subject.Name()]; count != 1 {
			t.Errorf("fixtures/cases/%s is run by %d packages; it should be a folder that one cases_test.go names", subject.Name(), count)
		}
	}
}

// A recorded pipeline that worked may get a warning of what its values did not meet, but never an error.
func TestNoRecordedPipelineThatWorkedMayHaveAnError(t *testing.T) {
	worked := slices.DeleteFunc(slices.Concat(Of(t, "debezium", "recorded"), Of(t, "flinkcdc", "recorded")), func(c *Case) bool {
		return c.Harm() != "none"
	})
	if len(worked) == 0 {
		t.Fatal("no pipeline worked")
	}
	for _, c := range worked {
		for _, d := range c.Runs[0].directives {
			if d.word == "may" && !slices.Contains(strings.Fields(d.rest), "warning") {
				t.Errorf("%s allows %s", c.Name, d.rest)
			}
		}
	}
}
