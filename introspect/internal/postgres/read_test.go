package postgres

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func newReader() *reader {
	r := readerFor(context.Background(), live.Request{}, nil)
	r.columnNames = []string{"a", "c", "d"}
	return r
}

// newRelation has the columns a, c and d. The second was dropped.
func newRelation() *relation {
	columns := []columnRow{{number: 1, name: 0}, {number: 3, name: 1, kind: 1}, {number: 4, name: 2}}
	return &relation{table: &schema.Table{Schema: "public", Name: "t"}, columns: columns}
}

func TestColumnsAreFoundByNumber(t *testing.T) {
	if got := newReader().namesOf(newRelation(), "4 2 1"); !slices.Equal(got, []string{"d", "a"}) {
		t.Errorf("got %q", got)
	}
}

func TestColumnsGetTheirKindsAndNotes(t *testing.T) {
	r := newReader()
	rel := newRelation()
	r.relations[1] = rel
	r.columnKinds = []columnKind{{notNull: true}, {generated: 's'}}
	rel.notes = []columnNote{
		{number: 3, expression: "(a + 1)"},
		{number: 4, expression: "7"},
		{number: 4, comment: "days"},
		{number: 2, comment: "dropped"},
		{number: 1, oldNulls: true},
	}
	r.buildColumns([]typeName{{Type: "integer"}, {Type: "bigint"}})

	want := []schema.Column{
		{Name: "a", Type: "integer", NotNull: true, OldNulls: true},
		{Name: "c", Type: "bigint", Generated: "a + 1", Stored: true},
		{Name: "d", Type: "integer", NotNull: true, Default: "7", Comment: "days"},
	}
	if !slices.Equal(rel.table.Columns, want) {
		t.Errorf("got %+v", rel.table.Columns)
	}
}

func TestAddConstraint(t *testing.T) {
	r := newReader()
	rel := newRelation()
	r.addConstraint(rel, &constraintRow{name: "pk", contype: "p", attnums: "3 1", validated: true, deferrable: true})
	r.addConstraint(rel, &constraintRow{name: "odd", contype: "f", definition: new("FOREIGN KEY (")})
	r.addConstraint(rel, &constraintRow{name: "positive", contype: "c", definition: new("CHECK ((a > 0)) NOT VALID")})

	got := rel.table.Constraints
	key := schema.Constraint{Name: "pk", Kind: schema.PrimaryKey, Columns: []string{"c", "a"}, Deferrable: true}
	if len(got) != 2 || !reflect.DeepEqual(got[0], key) {
		t.Fatalf("got %+v", got)
	}
	if check := got[1]; check.Kind != schema.Check || check.Expression != "a > 0" || !check.NotValidated {
		t.Errorf("got %+v", check)
	}
	if gaps := r.catalog.Gaps; len(gaps) != 1 || gaps[0].Object != "constraint odd" {
		t.Errorf("got the gaps %+v", gaps)
	}
}

func TestAddIndex(t *testing.T) {
	r := newReader()
	rel := newRelation()
	r.addIndex(rel, &indexRow{name: "z", attnums: "1 3", keyCount: 1, unique: true, valid: true, definition: new("")})
	r.addIndex(rel, &indexRow{name: "g", definition: new("CREATE INDEX g ON public.t USING gin (d)")})

	want := []schema.Index{
		{Name: "g", Method: "gin", Unusable: true, Parts: []schema.IndexPart{{Column: "d"}}},
		{Name: "z", Unique: true, Parts: []schema.IndexPart{{Column: "a"}}},
	}
	if !reflect.DeepEqual(rel.table.Indexes, want) {
		t.Errorf("got %+v", rel.table.Indexes)
	}
}

func TestPartitionsNest(t *testing.T) {
	r := newReader()
	root := newRelation().table
	root.Partitioning = r.parsePartitioning(root, 1, "LIST (a)")
	r.addPartition(r.parents[1], &partitionRow{oid: 2, schema: "public", name: "one", bound: new("FOR VALUES IN (1)"), key: new("RANGE (c)")})
	r.addPartition(r.parents[2], &partitionRow{oid: 3, schema: "old", name: "rest", bound: new("DEFAULT"), key: new("")})

	upper := root.Partitioning.Partitions[0]
	if upper.Name != "one" || upper.Schema != "" || upper.Sub.Method != schema.ByRange {
		t.Fatalf("got %+v", upper)
	}
	if lower := upper.Sub.Partitions[0]; lower.Schema != "old" || !lower.Default || lower.Sub != nil {
		t.Errorf("got %+v", lower)
	}
}

func TestNewTrigger(t *testing.T) {
	got := newTrigger("audit", firesBefore|onUpdate|onDelete, "R")
	want := schema.Trigger{Name: "audit", Timing: "before", Events: []string{"delete", "update"}, Fires: schema.FiresOnApply}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOmittedOperations(t *testing.T) {
	if got := (publishedOperations{insert: true, delete: true}).omitted(); !slices.Equal(got, []string{"update", "truncate"}) {
		t.Errorf("got %q", got)
	}
}

func TestADroppedObjectMeansThatTheCatalogChanged(t *testing.T) {
	for code, want := range map[string]bool{internalError: true, undefinedTable: true, insufficientPrivilege: false} {
		if err := explainReadFailure(&pgconn.PgError{Code: code}); errors.Is(err, live.ErrChanged) != want {
			t.Errorf("%s: got %v", code, err)
		}
	}
}
