package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/program/slab"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed sql
var queries embed.FS

// begin fixes everything that changes how the catalog prints names and values.
// UTC0, unlike UTC, needs no time zone files on the server.
const begin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL search_path = pg_catalog; SET LOCAL TimeZone = 'UTC0';
SET LOCAL DateStyle = ISO; SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off`

type reader struct {
	live.Request
	catalog *schema.Catalog
	version int
	tables  map[uint32]*relation
	types   live.Types
	// levels holds each partitioned table or partition, with the root that it belongs to.
	levels map[uint32]level
	kinds  []columnKind
}

type relation struct {
	*schema.Table
	numbers []int16 // the attnum of each column
	kinds   []int32 // each column's place in reader.kinds
}

type level struct {
	root *schema.Table
	*schema.Partitioning
}

// Read takes the whole catalog from one snapshot, with four batches of queries.
func (s server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	r := &reader{Request: request, catalog: &schema.Catalog{Engine: schema.Postgres}, tables: map[uint32]*relation{},
		types: live.Types{Syntax: dialect.Syntax}, levels: map[uint32]level{}}
	err := pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		for _, queue := range []func(*pgx.Batch){r.queueServer, r.queueTables, r.queueDetails, r.queueTypeNames} {
			var batch pgx.Batch
			if queue(&batch); batch.Len() > 0 {
				if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	// The functions that print definitions look at the catalog as it is now, not at the snapshot.
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && (failure.Code == "XX000" || failure.Code == "42P01") {
		err = fmt.Errorf("%w (%w)", live.ErrChanged, err)
	} else if ok && failure.Code == "42501" {
		err = fmt.Errorf("%w; the system catalogs are normally open to all, so ask for GRANT SELECT on it", err)
	}
	return r.catalog, err
}

// each queues a query whose rows are scanned into targets.
func (r *reader) each(batch *pgx.Batch, name string, args, targets []any, row func() error) {
	batch.Queue(live.Text(queries, name), args...).Query(func(rows pgx.Rows) error {
		r.Progress(name)
		_, err := pgx.ForEachRow(rows, targets, row)
		return err
	})
}

func (r *reader) queueServer(batch *pgx.Batch) {
	cat := r.catalog
	r.each(batch, "server", nil, []any{&cat.Version, &r.version, &cat.Charset, &cat.Logging.WALLevel, &cat.Position}, func() error {
		if cat.Version, _, _ = strings.Cut(cat.Version, " "); r.version < 120000 {
			return fmt.Errorf("PostgreSQL %s is too old to read live; compare a pg_dump --schema-only file", cat.Version)
		}
		return nil
	})
	batch.Queue(live.Text(queries, "schemas")).Query(func(rows pgx.Rows) error {
		var all []string
		var name string
		var used bool
		_, err := pgx.ForEachRow(rows, []any{&name, &used}, func() error {
			if all = append(all, name); used {
				cat.Schemas = append(cat.Schemas, name)
			}
			return nil
		})
		if len(cat.Schemas) == 0 && slices.Contains(all, "public") {
			cat.Schemas = []string{"public"}
		}
		if err == nil {
			cat.Schemas, err = r.Pick(all, cat.Schemas)
		}
		return err
	})
}

var identityKinds = map[string]string{"f": "full", "n": "nothing", "i": "index"}

func (r *reader) queueTables(batch *pgx.Batch) {
	var t schema.Table
	var oid uint32
	var identity string
	var width int
	var columns slab.Of[schema.Column]
	var key *string
	r.each(batch, "tables", []any{r.catalog.Schemas, r.Likes()}, []any{&oid, &t.Schema, &t.Name, &t.Unlogged, &identity, &width, &key}, func() error {
		table := new(t)
		table.ReplicaIdentity.Kind, table.Columns = identityKinds[identity], columns.Make(width)
		r.tables[oid] = &relation{Table: table, numbers: make([]int16, 0, width), kinds: make([]int32, 0, width)}
		r.catalog.Tables = append(r.catalog.Tables, table)
		if key == nil {
			return live.ErrChanged
		}
		table.Partitioning = r.partitioning(table, oid, *key)
		return nil
	})
}

func (r *reader) gap(t *schema.Table, object string, err error) {
	if err != nil {
		r.catalog.Gaps = append(r.catalog.Gaps, live.Unreadable(t, object, err))
	}
}

func (r *reader) partitioning(root *schema.Table, oid uint32, key string) *schema.Partitioning {
	if key == "" {
		return nil
	}
	layout, err := ddl.ParsePartitioning(dialect.Syntax, key)
	if r.gap(root, "partition key", err); err == nil {
		r.levels[oid] = level{root, layout}
	}
	return layout
}

func (r *reader) queueDetails(batch *pgx.Batch) {
	all, partitioned := []uint32{}, []uint32{}
	for oid, t := range r.tables {
		if all = append(all, oid); t.Partitioning != nil {
			partitioned = append(partitioned, oid)
		}
	}
	slices.Sort(all)
	r.queueColumns(batch, all)
	r.queueConstraints(batch, all)
	r.queueIndexes(batch, all)
	r.queueTriggers(batch, all)
	r.queuePartitions(batch, partitioned)
	r.queueTypes(batch)
	r.queuePublications(batch)
}

func (r *reader) queuePartitions(batch *pgx.Batch, roots []uint32) {
	var oid, parent uint32
	var owner, name, identity string
	var unlogged bool
	var bound, key *string
	r.each(batch, "partitions", []any{roots}, []any{&oid, &parent, &owner, &name, &unlogged, &identity, &bound, &key}, func() error {
		above, known := r.levels[parent]
		if bound == nil || key == nil {
			return live.ErrChanged
		} else if !known {
			return nil // its parent is a gap already
		}
		p, err := ddl.ParseBound(dialect.Syntax, *bound)
		r.gap(above.root, "partition "+name, err)
		p.Name, p.Unlogged, p.ReplicaIdentity.Kind, p.Sub = name, unlogged, identityKinds[identity], r.partitioning(above.root, oid, *key)
		if owner != above.root.Schema {
			p.Schema = owner
		}
		above.Partitions = append(above.Partitions, p)
		return nil
	})
}

func (r *reader) queueTypes(batch *pgx.Batch) {
	var t schema.UserType
	var names, checks []string
	r.each(batch, "types", nil, []any{&t.Schema, &t.Name, &t.Labels, &t.Base, &t.NotNull, &t.Default, &names, &checks}, func() error {
		for i, check := range checks {
			t.Checks = append(t.Checks, schema.Constraint{Name: names[i], Kind: schema.Check, Expression: ddl.Unwrapped(dialect.Syntax, check)})
		}
		if t.Base != "" {
			t.Labels = nil
			t.Base, _ = r.types.Spell(t.Base) // a base that is not understood stays an opaque type
		}
		r.catalog.Types, t = append(r.catalog.Types, t), schema.UserType{}
		return nil
	})
}

func (r *reader) queuePublications(batch *pgx.Batch) {
	places := map[uint32]int{}
	var oid uint32
	var p schema.Publication
	var sends [4]bool
	r.each(batch, "publications", nil, []any{&oid, &p.Name, &p.AllTables, &sends[0], &sends[1], &sends[2], &sends[3], &p.ViaRoot, &p.Generated}, func() error {
		p.Omits = nil
		for i, operation := range []string{"insert", "update", "delete", "truncate"} {
			if !sends[i] {
				p.Omits = append(p.Omits, operation)
			}
		}
		places[oid], r.catalog.Publications = len(r.catalog.Publications), append(r.catalog.Publications, p)
		return nil
	})
	query := "published_15"
	if r.version < 150000 {
		query = "published_12"
	}
	var t schema.PublishedTable
	r.each(batch, query, nil, []any{&oid, &t.Table.Schema, &t.Table.Name, &t.Columns, &t.Where}, func() error {
		if owner := &r.catalog.Publications[places[oid]]; t.Table.Name == "" {
			owner.Schemas = append(owner.Schemas, t.Table.Schema)
		} else {
			t.Where = ddl.Unwrapped(dialect.Syntax, t.Where)
			owner.Tables, t = append(owner.Tables, t), schema.PublishedTable{}
		}
		return nil
	})
}
