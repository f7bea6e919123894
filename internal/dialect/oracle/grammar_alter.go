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
	case p.Accept("TABLESPACE"): // after MOVE
		var moved schema.Table
		readTablespace(p, &moved)
		p.Emit(change.MoveTable{Tablespaces: moved.Tablespaces})
	case p.Accept("OVERFLOW"), p.Accept("ADD", "OVERFLOW"):
		p.SkipIndexOptions() // a segment's clauses, perhaps for each partition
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
	case p.Accept("SET", "SUBPARTITION", "TEMPLATE"):
		var template schema.Partitioning
		p.SubpartitionTemplate(&template)
		p.Emit(change.SetTemplate{Partitions: template.Partitions})
	case p.Accept("SET", "PARTITIONING", "AUTOMATIC"):
		p.Emit(change.SetInterval{Automatic: true})
	case p.Accept("SET", "PARTITIONING", "MANUAL"):
		p.Emit(change.SetInterval{})
	case p.Is("READ", "ONLY"), p.Is("READ", "WRITE"):
		p.Next()
		p.Emit(change.SetTable{ReadOnly: new(p.Next().Is("ONLY"))})
	case p.Is("ENABLE", "ROW", "MOVEMENT"), p.Is("DISABLE", "ROW", "MOVEMENT"):
		p.Emit(change.SetTable{RowMovement: new(p.Is("ENABLE"))})
		p.Advance(3)
	case p.IsAny("LOGGING", "NOLOGGING"):
		p.Emit(change.SetTable{Unlogged: new(p.Next().Is("NOLOGGING"))})
	default:
		return false
	}
	return true
}

func readAddedItem(p *ddl.Parser) bool {
	if !p.Accept("SUPPLEMENTAL", "LOG") {
		return false
	}
	addLogGroups(p)
	for p.Accept(",", "SUPPLEMENTAL", "LOG") {
		addLogGroups(p)
	}
	return true
}

func addLogGroups(p *ddl.Parser) {
	for _, group := range readLogGroups(p) {
		p.Emit(change.AddLogGroup{Group: group})
	}
}

// readModifyPartition is asked at an action on partitions. Only its values, subpartitions and logging have a bearing.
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
		if name == "" {
			p.Fail("driftcheck does not work out which partition holds a value; give the partition's name")
		}
		p.Each(func() {
			p.Accept("SUBPARTITION")
			p.Emit(change.AddPartition{Parent: name, Partition: p.Partition()})
		})
	}

	// A table counts as NOLOGGING if any of its partitions is.
	for ahead := *p; !ahead.Done(); ahead.Skip() {
		if ahead.Is("NOLOGGING") {
			p.Emit(change.SetTable{Unlogged: new(true)})
		}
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
