package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
	"github.com/driftcheck/driftcheck/schema"
)

// ReadCollected reads a catalog from the script's output.
func ReadCollected(ctx context.Context, output *recording.Recording, request live.Request) (*schema.Catalog, error) {
	r := readerFor(ctx, request, nil)
	answers := &replay{output: output, reader: r, types: pgtype.NewMap()}
	if err := r.sendBatches(ctx, answers); err != nil {
		return nil, err
	}
	r.givePartitionsTheirRules()
	return r.catalog, readState(ctx, answers, "driftcheck's login", r)
}

// replay answers batches from a script's output.
type replay struct {
	output *recording.Recording
	reader *reader
	types  *pgtype.Map
}

// SendBatch implements batchSender.
func (p *replay) SendBatch(_ context.Context, batch *pgx.Batch) pgx.BatchResults {
	return &replayedBatch{replay: p, batch: batch}
}

// replayedBatch has only the methods that the reader's batches call.
type replayedBatch struct {
	pgx.BatchResults
	*replay
	batch   *pgx.Batch
	current *pgx.QueuedQuery
}

func (b *replayedBatch) Close() error {
	for _, queued := range b.batch.QueuedQueries {
		b.current = queued
		if queued.Fn == nil {
			continue
		}
		if err := queued.Fn(b); err != nil {
			return err
		}
	}
	return nil
}

func (b *replayedBatch) Query() (pgx.Rows, error) {
	rows, err := b.answer(b.current)
	return &replayedRows{left: rows, types: b.types, err: err}, nil
}

func (p *replay) answer(queued *pgx.QueuedQuery) ([][][]byte, error) {
	at := slices.IndexFunc(collected, func(q collectedQuery) bool { return p.reader.withoutLaterColumns(q.source()) == queued.SQL })
	if at < 0 {
		return nil, errors.New("the script does not have one of the reader's queries")
	}
	rows, err := p.rowsOf(collected[at].name)
	if err != nil || collected[at].name != "type_names" {
		return rows, err
	}
	return p.inReadersOrder(rows)
}

func (p *replay) rowsOf(name string) ([][][]byte, error) {
	answer := p.output.Take(name)
	if answer == nil {
		return nil, fmt.Errorf("the output lacks the query %s; collect again with this release's script", name)
	}
	if answer.Failure != "" {
		return nil, &pgconn.PgError{Severity: "ERROR", Code: answer.Failure, Message: "the script's query " + name + " failed"}
	}
	rows := make([][][]byte, len(answer.Rows))
	for i, row := range answer.Rows {
		record := pgtype.NewCompositeTextScanner(p.types, row[0])
		for record.Next() {
			rows[i] = append(rows[i], record.Bytes())
		}
		if err := record.Err(); err != nil {
			return nil, fmt.Errorf("a row of the query %s was changed: %w", name, err)
		}
	}
	return rows, nil
}

// inReadersOrder gives the names of the types as the reader has asked for them.
func (p *replay) inReadersOrder(names [][][]byte) ([][][]byte, error) {
	keys, err := p.rowsOf(typeKeys)
	if err != nil || len(keys) != len(names) {
		return nil, errors.Join(err, errors.New("the output lacks some names of types"))
	}
	byKey := map[columnType][][]byte{}
	for i, key := range keys {
		byKey[columnType{oid: integer(key[0]), modifier: integer(key[1]), collation: integer(key[2])}] = names[i]
	}
	var ordered [][][]byte
	for _, kind := range p.reader.columnKinds {
		ordered = append(ordered, byKey[kind.declared])
	}
	return ordered, nil
}

// replayedRows has only the methods that the reader calls.
type replayedRows struct {
	pgx.Rows
	types   *pgtype.Map
	current [][]byte
	left    [][][]byte
	err     error
}

func (r *replayedRows) Close()                        {}
func (r *replayedRows) Err() error                    { return r.err }
func (r *replayedRows) CommandTag() pgconn.CommandTag { return pgconn.CommandTag{} }
func (r *replayedRows) RawValues() [][]byte           { return r.current }

func (r *replayedRows) FieldDescriptions() []pgconn.FieldDescription {
	return make([]pgconn.FieldDescription, len(r.current))
}

func (r *replayedRows) Next() bool {
	if len(r.left) == 0 {
		return false
	}
	r.current = r.left[0]
	r.left = r.left[1:]
	return true
}

// Scan goes by the type of each target, since a record's text has none.
func (r *replayedRows) Scan(targets ...any) error {
	if len(targets) != len(r.current) {
		return errors.New("a query has other columns in the output; collect again with this release's script")
	}
	for i, target := range targets {
		if err := r.types.Scan(oidFor(reflect.TypeOf(target)), pgtype.TextFormatCode, r.current[i], target); err != nil {
			return err
		}
	}
	return nil
}

func oidFor(target reflect.Type) uint32 {
	switch target.Kind() {
	case reflect.Pointer:
		return oidFor(target.Elem())
	case reflect.Slice:
		arrays := map[uint32]uint32{pgtype.TextOID: pgtype.TextArrayOID, pgtype.BoolOID: pgtype.BoolArrayOID}
		return cmp.Or(arrays[oidFor(target.Elem())], pgtype.Int8ArrayOID)
	case reflect.String:
		return pgtype.TextOID
	case reflect.Bool:
		return pgtype.BoolOID
	case reflect.Float64:
		return pgtype.Float8OID
	}
	return pgtype.Int8OID
}
