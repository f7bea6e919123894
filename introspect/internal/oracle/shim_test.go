package oracle

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// shim is a driver's connection that gives PostgreSQL Oracle's binds, column names and refusals.
type shim struct {
	conn    *pgconn.PgConn
	standIn *standIn
}

func (*standIn) Driver() driver.Driver {
	return nil
}

func (s *standIn) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := pgconn.Connect(ctx, s.database.URL())
	return shim{conn: conn, standIn: s}, err
}

func (shim) Prepare(string) (driver.Stmt, error) {
	return nil, errors.ErrUnsupported
}

func (shim) Begin() (driver.Tx, error) {
	return nil, errors.ErrUnsupported
}

func (s shim) Close() error {
	return s.conn.Close(context.Background())
}

var (
	oracleBind   = regexp.MustCompile(`:(\d)`)
	nameWithHash = regexp.MustCompile(`\w+#`)
)

const undefinedTable = "42P01"

func (s shim) QueryContext(ctx context.Context, text string, arguments []driver.NamedValue) (driver.Rows, error) {
	s.standIn.queryCount++
	if strings.HasSuffix(text, ";") {
		return nil, errors.New("ORA-00911: invalid character")
	}

	var values [][]byte
	for _, argument := range arguments {
		values = append(values, fmt.Append(nil, argument.Value))
	}
	text = oracleBind.ReplaceAllString(text, "$$$1")
	text = nameWithHash.ReplaceAllString(text, `"$0"`)
	text = strings.ReplaceAll(text, "SYSDATE", "LOCALTIMESTAMP")
	pending := s.conn.ExecParams(ctx, text, values, nil, nil, nil)
	fields := slices.Clone(pending.FieldDescriptions())
	result := pending.Read()

	if failure, ok := errors.AsType[*pgconn.PgError](result.Err); ok && failure.Code == undefinedTable {
		return nil, errors.New("ORA-00942: table or view does not exist")
	}
	return &shimRows{fields: fields, unread: result.Rows}, result.Err
}

type shimRows struct {
	fields []pgconn.FieldDescription
	unread [][][]byte
}

func (*shimRows) Close() error {
	return nil
}

func (r *shimRows) Columns() []string {
	var names []string
	for _, field := range r.fields {
		names = append(names, strings.ToUpper(field.Name))
	}
	return names
}

func (r *shimRows) Next(values []driver.Value) error {
	if len(r.unread) == 0 {
		return io.EOF
	}
	row := r.unread[0]
	r.unread = r.unread[1:]

	for i, raw := range row {
		switch {
		case raw == nil:
			values[i] = nil
		case r.fields[i].DataTypeOID == pgtype.JSONOID:
			var long string
			if err := json.Unmarshal(raw, &long); err != nil {
				return err
			}
			values[i] = long
		default:
			values[i] = string(raw)
		}
	}
	return nil
}
