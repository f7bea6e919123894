package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

// The statements that mend rows. Each does nothing if the target's row is no longer as it was seen.

// isRow holds for the rows that have just these values. The first are the key, which an index can find.
func (q RowSQL) isRow(row rowcheck.Row, keys int) string {
	var conditions []string
	if keys > 0 {
		conditions = append(conditions, q.HasKey(row[:keys]))
	}
	for i, text := range row {
		condition := q.column(i) + " IS NULL"
		if text != nil {
			condition = q.Rows.Repair.Is(&q.Side.Columns[i], q.column(i), text)
		}
		isSaid := i < keys && (text == nil || condition == q.column(i)+" = "+q.value(i, text))
		if condition != "" && !isSaid {
			conditions = append(conditions, condition)
		}
	}
	return strings.Join(conditions, " AND ")
}

// CanFind reports whether a statement can tell a row by its values in some columns.
func (q RowSQL) CanFind(row rowcheck.Row, columns []int) bool {
	return !slices.ContainsFunc(columns, func(i int) bool {
		return row[i] != nil && q.Rows.Repair.Is(&q.Side.Columns[i], q.column(i), row[i]) == ""
	})
}

// hasCopies holds while so many rows meet a condition. MySQL reads the table that it writes only through another query.
func (q RowSQL) hasCopies(condition string, copies int) string {
	return fmt.Sprintf("(SELECT copies FROM (%s) seen) = %d", q.selecting("COUNT(*) AS copies", condition), copies)
}

// Insert adds the written columns of a row, unless its key is there by now. Without a key, the row's copies are counted.
func (q RowSQL) Insert(row rowcheck.Row, written []int, keys, copies int, overIdentity bool) string {
	head := "INSERT INTO " + q.Qualified(q.Side.Table) + " (" + JoinEach(written, ", ", q.column) + ")"
	if overIdentity {
		head += q.Rows.Repair.OverIdentity
	}
	values := JoinEach(written, ", ", func(i int) string { return q.value(i, row[i]) })

	guard := q.hasCopies(q.isRow(row, 0), copies)
	if keys > 0 {
		guard = "NOT EXISTS (" + q.selecting("1", q.HasKey(row[:keys])) + ")"
	}
	return head + "\nSELECT " + values + q.Rows.Dual + "\nWHERE " + guard
}

// Update gives a row that was seen the wanted values in some columns.
func (q RowSQL) Update(seen, wanted rowcheck.Row, written []int, keys int) string {
	assignments := JoinEach(written, ", ", func(i int) string { return q.column(i) + " = " + q.value(i, wanted[i]) })
	return "UPDATE " + q.source() + " SET " + assignments + "\nWHERE " + q.isRow(seen, keys)
}

// Delete removes a row that was seen or, where it has copies, one of them.
func (q RowSQL) Delete(seen rowcheck.Row, keys, copies int) string {
	condition := q.isRow(seen, keys)
	if copies > 1 || keys == 0 {
		return q.Rows.Repair.DeleteOne(q.source(), condition+"\nAND "+q.hasCopies(condition, copies))
	}
	return "DELETE FROM " + q.source() + "\nWHERE " + condition
}
