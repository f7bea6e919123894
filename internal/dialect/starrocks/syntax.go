package starrocks

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func newSyntax(engine schema.Engine) *ddl.Syntax {
	return &ddl.Syntax{Backticks: true, DoubleQuotedText: true, ModifyRestates: true, Habits: change.Habits{CaseBlindColumns: true, SettleColumn: joinKey},
		ColumnOption: columnOption, TableItem: tableItem, TableOption: tableOption, Finish: finish,
		Type: func(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = spell(p, spec, engine) }}
}

func columnOption(p *ddl.Parser, c *schema.Column) bool {
	if word := p.OneOf(aggregates...); word != "" {
		c.Clauses = word
		return true
	}
	if p.Accept("KEY") {
		c.Clauses = keyWord
		return true
	}
	return p.Accept("NONE")
}

func tableItem(p *ddl.Parser, _ *schema.Table) bool {
	if !p.Is("INDEX") {
		return false
	}
	p.SkipItem()
	return true
}

func tableOption(p *ddl.Parser, t *schema.Table) bool {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	switch l := t.Layout; {
	case p.Accept("DUPLICATE", "KEY"):
		l.SortBy = catalog.Parts(p.Names(), nil)
	case p.Is("UNIQUE", "KEY") || p.Is("PRIMARY", "KEY") || p.Is("AGGREGATE", "KEY"):
		t.Storage = strings.ToLower(p.Next().Text)
		p.Next()
		l.Rows, l.Key = schema.Replaces, catalog.Parts(p.Names(), nil)
	case p.Accept("ORDER", "BY"), p.Accept("CLUSTER", "BY"):
		if names := p.Names(); len(l.SortBy) == 0 {
			l.SortBy = catalog.Parts(names, nil)
		}
	case p.Accept("ENGINE"):
		p.Value()
	case p.Accept("DISTRIBUTED", "BY", "HASH"):
		l.BucketBy = catalog.Parts(p.Names(), nil)
	case p.Accept("AUTO", "PARTITION", "BY"):
		p.OneOf("RANGE", "LIST")
		l.PartitionBy = partitionExpression(p)
	case p.Is("PARTITION", "BY", "RANGE") || p.Is("PARTITION", "BY", "LIST"):
		p.Accept("PARTITION", "BY")
		t.Partitioning = partitioning(p)
	case p.Accept("PARTITION", "BY"):
		l.PartitionBy = partitionExpression(p)
	case p.Accept("PROPERTIES"):
		properties(p.Sub(p.Group()), t)
	default:
		return false
	}
	return true
}

// partitionExpression reads a key by which partitions come into being as rows arrive.
func partitionExpression(p *ddl.Parser) (parts []schema.IndexPart) {
	for more := true; more; more = p.Accept(",") {
		text := ""
		if !p.Is("(") {
			text = p.Next().Raw
		}
		if p.Is("(") {
			text += "(" + ddl.Join(p.Group()) + ")"
		}
		parts = append(parts, schema.IndexPart{Expression: text})
	}
	return parts
}

func partitioning(p *ddl.Parser) *schema.Partitioning {
	method := p.Next().Text
	level, err := ddl.ParsePartitioning(p.Syntax, method+" ("+ddl.Join(p.Group())+")")
	if err != nil {
		p.Fail("the partition key: %v", err)
	}
	if !p.Is("(") {
		return level
	}
	for list := p.Sub(p.Group()); !list.Done(); list.Accept(",") {
		var name, bound string
		if list.OneOf("START", "FROM") != "" { // a batch of partitions, which together are one range
			from := ddl.Join(list.Group())
			list.OneOf("END", "TO")
			bound = "VALUES [(" + from + "), (" + ddl.Join(list.Group()) + "))"
			list.SkipItem()
		} else {
			list.Expect("PARTITION")
			list.Accept("IF", "NOT", "EXISTS")
			name, bound = list.Name(), strings.ReplaceAll(ddl.Join(list.SkipItem()), "MIN_VALUE", "MINVALUE")
		}
		if bound == "" && level.Method == schema.ByList { // Doris's default partition
			level.Partitions = append(level.Partitions, schema.Partition{Name: name, Default: true})
			continue
		}
		part, err := ddl.ParseBound(p.Syntax, bound)
		if err != nil {
			list.Fail("partition %s: %v", name, err)
		}
		part.Name = name
		level.Partitions = append(level.Partitions, part)
	}
	return level
}

func properties(p *ddl.Parser, t *schema.Table) {
	for ; !p.Done(); p.Accept(",") {
		switch key, setting := strings.ToLower(p.Value()), strings.ToLower(p.Value()); {
		case key == "light_schema_change":
			t.Layout.HeavySchemaChange = setting == "false"
		case key == withoutKeys && setting == "true" && len(t.Layout.SortBy)+len(t.Layout.Key) == 0:
			t.Storage = unsorted
		case t.Partitioning == nil:
		case key == "dynamic_partition.time_unit" && t.Partitioning.Interval == "":
			t.Partitioning.Interval = "dynamic"
		case key == "dynamic_partition.enable":
			t.Partitioning.Interval = map[bool]string{true: "dynamic", false: "off"}[setting == "true"]
		}
	}
	if t.Partitioning != nil && t.Partitioning.Interval == "off" {
		t.Partitioning.Interval = ""
	}
}

func finish(t *schema.Table, c *schema.Column) {
	if c != nil {
		return
	}
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	l := t.Layout
	if len(l.Key)+len(l.SortBy) == 0 && t.Storage != unsorted {
		implyModel(t)
	}
	for i := range t.Columns {
		c := &t.Columns[i]
		// Names ignore case, so a key may spell its columns otherwise.
		for _, parts := range [][]schema.IndexPart{l.Key, l.SortBy, l.BucketBy} {
			if at := slices.IndexFunc(parts, func(part schema.IndexPart) bool { return strings.EqualFold(part.Column, c.Name) }); at >= 0 {
				parts[at].Column = c.Name
			}
		}
		if c.Clauses == keyWord {
			c.Clauses = ""
		}
		c.NotNull = c.NotNull || t.Storage == "primary" && catalog.Uses(l.Key, c.Name)
		if t.Storage == "aggregate" && isAggregated(*c) && c.Clauses != "REPLACE" {
			l.Rows = "aggregate"
		}
		if isHidden(c.Name) {
			l.Control = append(l.Control, c.Name)
		}
	}
}

// joinKey follows ADD COLUMN ... KEY, which widens the table's key.
func joinKey(t *schema.Table, c *schema.Column) {
	if c.Clauses != keyWord || t.Layout == nil {
		return
	}
	key := &t.Layout.Key
	if c.Clauses = ""; len(*key) == 0 {
		key = &t.Layout.SortBy
	}
	if !catalog.Uses(*key, c.Name) {
		*key = append(*key, schema.IndexPart{Column: c.Name})
	}
}

// implyModel gives a table whose DDL names no model the one that the engines choose.
func implyModel(t *schema.Table) {
	names := catalog.ColumnNames(t)
	if at := slices.IndexFunc(t.Columns, isAggregated); at >= 0 {
		t.Storage, t.Layout.Rows, t.Layout.Key = "aggregate", schema.Replaces, catalog.Parts(names[:at], nil)
		return
	}
	for _, c := range t.Columns[:min(len(names), impliedSortKey)] {
		if !canLead(c) {
			return
		}
		t.Layout.SortBy = append(t.Layout.SortBy, schema.IndexPart{Column: c.Name})
		if name, _ := dialect.SplitType(c.Type); name == "varchar" {
			return
		}
	}
}
