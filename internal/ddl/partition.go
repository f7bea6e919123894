package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Partitioning follows PARTITION BY.
func (p *Parser) Partitioning() *schema.Partitioning {
	top := p.partitionMethod()
	for !p.Done() {
		switch {
		case p.Accept("INTERVAL"):
			top.Interval = Join(p.Group())
		case p.Accept("AUTOMATIC"):
			top.Automatic = true
		case p.Accept("PARTITIONS"):
			top.Count = p.partitionCount()
		case p.Accept("STORE", "IN"), p.Accept("OVERFLOW", "STORE", "IN"):
			p.Group()
		case p.Accept("SUBPARTITION", "BY"):
			top.Template = p.partitionMethod()
		case top.Template != nil && p.Accept("SUBPARTITIONS"):
			top.Template.Count = p.partitionCount()
		case top.Template != nil && p.Accept("SUBPARTITION", "TEMPLATE"):
			if p.Is("(") {
				top.Template.Partitions = p.partitionList()
			} else {
				top.Template.Count = p.partitionCount()
			}
		case p.Is("("):
			top.Partitions = p.partitionList()
			return settlePartitions(top)
		default:
			return settlePartitions(top)
		}
	}
	return settlePartitions(top)
}

func (p *Parser) partitionCount() int {
	count := p.Int()
	if count < 0 || count > maxPartitions {
		p.Fail("its number of partitions is outside the limit of %d", maxPartitions)
	}
	return count
}

// settlePartitions gives subpartitions their method, and keeps only the number of hash partitions.
func settlePartitions(top *schema.Partitioning) *schema.Partitioning {
	for i := range top.Partitions {
		part := &top.Partitions[i]
		switch {
		case part.Sub == nil:
		case top.Template == nil:
			part.Sub = nil
		case top.Template.Method == schema.ByHash:
			top.Template.Count = max(top.Template.Count, len(part.Sub.Partitions))
			part.Sub = nil
		default:
			part.Sub.Method, part.Sub.Key = top.Template.Method, slices.Clone(top.Template.Key)
		}
	}
	for _, level := range []*schema.Partitioning{top, top.Template} {
		if level != nil && level.Method == schema.ByHash && !slices.ContainsFunc(level.Partitions, func(p schema.Partition) bool { return p.Sub != nil }) {
			level.Count, level.Partitions = max(level.Count, len(level.Partitions)), nil
		}
	}
	return top
}

func (p *Parser) partitionMethod() *schema.Partitioning {
	p.OneOf("LINEAR", "CONSISTENT")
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
	case method == "REFERENCE":
		p.Group()
	case method == "SYSTEM_TIME":
		p.pos = len(p.tokens)
	case method != "SYSTEM" && !p.Accept("(", ")"):
		level.Key = p.indexParts()
	}
	return level
}

func (p *Parser) partitionList() (parts []schema.Partition) {
	if p.depth++; p.depth > maxNesting {
		p.Fail("it is nested deeper than the limit of %d", maxNesting)
	}
	if !p.Accept("(", ")") {
		p.List(func() { parts = append(parts, p.partition()) })
	}
	p.depth--
	return parts
}

func (p *Parser) partition() schema.Partition {
	if p.OneOf("PARTITION", "SUBPARTITION") == "" {
		p.Expected("PARTITION")
	}
	return p.partitionBody()
}

func (p *Parser) partitionBody() (part schema.Partition) {
	p.Accept("IF", "NOT", "EXISTS")
	if !p.Is("VALUES") && p.Peek().isName() && !storageWords[p.keyword()] {
		part.Name = p.Name()
	}
	switch {
	case p.Accept("VALUES", "LESS", "THAN"):
		part.To = p.bound()
	case p.Is("VALUES", "["): // a half-open range: [("0"), ("100"))
		p.pos += 2
		part.From = p.bound()
		p.Expect(",")
		part.To = p.bound()
		p.Expect(")")
	case p.Accept("VALUES"):
		p.Accept("IN")
		p.listValues(&part)
	case p.Accept("DEFAULT"):
		part.Default = true
	}
	for !p.AtItemEnd() {
		switch {
		case p.Is("(", "SUBPARTITION"):
			part.Sub = &schema.Partitioning{Partitions: p.partitionList()}
		case p.Accept("NOLOGGING"):
			part.Unlogged = true
		default:
			p.Skip()
		}
	}
	return part
}

func (p *Parser) bound() (values []string) {
	if p.Accept("MAXVALUE") {
		return []string{"MAXVALUE"}
	}
	p.List(func() { values = append(values, p.literal(p.SkipItem())) })
	return values
}

func (p *Parser) listValues(part *schema.Partition) {
	p.List(func() {
		switch {
		case p.Accept("DEFAULT"):
			part.Default = true
		case p.Is("("):
			part.Values = append(part.Values, p.bound())
		default:
			part.Values = append(part.Values, []string{p.literal(p.SkipItem())})
		}
	})
}

// forValues reads the bound of a partition that is a table.
func (p *Parser) forValues() (part schema.Partition) {
	if part.Default = p.Accept("DEFAULT"); part.Default {
		return part
	}
	p.Expect("FOR", "VALUES")
	switch {
	case p.Accept("IN"):
		p.listValues(&part)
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
		part.From = p.bound()
		p.Expect("TO")
		part.To = p.bound()
	}
	return part
}

func (p *Parser) partitionOf(t *schema.Table, optional bool) {
	child := p.Table
	p.Table = p.QualifiedName()
	if p.Is("(") {
		p.Skip()
	}
	part := p.forValues()
	if part.Unlogged = t.Unlogged; p.Accept("PARTITION", "BY") {
		part.Sub = p.partitionMethod()
	}
	p.emit(change.Attach{Child: child, Partition: part, Create: true}, optional)
}

// ParseBound reads a partition's bound: FOR VALUES ..., VALUES ..., or DEFAULT.
func ParseBound(syntax *Syntax, text string) (part schema.Partition, err error) {
	p := newParser(syntax, text)
	err = try(func() {
		if p.Is("VALUES") {
			part = p.partitionBody()
		} else {
			part = p.forValues()
		}
	})
	return part, err
}

// ParsePartitioning reads what follows PARTITION BY.
func ParsePartitioning(syntax *Syntax, text string) (level *schema.Partitioning, err error) {
	p := newParser(syntax, text)
	err = try(func() { level = p.Partitioning() })
	return level, err
}

// partitionAction reads an ALTER TABLE action whose second word is PARTITION.
func (p *Parser) partitionAction() {
	verb := p.Next().Text
	p.Next()
	optional := p.Accept("IF", "EXISTS") || p.Is("IF", "NOT", "EXISTS")
	switch verb {
	case "ADD":
		p.addPartitions(optional)
	case "DROP":
		for _, name := range p.partitionNames() {
			p.emit(change.DropPartition{Name: name}, optional)
		}
	case "TRUNCATE":
		var op change.Truncate
		if !p.Accept("ALL") {
			op.Partitions = p.partitionNames()
		}
		p.emit(op, false)
	case "EXCHANGE":
		name := p.partitionNames()[0]
		p.Expect("WITH", "TABLE")
		p.emit(change.ExchangePartition{Name: name, With: p.QualifiedName()}, false)
	case "ATTACH":
		p.emit(change.Attach{Child: p.QualifiedName(), Partition: p.forValues()}, false)
	case "DETACH":
		p.emit(change.Detach{Child: p.QualifiedName()}, false)
	case "SPLIT", "MERGE", "REORGANIZE", "RENAME":
		p.repartition()
	case "COALESCE":
		by := 1
		if p.Peek().Kind == Number {
			by = p.Int()
		}
		p.emit(change.ResizeHash{By: -by}, false)
	case "MODIFY":
		p.modifyPartition()
	}
	p.pos = len(p.tokens)
}

func (p *Parser) addPartitions(optional bool) {
	var parts []schema.Partition
	switch {
	case p.Accept("PARTITIONS"):
		p.emit(change.ResizeHash{By: p.partitionCount()}, false)
	case p.Is("(") || p.Is("IF", "NOT", "EXISTS", "("):
		p.Accept("IF", "NOT", "EXISTS")
		parts = p.partitionList()
	default:
		for parts = append(parts, p.partitionBody()); p.Accept(","); {
			parts = append(parts, p.partition())
		}
	}
	for _, part := range parts {
		p.emit(change.AddPartition{Partition: part}, optional)
	}
}

// partitionNames gives "" for a partition that is picked by value.
func (p *Parser) partitionNames() (names []string) {
	for more := true; more; more = p.Accept(",") {
		if p.Accept("FOR") || p.Is("(") || !p.Peek().isName() {
			p.Skip()
			names = append(names, "")
		} else {
			names = append(names, p.Name())
		}
	}
	return names
}

func (p *Parser) repartition() {
	op := change.Repartition{Old: p.partitionNames()}
	var first schema.Partition
	if p.Accept("AT") {
		first.To = p.bound()
	} else if p.Accept("VALUES") {
		p.listValues(&first)
	}
	switch {
	case p.Accept("TO"):
		op.New = []schema.Partition{{Name: p.Name()}}
	case !p.Accept("INTO"):
		op.New = make([]schema.Partition, 3-min(len(op.Old), 2))
	case p.Is("("):
		op.New = p.partitionList()
	default:
		op.New = []schema.Partition{p.partition()}
	}
	if len(op.New) > 0 && (first.To != nil || first.Values != nil) {
		op.New[0].To, op.New[0].Values = first.To, first.Values
	}
	p.emit(op, false)
}

func (p *Parser) modifyPartition() {
	name := p.partitionNames()[0]
	switch {
	case p.Is("ADD", "VALUES") || p.Is("DROP", "VALUES"):
		drop := p.Next().Is("DROP")
		p.Next()
		var listed schema.Partition
		p.listValues(&listed)
		p.emit(change.AlterValues{Name: name, Values: listed.Values, Drop: drop}, false)
	case p.Accept("ADD", "SUBPARTITION"):
		p.emit(change.AddPartition{Parent: name, Partition: p.partitionBody()}, false)
	}
}
