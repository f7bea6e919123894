package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

// prepareRows undoes what could change or hide a value. The reader may pause for a rate limit while the server waits to write.
var prepareRows = []string{
	"SET SESSION time_zone = '+00:00', sql_mode = '', sql_select_limit = 18446744073709551615, net_write_timeout = 600",
	"SET NAMES utf8mb4",
	"SET SESSION TRANSACTION READ ONLY",
	"SET SESSION autocommit = 1",
}

func (s *server) startRowSession(ctx context.Context) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	s.rowSession = conn
	for _, statement := range prepareRows {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&s.rowSessionID)
}

// Stream implements live.Streamer.
func (s *server) Stream(ctx context.Context, query string, visit func(rowcheck.Row)) error {
	if s.rowSession == nil {
		if err := s.startRowSession(ctx); err != nil {
			return err
		}
	}
	err := streamOn(ctx, s.rowSession, query, visit)
	if ctx.Err() != nil {
		s.killQuery(context.WithoutCancel(ctx), s.rowSessionID)
	}
	return err
}

// StreamPlainly is Stream with no settings, for the other engines that speak this protocol.
func (s *server) StreamPlainly(ctx context.Context, query string, visit func(rowcheck.Row)) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return streamOn(ctx, conn, query, visit)
}

// streamOn goes to the driver itself, since database/sql would take as long again to hand each value on.
func streamOn(ctx context.Context, conn *sql.Conn, query string, visit func(rowcheck.Row)) error {
	return conn.Raw(func(driverConn any) error {
		rows, err := driverConn.(driver.QueryerContext).QueryContext(ctx, query, nil)
		if err != nil {
			return err
		}
		defer rows.Close()

		values := make([]driver.Value, len(rows.Columns()))
		row := make(rowcheck.Row, len(values))
		var numbers []byte
		for {
			if err := rows.Next(values); errors.Is(err, io.EOF) {
				return ctx.Err()
			} else if err != nil {
				return err
			}
			numbers = numbers[:0]
			for i, value := range values {
				row[i], numbers = asText(value, numbers)
			}
			visit(row)
		}
	})
}

// asText prints, into a buffer, a number that the driver has parsed.
func asText(value driver.Value, buffer []byte) (text, grown []byte) {
	start := len(buffer)
	switch value := value.(type) {
	case []byte:
		return value, buffer
	case int64:
		buffer = strconv.AppendInt(buffer, value, 10)
	case uint64:
		buffer = strconv.AppendUint(buffer, value, 10)
	case float32:
		buffer = strconv.AppendFloat(buffer, float64(value), 'f', -1, 32)
	case float64:
		buffer = strconv.AppendFloat(buffer, value, 'f', -1, 64)
	default:
		return nil, buffer
	}
	return buffer[start:], buffer
}
