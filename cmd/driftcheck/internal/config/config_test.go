package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
)

// inFolderWith moves the test to a new folder that has these files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func mustLoad(t *testing.T, path string) Config {
	t.Helper()
	c, err := Load(path, "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// wantRefusal also checks that the error does not repeat the password of these tests.
func wantRefusal(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%q gives %v, want %q", input, err, want)
	}
}

func TestFindTakesTheNearestFileAbove(t *testing.T) {
	inFolderWith(t, map[string]string{FileName: "", "a/" + FileName: "", "a/b/c/other": ""})
	t.Chdir("a/b/c")
	if got := Find(); got != filepath.Join("..", "..", FileName) {
		t.Errorf("found %q", got)
	}
}

func TestLoadResolvesPathsAndFlattensSettings(t *testing.T) {
	inFolderWith(t, map[string]string{"etc/dirprm/r.prm": "", "etc/c.toml": `
baseline = "b.toml"
tables_from = ["../list.txt"]
pipeline = ["dirprm", "goldengate"]
set = { "log.mining.strategy" = "hybrid", lob.enabled = false }
[pair.eu]
source = "a.sql"
baseline = "eu.toml"
set.tasks.max = 1`})
	c := mustLoad(t, "etc/c.toml")

	want := Settings{
		Baseline:   filepath.Join("etc", "b.toml"),
		TablesFrom: []string{"list.txt"},
		Pipeline:   []string{filepath.Join("etc", "dirprm"), "goldengate"},
		Set:        PipelineSettings{"log.mining.strategy": "hybrid", "lob.enabled": "false"},
	}
	if !reflect.DeepEqual(c.Settings, want) {
		t.Errorf("the settings are %+v", c.Settings)
	}
	if got := c.Pairs["eu"].Settings.Set["tasks.max"]; got != "1" {
		t.Errorf("the pair's setting is %q", got)
	}
	if got := c.Baselines(); !slices.Equal(got, []string{want.Baseline, filepath.Join("etc", "eu.toml")}) {
		t.Errorf("the baselines are %q", got)
	}
}

func TestLoadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"exclud = []":                            "c.toml: unknown key exclud; did you mean exclude?",
		"[db.a]\npasword_env = 'X'":              "unknown key db.a.pasword_env; did you mean password_env?",
		"[db.a]\npassword = 'hunter2'":           "unknown key db.a.password",
		"[pair.set]\nsource = 'a'\nhorison = ''": "did you mean horizon?",
		"[[map]]\nomitt = []":                    "did you mean omit?",
		"[pair.a]\ntarget = 'b'":                 "c.toml: pair.a has no source",
		"set = 'a=hunter2'":                      "set must be a table",
	} {
		inFolderWith(t, map[string]string{"c.toml": text})
		_, err := Load("c.toml", "")
		wantRefusal(t, text, err, want)
	}
}

func TestTheStarterLoadsWithAndWithoutItsComments(t *testing.T) {
	uncommented := regexp.MustCompile(`(?m)^# `).ReplaceAllString(Starter, "")
	inFolderWith(t, map[string]string{"plain.toml": Starter, "all.toml": uncommented})

	plain := mustLoad(t, "plain.toml")
	if !slices.Equal(plain.DatabaseNames(), []string{"src", "tgt"}) || len(plain.Pairs) != 0 {
		t.Errorf("the starter gives %+v", plain)
	}
	if all := mustLoad(t, "all.toml"); len(all.Pairs) == 0 {
		t.Error("the starter shows no pair")
	}
}

// everySetting says something, in each field, that shows which layer it came from.
func everySetting(layer string) Settings {
	return Settings{
		Schemas:     []string{layer},
		Tables:      []string{layer},
		TablesFrom:  []string{layer},
		Exclude:     []string{layer},
		Pipeline:    []string{layer},
		Set:         PipelineSettings{"key": layer},
		FailOn:      layer,
		Horizon:     layer,
		MaxAge:      layer,
		MaxLag:      layer,
		Groups:      []string{layer},
		CaptureUser: layer,
		ApplyUser:   layer,
		Baseline:    layer,
		Encoding:    layer,
		Rules:       map[string]diff.Severity{"rule": diff.Severity(layer)},
		Map:         []Mapping{{Source: layer}},
	}
}

func TestEverySettingIsInheritedAndCanBeOverridden(t *testing.T) {
	top := everySetting("top")
	below := everySetting("below")
	for field, value := range reflect.ValueOf(top).Fields() {
		if value.IsZero() {
			t.Errorf("everySetting lacks %s", field.Name)
		}
	}

	if got := (Settings{}).Over(below); !reflect.DeepEqual(got, below) {
		t.Errorf("inherited %+v", got)
	}
	if got := top.Over(below); !reflect.DeepEqual(got, top) {
		t.Errorf("overridden to %+v", got)
	}
}

func TestOverClearsListsAndMergesTables(t *testing.T) {
	below := everySetting("below")
	top := Settings{Exclude: []string{}, TablesFrom: []string{"top"}, Set: PipelineSettings{"other": "top"}}

	got := top.Over(below)
	if len(got.Exclude) != 0 || got.Tables != nil {
		t.Errorf("exclude is %q, and tables %q", got.Exclude, got.Tables)
	}
	if len(got.Set) != 2 || len(below.Set) != 1 {
		t.Errorf("set is %v, over %v", got.Set, below.Set)
	}
}

func TestParseSpan(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"":      0,
		"0d":    time.Nanosecond,
		"90m":   90 * time.Minute,
		"1.5d":  36 * time.Hour,
		"2w":    14 * 24 * time.Hour,
		"1e30w": mostHours * time.Hour,
	} {
		if got, err := ParseSpan("horizon", text); err != nil || got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"45", "d", "-1d", "-5m", "1 week"} {
		_, err := ParseSpan("horizon", text)
		wantRefusal(t, text, err, "is not a length of time")
	}
}

func TestParseTime(t *testing.T) {
	got, err := ParseTime("at", "2026-03-01")
	if err != nil || !got.Equal(time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)) {
		t.Errorf("a date gives %v, %v", got, err)
	}
	got, err = ParseTime("at", "now")
	if err != nil || time.Since(got).Abs() > time.Minute {
		t.Errorf("now gives %v, %v", got, err)
	}
	_, err = ParseTime("at", "soon")
	wantRefusal(t, "soon", err, `--at "soon" is not a time`)
}

func TestParsePipelineSettings(t *testing.T) {
	got, err := ParsePipelineSettings([]string{" a =1", "b=x=y", "c="})
	if err != nil || !reflect.DeepEqual(got, PipelineSettings{"a": "1", "b": "x=y", "c": ""}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"password", "password:hunter2", "password hunter2"} {
		_, err := ParsePipelineSettings([]string{text})
		wantRefusal(t, text, err, "--set password has no value")
	}
}
