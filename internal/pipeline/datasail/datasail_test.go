package datasail_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/datasail"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/schema"
)

// into gives a MySQL source, and a target that has a table of each of these table engines.
func into(t *testing.T, engine schema.Engine, settings string, storages ...string) pipeline.Input {
	targetDialect, err := dialects.For(engine)
	if err != nil {
		t.Fatal(err)
	}
	target := &schema.Catalog{Engine: engine}
	for _, storage := range storages {
		target.Tables = append(target.Tables, &schema.Table{Name: storage, Storage: storage})
	}

	return pipeline.Input{
		Source:   pipelinetest.Side(t, schema.MySQL, "CREATE TABLE t (id int PRIMARY KEY, n int);"),
		Target:   pipeline.Side{Catalog: target, Dialect: targetDialect},
		Settings: pipelinetest.Settings(settings),
	}
}

func TestPoliciesAndMatrix(t *testing.T) {
	tests := []struct {
		target   schema.Engine
		settings string
		kind     pipeline.ChangeKind
		want     pipeline.Handling
	}{
		{target: schema.StarRocks, kind: pipeline.AddColumn, want: pipeline.Carried},
		{target: schema.StarRocks, kind: pipeline.AddColumn, settings: "add-column=warn", want: pipeline.Ignored},
		{target: schema.StarRocks, kind: pipeline.DropColumn, want: pipeline.Ignored},
		{target: schema.StarRocks, kind: pipeline.DropColumn, settings: "drop-column=apply", want: pipeline.Carried},
		{target: schema.StarRocks, kind: pipeline.DropColumn, settings: "drop-column=apply mode=sharded", want: pipeline.Ignored},
		{target: schema.StarRocks, kind: pipeline.RenameColumn, settings: "rename-column=apply", want: pipeline.Ignored},
		{target: schema.StarRocks, kind: pipeline.RenameColumn, settings: "rename-column=fail", want: pipeline.Breaks},
		{target: schema.StarRocks, kind: pipeline.Index, want: pipeline.Ignored},
		{target: schema.Iceberg, kind: pipeline.AddColumn, want: pipeline.Carried},
		{target: schema.Iceberg, kind: pipeline.AddColumn, settings: "source=vedb", want: pipeline.Ignored},
	}
	for _, test := range tests {
		built := pipelinetest.Build(t, datasail.Product, into(t, test.target, test.settings))
		if got := built.Handle(pipeline.Event{Kind: test.kind}); got.Handling != test.want {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestLimitsOnNewColumns(t *testing.T) {
	tests := []struct {
		settings string
		op       change.AddColumn
		want     pipeline.Handling
	}{
		{want: pipeline.Carried},
		{op: change.AddColumn{Position: change.Position{After: "n"}}, want: pipeline.Carried},
		{op: change.AddColumn{Position: change.Position{After: "id"}}, want: pipeline.Breaks},
		{op: change.AddColumn{Position: change.Position{First: true}}, want: pipeline.Breaks},
		{op: change.AddColumn{Column: schema.Column{Generated: "n + 1"}}, want: pipeline.Ignored},
		{settings: "columns=fixed", want: pipeline.Ignored},
	}
	for _, test := range tests {
		in := into(t, schema.Paimon, test.settings)
		event := pipeline.Event{Kind: pipeline.AddColumn, Op: test.op, Table: in.Source.Catalog.Tables[0]}
		if got := pipelinetest.Build(t, datasail.Product, in).Handle(event); got.Handling != test.want {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

// Of the two editions, only CE applies a change of type by default.
func TestByteHouseEdition(t *testing.T) {
	tests := []struct {
		settings      string
		storages      []string
		isCE, assumed bool
	}{
		{assumed: true},
		{settings: "edition=ce", isCE: true},
		{storages: []string{"MergeTree"}, isCE: true},
		{storages: []string{"MergeTree", "CnchMergeTree"}},
		{storages: []string{"MergeTree"}, settings: "edition=cdw"},
	}
	for _, test := range tests {
		built := pipelinetest.Build(t, datasail.Product, into(t, schema.ByteHouse, test.settings, test.storages...))
		isCE := built.Handle(pipeline.Event{Kind: pipeline.Retype}).Handling == pipeline.Carried
		if isCE != test.isCE || (len(built.Caveats) > 0) != test.assumed {
			t.Errorf("%+v: CE is %t, with %+v", test, isCE, built.Caveats)
		}
	}
}

func TestPairOutsideTheMatrix(t *testing.T) {
	problems := pipelinetest.Build(t, datasail.Product, into(t, schema.Paimon, "mode=sharded")).Problems
	if len(problems) != 1 {
		t.Fatalf("got %+v", problems)
	}
	if got := problems[0]; got.Object != "mode=sharded" || got.Source != "MySQL" || got.Target != "Paimon" {
		t.Errorf("got %+v", got)
	}
}

func TestUnknownPolicy(t *testing.T) {
	pipelinetest.WantError(t, datasail.Product, into(t, schema.Doris, "add-column=yes"), "use apply, ignore, warn, fail")
}
