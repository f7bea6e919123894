package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// drifted has one type-loss in each of the tables a and b.
var drifted = config.Sides{Source: "postgres:source.sql", Target: "postgres:ddl", HasTarget: true}

// newRunner moves the test to a new folder with the drifted pair and this configuration.
func newRunner(t *testing.T, configuration string) *Runner {
	t.Helper()
	t.Chdir(t.TempDir())
	writeFile(t, "source.sql", "CREATE TABLE shop.a (id bigint PRIMARY KEY); CREATE TABLE shop.b (id bigint PRIMARY KEY);")
	writeFile(t, "ddl/V1.sql", "CREATE TABLE shop.a (id int PRIMARY KEY); CREATE TABLE shop.b (id int PRIMARY KEY);")
	writeFile(t, config.FileName, configuration)

	loaded, err := config.Load(config.FileName, "")
	if err != nil {
		t.Fatal(err)
	}
	return &Runner{Config: loaded, Progress: func(string) {}}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

// wantLosses runs the drifted pair, and checks in which tables a loss is reported.
func wantLosses(t *testing.T, runner *Runner, want ...string) {
	t.Helper()
	report, err := runner.Run(t.Context(), drifted, CompareOrCheck)
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, finding := range report.Findings {
		if finding.Rule == "type-loss" {
			got = append(got, finding.Table)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the losses are in %q, want %q", got, want)
	}
}

func TestFlagsWinOverTheConfiguration(t *testing.T) {
	runner := newRunner(t, "tables = ['a']")
	wantLosses(t, runner, "a")

	writeFile(t, "list.txt", "# a\n-- a\n\n\u00a0 shop.b,\r\n")
	runner.Flags.Settings.TablesFrom = []string{"list.txt"}
	wantLosses(t, runner, "b")
}

func TestMistakesInFlags(t *testing.T) {
	runner := newRunner(t, "")
	writeFile(t, "empty.txt", "# nothing\n")

	for want, flags := range map[string]Flags{
		"--set a has no value":               {Set: []string{"a"}},
		"a [[map]] has no source":            {Settings: config.Settings{Map: []config.Mapping{{Target: "a"}}}},
		"or 5m\n--as-of \"y\" is not a time": {Settings: config.Settings{Horizon: "x"}, AsOf: "y"},
		"empty.txt names no table":           {Settings: config.Settings{TablesFrom: []string{"empty.txt"}}},
		"give --probe too":                   {Probe: ProbeFlags{Limits: introspect.ProbeOptions{RowLimit: 5}}},
		"needs a live source":                {Probe: ProbeFlags{Enabled: true}},
		"--probe-rows cannot be negative":    {Probe: ProbeFlags{On: "postgres://standby", Limits: introspect.ProbeOptions{RowLimit: -1}}},
		"--update-baseline needs a file":     {UpdateBaseline: true},
		"there is no baseline b.toml":        {Settings: config.Settings{Baseline: "b.toml"}},
	} {
		runner.Flags = flags
		_, err := runner.Run(t.Context(), drifted, CompareOrCheck)
		wantError(t, err, want)
	}
}

func TestEachSideIsToldWhatToRead(t *testing.T) {
	runner := newRunner(t, "db.src = { url = 'source.sql', charset = 'latin1' }\ndb.tgt = { url = 'ddl', charset = 'latin1' }")
	runner.Flags.TargetCharset = "gbk"
	configured := config.Settings{Schemas: []string{"SHOP=dw", "HR"}, Tables: []string{"a"}}
	sides := config.Sides{Source: "src", Target: "tgt", HasTarget: true}

	j, err := runner.newJob(configured, sides)
	if err != nil {
		t.Fatal(err)
	}
	describe := func(side introspect.Source) string {
		return fmt.Sprint(side.Charset, " ", side.Schemas, side.OtherSchemas, side.Tables)
	}
	if got := describe(j.source); got != "latin1 [SHOP HR] [] [a]" {
		t.Errorf("the source is told %s", got)
	}
	if got := describe(*j.target); got != "gbk [dw] [HR] [a]" {
		t.Errorf("the target is told %s", got)
	}

	configured.Pipeline = []string{"debezium"}
	j, err = runner.newJob(configured, sides)
	if err != nil || j.target.Tables != nil {
		t.Errorf("a pipeline may rename tables, so all must be read: %v", err)
	}
}

func TestOnlyASnapshotCanBeTooOld(t *testing.T) {
	j := job{settings: settings{maxAge: time.Hour}}
	snapshot := introspect.Source{Location: "s.json"}
	old := &schema.Catalog{Name: "s.json", ReadAt: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
	wantError(t, j.checkAge(snapshot, old), "s.json was read on 2020-01-01T00:00:00Z")

	if err := errors.Join(
		j.checkAge(snapshot, &schema.Catalog{ReadAt: time.Now()}),
		j.checkAge(snapshot, &schema.Catalog{}),
		j.checkAge(introspect.Source{Location: "postgres://slow-clock"}, old),
		new(job).checkAge(snapshot, old),
	); err != nil {
		t.Error(err)
	}
}

func TestAnInterruptWhileJudgingGivesNoReport(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	_, err := newRunner(t, "").Run(ctx, drifted, func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
		interrupt(errors.New("interrupted"))
		return diff.Compare(source, target, options)
	})
	wantError(t, err, "interrupted")
}

func TestABaselineAcceptsWhatItWasUpdatedWith(t *testing.T) {
	runner := newRunner(t, "baseline = 'b.toml'")
	runner.Flags = Flags{UpdateBaseline: true, Settings: config.Settings{Tables: []string{"a"}}}
	wantLosses(t, runner)

	runner.Flags = Flags{}
	wantLosses(t, runner, "b")
}

const fleetOfThree = `
pair.absent = { source = "postgres:absent.sql" }
pair.clean = { source = "postgres:source.sql", target = "postgres:source.sql" }
pair.drifted = { source = "postgres:source.sql", target = "postgres:ddl", exclude = ["a"] }`

func TestAPairThatFailsHidesNoOther(t *testing.T) {
	runner := newRunner(t, fleetOfThree)
	fleet, err := runner.RunFleet(t.Context(), runner.Config.PairNames(), true)
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, report := range fleet.Reports {
		got = append(got, fmt.Sprintf("%s: %d errors, checked: %t", report.Name, report.Summary.Error, report.Error == ""))
	}
	want := []string{"absent: 0 errors, checked: false", "clean: 0 errors, checked: true", "drifted: 1 errors, checked: true"}
	if !slices.Equal(got, want) {
		t.Errorf("the reports are %q", got)
	}
	wantError(t, errors.Join(fleet.Failures...), "pair absent: ")
}

func TestAFleetIsNotWrittenOverAnyPairsInput(t *testing.T) {
	runner := newRunner(t, fleetOfThree)
	runner.Output.Path = "ddl/V1.sql"
	if _, err := runner.RunFleet(t.Context(), runner.Config.PairNames(), true); !errors.Is(err, errOverwrite) {
		t.Errorf("the error is %v", err)
	}
}

func TestOutputChecks(t *testing.T) {
	newRunner(t, "")
	writeFile(t, "ddl/notes.txt", "")

	tests := []struct {
		name    string
		err     error
		refused bool
	}{
		{"another spelling", Output{Path: "./source.sql"}.CheckFiles("other.sql", "oracle:source.sql"), true},
		{"a new file", Output{Path: "new.sql"}.CheckFiles("new.sql"), false},
		{"standard output", Output{Path: "-"}.CheckFiles("-"), false},
		{"a script in a folder", Output{Path: "ddl/V1.sql"}.CheckScripts("mysql:ddl"), true},
		{"no script in a folder", Output{Path: "ddl/notes.txt"}.CheckScripts("mysql:ddl"), false},
		{"a baseline yet to be written", Output{Path: "./b.toml"}.CheckBaselines("b.toml"), true},
		{"a baseline on standard output", Output{}.CheckBaselines("-"), true},
		{"no baseline and no file", Output{}.CheckBaselines(""), false},
	}
	for _, test := range tests {
		if refused := test.err != nil; refused != test.refused {
			t.Errorf("%s: %v", test.name, test.err)
		}
	}
}

func TestReadScopedTakesOnlyTheFlags(t *testing.T) {
	runner := newRunner(t, "exclude = ['b']")
	runner.Flags.Settings = config.Settings{Schemas: []string{"SHOP"}, Exclude: []string{"a"}}
	read, err := runner.ReadScoped(t.Context(), drifted.Source)
	if err != nil || len(read.Tables) != 1 || read.Tables[0].Name != "b" {
		t.Fatalf("got %+v, %v", read, err)
	}

	for name, want := range map[schema.Name]bool{
		{Schema: "shop", Name: "a"}: false,
		{Schema: "shop", Name: "c"}: true,
		{Schema: "hr", Name: "c"}:   false,
		{Name: "c"}:                 true,
		{Schema: "hr"}:              true,
	} {
		if got := catalog.Covers(read.Scopes)(name); got != want {
			t.Errorf("Covers(%v) = %t", name, got)
		}
	}

	runner.Flags.Settings.Exclude = []string{"*"}
	_, err = runner.ReadScoped(t.Context(), drifted.Source)
	wantError(t, err, "is in scope")
}
