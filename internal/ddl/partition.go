package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Partitioning reads what follows PARTITION BY.
func (p *Parser) Partitioning() *schema.Partitioning {
	top := p.PartitionKey()
	for more := true; more; {
		more = p.partitioningClause(top)
	}
	if p.Is("(") {
		top.Partitions = p.partitionList()
	}

	describeSubpartitions(top)
	countHashPartitions(top)
	if top.Template != nil {
		countHashPartitions(top.Template)
	}
	return top
}

// partitioningClause reads a clause between a partition key and the partitions, and reports whether it did.
func (p *Parser) partitioningClause(top *schema.Partitioning) bool {
	template := top.Template
	switch {
	case p.Syntax.Grammar.PartitioningClause.reads(p, top):
	case p.Accept("INTERVAL"):
		top.Interval = Join(p.Group())
	case p.Accept("PARTITIONS"):
		top.Count = p.partitionCount()
	case p.Accept("SUBPARTITION", "BY"):
		top.Template = p.PartitionKey()
	case template == nil:
		return false
	case p.Accept("SUBPARTITIONS"):
		template.Count = p.partitionCount()
	case p.Accept("SUBPARTITION", "TEMPLATE"):
		p.SubpartitionTemplate(template)
	default:
		return false
	}
	return true
}

func (p *Parser) partitionCount() int {
	count := p.Int()
	if count < 0 || count > maxPartitions {
		p.Fail("its number of partitions is outside the limit of %d", maxPartitions)
	}
	return count
}

// describeSubpartitions gives each list of subpartitions the template's method and key. Hash subpartitions are only counted.
func describeSubpartitions(top *schema.Partitioning) {
	template := top.Template
	for i := range top.Partitions {
		part := &top.Partitions[i]
		switch {
		case part.Sub == nil:
		case template == nil:
			part.Sub = nil
		case template.Method == schema.ByHash:
			template.Count = max(template.Count, len(part.Sub.Partitions))
			part.Sub = nil
		default:
			part.Sub.Method = template.Method
			part.Sub.Key = slices.Clone(template.Key)
		}
	}
}

// countHashPartitions keeps only the number of hash partitions, unless they have subpartitions of their own.
func countHashPartitions(level *schema.Partitioning) {
	hasSubpartitions := func(part schema.Partition) bool { return part.Sub != nil }
	if level.Method == schema.ByHash && !slices.ContainsFunc(level.Partitions, hasSubpartitions) {
		level.Count = max(level.Count, len(level.Partitions))
		level.Partitions = nil
	}
}

// PartitionKey reads a method of partitioning and its key.
func (p *Parser) PartitionKey() *schema.Partitioning {
	p.AcceptAny("LINEAR", "CONSISTENT")
	method := p.OneOf("RANGE", "LIST", "HASH", "KEY", "REFERENCE", "SYSTEM", "SYSTEM_TIME")
	if method == "" {
		p.Expected("RANGE, LIST or HASH")
	}
	level := &schema.Partitioning{Method: schema.PartitionMethod(strings.ToLower(method))}
	if method == "KEY" {
		level.Method = schema.ByHash
	}

	p.Accept("COLUMNS")
	if p.Accept("ALGORITHM") {
		p.Value()
	}

	switch {
	case method == "REFERENCE": // it names a foreign key, not columns
		p.Group()
	case method == "SYSTEM_TIME":
		p.SkipRest()
	case method == "SYSTEM", p.Accept("(", ")"):
	default:
		level.Key = p.indexParts()
	}
	return level
}

// SubpartitionTemplate reads what follows SUBPARTITION TEMPLATE: a list of subpartitions, or their number.
func (p *Parser) SubpartitionTemplate(template *schema.Partitioning) {
	if p.Is("(") {
		template.Partitions = p.partitionList()
	} else {
		template.Count = p.partitionCount()
	}
}

func (p *Parser) partitionList() []schema.Partition {
	p.depth++
	if p.depth > maxNesting {
		p.failTooDeep()
	}

	var parts []schema.Partition
	if !p.Accept("(", ")") {
		p.List(func() { parts = append(parts, p.listedPartition()) })
	}
	p.depth--
	return parts
}

func (p *Parser) listedPartition() schema.Partition {
	if !p.AcceptAny("PARTITION", "SUBPARTITION") {
		p.Expected("PARTITION")
	}
	return p.Partition()
}

// Partition reads a partition's name, bound and options, of which any may be left out.
func (p *Parser) Partition() schema.Partition {
	var part schema.Partition
	p.Accept("IF", "NOT", "EXISTS")
	if p.atPartitionName() {
		part.Name = p.Name()
	}
	p.partitionBound(&part)
	p.partitionOptions(&part)
	return part
}

// atPartitionName tells a name from the first clause of a partition that has none.
func (p *Parser) atPartitionName() bool {
	if !p.Peek().IsName() || p.Is("VALUES") {
		return false
	}
	if p.Ahead(1).IsAny("VALUES", "DEFAULT") {
		return true
	}
	return !p.atClause(p.clauses().Partition) && !p.atClause(p.clauses().AfterPartition)
}

// partitionBound reports whether it has read a bound.
func (p *Parser) partitionBound(part *schema.Partition) bool {
	switch {
	case p.Syntax.Grammar.PartitionClause.reads(p, part):
	case p.Accept("VALUES", "LESS", "THAN"):
		part.To = p.Bound()
	case p.Accept("VALUES"):
		p.Accept("IN")
		p.ListValues(part)
	case p.Accept("DEFAULT"):
		part.Default = true
	default:
		return false
	}
	return true
}

func (p *Parser) partitionOptions(part *schema.Partition) {
	for !p.AtItemEnd() {
		switch {
		case p.Syntax.Grammar.PartitionClause.reads(p, part):
		case p.Is("(", "SUBPARTITION"):
			part.Sub = &schema.Partitioning{Partitions: p.partitionList()}
		case p.SkipClause(p.clauses().Partition):
		case p.atClause(p.clauses().AfterPartition):
			return
		default:
			p.FailAtClause("a partition")
		}
	}
}

// Bound reads one end of a range: a value for each column of the key, in parentheses.
func (p *Parser) Bound() []string {
	if p.Accept("MAXVALUE") {
		return []string{"MAXVALUE"}
	}
	var values []string
	p.List(func() { values = append(values, p.literal(p.SkipItem())) })
	return values
}

// ListValues reads the values of a list partition, in parentheses.
func (p *Parser) ListValues(part *schema.Partition) {
	p.List(func() {
		switch {
		case p.Accept("DEFAULT"):
			part.Default = true
		case p.Is("("):
			part.Values = append(part.Values, p.Bound())
		default:
			part.Values = append(part.Values, []string{p.literal(p.SkipItem())})
		}
	})
}
