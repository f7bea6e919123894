package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
)

func TestEveryHelpHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if !strings.Contains(command.Example, "driftcheck ") {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(new(app).rootCommand())
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, config.FileName, "db.src.url = 'a'\ndb.tgt.url = 'b'\npair.shop.source = 'src'")

	for words, want := range map[string]string{
		"compare ''":            "src tgt",
		"check --pair ''":       "shop",
		"rules type":            "type-loss",
		"compare --format ''":   "sarif",
		"compare --pipeline ''": "debezium",
	} {
		expect(t, "__complete "+words, exitClean, want)
	}
}

func TestSlipsAreRefusedAndNotRepeated(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, config.FileName, "[db.a]\nurl = 'a.sql'\npassword_env = 'hunter2!'")

	for line, want := range map[string]string{
		"check a":                        "just the name",
		"check a --set password:hunter2": "--set password has",
		"check a hunter2":                "check takes SRC, and got 2",
		"version hunter2":                "version takes no arguments, and got 1",
		"check a -Phunter2":              "unknown shorthand flag: 'P'; see driftcheck check --help",
		"check a --exlude=hunter2":       "unknown flag: --exlude; did you mean --exclude?",
		"check a --pair b":               "--pair takes the place of the arguments",
		"plan - b mysql:-":               "only one input",
		"compre a b":                     "compare",
		"completion bsah":                "did you mean bash",
		"help compar":                    "compare",
	} {
		if output := expect(t, line, exitUnchecked, want); strings.Contains(output, "hunter2") {
			t.Error(output)
		}
	}
}

func TestOutputPicksItsFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, start := range map[string]string{
		"r.md":    "### ",
		"r.HTML":  "<!doctype",
		"r.xml":   "<?xml",
		"r.csv":   "severity,",
		"r.prom":  "# HELP",
		"r.sarif": "{\n  \"$schema",
		"r.json":  "{\n  \"format_version",
		"r.sql":   "-- ",
		"r.jira":  "h3. ",
		"r.txt":   "Source: ",
	} {
		expect(t, "compare "+shopSource+" "+shopTarget+" -o "+name, exitFindings)
		if text := readFile(t, name); !strings.HasPrefix(text, start) {
			t.Errorf("%s starts with %.40q", name, text)
		}
	}
}

func TestErrorCodesAsPeopleTypeThem(t *testing.T) {
	tests := []struct {
		typed, known string
		want         bool
	}{
		{"ogg-1163", "OGG-01163", true},
		{"1163:", "OGG-01163", true},
		{"ERROR 1406", "MySQL 1406", true},
		{"MY-013146", "MySQL 13146", true},
		{"MY-01163", "OGG-01163", false},
		{"ORA-01163", "OGG-01163", false},
		{"116", "OGG-01163", false},
		{"type-loss", "OGG-01163", false},
	}
	for _, test := range tests {
		if got := isSameError(test.typed, test.known); got != test.want {
			t.Errorf("isSameError(%q, %q) = %t", test.typed, test.known, got)
		}
	}
}
