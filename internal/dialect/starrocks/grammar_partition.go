package starrocks

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readPartitionExpressions reads a key by which partitions come into being as rows arrive.
func readPartitionExpressions(p *ddl.Parser) []schema.IndexPart {
	var parts []schema.IndexPart
	p.Each(func() {
		expression := ""
		if !p.Is("(") {
			expression = p.Next().Raw
		}
		if p.Is("(") {
			expression += "(" + ddl.Join(p.Group()) + ")"
		}
		parts = append(parts, schema.IndexPart{Expression: expression})
	})
	p.SkipGroup() // partitions that are made ahead of their rows
	return parts
}

// readPartitioning reads a RANGE or LIST key, and the partitions that the DDL lists.
func readPartitioning(p *ddl.Parser) *schema.Partitioning {
	method := p.Next().Text
	level, err := ddl.ParsePartitioning(p.Syntax, method+" ("+ddl.Join(p.Group())+")")
	if err != nil {
		p.Fail("the partition key: %v", err)
	}
	if !p.Is("(") {
		return level
	}

	list := p.Sub(p.Group())
	for !list.Done() {
		if list.AcceptAny("START", "FROM") {
			level.Partitions = append(level.Partitions, readPartitionBatch(list))
		} else {
			level.Partitions = append(level.Partitions, readNamedPartition(list, level.Method))
		}
		list.Accept(",")
	}
	return level
}

var batchStep = ddl.NewClauses("EVERY (...)", "INTERVAL <number> [YEAR|MONTH|WEEK|DAY|HOUR]")

// readPartitionBatch reads START (a) END (b) EVERY (n), whose partitions together are one range.
func readPartitionBatch(p *ddl.Parser) schema.Partition {
	var part schema.Partition
	part.From = p.Bound()
	p.AcceptAny("END", "TO")
	part.To = p.Bound()
	if !p.SkipClause(batchStep) {
		p.Expected("EVERY or INTERVAL")
	}
	return part
}

func readNamedPartition(p *ddl.Parser, method schema.PartitionMethod) schema.Partition {
	p.Expect("PARTITION")
	p.Accept("IF", "NOT", "EXISTS")
	name := p.Name()
	if p.AtItemEnd() && method == schema.ByList {
		return schema.Partition{Name: name, Default: true} // as Doris writes it
	}

	bound := strings.ReplaceAll(ddl.Join(p.SkipItem()), "MIN_VALUE", "MINVALUE")
	part, err := ddl.ParseBound(p.Syntax, bound)
	if err != nil {
		p.Fail("partition %s: %v", name, err)
	}
	part.Name = name
	return part
}

// readFixedRange reads the half-open range VALUES [("0"), ("100")).
func readFixedRange(p *ddl.Parser, part *schema.Partition) bool {
	if !p.Accept("VALUES", "[") {
		return false
	}
	part.From = p.Bound()
	p.Expect(",")
	part.To = p.Bound()
	p.Expect(")")
	return true
}
