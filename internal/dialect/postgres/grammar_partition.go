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
	p.Table = p.QualifiedName()
	p.SkipGroup() // the partition's own defaults and constraints

	part := readPartitionBound(p)
	part.Unlogged = d.Table.Unlogged
	if p.Accept("PARTITION", "BY") {
		part.Sub = p.PartitionKey()
	}

	p.EmitOptional(change.Attach{Child: child, Partition: part, Create: true}, d.Optional)
	d.Finished = true
	return true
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
