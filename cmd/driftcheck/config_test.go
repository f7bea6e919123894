package main

import (
	"testing"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/internal/test/cases"
)

func TestInitWritesTheStarterOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "init", exitClean, "wrote driftcheck.toml")
	wantFile(t, config.FileName, config.Starter)

	writeFile(t, config.FileName, "# Ours.\n")
	expect(t, "init", exitUnchecked, "exists already")
	wantFile(t, config.FileName, "# Ours.\n")
}

func TestConfigIsFoundAboveAndFlagsWin(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, config.FileName, `fail_on = 'never'
exclude = ['payments']
db.src.url = 'ddl/${SIDE}.sql'
db.tgt.url = '`+shopTarget+`'`)
	writeFile(t, "ddl/source.sql", readFile(t, shopSource))
	t.Setenv("SIDE", "source")
	t.Chdir("ddl")

	expect(t, "compare src tgt", exitClean, "in 2 tables")
	expect(t, "compare src tgt --fail-on error --exclude customers", exitFindings, "PAYMENTS")
	expect(t, "compare scr tgt", exitUnchecked, "did you mean src")
	expect(t, "compare src tgt --table ordres", exitUnchecked, "did you mean ORDERS")
}

// The frozen configuration has every key, and the frozen baseline every kind of entry.
func TestFrozenConfigurationAndBaseline(t *testing.T) {
	t.Chdir(cases.Path("fixtures", "formats"))
	t.Setenv("SHOP_FOLDER", "../shop")
	t.Setenv("SHOP_PASSWORD", "unused")

	expect(t, "compare -c config-v1.toml -f json --as-of 2026-03-01", exitClean,
		`"name": "shop"`,
		`"pipeline": "debezium"`,
		`"exclude": [ "tmp_*" ]`,
		`"rules_off": [ "logging-incomplete" ]`,
		`"fail_on": "warning"`,
		`"accepted": 3`,
		`"reason": "Reports need only the day", "ticket": "DATA-12", "expires": "2026-12-31"`,
		`"reason": "No order comes near a million"`,
	)
}
