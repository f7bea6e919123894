package lake

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// lakeGrammar serves both Spark SQL and Flink SQL.
var lakeGrammar = ddl.Grammar{
	TableOption: readPartitionedBy,
	Action:      readIdentifierFields,
}

func readPartitionedBy(p *ddl.Parser, d *ddl.TableDefinition) bool {
	t := d.Table
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	if !p.Accept("PARTITIONED", "BY") {
		return false
	}

	p.List(func() {
		transform := schema.IndexPart{Expression: ddl.Join(p.SkipItem())}
		t.Layout.PartitionBy = append(t.Layout.PartitionBy, transform)
	})
	return true
}

// readIdentifierFields reads the action that gives an Iceberg table its key.
func readIdentifierFields(p *ddl.Parser) bool {
	if !p.Accept("SET", "IDENTIFIER", "FIELDS") {
		return false
	}
	key := schema.Constraint{Kind: schema.PrimaryKey}
	p.Each(func() { key.Columns = append(key.Columns, p.Name()) })
	p.Emit(change.AddConstraint{Constraint: key})
	return true
}
