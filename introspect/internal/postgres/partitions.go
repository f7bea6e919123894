package postgres

import (
	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// parent is a table or a partition that has partitions.
type parent struct {
	// root is the table at the top.
	root         *schema.Table
	partitioning *schema.Partitioning
}

// parsePartitioning reads the key of a table or a partition, and notes it as a parent. An empty key gives nil.
func (r *reader) parsePartitioning(root *schema.Table, oid uint32, key string) *schema.Partitioning {
	if key == "" {
		return nil
	}

	partitioning, err := ddl.ParsePartitioning(dialect.Syntax, key)
	if err != nil {
		r.addGap(root, "partition key", err)
	} else {
		r.parents[oid] = parent{root: root, partitioning: partitioning}
	}
	return partitioning
}

// partitionRow is a row of partitions.sql.
type partitionRow struct {
	oid       uint32
	parent    uint32
	schema    string
	name      string
	unlogged  bool
	replident string
	bound     *string
	// key is "" unless it has partitions of its own.
	key *string
}

func (r *reader) queuePartitions(batch *pgx.Batch, roots oidList) {
	var row partitionRow
	targets := []any{&row.oid, &row.parent, &row.schema, &row.name, &row.unlogged, &row.replident, &row.bound, &row.key}
	visit := func() error {
		if row.bound == nil || row.key == nil {
			return live.ErrChanged
		}
		// A parent that is not known is a gap already.
		if above, known := r.parents[row.parent]; known {
			r.addPartition(above, &row)
		}
		return nil
	}
	r.queue(batch, "partitions", targets, visit, roots)
}

func (r *reader) addPartition(above parent, row *partitionRow) {
	partition, err := ddl.ParseBound(dialect.Syntax, *row.bound)
	if err != nil {
		r.addGap(above.root, "partition "+row.name, err)
	}

	partition.Name = row.name
	if row.schema != above.root.Schema {
		partition.Schema = row.schema
	}
	partition.Unlogged = row.unlogged
	partition.ReplicaIdentity.Kind = replicaIdentities[row.replident]
	partition.Sub = r.parsePartitioning(above.root, row.oid, *row.key)

	r.notePartition(row, above)
	above.partitioning.Partitions = append(above.partitioning.Partitions, partition)
}
