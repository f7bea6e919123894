package postgres

import (
	"bytes"
	"context"
	"encoding/hex"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// prepareRows lasts for one transaction, so it suits a pooler. Row security would hide rows, so it has to be an error.
const prepareRows = `SELECT set_config(name, setting, true) FROM (VALUES ('transaction_read_only', 'on'), ('row_security', 'off'),
	('TimeZone', 'UTC'), ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'),
	('jit', 'off'), ('max_parallel_workers_per_gather', '0'), ('synchronize_seqscans', 'off')) AS wanted (name, setting)`

// Stream implements live.Streamer. The statements of a batch are one transaction.
func (s *server) Stream(ctx context.Context, query string, visit func(rowcheck.Row)) error {
	var batch pgconn.Batch
	batch.ExecParams(prepareRows, nil, nil, nil, nil)
	batch.ExecParams(query, nil, nil, nil, nil)
	results := s.conn.PgConn().ExecBatch(ctx, &batch)

	for number := 0; results.NextResult(); number++ {
		result := results.ResultReader()
		if number > 0 {
			visitRows(result, visit)
		}
		_, _ = result.Close() // results has the error too
	}
	return results.Close()
}

func visitRows(result *pgconn.ResultReader, visit func(rowcheck.Row)) {
	var binaries []int
	for i, field := range result.FieldDescriptions() {
		if field.DataTypeOID == pgtype.ByteaOID {
			binaries = append(binaries, i)
		}
	}
	for result.NextRow() {
		row := result.Values()
		for _, i := range binaries {
			if digits, isHex := bytes.CutPrefix(row[i], []byte(`\x`)); isHex {
				size, _ := hex.Decode(row[i], digits) // the server has written them
				row[i] = row[i][:size]
			}
		}
		visit(row)
	}
}

// flushWait is how long the server may take to write out a commit that did not wait for the disk: three times wal_writer_delay.
const flushWait = 600 * time.Millisecond

// Position implements live.Follower. Only what has been flushed is sent to a subscriber.
func (s *server) Position(ctx context.Context) (live.Position, error) {
	var position live.Position
	var inserted string
	err := s.conn.QueryRow(ctx, `SELECT
		CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_insert_lsn() END::text,
		ARRAY(SELECT slot_name::text FROM pg_replication_slots WHERE active)`).Scan(&inserted, &position.Slots)
	if err != nil || len(position.Slots) == 0 {
		position.Point = inserted
		return position, err
	}

	const (
		poll        = 20 * time.Millisecond
		flushedUpTo = "SELECT least($1::pg_lsn, CASE WHEN NOT pg_is_in_recovery() THEN pg_current_wal_flush_lsn() END)::text"
	)
	for deadline := time.Now().Add(flushWait); ; time.Sleep(poll) {
		err := s.conn.QueryRow(ctx, flushedUpTo, inserted).Scan(&position.Point)
		if err != nil || position.Point == inserted || time.Now().After(deadline) {
			return position, err
		}
	}
}

// Standing implements live.Follower, for a standby or a subscriber. A worker is told of a position once it has all before that.
func (s *server) Standing(ctx context.Context, position live.Position) (live.Standing, error) {
	var standing live.Standing
	err := s.conn.QueryRow(ctx, `SELECT count(*) > 0, coalesce(bool_and(point >= $1::pg_lsn), false),
		  coalesce(sum(point - '0/0')::text, '')
		FROM (SELECT pg_last_wal_replay_lsn() WHERE pg_is_in_recovery()
		      UNION ALL
		      SELECT w.latest_end_lsn FROM pg_stat_subscription w JOIN pg_subscription s ON s.oid = w.subid
		      WHERE w.relid IS NULL AND w.latest_end_lsn IS NOT NULL AND s.subslotname = ANY ($2::text[])
		        AND s.subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())) AS followers (point)`,
		position.Point, position.Slots).Scan(&standing.Follows, &standing.HasPassed, &standing.Point)
	return standing, err
}
