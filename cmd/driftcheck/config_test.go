package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

func TestInitWritesWhatLoads(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "init", 0, "wrote driftcheck.toml")
	expect(t, "init", 2, "exists already")
	writeFile(t, "all.toml", regexp.MustCompile(`(?m)^# `).ReplaceAllString(readFile(t, configName), ""))
	for _, path := range []string{configName, "all.toml"} {
		a := &app{configPath: path}
		if err := a.loadConfig(); err != nil || a.config.DB["src"].URL == "" || (path == "all.toml") != (len(a.config.Pair) > 0) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestConfigIsFoundAboveAndFlagsWin(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, configName, "fail_on = 'never'\nexclude = ['payments']\n[db.src]\nurl = 'ddl/${SIDE}.sql'\n[db.tgt]\nurl = '"+shopTarget+"'\n")
	writeFile(t, "ddl/source.sql", readFile(t, shopSource))
	t.Setenv("SIDE", "source")
	t.Chdir("ddl")
	expect(t, "compare src tgt", 0, "in 2 tables")
	expect(t, "compare src tgt --fail-on error --exclude customers", 1, "PAYMENTS")
	expect(t, "compare scr tgt", 2, "did you mean src")
	expect(t, "__complete compare ''", 0, "src tgt")
	expect(t, "__complete rules type", 0, "type-loss")
	expect(t, "__complete compare --format ''", 0, "sarif")
	expect(t, "compre src tgt", 2, "compare")
	expect(t, "compare src tgt --table ordres", 2, "did you mean ORDERS")
}

func TestOutputPicksItsFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, start := range map[string]string{"r.md": "### ", "r.html": "<!doctype", "r.xml": "<?xml", "r.csv": "severity,", "r.prom": "# HELP",
		"r.sarif": "{\n  \"$schema", "r.json": "{\n  \"format_version", "r.sql": "-- ", "r.jira": "h3. ", "r.txt": "Source: "} {
		expect(t, "compare "+shopSource+" "+shopTarget+" -o "+name, 1)
		if text := strings.TrimPrefix(readFile(t, name), "\ufeff"); !strings.HasPrefix(text, start) {
			t.Errorf("%s starts with %.40q", name, text)
		}
	}
}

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
	visit((&app{}).rootCommand())
}

// The frozen configuration has every key, and the frozen baseline every kind of entry.
func TestFrozenConfigurationAndBaseline(t *testing.T) {
	t.Chdir(cases.Path("fixtures", "formats"))
	t.Setenv("SHOP_FOLDER", "../shop")
	t.Setenv("SHOP_PASSWORD", "unused")
	expect(t, "compare -c config-v1.toml -f json --as-of 2026-03-01", 0, `"name": "shop"`, `"pipeline": "debezium"`, `"exclude": [ "tmp_*" ]`, `"rules_off": [ "logging-incomplete" ]`,
		`"fail_on": "warning"`, `"accepted": 3`, `"reason": "Reports need only the day", "ticket": "DATA-12", "expires": "2026-12-31"`, `"reason": "No order comes near a million"`)
}
