package goldengate

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func TestDDLParameter(t *testing.T) {
	const alter = "alter table shop.orders add x number"
	tests := []struct {
		parameter, statement string
		want                 pipeline.Handling
	}{
		{parameter: "", statement: alter, want: pipeline.Ignored},
		{parameter: "DDL", statement: alter, want: pipeline.Carried},
		{parameter: "DDL INCLUDE MAPPED", statement: alter, want: pipeline.Carried},
		{parameter: "DDL INCLUDE UNMAPPED INCLUDE OTHER", statement: alter, want: pipeline.Ignored},
		{parameter: "DDL INCLUDE OBJNAME hr.*", statement: alter, want: pipeline.Ignored},
		{parameter: "DDL EXCLUDE OPTYPE ALTER\nINCLUDE ALL", statement: alter, want: pipeline.Ignored},
		{parameter: "DDL INCLUDE ALL EXCLUDE INSTR 'add x'", statement: alter, want: pipeline.Ignored},
		{parameter: "DDL INCLUDE OBJTYPE 'TABLE'", statement: alter, want: pipeline.Carried},
		{parameter: "DDL INCLUDE OBJTYPE 'TABLE'", statement: "CREATE UNIQUE INDEX x ON shop.orders (note)", want: pipeline.Ignored},
	}
	for _, test := range tests {
		built, table := site{files: parameters(extractAll+test.parameter, replicatAll)}.build(t)
		if got := built.Handle(pipeline.Event{Table: table, Statement: test.statement}); got.Handling != test.want {
			t.Errorf("%q: got %+v", test.parameter, got)
		}
	}
}

func TestVerdictWithoutDDL(t *testing.T) {
	truncate := pipeline.Event{Kind: pipeline.Truncate, Op: change.Truncate{}}
	addColumn := pipeline.Event{Kind: pipeline.AddColumn}
	tests := []struct {
		name      string
		files     map[string]string
		event     pipeline.Event
		want      pipeline.Handling
		wantDrain bool
	}{
		{name: "GETTRUNCATES", files: parameters("GETTRUNCATES\n"+extractAll, "GETTRUNCATES\n"+replicatAll), event: truncate, want: pipeline.Carried},
		{name: "on one side", files: parameters("GETTRUNCATES\n"+extractAll, replicatAll), event: truncate, want: pipeline.Ignored},
		{name: "a shadow table", files: parameters(extractAll), event: pipeline.Event{Shadow: "_ORDERS_GHO"}, want: pipeline.Breaks},
		{name: "by name", files: parameters(replicatAll), event: addColumn, want: pipeline.Ignored},
		{name: "by a file", files: parameters(replicatAll + "SOURCEDEFS a.def"), event: addColumn, want: pipeline.Ignored, wantDrain: true},
		{name: "by position", files: parameters(replicatAll + "ASSUMETARGETDEFS OVERRIDE"), event: addColumn, want: pipeline.Ignored, wantDrain: true},
	}
	for _, test := range tests {
		built, table := site{files: test.files}.build(t)
		test.event.Table = table
		if got := built.Handle(test.event); got.Handling != test.want || (got.Drain != "") != test.wantDrain {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}
