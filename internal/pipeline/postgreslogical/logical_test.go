package postgreslogical_test

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/internal/pipeline/postgreslogical"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	plainTable  = "CREATE TABLE t (id int PRIMARY KEY, a int, b int);"
	partitioned = "CREATE TABLE t (id int PRIMARY KEY, a int, b int) PARTITION BY RANGE (id);" +
		"CREATE TABLE t_low PARTITION OF t FOR VALUES FROM (0) TO (9);"
	publish = "CREATE PUBLICATION p FOR TABLE "
)

func intoPlainTable(t *testing.T, source, settings string) pipeline.Input {
	return pipeline.Input{
		Source:   pipelinetest.Side(t, schema.Postgres, source),
		Target:   pipelinetest.Side(t, schema.Postgres, plainTable),
		Settings: pipelinetest.Settings(settings),
	}
}

// build returns the pipeline for a source, with the source's first table.
func build(t *testing.T, source, settings string) (*pipeline.Pipeline, *schema.Table) {
	t.Helper()
	in := intoPlainTable(t, source, settings)
	return pipelinetest.Build(t, postgreslogical.Product, in), in.Source.Catalog.Tables[0]
}

func TestRoute(t *testing.T) {
	const insertsOnly = plainTable + publish + "t WITH (publish = 'insert');"
	tests := []struct {
		source, settings     string
		blocked, insertsOnly bool
		problems             string
	}{
		{source: plainTable},
		{source: plainTable + "CREATE PUBLICATION p;", blocked: true, insertsOnly: true},
		{source: insertsOnly, insertsOnly: true, problems: "operations-omitted"},
		{source: insertsOnly + "CREATE PUBLICATION q FOR ALL TABLES;", problems: "operations-omitted"},
		{source: insertsOnly + "CREATE PUBLICATION q FOR ALL TABLES;", settings: "publication=q"},
		{source: plainTable + publish + "t (id, a);", problems: "column-not-listed"},
		{source: plainTable + publish + "t (a, b);", problems: "identity-not-listed column-not-listed"},
		{source: plainTable + publish + "t WHERE (id > 0);"},
		{source: plainTable + publish + "t WHERE (a > 0);", problems: "filter-off-identity"},
		{source: plainTable + publish + "t (id, a, b); ALTER TABLE t REPLICA IDENTITY FULL;", problems: "list-with-full-identity"},
		{source: partitioned + publish + "t_low;", problems: "partition-absent"},
		{source: partitioned + publish + "t WITH (publish_via_partition_root = true);"},
		{source: partitioned, settings: "publish_via_partition_root=on"},
	}
	for _, test := range tests {
		built, table := build(t, test.source, test.settings)
		route := built.Route(table)
		if route.Stages[0].Passes == test.blocked || route.InsertsOnly != test.insertsOnly {
			t.Errorf("%s: got %+v", test.source, route)
		}
		if got := pipelinetest.Variants(slices.Concat(built.Problems, route.Problems)); got != test.problems {
			t.Errorf("%s: got %q, want %q", test.source, got, test.problems)
		}
	}
}

func TestUnknownPublication(t *testing.T) {
	in := intoPlainTable(t, plainTable+publish+"t;", "publication=p,other")
	pipelinetest.WantError(t, postgreslogical.Product, in, "the source has no publication other")
}

func nameOutcome(conversion pipeline.Conversion) string {
	switch {
	case conversion.Refused != "":
		return "refused"
	case conversion.Altered != "":
		return "altered"
	case conversion.Silently != "":
		return "in part"
	case conversion.Parses:
		return "parses"
	default:
		return ""
	}
}

func TestConvert(t *testing.T) {
	tests := []struct{ from, to, settings, want string }{
		{from: "int", to: "bigint"},
		{from: "int", to: "bigint", settings: "binary=true", want: "refused"},
		{from: "varchar(9)", to: "text", settings: "binary=true"},
		{from: "boolean", to: "int", want: "refused"},
		{from: "boolean[]", to: "int[]", want: "refused"},
		{from: "money", to: "numeric", want: "refused"},
		{from: "money", to: "money"},
		{from: "int[]", to: "jsonb", want: "refused"},
		{from: "bit(3)", to: "int", want: "altered"},
		{from: "uuid", to: "bytea", want: "altered"},
		{from: "timestamp", to: "time", want: "in part"},
		{from: "bytea", to: "text", want: "in part"},
		{from: "bytea", to: "varchar(9)"},
		{from: "int", to: "jsonb", want: "parses"},
		{from: "date", to: "bytea", want: "parses"},
		{from: "text", to: "bytea"},
	}
	for _, test := range tests {
		built, _ := build(t, plainTable, test.settings)
		conversion := built.Convert(pipelinetest.Column(t, schema.Postgres, test.from), pipelinetest.Column(t, schema.Postgres, test.to))
		if got := nameOutcome(conversion); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestHandle(t *testing.T) {
	built, table := build(t, plainTable+publish+"t (id, a);", "")
	tests := []struct {
		event pipeline.Event
		want  pipeline.Handling
	}{
		{event: pipeline.Event{Kind: pipeline.Truncate}, want: pipeline.Carried},
		{event: pipeline.Event{Kind: pipeline.DropColumn, Op: change.DropColumn{Name: "a"}}, want: pipeline.Breaks},
		{event: pipeline.Event{Kind: pipeline.DropColumn, Op: change.DropColumn{Name: "b"}}, want: pipeline.Ignored},
	}
	for _, test := range tests {
		test.event.Table = table
		if got := built.Handle(test.event); got.Handling != test.want {
			t.Errorf("%+v: got %+v", test.event.Op, got)
		}
	}
}

func TestNewTableIsPublishedAndRefreshed(t *testing.T) {
	for settings, name := range map[string]string{"": "<subscription>", "subscription=Shop": `"Shop"`} {
		built, table := build(t, plainTable+publish+"t;", settings)
		if got := built.Procedure([]pipeline.Touched{{Before: table, After: table}}); got.Loads || len(got.Adjust) > 0 {
			t.Errorf("an old table gets %+v", got)
		}

		got := built.Procedure([]pipeline.Touched{{After: &schema.Table{Name: "u"}}})
		if !got.Loads || len(got.Adjust) != 2 || got.Adjust[0].Op == nil {
			t.Fatalf("a new table gets %+v", got)
		}
		refresh := got.Adjust[1]
		if refresh.Run != "ALTER SUBSCRIPTION "+name+" REFRESH PUBLICATION" || refresh.Incomplete != (settings == "") {
			t.Errorf("got %+v", refresh)
		}
	}
}
