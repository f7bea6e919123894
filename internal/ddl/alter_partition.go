package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// AtPartitionAction reports whether an action on partitions comes next.
// Where partitions are tables, the second word of DROP partition is a column's name.
func (p *Parser) AtPartitionAction() bool {
	if p.Syntax.Behavior.PartitionsAreTables || p.Is("SET") {
		return false
	}
	return p.Ahead(1).IsAny("PARTITION", "PARTITIONS", "SUBPARTITION")
}

var partitionVerbs = NewWords("ADD DROP TRUNCATE EXCHANGE SPLIT MERGE REORGANIZE RENAME COALESCE")

// partitionAction reads an action on partitions, which is always its statement's last.
func (p *Parser) partitionAction() {
	if !partitionVerbs[p.Keyword()] {
		if p.skipActionOfNoBearing() {
			return
		}
		p.Fail("driftcheck knows no %.40s PARTITION for this engine; check it and the file's engine", p.Keyword())
	}

	verb := p.Next().Text
	p.Next()
	p.Accept("NO_WRITE_TO_BINLOG")
	optional := p.Accept("IF", "EXISTS") || p.Is("IF", "NOT", "EXISTS")

	switch verb {
	case "ADD":
		p.addPartitions(optional)
	case "DROP":
		for _, name := range p.PartitionNames() {
			p.EmitOptional(change.DropPartition{Name: name}, optional)
		}
	case "TRUNCATE":
		var op change.Truncate
		if !p.Accept("ALL") {
			op.Partitions = p.PartitionNames()
		}
		p.Emit(op)
	case "EXCHANGE":
		name := p.PartitionNames()[0]
		p.Expect("WITH", "TABLE")
		p.Emit(change.ExchangePartition{Name: name, With: p.QualifiedName()})
	case "SPLIT", "MERGE", "REORGANIZE", "RENAME":
		p.repartition(verb)
	case "COALESCE":
		removed := 1
		if p.Peek().Kind == Number {
			removed = p.Int()
		}
		p.Emit(change.ResizeHash{By: -removed})
	}
	p.EndPartitionAction()
}

// EndPartitionAction consumes the rest of the statement, which may only say how partitions are stored and changed.
func (p *Parser) EndPartitionAction() {
	for !p.Done() {
		if !p.SkipClause(p.clauses().AfterPartition) && !p.SkipClause(p.clauses().Partition) {
			p.FailAtClause("an action on partitions")
		}
	}
}

func (p *Parser) addPartitions(optional bool) {
	var parts []schema.Partition
	switch {
	case p.Accept("PARTITIONS"):
		p.Emit(change.ResizeHash{By: p.partitionCount()})
	case p.Is("("), p.Is("IF", "NOT", "EXISTS", "("):
		p.Accept("IF", "NOT", "EXISTS")
		parts = p.partitionList()
	default:
		parts = append(parts, p.Partition())
		for p.Is(",") && p.Ahead(1).IsAny("PARTITION", "SUBPARTITION") {
			p.Next()
			parts = append(parts, p.listedPartition())
		}
	}

	for _, part := range parts {
		p.EmitOptional(change.AddPartition{Partition: part}, optional)
	}
}

// PartitionNames reads one or more names. It gives "" for a partition that is picked by value.
func (p *Parser) PartitionNames() []string {
	var names []string
	p.Each(func() {
		p.AcceptAny("PARTITION", "SUBPARTITION")
		switch {
		case p.Accept("FOR"):
			p.Group()
			names = append(names, "")
		case p.Is("("):
			names = append(names, p.Names()...)
		default:
			names = append(names, p.Name())
		}
	})
	return names
}

// repartition reads a split, merge or rename.
func (p *Parser) repartition(verb string) {
	isMerge := verb == "MERGE"
	isRename := verb == "RENAME"
	op := change.Repartition{Old: p.PartitionNames()}

	// A split may give the bound of its first half before it names the halves.
	var firstHalf schema.Partition
	if p.Accept("AT") {
		firstHalf.To = p.Bound()
	} else if p.Accept("VALUES") {
		p.ListValues(&firstHalf)
	}

	switch {
	case isMerge && p.Is("TO"):
		p.Fail("driftcheck does not follow a merge of a range of partitions; list each of them")
	case p.Accept("TO"), isRename:
		op.New = []schema.Partition{{Name: p.Name()}}
	case p.Is("INTO", "("):
		p.Next()
		op.New = p.partitionList()
	case p.Accept("INTO"):
		op.New = []schema.Partition{p.listedPartition()}
	case len(op.Old) == 1: // a split into two that the engine names
		op.New = make([]schema.Partition, 2)
	default: // a merge into one that the engine names
		op.New = make([]schema.Partition, 1)
	}

	if len(op.New) > 0 && (firstHalf.To != nil || firstHalf.Values != nil) {
		op.New[0].To = firstHalf.To
		op.New[0].Values = firstHalf.Values
	}
	p.Emit(op)
}
