package postgres

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readPartitionOf reads a CREATE TABLE that makes a partition, which is a change to its parent.
func readPartitionOf(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if !p.Accept("PARTITION", "OF") {
		return false
	}
	child := p.Table
	parent := p.QualifiedName()
	var own []change.Op
	if p.Is("(") {
		own = readOwnItems(p.Sub(p.Group()))
	}
	p.Table = parent

	part := readPartitionBound(p)
	part.Unlogged = d.Table.Unlogged
	if p.Accept("PARTITION", "BY") {
		part.Sub = p.PartitionKey()
	}

	p.EmitOptional(change.Attach{Child: child, Partition: part, Create: true, Own: own}, d.Optional)
	d.Finished = true
	return true
}

// readOwnItems reads the defaults and constraints that a new partition has beside those of its parent.
func readOwnItems(p *ddl.Parser) []change.Op {
	p.Each(func() {
		if p.IsAny("CONSTRAINT", "CHECK", "UNIQUE", "PRIMARY", "FOREIGN", "NOT") || p.Is("EXCLUDE", "(") || p.Is("EXCLUDE", "USING") {
			p.AddAction()
		} else {
			readOwnColumn(p)
		}
	})
	expectEnd(p)

	var own []change.Op
	for _, c := range p.Changes() {
		own = append(own, c.Op)
	}
	return own
}

func readOwnColumn(p *ddl.Parser) {
	column := ddl.ColumnDefinition{Table: &schema.Table{}}
	column.Name = p.Name()
	p.Accept("WITH", "OPTIONS")
	for more := true; more; {
		more = p.ColumnOption(&column)
	}

	op := change.AlterColumn{Name: column.Name}
	if column.StatesDefault {
		op.Default = &column.Default
	}
	if column.Generated != "" {
		op.Generated = &column.Generated
	}
	if column.NotNull {
		op.NotNull = &column.NotNull
	}
	p.Emit(op)
	for _, constraint := range column.Table.Constraints {
		p.Emit(change.AddConstraint{Constraint: constraint})
	}
}

func readPartitionBound(p *ddl.Parser) schema.Partition {
	if p.Accept("DEFAULT") {
		return schema.Partition{Default: true}
	}
	var part schema.Partition
	if !readForValues(p, &part) {
		p.Expected("FOR VALUES")
	}
	return part
}

func readForValues(p *ddl.Parser, part *schema.Partition) bool {
	if !p.Accept("FOR", "VALUES") {
		return false
	}

	switch {
	case p.Accept("IN"):
		p.ListValues(part)
	case p.Accept("WITH"):
		p.List(func() {
			if p.Next().Is("MODULUS") {
				part.Modulus = p.Int()
			} else {
				part.Remainder = p.Int()
			}
		})
	default:
		p.Expect("FROM")
		part.From = p.Bound()
		p.Expect("TO")
		part.To = p.Bound()
	}
	return true
}
