package mysqlreplication_test

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlreplication"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/schema"
)

func between(t *testing.T, target schema.Engine, settings string) pipeline.Input {
	const script = "CREATE TABLE t (id int PRIMARY KEY);"
	return pipeline.Input{
		Source:   pipelinetest.Side(t, schema.MySQL, script),
		Target:   pipelinetest.Side(t, target, script),
		Settings: pipelinetest.Settings(settings),
	}
}

func TestConvert(t *testing.T) {
	const both = "ALL_LOSSY,ALL_NON_LOSSY"
	tests := []struct {
		from, to, modes string
		mariaDB         bool
		// refused is how the refusal ends, and altered is a value that arrives changed.
		refused, altered string
	}{
		{from: "int", to: "int unsigned"},
		{from: "varchar(10)", to: "varbinary(40)"},
		{from: "int", to: "bigint", refused: "lacks ALL_NON_LOSSY"},
		{from: "int", to: "bigint", modes: "ALL_NON_LOSSY"},
		{from: "bigint", to: "int", modes: "ALL_NON_LOSSY", refused: "lacks ALL_LOSSY"},
		{from: "decimal(12,4)", to: "decimal(12,1)", refused: "lacks ALL_LOSSY"},
		{from: "decimal(5,1)", to: "double", refused: "lacks ALL_LOSSY"},
		{from: "float", to: "double", refused: "lacks ALL_NON_LOSSY"},
		{from: "varchar(100)", to: "tinytext", refused: "lacks ALL_NON_LOSSY"},
		{from: "int", to: "decimal(20,0)", modes: both, refused: "never convert to"},
		{from: "datetime", to: "datetime(6)", modes: both, refused: "never convert to"},
		{from: "enum('a','b')", to: "enum('a','b','c')"},
		{from: "enum('a','b')", to: "enum('a','x')", altered: "b"},
		{from: "char(5)", to: "varbinary(40)", modes: both, altered: "x"},
		{from: "smallint unsigned", to: "int unsigned", modes: both, altered: "65535"},
		{from: "smallint unsigned", to: "int unsigned", modes: both, mariaDB: true},
		{from: "smallint unsigned", to: "int", modes: both + ",ALL_UNSIGNED"},
		{from: "smallint", to: "int", modes: both + ",ALL_UNSIGNED", altered: "-1"},
		{from: "smallint", to: "int", modes: both + ",ALL_UNSIGNED,ALL_SIGNED"},
	}
	for _, test := range tests {
		target := schema.MySQL
		if test.mariaDB {
			target = schema.MariaDB
		}
		built := pipelinetest.Build(t, mysqlreplication.Product, between(t, target, "replica_type_conversions="+test.modes))
		got := built.Convert(pipelinetest.Column(t, schema.MySQL, test.from), pipelinetest.Column(t, target, test.to))

		refusedRightly := (got.Refused == "") == (test.refused == "") && strings.HasSuffix(got.Refused, test.refused)
		if !refusedRightly || got.Example != test.altered {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestConversionsComeFromTheSettingsOrTheReplica(t *testing.T) {
	tests := []struct {
		settings          string
		onReplica         *string
		converts, assumed bool
	}{
		{assumed: true},
		{onReplica: new("")},
		{onReplica: new("ALL_NON_LOSSY"), converts: true},
		{onReplica: new("ALL_NON_LOSSY"), settings: "replica_type_conversions="},
		{settings: "slave_type_conversions='all_non_lossy'", converts: true},
	}
	for i, test := range tests {
		in := between(t, schema.MySQL, test.settings)
		in.Target.Catalog.TypeConversions = test.onReplica
		built := pipelinetest.Build(t, mysqlreplication.Product, in)

		got := built.Convert(pipelinetest.Column(t, schema.MySQL, "int"), pipelinetest.Column(t, schema.MySQL, "bigint"))
		if (got.Refused == "") != test.converts || (len(built.Caveats) > 0) != test.assumed {
			t.Errorf("case %d: got %+v, with %+v", i, got, built.Caveats)
		}
	}
}

func TestStatementsFireTriggers(t *testing.T) {
	for format, want := range map[string]schema.State{"row": schema.Off, "mixed": schema.On} {
		built := pipelinetest.Build(t, mysqlreplication.Product, between(t, schema.MySQL, "binlog_format="+format))
		if built.Triggers != want || built.Server.BinlogFormat != strings.ToUpper(format) {
			t.Errorf("%s: triggers are %v, and the format is %s", format, built.Triggers, built.Server.BinlogFormat)
		}
	}
}

func TestRefusals(t *testing.T) {
	product := mysqlreplication.Product
	pipelinetest.WantError(t, product, between(t, schema.Postgres, ""), "needs mysql on both sides, and the target is postgres")
	pipelinetest.WantError(t, product, between(t, schema.MySQL, "replica_type_conversions=all"), `cannot be "all"`)
	pipelinetest.WantError(t, product, between(t, schema.MySQL, "binlog_row_image=half"), `cannot be "half"`)
}
