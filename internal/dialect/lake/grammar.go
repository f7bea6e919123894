package lake

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// lakeGrammar serves both Spark SQL and Flink SQL.
var lakeGrammar = ddl.Grammar{
	TableOption: readTableOption,
	Action:      readAction,
}

func readTableOption(p *ddl.Parser, d *ddl.TableDefinition) bool {
	t := d.Table
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}

	switch {
	case p.Accept("PARTITIONED", "BY"):
		p.List(func() {
			transform := schema.IndexPart{Expression: ddl.Join(p.SkipItem())}
			t.Layout.PartitionBy = append(t.Layout.PartitionBy, transform)
		})
	case p.AcceptAny("OPTIONS", "TBLPROPERTIES", "WITH"):
		readProperties(p.Sub(p.Group()), t)
	default:
		return false
	}
	return true
}

// readProperties finds the property that gives a Paimon table its key, which Spark SQL has no clause for.
func readProperties(list *ddl.Parser, t *schema.Table) {
	for !list.Done() {
		property := list.SkipItem()
		list.Accept(",")
		if len(property) < 2 || property[0].Text != "primary-key" {
			continue
		}

		key := schema.Constraint{Kind: schema.PrimaryKey}
		for column := range strings.SplitSeq(property[len(property)-1].Text, ",") {
			key.Columns = append(key.Columns, strings.TrimSpace(column))
		}
		t.Constraints = append(t.Constraints, key)
	}
}

func readAction(p *ddl.Parser) bool {
	if p.AtPartitionAction() && p.Ahead(2).Is("FIELD") {
		p.Fail("driftcheck does not follow a change of partition fields; read the table from its metadata")
	}
	return readIdentifierFields(p)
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
