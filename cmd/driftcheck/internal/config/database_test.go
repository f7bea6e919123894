package config

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestLocations(t *testing.T) {
	t.Setenv("SECRET", "a b/c@d")
	t.Setenv("FOLDER", "ddl")
	t.Setenv("HOST", "db:5432")
	c := Config{Path: filepath.Join("etc", FileName)}

	for location, want := range map[string]string{
		"postgres://app:${SECRET}@${HOST}/shop": "postgres://app:a%20b%2Fc%40d@db:5432/shop",
		"oracle:${FOLDER}/a.sql":                "oracle:" + filepath.Join("etc", "ddl", "a.sql"),
		"a/history@2026-03-01":                  filepath.Join("etc", "a", "history@2026-03-01"),
		"scott/tiger@orcl":                      "scott/tiger@orcl",
		"mysql:-":                               "mysql:-",
	} {
		if got, err := c.resolveLocation("db.a.url", location); err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", location, got, err, want)
		}
	}
}

func TestSource(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "from the variable")
	inFolderWith(t, map[string]string{"local": "", "etc/password": "\ufefffrom the file \r\n", "etc/c.toml": `
db.variable = { url = "mysql://db", password_env = "SHOP_PASSWORD", charset = "gbk" }
db.file = { url = "mysql://db", password_file = "password" }
db.empty = {}
db.both = { url = "a.sql", password_env = "A", password_file = "a" }
db.unset = { url = "a.sql", password_env = "DRIFTCHECK_UNSET" }
db.pasted = { url = "a.sql", password_env = "hunter2!" }
db.absent = { url = "a.sql", password_file = "absent" }
db.unexpanded = { url = "${DRIFTCHECK_UNSET}" }`})
	c := mustLoad(t, "etc/c.toml")

	for argument, want := range map[string][]string{
		"variable": {"mysql://db", "variable", "from the variable", "gbk"},
		"file":     {"mysql://db", "file", "from the file ", ""},
		"local":    {"local", "", "", ""},
		"a.sql":    {"a.sql", "", "", ""},
	} {
		source, err := c.Source(argument)
		got := []string{source.Location, source.Name, source.Password, source.Charset}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, %v", argument, got, err)
		}
	}

	for argument, want := range map[string]string{
		"fiel":       "did you mean file?",
		"empty":      "etc/c.toml: db.empty has no url",
		"both":       "keep one",
		"unset":      "etc/c.toml: db.unset.password_env names DRIFTCHECK_UNSET, which is not set",
		"pasted":     "db.pasted.password_env must be just the name",
		"absent":     "db.absent.password_file: open",
		"unexpanded": "etc/c.toml: db.unexpanded.url needs the environment variable DRIFTCHECK_UNSET",
	} {
		_, err := c.Source(argument)
		wantRefusal(t, argument, err, want)
	}
}

func TestPairs(t *testing.T) {
	t.Setenv("EMPTY", "")
	inFolderWith(t, map[string]string{"etc/ddl/a.sql": "", "etc/c.toml": `
db.src.url = "a.sql"
pair.eu = { source = "src", target = "ddl" }
pair.us = { source = "scr" }
pair.asia = { source = "src", target = "${EMPTY}" }`})
	c := mustLoad(t, "etc/c.toml")

	for name, want := range map[string]Sides{
		"eu":   {Source: "src", Target: filepath.Join("etc", "ddl"), HasTarget: true},
		"us":   {Source: "scr"},
		"asia": {Source: "src", HasTarget: true},
	} {
		if got, err := c.PairSides(name, true); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", name, got, err)
		}
	}
	if got, err := c.PairSides("eu", false); err != nil || got.HasTarget {
		t.Errorf("with no target wanted: %+v, %v", got, err)
	}

	if got, err := c.SelectPairs([]string{"us", "??"}); err != nil || !slices.Equal(got, []string{"eu", "us"}) {
		t.Errorf("selected %q, %v", got, err)
	}
	_, err := c.SelectPairs([]string{"eu", "aisa"})
	wantRefusal(t, "aisa", err, "has no pair aisa (it has asia, eu, us); did you mean asia?")
	_, err = new(Config).SelectPairs(nil)
	wantRefusal(t, "no file", err, "give what to read")
}
