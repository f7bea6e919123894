package lake

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	sparkGrammar = ddl.Grammar{TableOption: readPartitionedBy, Action: readAction}
	flinkGrammar = ddl.Grammar{TableOption: readPaimonOption, Action: readAction}
)

func layoutOf(t *schema.Table) *schema.Layout {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	return t.Layout
}

func readPartitionedBy(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if !p.Accept("PARTITIONED", "BY") {
		return false
	}
	layout := layoutOf(d.Table)
	p.List(func() {
		transform := schema.IndexPart{Expression: ddl.Join(p.SkipItem())}
		layout.PartitionBy = append(layout.PartitionBy, transform)
	})
	return true
}

func readPaimonOption(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if !p.AcceptAny("OPTIONS", "TBLPROPERTIES", "WITH") {
		return readPartitionedBy(p, d)
	}
	readProperties(p.Sub(p.Group()), d.Table)
	return true
}

// readProperties finds the properties that give a Paimon table its key, and say how rows with one key are merged.
func readProperties(list *ddl.Parser, t *schema.Table) {
	properties := map[string]string{}
	for !list.Done() {
		if property := list.SkipItem(); len(property) > 1 {
			properties[property[0].Text] = property[len(property)-1].Text
		}
		if !list.Done() {
			list.Expect(",")
		}
	}

	if columns := properties["primary-key"]; columns != "" {
		key := schema.Constraint{Kind: schema.PrimaryKey}
		for column := range strings.SplitSeq(columns, ",") {
			key.Columns = append(key.Columns, strings.TrimSpace(column))
		}
		t.Constraints = append(t.Constraints, key)
	}
	ApplyPaimonOptions(properties, t.PrimaryKey() != nil, layoutOf(t))
}

func readAction(p *ddl.Parser) bool {
	if p.AtPartitionAction() && p.Ahead(2).Is("FIELD") {
		p.Fail("driftcheck does not follow a change of partition fields; read the table from its metadata")
	}
	// Partitions come and go with the rows, so the shared grammar must not see the actions on them.
	return p.SkipClause(noBearing.Clauses.Action) || readIdentifierFields(p)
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
