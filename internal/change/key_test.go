package change

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// naming adds a hook that names a key after its kind and columns.
func naming(engine Behavior) Behavior {
	engine.NameKey = func(_ *schema.Table, kind schema.ConstraintKind, columns []string) string {
		return string(kind) + "_" + strings.Join(columns, "_")
	}
	return engine
}

func TestAddKeys(t *testing.T) {
	ab := []Change{create("t", "a", "b")}
	primaryKey := on("t", addKey("pk", schema.PrimaryKey, "a"))
	usingIndex := on("t", AddConstraint{Constraint: schema.Constraint{Name: "k", Kind: schema.Unique}, UsingIndex: "x"})

	runCases(t, []editCase{
		{
			name:    "the engine names what has no name",
			engine:  naming(postgres),
			given:   ab,
			changes: []Change{primaryKey, on("t", addCheck("", "b > 0")), on("t", addIndex("", "a", "b"))},
			want: "t(a!, b) constraints:[{name:pk kind:primary key columns:[a]} {name:check_b kind:check expression:b > 0}] " +
				"indexes:[{name:_a_b parts:[{column:a} {column:b}]}]",
		},
		{
			name:    "MySQL names every primary key",
			engine:  naming(mysql),
			given:   ab,
			changes: []Change{primaryKey},
			want:    "t(a!, b) constraints:[{name:primary key_a kind:primary key columns:[a]}]",
		},
		{
			name:    "a unique key is an index",
			engine:  mysql,
			given:   ab,
			changes: []Change{on("t", addKey("u", schema.Unique, "B"))},
			want:    "t(a, b) indexes:[{name:u parts:[{column:b}] unique:true}]",
		},
		{
			name:    "a foreign key gets an index",
			engine:  mysql,
			given:   ab,
			changes: []Change{on("t", addForeignKey("f", "b", "p"))},
			want:    "t(a, b) constraints:[{name:f kind:foreign key columns:[b] references:{table:{name:p}}}] indexes:[{name:f parts:[{column:b}]}]",
		},
		{
			name:  "USING INDEX",
			given: ab,
			changes: []Change{
				on("t", addIndex("x", "b")), on("t", SetTable{ReplicaIdentity: &schema.ReplicaIdentity{Kind: "index", Index: "x"}}), usingIndex,
			},
			want: "t(a, b) constraints:[{name:k kind:unique columns:[b]}] replica_identity:{kind:index index:k}",
		},
		{name: "USING no index", given: ab, changes: []Change{usingIndex}, wantErr: "t: there is no index x"},
		{name: "two primary keys", given: ab, changes: []Change{primaryKey, primaryKey}, wantErr: "t: a primary key (a) already exists"},
		{name: "a constraint twice", given: ab, changes: []Change{primaryKey, on("t", addCheck("pk", "1"))}, wantErr: "t: constraint pk already exists"},
		{
			name:    "an index twice",
			given:   ab,
			changes: []Change{on("t", addIndex("x", "a")), on("t", addIndex("x", "b"))},
			wantErr: "t: index x already exists",
		},
		{name: "an index on no column", given: ab, changes: []Change{on("t", addIndex("x", "z"))}, wantErr: "t: there is no column z"},
	})
}

func TestDropAndAlterKeys(t *testing.T) {
	twins := []Change{create("t", "a"), on("t", addKey("x", schema.Unique, "a")), on("t", addIndex("x", "a"))}
	const constraint = "constraints:[{name:x kind:unique columns:[a]}]"
	const index = "indexes:[{name:x parts:[{column:a}]}]"
	x := Key{Name: "x"}
	disabledKey := addKey("x", schema.PrimaryKey, "a")
	disabledKey.Constraint.Disabled = true
	uniqueIndex := addIndex("x", "a")
	uniqueIndex.Index.Unique = true

	runCases(t, []editCase{
		{name: "the constraint", given: twins, changes: []Change{on("t", DropKey{Key: x})}, want: "t(a) " + index},
		{name: "the index", given: twins, changes: []Change{on("t", DropKey{Key: x, Index: true})}, want: "t(a) " + constraint},
		{
			name:    "by kind and columns",
			given:   twins,
			changes: []Change{on("t", DropKey{Key: Key{Kind: schema.Unique, Columns: []string{"a"}}})},
			want:    "t(a) " + index,
		},
		{
			name:    "no such kind",
			given:   twins,
			changes: []Change{on("t", DropKey{Key: Key{Kind: schema.PrimaryKey}})},
			wantErr: "t: there is no such primary key",
		},
		{
			name:    "no such name",
			changes: []Change{create("t", "a"), on("t", addIndex("by_day", "a")), on("t", AlterKey{Key: Key{Name: "by_dya"}})},
			wantErr: "t: there is no constraint or index by_dya; did you mean by_day?",
		},
		{
			name:    "CASCADE from a key",
			given:   append(twins, create("c", "p"), on("c", addForeignKey("f", "p", "t", "a"))),
			changes: []Change{on("t", DropKey{Key: x, Cascade: true})},
			want:    "t(a) " + index + "\nc(p)",
		},
		{
			name:    "CASCADE from an index",
			given:   []Change{create("t", "a"), on("t", uniqueIndex), create("c", "p"), on("c", addForeignKey("f", "p", "t", "a"))},
			changes: []Change{on("t", DropKey{Key: x, Cascade: true})},
			want:    "t(a)\nc(p)",
		},
		{
			name:    "a disabled primary key allows NULL",
			changes: []Change{create("t", "a"), on("t", disabledKey)},
			want:    "t(a) constraints:[{name:x kind:primary key columns:[a] disabled:true}]",
		},
		{
			name:    "until it is enabled",
			given:   []Change{create("t", "a"), on("t", disabledKey)},
			changes: []Change{on("t", AlterKey{Key: x, To: "y", Disabled: new(false), NotValidated: new(true), Deferrable: new(true), Rely: new(true)})},
			want:    "t(a!) constraints:[{name:y kind:primary key columns:[a] not_validated:true deferrable:true rely:true}]",
		},
		{
			name:    "an index is renamed and made unusable",
			given:   []Change{create("t", "a"), on("t", addIndex("x", "a")), on("t", SetTable{ReplicaIdentity: &schema.ReplicaIdentity{Index: "x"}})},
			changes: []Change{on("t", AlterKey{Key: x, To: "y", Disabled: new(true)})},
			want:    "t(a) indexes:[{name:y parts:[{column:a}] unusable:true}] replica_identity:{index:y}",
		},
	})
}

func TestNotNullAsACheck(t *testing.T) {
	table := create("t", "A")
	notNull := on("t", addCheck("nn", "a IS NOT NULL"))
	name := Key{Name: "nn"}

	runCases(t, []editCase{
		{name: "added", engine: oracle, changes: []Change{table, notNull}, want: "t(A! not_null_by_check:true)"},
		{name: "dropped", engine: oracle, changes: []Change{table, notNull, on("t", DropKey{Key: name})}, want: "t(A)"},
		{name: "disabled", engine: oracle, changes: []Change{table, notNull, on("t", AlterKey{Key: name, Disabled: new(true)})}, want: "t(A)"},
		{
			name:    "elsewhere it stays a check",
			engine:  postgres,
			changes: []Change{table, notNull},
			want:    "t(A) constraints:[{name:nn kind:check expression:a IS NOT NULL}]",
		},
	})
}
