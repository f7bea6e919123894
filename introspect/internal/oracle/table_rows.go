package oracle

import (
	"context"
	"database/sql"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// readOnly does some work in a transaction that cannot write. go-ora has no such option, so there it is set by hand.
func (s *server) readOnly(ctx context.Context, work func(tx *sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: s.takesReadOnly})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written

	if !s.takesReadOnly {
		if _, err := tx.ExecContext(ctx, "SET TRANSACTION READ ONLY"); err != nil {
			return err
		}
	}
	return work(tx)
}

// Query implements live.Querier.
func (s *server) Query(ctx context.Context, query string) (rows [][]string, err error) {
	err = s.readOnly(ctx, func(tx *sql.Tx) error {
		rows, err = live.Strings(tx.QueryContext(ctx, query))
		return err
	})
	return rows, err
}

// Stream implements live.Streamer.
func (s *server) Stream(ctx context.Context, query string, visit func(rowcheck.Row)) error {
	const rowsAtOnce = 1000
	return s.readOnly(ctx, func(tx *sql.Tx) error {
		rows, err := tx.QueryContext(ctx, query, s.fetchArguments(rowsAtOnce)...)
		if err != nil {
			return err
		}
		return live.EachRow(rows, func(row rowcheck.Row) { visit(emptyAsNull(row)) })
	})
}

// emptyAsNull is for godror, which gives a NULL text as "".
func emptyAsNull(row rowcheck.Row) rowcheck.Row {
	for i, text := range row {
		if len(text) == 0 {
			row[i] = nil
		}
	}
	return row
}
