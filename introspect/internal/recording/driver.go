package recording

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
)

// Answerer finds the answer to a query, whose arguments are given as text.
type Answerer func(query string, arguments []string) (*Answer, error)

// Open returns a database whose queries get those answers. Any other statement does nothing.
func (a Answerer) Open() *sql.DB { return sql.OpenDB(connection{answer: a}) }

// connection is its own connector.
type connection struct{ answer Answerer }

var errOnlyQueries = errors.New("collected output answers only the queries of its script")

func (c connection) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (connection) Driver() driver.Driver                          { return nil }
func (connection) Prepare(string) (driver.Stmt, error)            { return nil, errOnlyQueries }
func (connection) Begin() (driver.Tx, error)                      { return nil, errOnlyQueries }
func (connection) Close() error                                   { return nil }

func (connection) ExecContext(context.Context, string, []driver.NamedValue) (driver.Result, error) {
	return driver.ResultNoRows, nil
}

func (c connection) QueryContext(_ context.Context, query string, arguments []driver.NamedValue) (driver.Rows, error) {
	var texts []string
	for _, argument := range arguments {
		texts = append(texts, fmt.Sprint(argument.Value))
	}
	answer, err := c.answer(query, texts)
	if err != nil {
		return nil, err
	}
	return &rows{names: answer.Names, left: answer.Rows}, nil
}

type rows struct {
	names []string
	left  [][][]byte
}

func (r *rows) Columns() []string { return r.names }
func (*rows) Close() error        { return nil }

func (r *rows) Next(values []driver.Value) error {
	if len(r.left) == 0 {
		return io.EOF
	}
	for i, value := range r.left[0] {
		values[i] = nil
		if value != nil {
			values[i] = value
		}
	}
	r.left = r.left[1:]
	return nil
}
