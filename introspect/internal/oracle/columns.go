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
	TableName, ColumnName live.Value

	DataType, DataTypeMod                live.Value
	VectorInfo                           live.Value
	DataLength, DataPrecision, DataScale live.Value
	CharLength, CharUsed, Collation      live.Value

	Nullable, DefaultOnNull                    live.Value
	HiddenColumn, VirtualColumn, UserGenerated live.Value
	// ColumnID is the place in SELECT *, and SegmentColumnID the place in a stored row. Either can be NULL.
	ColumnID, SegmentColumnID live.Value
}

func (row columnRow) table() live.Value { return row.TableName }

// isUserMade reports whether a person made the column. On 11.2 nothing hidden is a person's.
func (row columnRow) isUserMade() bool {
	if row.UserGenerated == "" {
		return row.HiddenColumn == "NO"
	}
	return row.UserGenerated == "YES"
}

// unusedColumnName is what SET UNUSED renames a column to. It ends in a time.
var unusedColumnName = regexp.MustCompile(`^(SYS_C\d{5})_.*\$$`)

// isInternal reports whether Oracle made the column for its own use, as for an index on an expression.
func (row columnRow) isInternal() bool {
	return !row.isUserMade() && !unusedColumnName.MatchString(string(row.ColumnName))
}

const defaultFloatPrecision = "126"

// declaredType writes the type as DDL has it.
func (row columnRow) declaredType() string {
	name := string(row.DataType)
	switch {
	case row.DataTypeMod == "REF":
		return "REF " + oracleDialect.Quote(name)
	case name == "NUMBER" && row.DataScale != "":
		return fmt.Sprintf("NUMBER(%s,%s)", cmp.Or(row.DataPrecision, "*"), row.DataScale)
	case name == "VECTOR" && row.VectorInfo != "":
		return strings.Replace(string(row.VectorInfo), ",DENSE)", ")", 1)
	case name == "FLOAT":
		return fmt.Sprintf("FLOAT(%s)", cmp.Or(row.DataPrecision, defaultFloatPrecision))
	case name == "VARCHAR2" || name == "CHAR":
		unit := "BYTE"
		if row.CharUsed == "C" {
			unit = "CHAR"
		}
		return fmt.Sprintf("%s(%d %s)", name, max(row.CharLength.Int(), 1), unit)
	case name == "NVARCHAR2" || name == "NCHAR":
		return fmt.Sprintf("%s(%s)", name, row.CharLength)
	case name == "RAW" || name == "UROWID":
		return fmt.Sprintf("%s(%s)", name, row.DataLength)
	case name != strings.ToUpper(name):
		return oracleDialect.Quote(name)
	default:
		return name
	}
}

// readColumns gathers the rows of one table at a time, as they come in its order.
func (r *reader) readColumns() error {
	var current *schema.Table
	var rows []columnRow
	finishTable := func() {
		if current != nil {
			r.setColumns(current, rows)
		}
	}

	err := eachTableRow(r, columnsQuery, func(table *schema.Table, row columnRow) {
		if table != current {
			finishTable()
			current = table
			rows = rows[:0]
		}
		rows = append(rows, row)
	})
	if err != nil {
		return err
	}
	finishTable()

	// A table without columns was dropped after it was listed.
	for _, table := range r.tables {
		if len(table.Columns) == 0 {
			return live.ErrChanged
		}
	}
	return nil
}

// setColumns takes a table's rows in the order of their creation, and reorders them.
// It goes by the rank of the ids, never by the ids themselves, which hidden columns shift.
func (r *reader) setColumns(table *schema.Table, rows []columnRow) {
	rows = slices.DeleteFunc(rows, columnRow.isInternal)

	sortAsStored(rows)
	for _, row := range rows {
		// The time in an unused column's name differs between two databases that ran the same DDL.
		name := unusedColumnName.ReplaceAllString(string(row.ColumnName), "${1}$$")
		table.StoredOrder = append(table.StoredOrder, name)
		if !row.isUserMade() {
			table.Unused = append(table.Unused, name)
		}
	}

	sortAsSelected(rows)
	table.Columns = make([]schema.Column, 0, len(rows))
	for _, row := range rows {
		if row.isUserMade() {
			table.Columns = append(table.Columns, r.column(table, row))
		}
	}

	if slices.Equal(table.StoredOrder, catalog.ColumnNames(table)) {
		table.StoredOrder = nil
	}
}

// sortAsStored leaves a column that is not stored, such as a virtual one, behind the one created before it.
func sortAsStored(rows []columnRow) {
	places := map[live.Value]int{}
	place := 0
	for _, row := range rows {
		place = cmp.Or(row.SegmentColumnID.Int(), place)
		places[row.ColumnName] = place
	}
	slices.SortStableFunc(rows, func(a, b columnRow) int { return cmp.Compare(places[a.ColumnName], places[b.ColumnName]) })
}

// sortAsSelected puts the invisible columns, which have no id, last.
func sortAsSelected(rows []columnRow) {
	place := func(row columnRow) int { return cmp.Or(row.ColumnID.Int(), math.MaxInt) }
	slices.SortStableFunc(rows, func(a, b columnRow) int { return cmp.Compare(place(a), place(b)) })
}

// defaultCollation stands for none: the session decides.
const defaultCollation = "USING_NLS_COMP"

func (r *reader) column(table *schema.Table, row columnRow) schema.Column {
	typeName, err := r.types.Canonical(row.declaredType())
	if err != nil {
		r.noteUnreadable(table, gapColumnPrefix+string(row.ColumnName), err)
	}

	column := schema.Column{
		Name:          string(row.ColumnName),
		Type:          typeName,
		NotNull:       row.Nullable == "N",
		Invisible:     row.HiddenColumn == "YES",
		DefaultOnNull: row.DefaultOnNull == "YES",
	}
	if row.Collation != defaultCollation {
		column.Collation = string(row.Collation)
	}
	return column
}

type defaultRow struct {
	TableName, ColumnName, VirtualColumn, DataDefault live.Value
}

func (row defaultRow) table() live.Value { return row.TableName }

// readDefaults also reads the expressions of virtual columns. XMLTYPE is marked virtual too, but has none.
func (r *reader) readDefaults() error {
	return eachTableRow(r, defaultsQuery, func(table *schema.Table, row defaultRow) {
		column := table.Column(string(row.ColumnName))
		if column == nil {
			return
		}
		if row.VirtualColumn == "YES" {
			column.Generated = ddl.Unwrapped(oracleDialect.Syntax, string(row.DataDefault))
		} else {
			column.Default = ddl.Default(oracleDialect.Syntax, string(row.DataDefault))
			oracleDialect.Syntax.FinishColumn(table, column)
		}
	})
}

type identityRow struct {
	TableName, ColumnName, GenerationType live.Value
}

func (row identityRow) table() live.Value { return row.TableName }

func (r *reader) readIdentities() error {
	if !r.is12cOrLater() {
		return nil
	}
	return eachTableRow(r, identitiesQuery, func(table *schema.Table, row identityRow) {
		if column := table.Column(string(row.ColumnName)); column != nil {
			column.Identity = schema.Identity(strings.ToLower(string(row.GenerationType)))
			column.Default = "" // it only names the identity's own sequence
		}
	})
}

type commentRow struct {
	TableName, ColumnName, Comments live.Value
}

func (row commentRow) table() live.Value { return row.TableName }

func (r *reader) readComments() error {
	err := eachTableRow(r, tableCommentsQuery, func(table *schema.Table, row commentRow) {
		table.Comment = string(row.Comments)
	})
	if err != nil {
		return err
	}
	return eachTableRow(r, columnCommentsQuery, func(table *schema.Table, row commentRow) {
		if column := table.Column(string(row.ColumnName)); column != nil {
			column.Comment = string(row.Comments)
		}
	})
}
