package postgres

import (
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// partition is one whose own rules are being read.
type partition struct {
	above parent
	// parent is the oid of the table or the partition above it, and place its index among that one's partitions.
	parent uint32
	place  int
	// rules has only the columns that it makes NOT NULL.
	rules schema.Table
}

// notePartition is called just before the partition is listed.
func (r *reader) notePartition(row *partitionRow, above parent) {
	r.partitions[row.oid] = &partition{above: above, parent: row.parent, place: len(above.partitioning.Partitions)}
}

func (r *reader) queuePartitionRules(batch *pgx.Batch) {
	var (
		oid      uint32
		text     *string
		typeBits int
		enabled  string
	)
	visit := func() error {
		if text == nil {
			return live.ErrChanged
		}
		p := r.partitions[oid]
		if isTrigger := enabled != ""; !isTrigger {
			if err := addRule(&p.rules, *text); err != nil {
				r.addGap(p.above.root, "partition "+p.above.partitioning.Partitions[p.place].Name, err)
			}
		} else if trigger := newTrigger(*text, typeBits, enabled); len(trigger.Events) > 0 {
			p.rules.Triggers = append(p.rules.Triggers, trigger)
		}
		return nil
	}
	partitions := slices.AppendSeq([]uint32{}, maps.Keys(r.partitions))
	r.queue(batch, "partition_rules", []any{&oid, &text, &typeBits, &enabled}, visit, partitions)
}

func addRule(rules *schema.Table, statement string) error {
	op, err := ddl.ParseOp[change.Op](dialect.Syntax, statement)
	switch op := op.(type) {
	case change.AlterColumn:
		rules.Columns = append(rules.Columns, schema.Column{Name: op.Name, NotNull: true})
	case change.AddConstraint:
		rules.Constraints = append(rules.Constraints, op.Constraint)
	case change.AddIndex:
		rules.Indexes = append(rules.Indexes, op.Index)
	}
	return err
}

func (r *reader) givePartitionsTheirRules() {
	for _, p := range r.partitions {
		var above []*schema.Table
		for next := r.partitions[p.parent]; next != nil; next = r.partitions[next.parent] {
			above = append(above, &next.rules)
		}
		p.above.partitioning.Partitions[p.place].Own = catalog.RulesBeyond(&p.rules, append(above, p.above.root)...)
	}
}
