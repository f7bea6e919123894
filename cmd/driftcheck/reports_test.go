package main

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/report"
)

// eachReport runs every case in this process, and calls visit for each run that gives one report and writes no file.
// The working folder is the case's, and args asks for JSON.
func eachReport(t *testing.T, visit func(t *testing.T, args []string, r *diff.Report)) {
	visited := 0
	for _, c := range cases.All(t) {
		if c.NeedsPort() {
			continue
		}
		t.Run(c.Subject+"/"+c.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c.WriteFiles(t, ".")
			for _, command := range c.Runs {
				args := command.Args("")
				writesFile := slices.Contains(args, "-o") || slices.Contains(args, "--update-baseline")
				if writesFile {
					driftcheck(args...)
					continue
				}
				asJSON := append(slices.Clone(args), "--format", "json")
				if r := reportOf(asJSON); r != nil {
					visit(t, asJSON, r)
					visited++
				} else {
					driftcheck(args...) // it may record a history for a later run
				}
			}
		})
	}
	if visited == 0 {
		t.Error("no case gave a report")
	}
}

// reportOf returns nil if the command gives no single report.
func reportOf(args []string) *diff.Report {
	_, stdout, _ := driftcheck(args...)
	var r diff.Report
	if json.Unmarshal([]byte(stdout), &r) != nil || r.Findings == nil {
		return nil
	}
	return &r
}

// Each rule that fires is switched off by itself, and all that do not fire are switched off together.
func TestSwitchingRulesOffChangesNothingElse(t *testing.T) {
	eachReport(t, func(t *testing.T, args []string, all *diff.Report) {
		var quiet []string
		for _, rule := range diff.Rules() {
			fires := func(f diff.Finding) bool { return f.Rule == rule.ID }
			if slices.ContainsFunc(findingsOf(all), fires) {
				checkWithRulesOff(t, args, all, rule.ID)
			} else {
				quiet = append(quiet, rule.ID)
			}
		}
		checkWithRulesOff(t, args, all, quiet...)
	})
}

func checkWithRulesOff(t *testing.T, args []string, all *diff.Report, off ...string) {
	t.Helper()
	rest := reportOf(append(slices.Clone(args), "--config", configWithRulesOff(t, args, off)))
	if rest == nil {
		t.Fatalf("%q gives no report with %q off", args, off)
	}
	if !slices.Equal(rest.Routes, all.Routes) {
		t.Errorf("%q with %q off has the health table\n%v\nand not\n%v", args, off, rest.Routes, all.Routes)
	}

	wanted := slices.DeleteFunc(findingsOf(all), func(f diff.Finding) bool {
		// An entry of a baseline is stale only if its rule has run.
		return slices.Contains(off, f.Rule) || f.Rule == "baseline-stale" && slices.Contains(off, f.Object)
	})
	got := findingsOf(rest)
	if len(got)+len(wanted) > 0 && !reflect.DeepEqual(got, wanted) {
		t.Errorf("%q with %q off finds\n%+v\nand not\n%+v", args, off, got, wanted)
	}
}

// findingsOf leaves out the fixes: one statement serves all the findings on a column, so it does change with them.
func findingsOf(r *diff.Report) []diff.Finding {
	findings := slices.Concat(r.Findings, r.Existing)
	for _, accepted := range r.Accepted {
		findings = append(findings, accepted.Finding)
	}
	for i := range findings {
		findings[i].Fix = nil
	}
	return findings
}

// configWithRulesOff writes the configuration of a run again, beside the first, with some rules off.
func configWithRulesOff(t *testing.T, args, off []string) string {
	t.Helper()
	path := "driftcheck.toml"
	if at := slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || arg == "--config" }); at >= 0 {
		path = args[at+1]
	}
	settings := map[string]any{}
	if text, err := textfile.Read(textfile.Disk{}, path); err == nil {
		if _, err := toml.Decode(textfile.PlainSpaces(text), &settings); err != nil {
			t.Fatal(err)
		}
	}

	rules, _ := settings["rules"].(map[string]any)
	if rules == nil {
		rules = map[string]any{}
	}
	for _, id := range off {
		rules[id] = "off"
	}
	settings["rules"] = rules
	text, err := toml.Marshal(settings)
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(filepath.Dir(path), "rules-off.toml")
	writeFile(t, path, string(text))
	return path
}

var closingCommand = regexp.MustCompile(`(?m)^--   driftcheck verify SOURCE_URL TARGET_URL.*$`)

func TestDecodedReportGivesTheSameScript(t *testing.T) {
	eachReport(t, func(t *testing.T, args []string, decoded *diff.Report) {
		args = append(slices.Clone(args), "--format", "sql")
		code, direct, _ := driftcheck(args...)
		if code == exitUnchecked {
			return // such as a script for a target that the run does not have
		}

		options := report.Options{Format: "sql", AllowDestructive: slices.Contains(args, "--allow-destructive")}
		if at := slices.Index(args, "--on"); at >= 0 {
			options.On = args[at+1]
		}
		// The command that ends a script has the run's flags, which a report does not hold.
		options.VerifyCommand = strings.TrimPrefix(closingCommand.FindString(direct), "--   ")
		var script strings.Builder
		if err := report.Write(&script, decoded, options); err != nil {
			t.Fatal(err)
		}
		if script.String() != direct {
			t.Errorf("%q gives\n%s\nand after JSON\n%s", args, direct, &script)
		}
	})
}
