package mysql

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/program/columnpool"
	"github.com/driftcheck/driftcheck/schema"
)

// The values of columns.sql.
const (
	columnPosition = iota + 1
	columnName
	columnType
	columnNullable
	columnDefault
	columnCollation
	columnExtra
	columnExpression
	columnComment
	columnSRID
)

func (r *databaseReader) readColumns(ctx context.Context) error {
	sorter := columnSorter{pool: columnpool.For(ctx), positions: map[*schema.Table][]int32{}}
	err := r.eachTableRow(ctx, "columns", func(table *schema.Table, values row) {
		sorter.add(table, values.number(columnPosition), r.column(table, values))
	})
	sorter.flush()
	return err
}

// columnSorter gives each table its columns in order. With ORDER BY, the server would use a temporary table.
// Rows mostly come table by table, so they are gathered in one reused buffer.
type columnSorter struct {
	table   *schema.Table
	pending []positionedColumn
	sorted  []schema.Column
	pool    *columnpool.Pool
	// positions are those of the columns that each table already has, in case more of its rows come.
	positions map[*schema.Table][]int32
}

type positionedColumn struct {
	position int32
	column   schema.Column
}

func (s *columnSorter) add(table *schema.Table, position int, column schema.Column) {
	if table != s.table {
		s.flush()
		s.table = table
	}
	s.pending = append(s.pending, positionedColumn{position: int32(position), column: column})
}

// flush merges the pending columns into their table.
func (s *columnSorter) flush() {
	if s.table == nil {
		return
	}

	for i, position := range s.positions[s.table] {
		s.pending = append(s.pending, positionedColumn{position: position, column: s.table.Columns[i]})
	}
	slices.SortFunc(s.pending, func(a, b positionedColumn) int { return cmp.Compare(a.position, b.position) })

	s.sorted = s.sorted[:0]
	positions := make([]int32, len(s.pending))
	for i := range s.pending {
		s.sorted = append(s.sorted, s.pending[i].column)
		positions[i] = s.pending[i].position
	}

	// Once they are in the pool, the columns may be another table's too, and must not change.
	s.table.Columns = s.sorted
	dialect.NormalizeTable(s.table)
	s.table.Columns = s.pool.Store(s.sorted)
	s.positions[s.table] = positions
	s.pending = s.pending[:0]
}

func (r *databaseReader) column(table *schema.Table, values row) schema.Column {
	column := schema.Column{
		Name:      r.pool.Get(values[columnName]),
		NotNull:   values.is(columnNullable, "NO"),
		Collation: r.pool.Get(values[columnCollation]),
		Comment:   values.text(columnComment),
	}

	var err error
	printedType := r.pool.Get(values[columnType])
	if plainType := withoutStorageNote(printedType); plainType != printedType {
		printedType = plainType
		compressed := &r.catalog.Server.MySQL.Compressed
		*compressed = append(*compressed, schema.Object{Name: table.ID(), Part: column.Name, Kind: "compressed"})
	}
	column.Type, err = r.types.Canonical(printedType)
	if err != nil {
		r.addGap(table, "column "+column.Name, err)
	}
	dialect.Syntax.Behavior.InheritDefaults(table, &column)

	extra := strings.ToUpper(r.pool.Get(values[columnExtra]))
	applyExtra(&column, extra)
	if srid := values.text(columnSRID); srid != "" {
		column.Clauses = "SRID " + srid
	}

	if !values.isEmpty(columnExpression) {
		column.Generated = r.version.expression(values.text(columnExpression))
	} else if values[columnDefault] != nil {
		column.Default = r.version.defaultSQL(column.Type, values.text(columnDefault), extra)
	}
	return column
}

// withoutStorageNote removes the comment with which MariaDB marks the type of a compressed column.
func withoutStorageNote(printedType string) string {
	if !strings.HasSuffix(printedType, " COMPRESSED*/") {
		return printedType
	}
	return printedType[:max(strings.LastIndex(printedType, "/*"), 0)]
}

// applyExtra takes information_schema.columns.extra, in upper case.
func applyExtra(column *schema.Column, extra string) {
	column.Invisible = strings.Contains(extra, "INVISIBLE")
	column.Stored = strings.Contains(extra, "STORED")
	if strings.Contains(extra, "AUTO_INCREMENT") {
		column.Identity = schema.IdentityByDefault
	}

	// MariaDB prints "on update current_timestamp(), INVISIBLE".
	if _, rest, found := strings.Cut(extra, "ON UPDATE "); found {
		function := strings.TrimSuffix(strings.Fields(rest)[0], ",")
		column.Clauses = "ON UPDATE " + strings.TrimSuffix(function, "()")
	}
}

// defaultSQL returns a column's default as SQL. MariaDB prints that since 10.2.7, and MySQL prints the bare value.
func (v serverVersion) defaultSQL(declaredType, printed, extra string) string {
	isTemporal := strings.HasPrefix(declaredType, "timestamp") || strings.HasPrefix(declaredType, "datetime")
	switch {
	case v.isMariaDBFrom(10, 2, 7):
		return ddl.Default(dialect.Syntax, printed)
	case isTemporal && strings.HasPrefix(strings.ToUpper(printed), "CURRENT_TIMESTAMP"):
		return printed
	case strings.HasPrefix(declaredType, "bit"):
		return printed
	case strings.Contains(declaredType, "binary(") && strings.HasPrefix(printed, "0x") && v.atLeast(8):
		return binaryLiteral(printed)
	case strings.Contains(extra, "DEFAULT_GENERATED"):
		return "(" + v.expression(printed) + ")"
	}
	return dialect.Literal(printed)
}

// binaryLiteral turns 0x... into text if it is printable, as dumps and people write it.
func binaryLiteral(printed string) string {
	raw, err := hex.DecodeString(strings.TrimPrefix(printed, "0x"))
	isUnprintable := func(b byte) bool { return b < ' ' || b > '~' }
	if err != nil || slices.ContainsFunc(raw, isUnprintable) {
		return printed
	}
	return dialect.Literal(string(raw))
}

var expressionEscapes = strings.NewReplacer(`\\`, `\`, `\'`, "'")

// expression returns a stored expression as SQL. MySQL 8 prints it with an extra round of escaping.
func (v serverVersion) expression(printed string) string {
	if v.isMySQLFrom(8) {
		printed = expressionEscapes.Replace(undoDoubleEncoding(printed))
	}
	return ddl.Unwrapped(dialect.Syntax, printed)
}

// undoDoubleEncoding repairs the expressions whose UTF-8 bytes MySQL 8 prints as Latin-1 characters.
func undoDoubleEncoding(text string) string {
	var raw []byte
	for _, c := range text {
		if c > unicode.MaxLatin1 {
			return text
		}
		raw = append(raw, byte(c))
	}
	if !utf8.Valid(raw) {
		return text
	}
	return string(raw)
}
