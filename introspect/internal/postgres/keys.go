package postgres

import (
	"cmp"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// constraintRow is a row of constraints.sql.
type constraintRow struct {
	table      uint32
	name       string
	contype    string
	attnums    string
	deferrable bool
	validated  bool
	nullsEqual bool
	// definition is "" for a primary or unique key, whose columns say all.
	definition *string
}

func (r *reader) queueConstraints(batch *pgx.Batch, tables oidList) {
	var row constraintRow
	targets := []any{
		&row.table, &row.name, &row.contype, &row.attnums,
		&row.deferrable, &row.validated, &row.nullsEqual, &row.definition,
	}
	visit := func() error {
		if row.definition == nil {
			return live.ErrChanged
		}
		r.addConstraint(r.relations[row.table], &row)
		return nil
	}
	r.queue(batch, "constraints", targets, visit, tables)
}

func (r *reader) addConstraint(rel *relation, row *constraintRow) {
	var constraint schema.Constraint
	switch row.contype {
	case "p":
		constraint = schema.Constraint{Kind: schema.PrimaryKey, Columns: r.namesOf(rel, row.attnums)}
	case "u":
		constraint = schema.Constraint{Kind: schema.Unique, Columns: r.namesOf(rel, row.attnums), NullsEqual: row.nullsEqual}
	case "n":
		rel.notes = append(rel.notes, columnNote{number: int16(live.Value(row.attnums).Int()), oldNulls: true})
		return
	default:
		added, err := ddl.ParseOp[change.AddConstraint](dialect.Syntax, "ALTER TABLE t ADD "+*row.definition)
		if err != nil {
			r.addGap(rel.table, "constraint "+row.name, err)
			return
		}
		constraint = added.Constraint
	}

	constraint.Name = row.name
	constraint.Deferrable = row.deferrable
	constraint.NotValidated = !row.validated
	rel.table.Constraints = append(rel.table.Constraints, constraint)
}

// indexRow is a row of indexes.sql.
type indexRow struct {
	table uint32
	name  string
	// attnums has keyCount columns of the key, and then those of INCLUDE.
	attnums           string
	keyCount          int
	unique            bool
	valid             bool
	ready             bool
	nullsEqual        bool
	isReplicaIdentity bool
	ownedByConstraint bool
	// definition is "" for a B-tree on plain columns of all rows, unless it is unique under some collation.
	definition *string
}

func (r *reader) queueIndexes(batch *pgx.Batch, tables oidList) {
	var row indexRow
	targets := []any{
		&row.table, &row.name, &row.attnums, &row.keyCount, &row.unique,
		&row.valid, &row.ready, &row.nullsEqual, &row.isReplicaIdentity, &row.ownedByConstraint, &row.definition,
	}
	visit := func() error {
		if row.definition == nil {
			return live.ErrChanged
		}

		rel := r.relations[row.table]
		if row.isReplicaIdentity {
			rel.table.ReplicaIdentity.Index = row.name
		}
		if !row.ownedByConstraint {
			r.addIndex(rel, &row)
		}
		return nil
	}
	r.queue(batch, "indexes", targets, visit, tables)
}

// addIndex keeps a table's indexes in order of name.
func (r *reader) addIndex(rel *relation, row *indexRow) {
	table := rel.table

	var index schema.Index
	if *row.definition == "" {
		columns := r.namesOf(rel, row.attnums)
		index.Parts = catalog.Parts(columns[:min(row.keyCount, len(columns))], nil)
	} else {
		added, err := ddl.ParseOp[change.AddIndex](dialect.Syntax, *row.definition)
		if err != nil {
			r.addGap(table, "index "+row.name, err)
			return
		}
		index = added.Index
	}

	index.Name = row.name
	index.Unique = row.unique
	// A partitioned table's index is invalid merely until each partition's has been attached.
	index.Unusable = !row.valid && table.Partitioning == nil
	index.StillEnforced = index.Unusable && index.Unique && row.ready
	index.NullsEqual = row.nullsEqual

	at, _ := slices.BinarySearchFunc(table.Indexes, index.Name, func(other schema.Index, name string) int {
		return cmp.Compare(other.Name, name)
	})
	table.Indexes = slices.Insert(table.Indexes, at, index)
}
