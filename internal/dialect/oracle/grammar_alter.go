package oracle

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func readAction(p *ddl.Parser) bool {
	if p.AtPartitionAction() {
		return readModifyPartition(p)
	}

	switch {
	case p.SkipClause(storageActions):
	case p.Accept("MODIFY", "DEFAULT", "ATTRIBUTES"):
		if p.Accept("FOR", "PARTITION") {
			p.PartitionNames()
		}
		p.EndPartitionAction()
	case p.Accept("DROP", "SUPPLEMENTAL", "LOG"):
		for _, group := range readLogGroups(p) {
			p.Emit(change.DropLogGroup{Group: group})
		}
	case p.Accept("SET", "UNUSED"):
		for _, column := range p.DroppedColumns() {
			column.Unused = true
			p.EmitOptional(column.DropColumn, column.Optional)
		}
	case p.Accept("DROP", "UNUSED", "COLUMNS"), p.Accept("DROP", "COLUMNS", "CONTINUE"):
		p.Emit(change.DropUnused{})
		if p.Accept("CHECKPOINT") {
			p.Int()
		}
	case p.Accept("SET", "INTERVAL"):
		p.Emit(change.SetInterval{Interval: ddl.Join(p.Group())})
	case p.Accept("SET", "PARTITIONING"):
		p.Emit(change.SetInterval{Automatic: p.Next().Is("AUTOMATIC")})
	case p.IsAny("LOGGING", "NOLOGGING"):
		p.Emit(change.SetTable{Unlogged: new(p.Next().Is("NOLOGGING"))})
	default:
		return false
	}
	return true
}

func readAddedItem(p *ddl.Parser) bool {
	switch {
	case p.Accept("SUPPLEMENTAL", "LOG"):
		addLogGroups(p)
		for p.Accept(",", "SUPPLEMENTAL", "LOG") {
			addLogGroups(p)
		}
	case p.Is("SCOPE", "FOR"), p.Is("REF", "("):
		p.SkipItem()
	case p.Accept("OVERFLOW"):
		p.SkipClauses(clausesOfNoBearing.Index) // a segment's clauses, perhaps for each partition
	default:
		return false
	}
	return true
}

func addLogGroups(p *ddl.Parser) {
	for _, group := range readLogGroups(p) {
		p.Emit(change.AddLogGroup{Group: group})
	}
}

// readModifyPartition is asked at an action on partitions. Only a change of values or subpartitions has a bearing.
func readModifyPartition(p *ddl.Parser) bool {
	if !p.IsAny("MODIFY", "MOVE") || p.Is("MODIFY", "PARTITION", "BY") {
		return false
	}
	p.Advance(2)
	name := p.PartitionNames()[0]

	switch {
	case p.Is("ADD", "VALUES"), p.Is("DROP", "VALUES"):
		drops := p.Is("DROP")
		p.Advance(2)
		var listed schema.Partition
		p.ListValues(&listed)
		p.Emit(change.AlterValues{Name: name, Values: listed.Values, Drop: drops})
	case p.Accept("ADD", "SUBPARTITION"):
		p.Each(func() {
			p.Accept("SUBPARTITION")
			p.Emit(change.AddPartition{Parent: name, Partition: p.Partition()})
		})
	}
	p.EndPartitionAction()
	return true
}

// atAction reports whether an action on columns or keys comes next. Oracle puts no comma between actions.
func atAction(p *ddl.Parser) bool {
	if p.Is("DROP") {
		return !p.Is("DROP", "INDEX") // that ends a DROP CONSTRAINT
	}
	return p.IsAny("ADD", "MODIFY") || atEnableKey(p)
}

// enabledWords follow an ENABLE or DISABLE that is an action on a key or on triggers.
var enabledWords = ddl.NewWords("CONSTRAINT PRIMARY UNIQUE VALIDATE NOVALIDATE ALL")

// atEnableKey tells ENABLE NOVALIDATE CONSTRAINT c from ENABLE ROW MOVEMENT, and from the ENABLE NOVALIDATE after a constraint.
func atEnableKey(p *ddl.Parser) bool {
	if !p.IsAny("ENABLE", "DISABLE") {
		return false
	}
	if p.Ahead(1).IsAny("VALIDATE", "NOVALIDATE") {
		return enabledWords[p.Ahead(2).Text]
	}
	return enabledWords[p.Ahead(1).Text]
}

// skipAction stops at the next action that has a bearing. A LOGGING after USING INDEX is the index's.
func skipAction(p *ddl.Parser) {
	inIndex := false
	for !p.AtItemEnd() && !atAction(p) {
		inIndex = inIndex || p.Is("USING", "INDEX")
		if !inIndex && p.IsAny("LOGGING", "NOLOGGING") {
			return
		}
		p.Skip()
	}
}
