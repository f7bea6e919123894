package postgres

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/definition"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/program/columnpool"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// readSettings fixes everything that changes how the catalog prints names and values.
// UTC0, unlike UTC, needs no time zone files on the server.
const readSettings = `SET LOCAL search_path = pg_catalog;
SET LOCAL TimeZone = 'UTC0';
SET LOCAL DateStyle = ISO;
SET LOCAL standard_conforming_strings = on;
SET LOCAL jit = off;`

var beginRead = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;\n" + readSettings + "\n" + limitLockWait

// Releases, as server_version_num has them.
const (
	version12 = 120000
	version14 = 140000
	version15 = 150000
)

// reader is the state of one read.
type reader struct {
	request live.Request
	catalog *schema.Catalog
	version int
	// locked are the tables to keep away from.
	locked locks
	types  live.Types
	// relations are the tables, and parents the tables and partitions that have partitions, both by oid.
	relations map[uint32]*relation
	parents   map[uint32]parent
	// partitions holds all partitions by oid.
	partitions map[uint32]*partition
	// These list each name and each kind that a column has, once.
	columnNames []string
	columnKinds []columnKind
	pool        *columnpool.Pool
	// tableOIDs are the keys of relations.
	tableOIDs oidList
	// definitionSchemas has also the schemas without a table, unless the request names some.
	definitionSchemas []string
	keeper            *definition.Keeper
}

// Read implements live.Server. After waiting for a lock in vain, it reads again without the tables that are locked.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	var locked locks
	for try := 1; ; try++ {
		catalog, err := s.readWithout(ctx, request, locked)
		if sqlState(err) != lockNotAvailable {
			return catalog, err
		}

		found, err := s.findLocks(ctx)
		if err != nil {
			return nil, fmt.Errorf("the read waits for a lock, and looking for its holder failed: %w", err)
		}
		if try == lockTries {
			return nil, found.asError()
		}
		locked = append(locked, found...)
	}
}

// batchSender is a connection, a transaction, or a script's output.
type batchSender interface {
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

func readerFor(ctx context.Context, request live.Request, locked locks) *reader {
	return &reader{
		request:    request,
		locked:     locked,
		catalog:    &schema.Catalog{Engine: schema.Postgres},
		types:      live.Types{Syntax: dialect.Syntax},
		pool:       columnpool.For(ctx),
		relations:  map[uint32]*relation{},
		parents:    map[uint32]parent{},
		partitions: map[uint32]*partition{},
	}
}

func (s *server) readWithout(ctx context.Context, request live.Request, locked locks) (*schema.Catalog, error) {
	r := readerFor(ctx, request, locked)
	err := pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{BeginQuery: beginRead}, func(tx pgx.Tx) error {
		return r.sendBatches(ctx, tx)
	})
	if err != nil {
		return nil, explainReadFailure(err)
	}
	r.givePartitionsTheirRules()
	if err := readState(ctx, s.conn, dialect.Dialect.Quote(s.conn.Config().User), r); err != nil {
		return nil, err
	}
	return r.catalog, nil
}

// sendBatches fills each batch only when the one before it has been answered.
func (r *reader) sendBatches(ctx context.Context, tx batchSender) error {
	for _, fill := range []func(*pgx.Batch){r.queueServer, r.queueTables, r.queueDetails, r.queueDependents} {
		var batch pgx.Batch
		fill(&batch)
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
	r.catalog.Definitions.List = r.keeper.List()
	return nil
}

func explainReadFailure(err error) error {
	switch sqlState(err) {
	case internalError, undefinedTable: // "cache lookup failed", and the like
		return fmt.Errorf("%w (%w)", live.ErrChanged, err)
	case insufficientPrivilege:
		return fmt.Errorf("%w; the system catalogs are normally open to all, so ask for GRANT SELECT on it", err)
	}
	return err
}

func (r *reader) queueServer(batch *pgx.Batch) {
	var fullVersion string
	targets := []any{&fullVersion, &r.version, &r.catalog.Charset, &r.catalog.Logging.WALLevel, &r.catalog.Position}
	r.queue(batch, "server", targets, func() error {
		r.catalog.Version, _, _ = strings.Cut(fullVersion, " ")
		if r.version < version12 {
			return fmt.Errorf("PostgreSQL %s is too old to read live; compare a pg_dump --schema-only file", r.catalog.Version)
		}
		return nil
	})

	batch.Queue(live.QueryText(queries, "schemas")).Query(r.pickSchemas)
}

// pickSchemas takes, unless the request says otherwise, the schemas that hold a table, or else public.
func (r *reader) pickSchemas(rows pgx.Rows) error {
	var existing, defaults []string
	var name string
	var hasTables bool
	_, err := pgx.ForEachRow(rows, []any{&name, &hasTables}, func() error {
		existing = append(existing, name)
		if hasTables {
			defaults = append(defaults, name)
		}
		return nil
	})
	if err != nil {
		return err
	}

	if len(defaults) == 0 && slices.Contains(existing, "public") {
		defaults = []string{"public"}
	}
	r.definitionSchemas, _ = r.request.Pick(existing, existing) // the next line has its error
	r.catalog.Schemas, err = r.request.Pick(existing, defaults)
	return err
}

func (r *reader) queueDetails(batch *pgx.Batch) {
	r.tableOIDs = listOIDs(maps.Keys(r.relations))
	tables := r.tableOIDs
	var partitioned []uint32
	for oid, rel := range r.relations {
		if rel.table.Partitioning != nil {
			partitioned = append(partitioned, oid)
		}
	}

	// The columns come first, as the others name them by number.
	r.queueColumns(batch, tables)
	r.queueDefaults(batch, tables)
	r.queueComments(batch, tables)
	r.queueConstraints(batch, tables)
	r.queueIndexes(batch, tables)
	r.queueTriggers(batch, tables)
	r.queuePartitions(batch, listOIDs(slices.Values(partitioned)))
	r.queueUserTypes(batch)
	r.queueCollations(batch)
	r.queuePublications(batch)
}

// queueDependents asks for what the details have shown to be needed.
func (r *reader) queueDependents(batch *pgx.Batch) {
	r.queueTypeNames(batch)
	r.queuePartitionRules(batch)
	r.queueDefinitions(batch)
}

func (r *reader) addGap(table *schema.Table, object string, err error) {
	r.catalog.Gaps = append(r.catalog.Gaps, live.Unreadable(table, object, err))
}
