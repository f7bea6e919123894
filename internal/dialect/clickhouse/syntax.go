package clickhouse

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is ClickHouse's and ByteHouse's DDL.
var Syntax = &ddl.Syntax{
	Lexicon: ddl.Lexicon{
		Backticks:        true,
		DigitsStartNames: true,
		EscapesInStrings: true,
		EscapesInNames:   true,
		HashComments:     true,
	},
	Traits: ddl.Traits{
		DatabaseIsSchema:    true,
		TrailingComma:       true,
		CaseBlindCollations: true,
		UnkeptIndexes:       true,
		ModifyResetsNull:    true, // Nullable() is part of the type
		IgnoresCascade:      true,
	},
	Keywords: ddl.Keywords{
		ColumnOptions: ddl.NewWords("CODEC TTL ALIAS MATERIALIZED EPHEMERAL"),
	},
	NoBearing: noBearing,
	Grammar: ddl.Grammar{
		Statement:      readStatement,
		AfterTableName: skipUUIDAndCluster,
		TableBody:      readAsTable,
		TableItem:      func(p *ddl.Parser, _ *schema.Table) bool { return skipSecondaryItem(p) },
		TableOption:    func(p *ddl.Parser, d *ddl.TableDefinition) bool { return readTableOption(p, d.Table) },
		ColumnOption:   readColumnOption,
		Action:         readAction,
		AddItem:        skipSecondaryItem,
	},
	Behavior: change.Behavior{
		NormalizeTable: deriveLayout,
	},
	Type:        parseType,
	FinishTable: finishTable,
}

// layoutOf gives a table the layout of a plain MergeTree, unless it has one.
func layoutOf(t *schema.Table) *schema.Layout {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends, KeyPerPartition: true}
	}
	return t.Layout
}

// finishTable takes a primary key among the columns as the sort key, since it makes no row unique.
func finishTable(t *schema.Table) {
	layout := layoutOf(t)
	if key := t.PrimaryKey(); key != nil && layout.SortBy == nil {
		layout.SortBy = catalog.Parts(key.Columns, nil)
	}
	t.Constraints = nil
	t.Columns = flattenNested(t.Columns)
}

// deriveLayout works out what a copy of another table, or a later ALTER, can still change.
func deriveLayout(t *schema.Table) {
	if t.Layout == nil {
		return
	}
	layout := new(*t.Layout) // a copy of a table may share it
	t.Layout = layout
	t.Columns = flattenNested(t.Columns)

	// Rows are replaced by the whole sort key, unless a UNIQUE KEY says otherwise.
	if layout.Rows != schema.Appends && len(layout.Key) == 0 {
		layout.Key = layout.SortBy
	}
	for _, c := range t.Columns {
		if isFilledBySink(c.Name) && !slices.Contains(layout.Control, c.Name) {
			layout.Control = append(slices.Clip(layout.Control), c.Name)
		}
	}
}

// isFilledBySink knows the columns in which connectors keep a row's version and whether it was deleted.
func isFilledBySink(column string) bool {
	switch column {
	case "_version", "_sign", "is_deleted", "_is_deleted", "_delete_flag_":
		return true
	}
	return strings.HasPrefix(column, "_peerdb_")
}

// flattenNested turns n Nested(x, y) into the arrays n.x and n.y, as the server does.
func flattenNested(columns []schema.Column) []schema.Column {
	var flat []schema.Column
	for _, c := range columns {
		kind, fields := dialect.SplitNested(c.Type)
		if kind != "Nested" {
			flat = append(flat, c)
			continue
		}

		for _, field := range fields {
			name, declared, _ := strings.Cut(strings.TrimPrefix(field, "`"), "` ")
			flat = append(flat, schema.Column{
				Name:     c.Name + "." + name,
				Type:     "Array(" + declared + ")",
				NotNull:  true,
				Location: c.Location,
			})
		}
	}
	return flat
}
