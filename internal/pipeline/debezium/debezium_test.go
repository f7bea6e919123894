package debezium_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/schema"
)

// build returns the pipeline for a source, with the source's first table.
func build(t *testing.T, engine schema.Engine, script, settings string) (*pipeline.Pipeline, *schema.Table) {
	t.Helper()
	in := pipeline.Input{Source: pipelinetest.Side(t, engine, script), Settings: pipelinetest.Settings(settings)}
	return pipelinetest.Build(t, debezium.Product, in), in.Source.Catalog.Tables[0]
}

const shopTable = "CREATE TABLE shop.t (id int PRIMARY KEY, note varchar(9));"

// fate is "excluded", "captured", or the name of the stage that blocks the table.
func fate(route pipeline.Route) string {
	switch {
	case route.Excluded:
		return "excluded"
	case route.Stages[0].Passes:
		return "captured"
	default:
		return route.Stages[0].Name
	}
}

func TestCapture(t *testing.T) {
	const script = shopTable + "CREATE TABLE shop.u (id int); CREATE PUBLICATION dbz_publication FOR TABLE shop.u;"
	tests := map[string]string{
		"":                          "captured",
		`table.include.list=shop.*`: "captured",
		"table.include.list=shop.u": "table.include.list",
		"table.exclude.list=shop.t": "excluded",
		"schema.exclude.list=shop":  "excluded",
		"schema.include.list=crm":   "excluded",
		"schema.include.list=crm table.include.list=shop.t":         "schema.include.list",
		"plugin.name=pgoutput":                                      "publication dbz_publication",
		"plugin.name=pgoutput publication.name=other":               "captured",
		"plugin.name=pgoutput publication.autocreate.mode=filtered": "captured",
	}
	for settings, want := range tests {
		built, table := build(t, schema.Postgres, script, settings)
		if got := fate(built.Route(table)); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}

func TestAnyConnectorMayCapture(t *testing.T) {
	in := withFile(t, `[{"connector.class": "CLASS", "table.include.list": "shop.u"},
		{"connector.class": "CLASS"}, {"connector.class": "CLASS", "table.exclude.list": "shop.t"}]`)
	if got := fate(pipelinetest.Build(t, debezium.Product, in).Route(in.Source.Catalog.Tables[0])); got != "captured" {
		t.Errorf("got %s", got)
	}
}

func TestColumnsAndKeys(t *testing.T) {
	built, table := build(t, schema.MySQL, shopTable, "column.include.list=shop.t.id")
	route := built.Route(table)
	if route.Omitted("id") || !route.Omitted("note") || !slices.Equal(route.Names, []string{"id"}) {
		t.Errorf("the columns are wrong: %+v", route)
	}

	// A key's columns are sent whatever the list says.
	built, table = build(t, schema.MySQL, shopTable, "column.include.list=shop.t.id message.key.columns=shop.u:x;(?:shop).t:id,note")
	route = built.Route(table)
	if !slices.Equal(route.Key, []string{"id", "note"}) || route.Omitted("note") {
		t.Errorf("the key is %q", route.Key)
	}
}

func TestProblemsOfSettings(t *testing.T) {
	tests := map[string]string{
		"table.include.list=shop.gone":    "table-absent",
		"message.key.columns=shop.gone:a": "table-absent",
		"table.include.list=${tables}":    "list-placeholder",
		"message.key.columns=${keys}":     "key-placeholder",
		"transforms=a,b transforms.a.type=io.debezium.transforms.ExtractNewRecordState": "transform",
		"skipped.operations=t":                        "",
		"skipped.operations=t,d":                      "skipped-operations",
		"snapshot.mode=initial_only":                  "snapshot-only",
		"log.mining.strategy=hybrid":                  "",
		"log.mining.strategy=hybrid lob.enabled=true": "hybrid-with-lobs",
	}
	for settings, want := range tests {
		built, _ := build(t, schema.Oracle, shopTable, settings)
		if got := pipelinetest.Variants(built.Problems); got != want {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	longName := strings.Repeat("n", 31)
	tests := []struct {
		engine                schema.Engine
		table, settings, want string
	}{
		{engine: schema.Oracle, table: "(c BFILE, d CLOB)", want: "bfile-column"},
		{engine: schema.Oracle, table: "(" + longName + " int)", want: "long-name"},
		{engine: schema.Oracle, table: "(" + longName[1:] + " int)"},
		{engine: schema.Oracle, table: "(" + longName + " int)", settings: "database.connection.adapter=xstream"},
		{engine: schema.Oracle, table: "(c int PRIMARY KEY) ORGANIZATION INDEX", want: "index-organized"},
		{engine: schema.Oracle, table: "(c LONG, d CLOB)", want: "column-type lobs-disabled"},
		{engine: schema.Oracle, table: "(d CLOB)", settings: "lob.enabled=true", want: "unchanged-lobs"},
		{engine: schema.Oracle, table: "(d CLOB)", settings: "column.exclude.list=shop.t.d"},
		{engine: schema.Postgres, table: "(c box, d inet, e tsvector, f bytea[])", want: "unknown-type"},
		{engine: schema.Postgres, table: "(c box)", settings: "include.unknown.datatypes=true"},
		{engine: schema.MySQL, table: "(" + longName + " longblob)"},
	}
	for _, test := range tests {
		built, table := build(t, test.engine, "CREATE TABLE shop.t "+test.table+";", test.settings)
		if got := pipelinetest.Variants(built.Route(table).Problems); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestNarrows(t *testing.T) {
	const double, connect = "decimal.handling.mode=double", "time.precision.mode=connect"
	tests := []struct {
		engine                 schema.Engine
		column, settings, want string
	}{
		{engine: schema.MySQL, column: "bigint unsigned", want: "bigint.unsigned.handling.mode=long"},
		{engine: schema.MySQL, column: "bigint unsigned", settings: "bigint.unsigned.handling.mode=precise"},
		{engine: schema.MySQL, column: "decimal(9,0)", settings: double, want: double},
		{engine: schema.Oracle, column: "NUMBER(18)", settings: double},
		{engine: schema.Oracle, column: "NUMBER(19)", settings: double, want: double},
		{engine: schema.Postgres, column: "timestamp(6)", settings: connect, want: connect},
		{engine: schema.Postgres, column: "timestamp(3)", settings: connect},
		{engine: schema.Postgres, column: "timestamptz", settings: connect},
	}
	for _, test := range tests {
		built, table := build(t, test.engine, shopTable, test.settings)
		narrowing, narrows := built.Route(table).Narrows(pipelinetest.Column(t, test.engine, test.column))
		if narrowing.Setting != test.want || narrows != (test.want != "") {
			t.Errorf("%+v: got %q, %t", test, narrowing.Setting, narrows)
		}
	}
}

func TestHandle(t *testing.T) {
	const (
		evolves      = "schema.evolution=basic"
		onlyCaptured = evolves + " schema.history.internal.store.only.captured.tables.ddl=true"
	)
	required := &schema.Column{Name: "c", NotNull: true}
	tests := []struct {
		settings string
		event    pipeline.Event
		want     pipeline.Handling
	}{
		{event: pipeline.Event{Kind: pipeline.AddColumn}, want: pipeline.Ignored},
		{event: pipeline.Event{Kind: pipeline.Retype, Unlogged: true}, want: pipeline.Breaks},
		{settings: evolves, event: pipeline.Event{Kind: pipeline.AddColumn}, want: pipeline.Carried},
		{settings: evolves, event: pipeline.Event{Kind: pipeline.AddColumn, New: required}, want: pipeline.Breaks},
		{settings: evolves, event: pipeline.Event{Kind: pipeline.DropColumn}, want: pipeline.Ignored},
		{settings: evolves, event: pipeline.Event{Kind: pipeline.Truncate}, want: pipeline.Ignored},
		{settings: onlyCaptured, event: pipeline.Event{Kind: pipeline.AddColumn, Shadow: "_t_gho"}, want: pipeline.Carried},
		{settings: onlyCaptured + " table.include.list=shop.t", event: pipeline.Event{Kind: pipeline.AddColumn, Shadow: "_t_gho"}, want: pipeline.Breaks},
	}
	for _, test := range tests {
		built, table := build(t, schema.MySQL, shopTable, test.settings)
		test.event.Table = table
		test.event.New = cmp.Or(test.event.New, &schema.Column{Name: "c"})
		if got := built.Handle(test.event); got.Handling != test.want {
			t.Errorf("%s under %q: got %+v", test.event.Kind, test.settings, got)
		}
	}
}

func TestOnlyTheOnlineCatalogNeedsAPause(t *testing.T) {
	for settings, pauses := range map[string]bool{"": true, "log.mining.strategy=redo_log_catalog": false} {
		built, table := build(t, schema.Oracle, shopTable, settings)
		if drain := built.Handle(pipeline.Event{Kind: pipeline.Retype, Table: table}).Drain; (drain != "") != pauses {
			t.Errorf("%q: the drain is %q", settings, drain)
		}

		pause := built.Procedure([]pipeline.Touched{{Before: table, After: table, Reshaped: true}}).Pause
		stopsWrites := len(pause) > 0 && pause[0].Kind == pipeline.StopWrites && slices.Equal(pause[0].Tables, []string{"T"})
		if stopsWrites != pauses {
			t.Errorf("%q: the pause is %+v", settings, pause)
		}
	}
}
