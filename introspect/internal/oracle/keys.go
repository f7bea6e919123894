package oracle

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// constraintRow is a check, or one column of a key.
type constraintRow struct {
	TableName, ConstraintName, ConstraintType      live.Value
	Status, Validated, Deferrable, Rely, Generated live.Value

	SearchCondition       live.Value
	IndexName, ColumnName live.Value

	ParentOwner, ParentTable, ParentColumn, DeleteRule live.Value
}

func (row constraintRow) table() live.Value { return row.TableName }

var keyKinds = map[live.Value]schema.ConstraintKind{
	"P": schema.PrimaryKey,
	"U": schema.Unique,
	"R": schema.ForeignKey,
}

// constraint returns the constraint without its columns or its expression.
func (row constraintRow) constraint(kind schema.ConstraintKind) schema.Constraint {
	disabled := row.Status == "DISABLED"
	constraint := schema.Constraint{
		Name:         string(row.ConstraintName),
		Kind:         kind,
		Disabled:     disabled,
		NotValidated: row.Validated == "NOT VALIDATED" && !disabled,
		Deferrable:   row.Deferrable == "DEFERRABLE",
		Rely:         row.Rely == "RELY",
		LocksTable:   disabled && row.Validated == "VALIDATED",
	}
	if kind == schema.ForeignKey {
		constraint.References = &schema.Reference{
			Table:    schema.Name{Schema: string(row.ParentOwner), Name: string(row.ParentTable)},
			OnDelete: live.ForeignKeyAction(string(row.DeleteRule)),
		}
	}
	return constraint
}

// lastOf returns the last item of a list that is being filled, or nil.
func lastOf[T any](items []T) *T {
	if len(items) == 0 {
		return nil
	}
	return &items[len(items)-1]
}

func (r *reader) readKeys() error {
	return eachTableRow(r, keysQuery, func(table *schema.Table, row constraintRow) {
		if last := lastOf(table.Constraints); last == nil || last.Name != string(row.ConstraintName) {
			table.Constraints = append(table.Constraints, row.constraint(keyKinds[row.ConstraintType]))
			r.keyIndexes[string(row.IndexName)] = true
		}

		key := lastOf(table.Constraints)
		key.Columns = append(key.Columns, string(row.ColumnName))
		if key.References != nil {
			key.References.Columns = append(key.References.Columns, string(row.ParentColumn))
		}

		// NULLABLE stays Y under a deferrable primary key.
		column := table.Column(string(row.ColumnName))
		if column != nil && key.Kind == schema.PrimaryKey && !key.Disabled {
			column.NotNull = true
		}
	})
}

// readChecks turns the checks that are NOT NULL constraints into that.
func (r *reader) readChecks() error {
	return eachTableRow(r, checksQuery, func(table *schema.Table, row constraintRow) {
		check := row.constraint(schema.Check)
		condition := string(row.SearchCondition)
		if column := catalog.NotNullColumn(table, condition); column != nil && !check.LocksTable {
			// A NOT NULL that is validated and immediate would show in the column itself.
			isPlain := !check.Disabled && !check.NotValidated && !check.Deferrable
			column.NotNullByCheck = column.NotNullByCheck || !column.NotNull && isPlain
			column.NotNull = column.NotNull || !check.Disabled
			return
		}
		check.Expression = ddl.Unwrapped(oracleDialect.Syntax, condition)
		table.Constraints = append(table.Constraints, check)
	})
}

// indexRow is one column of an index.
type indexRow struct {
	TableName, Owner, IndexName, IndexType, Uniqueness live.Value
	Status, PartitionStatus, Visibility                live.Value
	ColumnName, Descend                                live.Value
}

func (row indexRow) table() live.Value { return row.TableName }

// index returns the index without its parts.
func (row indexRow) index() schema.Index {
	index := schema.Index{
		Name:           string(row.IndexName),
		Unique:         row.Uniqueness == "UNIQUE",
		Unusable:       row.Status == "UNUSABLE",
		PartlyUnusable: row.PartitionStatus == "UNUSABLE",
		Invisible:      row.Visibility == "INVISIBLE",
	}
	if method := strings.TrimPrefix(string(row.IndexType), "FUNCTION-BASED "); method == "BITMAP" || method == "DOMAIN" {
		index.Method = strings.ToLower(method)
	}
	return index
}

type indexExpressionRow struct {
	TableName, IndexName, ColumnPosition, ColumnExpression live.Value
}

func (row indexExpressionRow) table() live.Value { return row.TableName }

func (r *reader) readIndexes() error {
	if err := eachTableRow(r, indexesQuery, addIndexColumn); err != nil {
		return err
	}
	if err := eachTableRow(r, indexExpressionsQuery, r.setIndexExpression); err != nil {
		return err
	}

	for _, table := range r.tables {
		table.Indexes = slices.DeleteFunc(table.Indexes, func(index schema.Index) bool {
			key := r.keyBackedBy(table, index)
			if key != nil {
				key.IndexUnusable = index.Unusable || index.PartlyUnusable
			}
			return key != nil
		})
	}
	return nil
}

func addIndexColumn(table *schema.Table, row indexRow) {
	if last := lastOf(table.Indexes); last == nil || last.Name != string(row.IndexName) {
		table.Indexes = append(table.Indexes, row.index())
	}
	index := lastOf(table.Indexes)
	index.Owner = otherOwner(table, row.Owner)
	index.Descends = index.Descends || row.Descend == "DESC"
	index.Parts = append(index.Parts, schema.IndexPart{Column: string(row.ColumnName)})
}

// setIndexExpression replaces the hidden column that stands for an expression.
func (r *reader) setIndexExpression(table *schema.Table, row indexExpressionRow) {
	i := slices.IndexFunc(table.Indexes, func(index schema.Index) bool { return index.Name == string(row.IndexName) })
	position := row.ColumnPosition.Int()
	if i < 0 || position < 1 || position > len(table.Indexes[i].Parts) {
		return
	}
	part := &table.Indexes[i].Parts[position-1]
	// An index on a virtual column has an expression too, but the column names it better.
	if table.Column(part.Column) != nil {
		return
	}

	parsed, err := ddl.ParsePart(oracleDialect.Syntax, string(row.ColumnExpression))
	if err != nil {
		r.noteUnreadable(table, gapIndexPrefix+string(row.IndexName), err)
	}
	*part = parsed
}

// keyBackedBy returns the key whose index this is, or nil. One that is wider than its key is an index in its own right.
func (r *reader) keyBackedBy(table *schema.Table, index schema.Index) *schema.Constraint {
	at := slices.IndexFunc(table.Constraints, func(key schema.Constraint) bool {
		return key.References == nil && slices.Equal(key.Columns, catalog.PlainColumns(index.Parts))
	})
	if at < 0 || !r.keyIndexes[index.Name] {
		return nil
	}
	return &table.Constraints[at]
}
