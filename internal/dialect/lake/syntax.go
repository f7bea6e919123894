package lake

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var sparkSyntax = &ddl.Syntax{Backticks: true, DoubleQuotedText: true, TableOption: tableOption, Habits: change.Habits{CaseBlindColumns: true, SettleTable: dialect.KeyToLayout},
	Type: func(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = fromSpark(p, spec) }}

var flinkSyntax = &ddl.Syntax{Backticks: true, ModifyRestates: true, TableOption: tableOption, Habits: change.Habits{SettleTable: dialect.KeyToLayout},
	Type: func(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = fromFlink(p, spec) }}

func tableOption(p *ddl.Parser, t *schema.Table) bool {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	if !p.Accept("PARTITIONED", "BY") {
		return false
	}
	p.List(func() {
		t.Layout.PartitionBy = append(t.Layout.PartitionBy, schema.IndexPart{Expression: ddl.Join(p.SkipItem())})
	})
	return true
}
