package oracle

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

type columnRow struct {
	OfTable
	ColumnName, DataType, DataTypeMod, DataLength, DataPrecision, DataScale, CharLength, CharUsed, Nullable live.Value
	HiddenColumn, VirtualColumn, UserGenerated, DefaultOnNull, Collation                                    live.Value
	ColumnID                                                                                                live.Value `db:"COLUMN_ID"`
	SegmentColumnID                                                                                         live.Value `db:"SEGMENT_COLUMN_ID"`
}

var unusedName = regexp.MustCompile(`^(SYS_C\d{5})_.*\$$`)

// isUsers reports whether a person made the column. On 11.2 nothing hidden is a person's.
func (row columnRow) isUsers() bool {
	return row.UserGenerated == "YES" || row.UserGenerated == "" && row.HiddenColumn == "NO"
}

func (row columnRow) declaredType() string {
	name := string(row.DataType)
	switch {
	case row.DataTypeMod == "REF":
		return "REF " + oracleSQL.Quote(name)
	case name == "NUMBER" && row.DataScale != "":
		return fmt.Sprintf("NUMBER(%s,%s)", cmp.Or(row.DataPrecision, "*"), row.DataScale)
	case name == "FLOAT":
		return fmt.Sprintf("FLOAT(%s)", cmp.Or(row.DataPrecision, "126"))
	case name == "VARCHAR2" || name == "CHAR":
		return fmt.Sprintf("%s(%d %s)", name, max(row.CharLength.Int(), 1), map[bool]string{true: "CHAR", false: "BYTE"}[row.CharUsed == "C"])
	case name == "NVARCHAR2" || name == "NCHAR":
		return fmt.Sprintf("%s(%s)", name, row.CharLength)
	case name == "RAW" || name == "UROWID":
		return fmt.Sprintf("%s(%s)", name, row.DataLength)
	case name != strings.ToUpper(name):
		return oracleSQL.Quote(name)
	}
	return name
}

func (r *reader) columns() error {
	var current *schema.Table
	var rows []columnRow
	err := ofTables(r, "columns", func(t *schema.Table, row columnRow) {
		if t != current {
			r.setColumns(current, rows)
			current, rows = t, rows[:0]
		}
		rows = append(rows, row)
	})
	r.setColumns(current, rows)
	for _, t := range r.tables {
		if err == nil && len(t.Columns) == 0 {
			err = live.ErrChanged
		}
	}
	return err
}

// setColumns takes a table's rows in creation order. It goes by rank, never by
// the ids themselves, which hidden columns shift.
func (r *reader) setColumns(t *schema.Table, rows []columnRow) {
	if t == nil {
		return
	}
	rows = slices.DeleteFunc(rows, func(row columnRow) bool { return !row.isUsers() && !unusedName.MatchString(string(row.ColumnName)) })
	// A column that has no slot, such as a virtual one, stays behind the one created before it.
	slots, last := map[live.Value]int{}, 0
	for _, row := range rows {
		last = cmp.Or(row.SegmentColumnID.Int(), last)
		slots[row.ColumnName] = last
	}
	slices.SortStableFunc(rows, func(a, b columnRow) int { return slots[a.ColumnName] - slots[b.ColumnName] })
	for _, row := range rows {
		// An unused column's name ends in a time, which differs between two databases that ran the same DDL.
		name := unusedName.ReplaceAllString(string(row.ColumnName), "${1}$$")
		if t.StoredOrder = append(t.StoredOrder, name); !row.isUsers() {
			t.Unused = append(t.Unused, name)
		}
	}
	slices.SortStableFunc(rows, func(a, b columnRow) int {
		return cmp.Compare(cmp.Or(a.ColumnID.Int(), math.MaxInt), cmp.Or(b.ColumnID.Int(), math.MaxInt))
	})
	t.Columns = make([]schema.Column, 0, len(rows))
	for _, row := range rows {
		if !row.isUsers() {
			continue
		}
		c := schema.Column{Name: string(row.ColumnName), NotNull: row.Nullable == "N", Invisible: row.HiddenColumn == "YES", DefaultOnNull: row.DefaultOnNull == "YES"}
		if row.Collation != "USING_NLS_COMP" {
			c.Collation = string(row.Collation)
		}
		var err error
		c.Type, err = r.types.Spell(row.declaredType())
		r.gap(t, "column "+c.Name, err)
		t.Columns = append(t.Columns, c)
	}
	if slices.Equal(t.StoredOrder, catalog.ColumnNames(t)) {
		t.StoredOrder = nil
	}
}

func (r *reader) defaults() error {
	type defaultRow struct {
		OfTable
		ColumnName, VirtualColumn, DataDefault live.Value
	}
	// XMLTYPE is marked virtual too, but has no expression, so it is not among these rows.
	err := ofTables(r, "defaults", func(t *schema.Table, row defaultRow) {
		if c := t.Column(string(row.ColumnName)); c != nil && row.VirtualColumn == "YES" {
			c.Generated = ddl.Unwrapped(oracleSQL.Syntax, string(row.DataDefault))
		} else if c != nil {
			c.Default = ddl.Default(oracleSQL.Syntax, string(row.DataDefault))
			oracleSQL.Syntax.Finish(t, c)
		}
	})
	if err != nil || !r.is12c() {
		return err
	}
	type identityRow struct {
		OfTable
		ColumnName, GenerationType live.Value
	}
	return ofTables(r, "identities", func(t *schema.Table, row identityRow) {
		if c := t.Column(string(row.ColumnName)); c != nil {
			c.Identity, c.Default = schema.Identity(strings.ToLower(string(row.GenerationType))), ""
		}
	})
}

func (r *reader) comments() error {
	type row struct {
		OfTable
		ColumnName, Comments live.Value
	}
	if err := ofTables(r, "table_comments", func(t *schema.Table, row row) { t.Comment = string(row.Comments) }); err != nil {
		return err
	}
	return ofTables(r, "column_comments", func(t *schema.Table, row row) {
		if c := t.Column(string(row.ColumnName)); c != nil {
			c.Comment = string(row.Comments)
		}
	})
}
