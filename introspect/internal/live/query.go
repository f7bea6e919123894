package live

import (
	"database/sql"
	"io/fs"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// QueryText returns the query in sql/NAME.sql, without its semicolon.
func QueryText(queries fs.FS, name string) string {
	text, err := fs.ReadFile(queries, "sql/"+name+".sql")
	if err != nil {
		panic(err) // the files are compiled in
	}
	return strings.TrimSuffix(strings.TrimSpace(string(text)), ";")
}

// Value is a catalog value as text. NULL is "", which is also how Oracle sees it.
type Value string

// Scan implements sql.Scanner.
func (v *Value) Scan(from any) error {
	var text sql.NullString
	err := text.Scan(from)
	*v = Value(text.String)
	return err
}

// Int returns the value as a number, or 0.
func (v Value) Int() int {
	n, _ := strconv.Atoi(string(v)) // NULL is 0
	return n
}

// BigInt returns the value as a whole number of any size, or nil.
func (v Value) BigInt() *big.Int {
	n, _ := new(big.Int).SetString(string(v), 10) // it gives nil for what is no number
	return n
}

// EachRow visits the rows, and closes them. It scans each into the same slice.
func EachRow[Row ~[]V, V any](rows *sql.Rows, visit func(Row)) error {
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values := make(Row, len(names))
	targets := make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}

	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(values)
	}
	return rows.Err()
}

// Strings takes what QueryContext returns, and reads every value as text. NULL is "".
func Strings(rows *sql.Rows, err error) ([][]string, error) {
	if err != nil {
		return nil, err
	}
	var all [][]string
	err = EachRow(rows, func(values []Value) {
		row := make([]string, len(values))
		for i, value := range values {
			row[i] = string(value)
		}
		all = append(all, row)
	})
	return all, err
}

// FirstColumn returns the first value of each row.
func FirstColumn(rows [][]string) []string {
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = row[0]
	}
	return values
}

var quotedValue = regexp.MustCompile(`(?s)(: |value:? )["'].*["']`)

// Redacted words the error of a query on a table's rows without the value that it may quote.
func Redacted(err error) string {
	return quotedValue.ReplaceAllString(err.Error(), "$1...")
}
