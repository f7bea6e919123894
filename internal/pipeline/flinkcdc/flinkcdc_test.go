package flinkcdc_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/flinkcdc"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	shopTable = "CREATE TABLE shop.t_1 (id int PRIMARY KEY, name varchar(9), tags set('a'));"
	toKafka   = "source: {}\nsink: {type: kafka}\n"
	toDoris   = "source: {}\nsink: {type: doris}\n"
)

func withFile(t *testing.T, text, settings string) pipeline.Input {
	return pipeline.Input{
		Source:   pipelinetest.Side(t, schema.MySQL, shopTable),
		Files:    []pipeline.File{{Name: "p.yaml", Text: text}},
		Settings: pipelinetest.Settings(settings),
	}
}

func routeOf(t *testing.T, text, settings string) pipeline.Route {
	t.Helper()
	in := withFile(t, text, settings)
	return pipelinetest.Build(t, flinkcdc.Product, in).Route(in.Source.Catalog.Tables[0])
}

func TestSelection(t *testing.T) {
	if route := routeOf(t, "source: {tables: [shop.u, shop.t_\\d]}\nsink: {}", ""); !route.Stages[0].Passes {
		t.Error("a listed table is not captured")
	}
	if route := routeOf(t, toDoris, "tables=shop.u"); route.Stages[0].Passes {
		t.Error("an unlisted table is captured")
	}
	if route := routeOf(t, toDoris, "tables.exclude=shop.*"); !route.Excluded {
		t.Error("an excluded table is not")
	}
}

func TestRoutes(t *testing.T) {
	const text = toDoris + `route:
  - {source-table: shop.other, sink-table: ods.other}
  - {source-table: 'shop.t_(\d)', sink-table: ods.part$1}
  - {source-table: 'shop.\.*', sink-table: lake.raw.old_<>, replace-symbol: <>}
  - {source-table: shop.t_1, sink-table: bare}
`
	for settings, want := range map[string]string{"": "ods.part1 raw.old_t_1 bare", "route-mode=first_match": "ods.part1"} {
		var targets []string
		for _, delivery := range routeOf(t, text, settings).Deliveries {
			targets = append(targets, delivery.Target.String())
		}
		if got := strings.Join(targets, " "); got != want {
			t.Errorf("%q: got %s, want %s", settings, got, want)
		}
	}
}

func TestProjection(t *testing.T) {
	route := routeOf(t, toDoris+"transform:\n  - source-table: shop.t_1\n    primary-keys: key, shard\n"+
		"    projection: id AS `key`, CONCAT(name, ',') AS loud, __table_name__ AS shard\n", "")

	delivery := route.Deliveries[0]
	want := []pipeline.ColumnMap{{Target: "key", Source: "id"}, {Target: "loud", Uses: []string{"name"}}, {Target: "shard"}}
	if !reflect.DeepEqual(delivery.Columns, want) {
		t.Errorf("the columns are %+v", delivery.Columns)
	}
	if !slices.Equal(route.Key, []string{"id"}) || !slices.Equal(delivery.Key, []string{"key", "shard"}) {
		t.Errorf("the keys are %q and %q", route.Key, delivery.Key)
	}
	if route.Omitted("ID") || !route.Omitted("tags") {
		t.Error("the wrong columns are omitted")
	}
	if got := pipelinetest.Variants(route.Problems); got != "computed-column" {
		t.Errorf("the problems are %q", got)
	}
}

func TestProjectionWithAStarKeepsTheOriginals(t *testing.T) {
	route := routeOf(t, toDoris+`transform: [{source-table: shop.t_1, projection: '\*, id AS copy, 1 AS name'}]`, "")
	want := []pipeline.ColumnMap{{Target: "copy"}, {Target: "name", Uses: []string{"name"}}}
	if got := route.Deliveries[0].Columns; !reflect.DeepEqual(got, want) || route.Omitted("tags") {
		t.Errorf("the columns are %+v", got)
	}
}

func TestStarRocksHasNoSets(t *testing.T) {
	for text, want := range map[string]string{toKafka: "", "source: {}\nsink: {type: StarRocks}": "sink-type"} {
		if got := pipelinetest.Variants(routeOf(t, text, "").Problems); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestStaleNameIsReportedOnce(t *testing.T) {
	in := withFile(t, toDoris+"route: [{source-table: shop.gone, sink-table: a.b}]", "tables=shop.gone")
	if got := pipelinetest.Build(t, flinkcdc.Product, in).Problems; len(got) != 1 || got[0].Object != "source.tables" {
		t.Errorf("got %+v", got)
	}
}

func TestRefusals(t *testing.T) {
	tests := []struct{ text, settings, want string }{
		{text: "source: {type: oracle}\nsink: {}", want: "p.yaml: its source is of type oracle"},
		{text: toDoris + "route: [{source-table: a.b}]", want: "p.yaml: line 3: source-table or sink-table is missing"},
		{text: "source:\n\ttype: mysql\nsink: {}", want: "p.yaml:2: this is not a Flink CDC pipeline in valid YAML"},
		{text: toDoris, settings: "schema.change.behavior=x", want: `schema.change.behavior cannot be "x"`},
	}
	for _, test := range tests {
		pipelinetest.WantError(t, flinkcdc.Product, withFile(t, test.text, test.settings), test.want)
	}
}

func TestHandle(t *testing.T) {
	const behavior = "schema.change.behavior="
	tests := []struct {
		sink, settings string
		kind           pipeline.ChangeKind
		want           pipeline.Handling
		keepsOld       bool
	}{
		{kind: pipeline.Index, want: pipeline.Ignored},
		{kind: pipeline.DropColumn, want: pipeline.Carried, keepsOld: true},
		{kind: pipeline.DropColumn, settings: "version=3.1", want: pipeline.Carried},
		{kind: pipeline.DropColumn, settings: "version=3.10", want: pipeline.Carried, keepsOld: true},
		{kind: pipeline.DropColumn, settings: "exclude.schema.changes=drop", want: pipeline.Ignored},
		{kind: pipeline.DropColumn, settings: "include.schema.changes=add.column", want: pipeline.Ignored},
		{kind: pipeline.AddColumn, settings: "schema-change.enabled=false", want: pipeline.Ignored},
		{kind: pipeline.AddColumn, settings: behavior + "exception", want: pipeline.Breaks},
		{kind: pipeline.CreateTable, settings: behavior + "exception", want: pipeline.Carried},
		{kind: pipeline.Truncate, want: pipeline.Ignored},
		{kind: pipeline.Truncate, settings: behavior + "evolve", want: pipeline.Carried},
		{kind: pipeline.Truncate, sink: "iceberg", settings: behavior + "evolve", want: pipeline.Breaks},
		{kind: pipeline.Truncate, sink: "iceberg", settings: behavior + "try_evolve", want: pipeline.Ignored},
		{kind: pipeline.Retype, sink: "starrocks", settings: "version=3.5", want: pipeline.Breaks},
		{kind: pipeline.Retype, sink: "starrocks", settings: "version=3.6", want: pipeline.Carried, keepsOld: true},
	}
	for _, test := range tests {
		in := withFile(t, "source: {}\nsink: {type: "+cmp.Or(test.sink, "doris")+"}", test.settings)
		got := pipelinetest.Build(t, flinkcdc.Product, in).Handle(pipeline.Event{Kind: test.kind})
		if got.Handling != test.want || got.KeepsOld != test.keepsOld {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestNarrows(t *testing.T) {
	tests := []struct {
		engine                 schema.Engine
		column, settings, want string
	}{
		{engine: schema.MySQL, column: "tinyint(1)", want: "treat-tinyint1-as-boolean.enabled"},
		{engine: schema.MySQL, column: "tinyint(1)", settings: "treat-tinyint1-as-boolean.enabled=false"},
		{engine: schema.MySQL, column: "bigint unsigned"},
		{engine: schema.MySQL, column: "decimal(65,0)"},
		{engine: schema.Oracle, column: "NUMBER", want: "its type DECIMAL(38, 19)"},
		{engine: schema.Postgres, column: "numeric(38,2)"},
		{engine: schema.Postgres, column: "numeric", settings: "debezium.decimal.handling.mode=string"},
	}
	for _, test := range tests {
		source := pipelinetest.Side(t, test.engine, "CREATE TABLE t (id int);")
		built := pipelinetest.Build(t, flinkcdc.Product, pipeline.Input{Source: source, Settings: pipelinetest.Settings(test.settings)})
		narrowing, narrows := built.Route(source.Catalog.Tables[0]).Narrows(pipelinetest.Column(t, test.engine, test.column))
		if narrows != (test.want != "") || narrows && narrowing.Setting != test.want {
			t.Errorf("%+v: got %q, %t", test, narrowing.Setting, narrows)
		}
	}
}

func FuzzFlinkPipeline(f *testing.F) {
	head := pipeline.File{Name: "p.yaml", Text: "source:\n  password: " + pipelinetest.Password + "\n"}
	pipelinetest.FuzzFile(f, schema.MySQL, head, `  type: mysql
  tables: shop.\.*
sink: {type: starrocks}
route: [{source-table: '(\.*).(t|u)', sink-table: shop.$2}]
transform: [{source-table: shop.t, projection: '\*, UPPER(name) AS n', primary-keys: id, filter: id > 0}]
`)
}
