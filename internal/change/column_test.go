package change

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

func TestColumnOrder(t *testing.T) {
	abc := []Change{create("t", "a", "b", "c")}
	add := func(position Position) Change { return on("t", AddColumn{Column: intColumn("n"), Position: position}) }
	setInvisible := func(invisible bool) Change { return on("t", AlterColumn{Name: "a", Invisible: &invisible}) }
	setUnused := on("t", DropColumn{Name: "b", Unused: true})

	runCases(t, []editCase{
		{name: "last", given: abc, changes: []Change{add(Position{})}, want: "t(a, b, c, n)"},
		{name: "first", given: abc, changes: []Change{add(Position{First: true})}, want: "t(n, a, b, c)"},
		{name: "after", engine: mysql, given: abc, changes: []Change{add(Position{After: "A"})}, want: "t(a, n, b, c)"},
		{
			name:    "after a column that is not there",
			given:   abc,
			changes: []Change{add(Position{After: "z"})},
			want:    "t(a, b, c, n)",
			wantErr: "t: AFTER: there is no column z",
		},
		{
			name:    "a name that differs only in case",
			engine:  mysql,
			given:   abc,
			changes: []Change{on("t", AddColumn{Column: intColumn("A")})},
			wantErr: "t: column A already exists",
		},
		{name: "a move", given: abc, changes: []Change{on("t", AlterColumn{Name: "a", Position: Position{After: "b"}})}, want: "t(b, a, c)"},
		{name: "invisible in MySQL", engine: mysql, given: abc, changes: []Change{setInvisible(true)}, want: "t(a invisible:true, b, c)"},
		{
			name:    "invisible in Oracle",
			engine:  oracle,
			given:   abc,
			changes: []Change{setInvisible(true), add(Position{})},
			want:    "t(b, c, n, a invisible:true) stored_order:[a b c n]",
		},
		{
			name:    "visible again",
			engine:  oracle,
			given:   abc,
			changes: []Change{setInvisible(true), setInvisible(false)},
			want:    "t(b, c, a) stored_order:[a b c]",
		},
		{
			name:    "an unused column keeps its place",
			given:   abc,
			changes: []Change{setUnused, add(Position{})},
			want:    "t(a, c, n) unused:[SYS_C00002$] stored_order:[a SYS_C00002$ c n]",
		},
		{name: "until it is dropped", given: abc, changes: []Change{setUnused, on("t", DropUnused{})}, want: "t(a, c)"},
		{name: "or another is", given: abc, changes: []Change{setUnused, on("t", DropColumn{Name: "c"})}, want: "t(a)"},
	})
}

func TestAlterColumnApplied(t *testing.T) {
	old := schema.Column{Name: "a", Type: "text", Charset: "gbk", Default: "1", DefaultOnNull: true, Generated: "b", Stored: true}
	tests := []struct {
		op   AlterColumn
		want string
	}{
		{AlterColumn{Replace: new(intColumn("other"))}, "name:a type:int"},
		{
			AlterColumn{Type: &Type{Type: "int"}, NotNull: new(true), Identity: new(schema.IdentityAlways)},
			"name:a type:int default:1 generated:b identity:always not_null:true stored:true default_on_null:true",
		},
		{AlterColumn{Default: new("2"), Generated: new("")}, "name:a type:text default:2 charset:gbk"},
		{AlterColumn{Default: new("2"), OnNull: true, Generated: new("")}, "name:a type:text default:2 charset:gbk default_on_null:true"},
	}
	for _, test := range tests {
		if got := compact(test.op.Applied(old)); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestAlterColumn(t *testing.T) {
	runCases(t, []editCase{
		{
			name:    "a redefinition keeps what the table implies",
			engine:  mysql,
			given:   []Change{create("t", "a"), on("t", addKey("", schema.PrimaryKey, "a")), on("t", SetTable{Charset: new("gbk")})},
			changes: []Change{on("t", AlterColumn{Name: "A", Replace: &schema.Column{Type: "char(1)"}})},
			want:    "t(a! char(1) charset:gbk) constraints:[{kind:primary key columns:[a]}] charset:gbk",
		},
		{
			name:    "no such column",
			changes: []Change{create("t", "amount"), on("t", AlterColumn{Name: "amuont"})},
			wantErr: "t: there is no column amuont; did you mean amount?",
		},
	})
}

func TestDropColumn(t *testing.T) {
	keyed := []Change{
		create("t", "a", "b"),
		on("t", AddConstraint{Constraint: schema.Constraint{Kind: schema.PrimaryKey, Columns: []string{"a", "b"}, Prefixes: []int{1, 2}}}),
		on("t", addCheck("c", "a > 0")),
		on("t", addIndex("both", "a", "b")),
		on("t", addIndex("one", "a")),
		on("t", AddLogGroup{Group: schema.LogGroup{Kind: schema.LogColumns, Columns: []string{"a"}}}),
	}
	referred := []Change{
		create("t", "a", "b"), on("t", addKey("", schema.PrimaryKey, "a")),
		create("c", "x"), on("c", addForeignKey("to_a", "x", "t")), on("c", addForeignKey("to_b", "x", "t", "b")),
	}

	runCases(t, []editCase{
		{name: "keys go with it", given: keyed, changes: []Change{on("t", DropColumn{Name: "a"})}, want: "t(b!)"},
		{
			name:    "or shrink",
			engine:  mysql,
			given:   keyed,
			changes: []Change{on("t", DropColumn{Name: "a"})},
			want:    "t(b!) constraints:[{kind:primary key columns:[b] prefixes:[2]}] indexes:[{name:both parts:[{column:b}]}]",
		},
		{
			name:    "CASCADE",
			changes: append(referred, on("t", DropColumn{Name: "a", Cascade: true})),
			want:    "t(b)\nc(x) constraints:[{name:to_b kind:foreign key columns:[x] references:{table:{name:t} columns:[b]}}]",
		},
		{name: "no such column", given: keyed, changes: []Change{on("t", DropColumn{Name: "z"})}, wantErr: "t: there is no column z"},
	})
}

func TestRenameColumn(t *testing.T) {
	a := catalog.Parts([]string{"a"}, nil)
	rename := []Change{on("t", RenameColumn{From: "a", To: "z"})}

	runCases(t, []editCase{
		{
			name: "in its table",
			given: []Change{createFrom("t", schema.Table{
				Columns:      []schema.Column{intColumn("a"), {Name: "g", Type: "int", Generated: `"a" || 'a'`}},
				Constraints:  []schema.Constraint{addKey("", schema.Unique, "a").Constraint, addCheck("", "a > 0").Constraint},
				Indexes:      []schema.Index{{Parts: []schema.IndexPart{{Column: "a"}, {Expression: "abs(a)"}}, Where: "a > 1"}},
				Partitioning: &schema.Partitioning{Method: schema.ByHash, Key: a},
				LogGroups:    []schema.LogGroup{{Kind: schema.LogColumns, Columns: []string{"a"}}},
			})},
			changes: rename,
			want: `t(z, g generated:"z" || 'a') constraints:[{kind:unique columns:[z]} {kind:check expression:z > 0}] ` +
				"indexes:[{parts:[{column:z} {expression:abs(z)}] where:z > 1}] partitioning:{method:hash key:[{column:z}]} " +
				"log_groups:[{kind:columns columns:[z]}]",
		},
		{
			name: "in a warehouse table",
			given: []Change{createFrom("t", schema.Table{
				Columns: []schema.Column{intColumn("a")},
				Layout:  &schema.Layout{Rows: schema.Replaces, Key: a, PartitionBy: a, SortBy: a, BucketBy: a},
			})},
			changes: rename,
			want:    "t(z) layout:{rows:replace key:[{column:z}] partition_by:[{column:z}] sort_by:[{column:z}] bucket_by:[{column:z}]}",
		},
		{
			name:    "in a foreign key to it",
			given:   []Change{create("t", "a"), create("c", "a"), on("c", addForeignKey("", "a", "t", "a"))},
			changes: rename,
			want:    "t(z)\nc(a) constraints:[{kind:foreign key columns:[a] references:{table:{name:t} columns:[z]}}]",
		},
		{name: "only its case", engine: mysql, changes: []Change{create("t", "a"), on("t", RenameColumn{From: "a", To: "A"})}, want: "t(A)"},
		{name: "a name that is taken", given: []Change{create("t", "a", "z")}, changes: rename, wantErr: "t: column z already exists"},
		{name: "no such column", given: []Change{create("t")}, changes: rename, wantErr: "t: there is no column a"},
	})
}
