package all_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/all"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	connectorJSON = `{"connector.class": "io.debezium.connector.mysql.MySqlConnector"}`
	flinkYAML     = "source: {type: mysql}\nsink: {type: doris}\n"
)

var files = fstest.MapFS{
	"c.json":              {Data: []byte(connectorJSON)},
	"job/p.yaml":          {Data: []byte(flinkYAML)},
	"job/.old.yaml":       {Data: []byte(flinkYAML)},
	"job/notes.txt":       {Data: []byte("notes")},
	"home/dirprm/rep.prm": {Data: []byte("REPLICAT rep\nMAP shop.t, TARGET shop.t;\n")},
}

func load(t *testing.T, engine schema.Engine, inputs, settings string) (*pipeline.Pipeline, error) {
	source := pipelinetest.Side(t, engine, "CREATE TABLE shop.t (id int PRIMARY KEY);")
	return all.Load(strings.Fields(inputs), pipeline.Input{FS: files, Settings: pipelinetest.Settings(settings), Source: source})
}

func TestLoadFindsTheProduct(t *testing.T) {
	tests := map[string]string{
		"":                "",
		"DataSail":        "datasail",
		"c.json":          "debezium",
		"debezium c.json": "debezium",
		"job":             "flink-cdc",
		"home":            "goldengate",
	}
	for inputs, want := range tests {
		loaded, err := load(t, schema.MySQL, inputs, "")
		if err != nil {
			t.Fatalf("%q: %v", inputs, err)
		}
		if loaded.Kind != want {
			t.Errorf("%q: got %q, want %q", inputs, loaded.Kind, want)
		}
		if loaded.OwnsTable == nil || loaded.NameKey == nil || loaded.Online != nil {
			t.Errorf("%q: the defaults are wrong", inputs)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	tests := []struct{ inputs, settings, want string }{
		{inputs: "debezum", want: "debezum is neither a file nor a kind of pipeline (aws-dms, datasail, debezium, "},
		{inputs: "c.json job", want: "job is for flink-cdc, and an earlier --pipeline is for debezium"},
		{inputs: "job/notes.txt", want: "GoldenGate parameter, DEFGEN or GGSCI files"},
		{settings: "Mode=sharded", want: "--set Mode needs a pipeline; give --pipeline"},
		{inputs: "datasail", settings: "mod=sharded", want: "datasail has no setting mod (it has mode, "},
		{inputs: "datasail", settings: "MODE=x", want: `mode cannot be "x"`},
		{settings: "online-ddl=x", want: `online-ddl cannot be "x"; use gh-ost, pt-osc`},
	}
	for _, test := range tests {
		_, err := load(t, schema.MySQL, test.inputs, test.settings)
		if err == nil {
			t.Fatalf("%+v is accepted", test)
		}
		if got := option.WithFlags(err); !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q in it", got, test.want)
		}
		if strings.Contains(err.Error(), "--") {
			t.Errorf("the library names a flag: %v", err)
		}
	}
}

func TestOnlineTools(t *testing.T) {
	tables := pipelinetest.Side(t, schema.MySQL, `
		CREATE TABLE keyless (id int);
		CREATE TABLE child (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES child (id));`).Catalog.Tables
	tests := []struct {
		name, command string
		refuses       []string
	}{
		{
			name:    "gh-ost",
			command: `gh-ost <connection options> --database=<database> --table='it'\''s' --alter='ADD c int' --execute`,
			refuses: []string{"child", "keyless"},
		},
		{
			name:    "pt-osc",
			command: `pt-online-schema-change <connection options> --alter 'ADD c int' D=<database>,t='it'\''s' --execute`,
			refuses: []string{"keyless"},
		},
	}
	for _, test := range tests {
		loaded, err := load(t, schema.MySQL, "", "online-ddl="+test.name)
		if err != nil {
			t.Fatal(err)
		}
		if got := loaded.Online.Command(schema.Name{Name: "it's"}, "ADD c int"); got != test.command {
			t.Errorf("got %s", got)
		}
		for _, table := range tables {
			if why := loaded.Online.Refuses(table); (why != "") != slices.Contains(test.refuses, table.Name) {
				t.Errorf("%s on %s: %q", test.name, table.Name, why)
			}
		}

		if _, err := load(t, schema.Postgres, "", "online-ddl="+test.name); err == nil {
			t.Errorf("%s is accepted for PostgreSQL", test.name)
		}
	}
}
