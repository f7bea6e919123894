package oracle

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

type constraintRow struct {
	OfTable
	ConstraintName, ConstraintType, Status, Validated, Deferrable, Rely, Generated, DeleteRule live.Value
	IndexName, ColumnName, ParentOwner, ParentTable, ParentColumn, SearchCondition             live.Value
}

func (row constraintRow) constraint(kind schema.ConstraintKind) schema.Constraint {
	disabled := row.Status == "DISABLED"
	return schema.Constraint{Name: string(row.ConstraintName), Kind: kind, Disabled: disabled, Rely: row.Rely == "RELY",
		NotValidated: row.Validated == "NOT VALIDATED" && !disabled, Deferrable: row.Deferrable == "DEFERRABLE"}
}

func (r *reader) keys() error {
	kinds := map[live.Value]schema.ConstraintKind{"P": schema.PrimaryKey, "U": schema.Unique, "R": schema.ForeignKey}
	return ofTables(r, "keys", func(t *schema.Table, row constraintRow) {
		if n := len(t.Constraints); n == 0 || t.Constraints[n-1].Name != string(row.ConstraintName) {
			k := row.constraint(kinds[row.ConstraintType])
			if k.Kind == schema.ForeignKey {
				k.References = &schema.Reference{Table: schema.Name{Schema: string(row.ParentOwner), Name: string(row.ParentTable)}, OnDelete: live.Action(string(row.DeleteRule))}
			}
			t.Constraints, r.keyIndexes[string(row.IndexName)] = append(t.Constraints, k), true
		}
		k := &t.Constraints[len(t.Constraints)-1]
		if k.Columns = append(k.Columns, string(row.ColumnName)); k.References != nil {
			k.References.Columns = append(k.References.Columns, string(row.ParentColumn))
		}
		// NULLABLE stays Y under a deferrable primary key.
		if c := t.Column(string(row.ColumnName)); c != nil && k.Kind == schema.PrimaryKey && !k.Disabled {
			c.NotNull = true
		}
	})
}

func (r *reader) checks() error {
	return ofTables(r, "checks", func(t *schema.Table, row constraintRow) {
		k := row.constraint(schema.Check)
		if c := change.NotNullColumn(t, string(row.SearchCondition)); c != nil {
			c.NotNull = c.NotNull || !k.Disabled
			return
		}
		k.Expression = ddl.Unwrapped(oracleSQL.Syntax, string(row.SearchCondition))
		t.Constraints = append(t.Constraints, k)
	})
}

func (r *reader) indexes() error {
	type indexRow struct {
		OfTable
		IndexName, IndexType, Uniqueness, Status, ColumnName, ColumnPosition, ColumnExpression live.Value
	}
	err := ofTables(r, "indexes", func(t *schema.Table, row indexRow) {
		if n := len(t.Indexes); n == 0 || t.Indexes[n-1].Name != string(row.IndexName) {
			x := schema.Index{Name: string(row.IndexName), Unique: row.Uniqueness == "UNIQUE", Unusable: row.Status == "UNUSABLE"}
			if method := strings.TrimPrefix(string(row.IndexType), "FUNCTION-BASED "); method == "BITMAP" || method == "DOMAIN" {
				x.Method = strings.ToLower(method)
			}
			t.Indexes = append(t.Indexes, x)
		}
		x := &t.Indexes[len(t.Indexes)-1]
		x.Parts = append(x.Parts, schema.IndexPart{Column: string(row.ColumnName)})
	})
	if err != nil {
		return err
	}
	err = ofTables(r, "index_expressions", func(t *schema.Table, row indexRow) {
		at, place := slices.IndexFunc(t.Indexes, func(x schema.Index) bool { return x.Name == string(row.IndexName) }), row.ColumnPosition.Int()
		// An index on a virtual column has an expression too, but the column names it better.
		if at >= 0 && place > 0 && place <= len(t.Indexes[at].Parts) && t.Column(t.Indexes[at].Parts[place-1].Column) == nil {
			part, err := ddl.ParsePart(oracleSQL.Syntax, string(row.ColumnExpression))
			r.gap(t, "index "+string(row.IndexName), err)
			t.Indexes[at].Parts[place-1] = part
		}
	})
	for _, t := range r.tables {
		// A key's index may be wider than the key; then it is an index in its own right.
		t.Indexes = slices.DeleteFunc(t.Indexes, func(x schema.Index) bool {
			return r.keyIndexes[x.Name] && slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
				return k.References == nil && slices.Equal(k.Columns, catalog.PlainColumns(x.Parts))
			})
		})
	}
	return err
}
