package postgres

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/jackc/pgx/v5"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// sequencesPerTransaction keeps the locks on sequences, tables and indexes far below what a server has room for.
const sequencesPerTransaction = 100

// sequenceRow is a row of sequences.sql.
type sequenceRow struct {
	schema.Sequence
	increment    int64
	seesSequence bool
	seesRows     bool
}

func (r *stateReader) readSequences(ctx context.Context) error {
	var rows []*sequenceRow
	wasRead, err := r.readTopic(ctx, serverstate.Sequences, "pg_sequence", func(batch *pgx.Batch) {
		var row sequenceRow
		targets := []any{
			&row.Schema, &row.Name.Name, &row.increment, &row.seesSequence,
			&row.Table.Schema, &row.Table.Name, &row.Column, &row.seesRows,
		}
		visit := func() error {
			row.Descends = row.increment < 0
			rows = append(rows, new(row))
			return nil
		}
		r.queue(batch, "sequences", targets, visit, r.catalog.Schemas)
	})
	if !wasRead {
		return err
	}

	for some := range slices.Chunk(rows, sequencesPerTransaction) {
		_, err := r.readTopic(ctx, serverstate.Sequences, "the sequences and their tables", func(batch *pgx.Batch) {
			for _, row := range some {
				r.queueValues(batch, row)
			}
		})
		if err != nil {
			return err
		}
	}
	r.server.SequencesRead = true
	for _, row := range rows {
		r.server.Sequences = append(r.server.Sequences, row.Sequence)
	}
	return nil
}

func (r *stateReader) queueValues(batch *pgx.Batch, row *sequenceRow) {
	d := dialect.Dialect
	if !row.seesSequence {
		grant := fmt.Sprintf("GRANT SELECT ON ALL SEQUENCES IN SCHEMA %s TO %s", d.Quote(row.Schema), r.login)
		serverstate.Refuse(r.server, serverstate.Sequences, grant)
	} else {
		const next = "SELECT (last_value::numeric + CASE WHEN is_called THEN %d ELSE 0 END)::text FROM %s"
		batch.Queue(fmt.Sprintf(next, row.increment, d.Qualified(row.Name))).QueryRow(func(answer pgx.Row) error {
			return scanNumber(answer, &row.Next)
		})
	}

	if !row.seesRows {
		return
	}
	last := "max"
	if row.Descends {
		last = "min"
	}
	query := fmt.Sprintf("SELECT trunc(%s(%s)::numeric)::text FROM %s", last, d.Quote(row.Column), d.Qualified(row.Table))
	batch.Queue(query).QueryRow(func(answer pgx.Row) error {
		err := scanNumber(answer, &row.Furthest)
		row.RowsRead = err == nil
		return err
	})
}

// scanNumber leaves nil for NULL.
func scanNumber(row pgx.Row, number **big.Int) error {
	var digits live.Value
	err := row.Scan(&digits)
	*number = digits.BigInt()
	return err
}
