package starrocks

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

// newSyntax describes the DDL of StarRocks or Doris, which differ only in their types.
func newSyntax(engine schema.Engine) *ddl.Syntax {
	return &ddl.Syntax{
		Transcript: mysql.ReadTranscript,
		Lexicon: ddl.Lexicon{
			Backticks:        true,
			DigitsStartNames: true,
			DoubleQuotedText: true,
			EscapesInStrings: true,
			HashComments:     true,
		},
		// Scripts are run with the mysql client.
		Scripting: ddl.Scripting{
			Command:    mysql.Syntax.Scripting.Command,
			Terminator: mysql.Syntax.Scripting.Terminator,
		},
		Traits: ddl.Traits{
			DatabaseIsSchema:    true,
			TrailingComma:       true,
			CaseBlindCollations: true,
			UnkeptIndexes:       true,
			ModifyRestates:      true,
			IgnoresCascade:      true,
		},
		NoBearing: noBearing,
		Grammar: ddl.Grammar{
			Statement:       refuseDatabaseRename,
			TableOption:     readTableOption,
			ColumnOption:    readColumnOption,
			Action:          readAction,
			PartitionClause: readFixedRange,
		},
		Behavior: change.Behavior{
			CaseBlindColumns:   true,
			MayIgnoreTableCase: true,
			InheritDefaults:    joinKey,
		},
		Type:        func(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = canonicalType(p, spec, engine) },
		FinishTable: finishTable,
	}
}

// layoutOf gives a table the layout of the DUPLICATE model, unless it has one.
func layoutOf(t *schema.Table) *schema.Layout {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	return t.Layout
}

// finishTable applies what a table's model implies for its columns.
func finishTable(t *schema.Table) {
	layout := layoutOf(t)
	if !hasKeyColumns(layout) && t.Storage != unsorted {
		implyModel(t)
	}

	for i := range t.Columns {
		c := &t.Columns[i]
		spellAsColumn(layout.Key, c.Name)
		spellAsColumn(layout.SortBy, c.Name)
		spellAsColumn(layout.BucketBy, c.Name)

		if c.Clauses == keyWord {
			c.Clauses = ""
		}
		if t.Storage == primaryModel && catalog.Uses(layout.Key, c.Name) {
			c.NotNull = true
		}
		// While all values are replaced, the AGGREGATE model keeps the last row as UNIQUE does.
		if t.Storage == aggregateModel && isAggregated(*c) && c.Clauses != keepsLast {
			layout.Rows = aggregateModel
		}
		if isHidden(c.Name) {
			layout.Control = append(layout.Control, c.Name)
		}
	}
}

func hasKeyColumns(layout *schema.Layout) bool { return len(layout.Key) > 0 || len(layout.SortBy) > 0 }

// spellAsColumn gives a key's part the letter case of its column, since names ignore case.
func spellAsColumn(key []schema.IndexPart, column string) {
	for i := range key {
		if strings.EqualFold(key[i].Column, column) {
			key[i].Column = column
			return
		}
	}
}

// implyModel gives a table whose DDL names no model the one that the engines choose.
func implyModel(t *schema.Table) {
	if firstValue := slices.IndexFunc(t.Columns, isAggregated); firstValue >= 0 {
		t.Storage = aggregateModel
		t.Layout.Rows = schema.Replaces
		t.Layout.Key = catalog.Parts(catalog.ColumnNames(t)[:firstValue], nil)
		return
	}

	for _, c := range t.Columns[:min(len(t.Columns), impliedSortKey)] {
		if !canBeInKey(c) {
			return
		}
		t.Layout.SortBy = append(t.Layout.SortBy, schema.IndexPart{Column: c.Name})
		if name, _ := dialect.SplitType(c.Type); name == "varchar" {
			return // it can only be the last
		}
	}
}

// joinKey follows ADD COLUMN ... KEY, which widens the table's key.
func joinKey(t *schema.Table, c *schema.Column) {
	if c.Clauses != keyWord || t.Layout == nil {
		return
	}
	c.Clauses = ""

	key := &t.Layout.Key
	if len(*key) == 0 {
		key = &t.Layout.SortBy
	}
	if !catalog.Uses(*key, c.Name) {
		*key = append(*key, schema.IndexPart{Column: c.Name})
	}
}
