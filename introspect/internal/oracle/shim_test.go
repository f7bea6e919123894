package oracle

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// shim is a driver that gives PostgreSQL Oracle's binds, column names and refusals.
type shim struct {
	driver.Conn // nil: the reader neither prepares nor begins
	conn        *pgconn.PgConn
	standIn     *standIn
}

func (*standIn) Driver() driver.Driver { return nil }

func (s *standIn) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := pgconn.Connect(ctx, s.URL())
	return shim{conn: conn, standIn: s}, err
}

func (s shim) Close() error { return s.conn.Close(context.Background()) }

var bind = regexp.MustCompile(`:(\d)`)

func (s shim) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if s.standIn.queries++; strings.HasSuffix(query, ";") {
		return nil, errors.New("ORA-00911: invalid character")
	}
	var values [][]byte
	for _, arg := range args {
		values = append(values, fmt.Append(nil, arg.Value))
	}
	reader := s.conn.ExecParams(ctx, bind.ReplaceAllString(query, "$$$1"), values, nil, nil, nil)
	rows := &shimRows{fields: append([]pgconn.FieldDescription{}, reader.FieldDescriptions()...)}
	result := reader.Read()
	if failure, ok := errors.AsType[*pgconn.PgError](result.Err); ok && failure.Code == "42P01" {
		return nil, errors.New("ORA-00942: table or view does not exist")
	}
	rows.left = result.Rows
	return rows, result.Err
}

type shimRows struct {
	fields []pgconn.FieldDescription
	left   [][][]byte
}

func (*shimRows) Close() error { return nil }

func (r *shimRows) Columns() (names []string) {
	for _, field := range r.fields {
		names = append(names, strings.ToUpper(field.Name))
	}
	return names
}

func (r *shimRows) Next(values []driver.Value) error {
	if len(r.left) == 0 {
		return io.EOF
	}
	for i, raw := range r.left[0] {
		text := string(raw)
		if raw != nil && r.fields[i].DataTypeOID == pgtype.JSONOID {
			if err := json.Unmarshal(raw, &text); err != nil {
				return err
			}
		}
		if values[i] = text; raw == nil {
			values[i] = nil
		}
	}
	r.left = r.left[1:]
	return nil
}
