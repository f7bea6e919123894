package oracle

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func TestDeclaredType(t *testing.T) {
	for want, row := range map[string]columnRow{
		"NUMBER":            {DataType: "NUMBER", DataLength: "22"},
		"NUMBER(*,0)":       {DataType: "NUMBER", DataScale: "0"},
		"NUMBER(12,2)":      {DataType: "NUMBER", DataPrecision: "12", DataScale: "2"},
		"FLOAT(126)":        {DataType: "FLOAT"},
		"VARCHAR2(20 CHAR)": {DataType: "VARCHAR2", DataLength: "80", CharLength: "20", CharUsed: "C"},
		"CHAR(1 BYTE)":      {DataType: "CHAR", CharLength: "0", CharUsed: "B"},
		"NVARCHAR2(5)":      {DataType: "NVARCHAR2", DataLength: "10", CharLength: "5"},
		"RAW(16)":           {DataType: "RAW", DataLength: "16"},
		"REF PERSON":        {DataType: "PERSON", DataTypeMod: "REF"},
		`"Point"`:           {DataType: "Point"},
	} {
		if got := row.declaredType(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestColumnOrder(t *testing.T) {
	rows := []columnRow{
		{ColumnName: "INVISIBLE", SegmentColumnID: "1", HiddenColumn: "YES", UserGenerated: "YES"},
		{ColumnName: "SYS_C00002_26030109:30:00$", SegmentColumnID: "2", HiddenColumn: "YES", UserGenerated: "NO"},
		{ColumnName: "LONG_ONE", ColumnID: "1", SegmentColumnID: "4", UserGenerated: "YES"},
		{ColumnName: "PLAIN", ColumnID: "2", SegmentColumnID: "3", UserGenerated: "YES"},
		{ColumnName: "VIRTUAL", ColumnID: "3", UserGenerated: "YES"},
		{ColumnName: "SYS_NC00006$", HiddenColumn: "YES", UserGenerated: "NO"},
	}
	for i := range rows {
		rows[i].DataType = "DATE"
	}
	r := &reader{catalog: &schema.Catalog{}, types: live.Types{Syntax: oracleDialect.Syntax}}
	table := &schema.Table{}
	r.setColumns(table, rows)

	if got := catalog.ColumnNames(table); !slices.Equal(got, []string{"LONG_ONE", "PLAIN", "VIRTUAL", "INVISIBLE"}) {
		t.Errorf("the columns are %q", got)
	}
	if !slices.Equal(table.StoredOrder, []string{"INVISIBLE", "SYS_C00002$", "PLAIN", "VIRTUAL", "LONG_ONE"}) {
		t.Errorf("the stored order is %q", table.StoredOrder)
	}
	if !slices.Equal(table.Unused, []string{"SYS_C00002$"}) {
		t.Errorf("the unused columns are %q", table.Unused)
	}
}
