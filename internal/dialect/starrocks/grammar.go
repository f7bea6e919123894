package starrocks

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

func refuseDatabaseRename(p *ddl.Parser) bool {
	if p.Is("ALTER", "DATABASE") && p.Ahead(3).Is("RENAME") {
		p.Fail("driftcheck does not follow a database to a new name; read it live or from SHOW CREATE TABLE")
	}
	return false
}

func readColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	switch {
	case p.IsAny(aggregates...):
		c.Clauses = p.Next().Text
	case p.Accept("KEY"):
		c.Clauses = keyWord
	case p.Accept("NONE"):
	default:
		return mysql.ReadOnUpdate(p, c)
	}
	return true
}

func readTableOption(p *ddl.Parser, d *ddl.TableDefinition) bool {
	t := d.Table
	layout := layoutOf(t)
	switch {
	case p.Accept("DUPLICATE", "KEY"):
		layout.SortBy = readColumnList(p)
	case p.IsAny("UNIQUE", "PRIMARY", "AGGREGATE") && p.Ahead(1).Is("KEY"):
		t.Storage = strings.ToLower(p.Keyword())
		p.Advance(2)
		layout.Rows = schema.Replaces
		layout.Key = readColumnList(p)
	case p.Accept("ORDER", "BY"), p.Accept("CLUSTER", "BY"):
		columns := readColumnList(p)
		if len(layout.SortBy) == 0 {
			layout.SortBy = columns
		}
	case p.Accept("ENGINE"):
		p.Value()
	case p.Accept("DISTRIBUTED", "BY", "HASH"):
		layout.BucketBy = readColumnList(p)
	case p.Accept("AUTO", "PARTITION", "BY"):
		p.AcceptAny("RANGE", "LIST")
		layout.PartitionBy = readPartitionExpressions(p)
	case p.Accept("PARTITION", "BY"):
		if p.IsAny("RANGE", "LIST") {
			t.Partitioning = readPartitioning(p)
		} else {
			layout.PartitionBy = readPartitionExpressions(p)
		}
	case p.Accept("PROPERTIES"):
		readProperties(p.Sub(p.Group()), t)
	default:
		return false
	}
	return true
}

func readColumnList(p *ddl.Parser) []schema.IndexPart { return catalog.Parts(p.Names(), nil) }

// dynamicInterval stands for the partitions that the engine adds ahead of time.
const dynamicInterval = "dynamic"

func readProperties(list *ddl.Parser, t *schema.Table) {
	// Dynamic partitions are on once they have a unit, unless they are turned off.
	hasUnit := false
	dropsOld := false
	enabled := ""
	for !list.Done() {
		property := strings.ToLower(list.Value())
		setting := strings.ToLower(list.Value())
		list.Accept(",")

		switch property {
		case "light_schema_change":
			t.Layout.HeavySchemaChange = setting == "false"
		case withoutKeys:
			if setting == "true" && !hasKeyColumns(t.Layout) {
				t.Storage = unsorted
			}
		case "partition_ttl", "partition_live_number", "partition_retention_condition":
			t.Layout.DeletesOldRows = t.Layout.DeletesOldRows || setting != "-1" && setting != ""
		case "dynamic_partition.start":
			dropsOld = setting != noDynamicStart
		case "dynamic_partition.time_unit":
			hasUnit = true
		case "dynamic_partition.enable":
			enabled = setting
		}
	}

	isDynamic := enabled == "true" || enabled == "" && hasUnit
	if isDynamic && t.Partitioning != nil {
		t.Partitioning.Interval = dynamicInterval
		t.Layout.DeletesOldRows = t.Layout.DeletesOldRows || dropsOld
	}
}

// noDynamicStart is how a server prints that no old partition is dropped.
const noDynamicStart = "-2147483648"

func readAction(p *ddl.Parser) bool {
	switch {
	case p.Accept("SWAP", "WITH"):
		p.SwapWith(p.SiblingName())
	case p.Accept("REPLACE", "WITH", "TABLE"):
		readReplaceWith(p)
	case p.Is("MODIFY", "COLUMN") && p.Ahead(3).Is("COMMENT"): // unlike any other MODIFY, it keeps the rest
		p.Advance(2)
		name := p.Name()
		p.Expect("COMMENT")
		p.Emit(change.AlterColumn{Name: name, Comment: new(p.Value())})
	case p.Accept("ORDER", "BY"):
		columns := p.Names()
		if !readFromRollup(p) {
			p.Emit(change.OrderBy{Columns: columns, SortsOnly: primaryModel})
		}
	case p.Is("SET", "("):
		p.Next()
		readSetProperties(p)
	case p.Accept("ADD", "PARTITIONS"):
		p.Accept("IF", "NOT", "EXISTS")
		p.AcceptAny("START", "FROM")
		p.Emit(change.AddPartition{Partition: readPartitionBatch(p)})
		p.EndPartitionAction()
	case p.Accept("DISTRIBUTED", "BY", "HASH"):
		p.Emit(change.Rebucket{Columns: p.Names()})
	case p.Accept("DISTRIBUTED", "BY", "RANDOM"):
		p.Emit(change.Rebucket{})
	case p.Is("MODIFY", "COMMENT") && p.Ahead(2).Kind == ddl.String:
		p.Advance(2)
		p.Emit(change.SetTable{Comment: new(p.Value())})
	case p.Is("DROP", "COLUMN") && p.Ahead(3).Is("FROM"):
		p.Advance(2)
		column := p.Name()
		if !readFromRollup(p) {
			p.Emit(change.DropColumn{Name: column})
		}
	case p.SkipClause(noBearing.Clauses.Action): // some start as an action on partitions does
	default:
		return false
	}
	return true
}

// readFromRollup reads the FROM that may end an action, and reports whether it names a rollup, which is not in the model.
func readFromRollup(p *ddl.Parser) bool {
	return p.Accept("FROM") && !strings.EqualFold(p.Name(), p.Table.Name)
}

// readSetProperties follows ALTER TABLE ... SET, where only the switch of dynamic partitions has a bearing.
func readSetProperties(p *ddl.Parser) {
	p.List(func() {
		property := strings.ToLower(p.Value())
		setting := strings.ToLower(p.Value())
		if property != "dynamic_partition.enable" {
			return
		}

		var op change.SetInterval
		if setting == "true" {
			op.Interval = dynamicInterval
		}
		p.Emit(op)
	})
}

// readReplaceWith follows Doris's REPLACE WITH TABLE, which swaps unless it is told not to.
func readReplaceWith(p *ddl.Parser) {
	other := p.SiblingName()
	swaps := true
	if p.Accept("PROPERTIES") {
		p.List(func() {
			property := p.Value()
			setting := p.Value()
			if property == "swap" {
				swaps = !strings.EqualFold(setting, "false")
			}
		})
	}
	p.Accept("FORCE")

	if swaps {
		p.SwapWith(other)
		return
	}
	p.Emit(change.DropTable{})
	p.EmitOn(other, change.RenameTable{To: p.Table})
}
