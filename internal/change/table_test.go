package change

import (
	"fmt"
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

func createFrom(name string, table schema.Table) Change {
	return on(name, CreateTable{Table: &table})
}

func TestCreateTable(t *testing.T) {
	wide := make([]string, 60)
	for i := range wide {
		wide[i] = fmt.Sprint("c", i)
	}
	a := []schema.Column{intColumn("a")}
	primaryKey := addKey("", schema.PrimaryKey, "a").Constraint

	runCases(t, []editCase{
		{
			name:    "twice",
			engine:  postgres,
			changes: []Change{create("public.t"), create("t")},
			wantErr: "table t already exists",
		},
		{
			name:    "or replace",
			changes: []Change{create("t", "a"), on("t", CreateTable{Table: definition("b"), Replace: true})},
			want:    "t(b)",
		},
		{
			name:    "a column twice",
			changes: []Change{create("t", "a", "b", "a")},
			wantErr: "column a is defined twice",
		},
		{
			name:    "a column twice in a wide table",
			changes: []Change{create("t", append(wide, "c0")...)},
			wantErr: "column c0 is defined twice",
		},
		{
			name:    "a bad key leaves no table, whatever IF NOT EXISTS says",
			changes: []Change{create("other"), optional(createFrom("t", schema.Table{Constraints: []schema.Constraint{primaryKey}}))},
			want:    "other()",
			wantErr: "t: there is no column a",
		},
		{
			name:    "a bad partition key",
			changes: []Change{createFrom("t", schema.Table{Partitioning: byRange()})},
			wantErr: "t: there is no column k",
		},
		{
			name:   "a foreign key uses the index of a later key",
			engine: mysql,
			changes: []Change{createFrom("t", schema.Table{
				Columns:     a,
				Constraints: []schema.Constraint{addForeignKey("f", "a", "p", "id").Constraint, primaryKey},
			})},
			want: "t(a!) constraints:[{kind:primary key columns:[a]} {name:f kind:foreign key columns:[a] references:{table:{name:p} columns:[id]}}]",
		},
		{
			name: "a column takes the type of the one it refers to",
			changes: []Change{createFrom("t", schema.Table{
				Columns:     []schema.Column{{Name: "a", Type: "date"}, {Name: "up"}},
				Constraints: []schema.Constraint{primaryKey, addForeignKey("", "up", "t").Constraint},
			})},
			want: "t(a! date, up date) constraints:[{kind:primary key columns:[a]} {kind:foreign key columns:[up] references:{table:{name:t} columns:[a]}}]",
		},
		{
			name:    "a column with no type",
			changes: []Change{createFrom("t", schema.Table{Columns: []schema.Column{{Name: "a"}}})},
			wantErr: "t: column a has no type",
		},
		{
			name:    "the schema's character set",
			engine:  mysql,
			changes: []Change{{Op: CreateSchema{Name: "s", Charset: "gbk"}}, create("s.t", "a")},
			want:    "s.t(a charset:gbk) charset:gbk",
		},
		{
			name:    "an invisible column",
			engine:  oracle,
			changes: []Change{createFrom("t", schema.Table{Columns: []schema.Column{{Name: "h", Type: "int", Invisible: true}, intColumn("a")}})},
			want:    "t(a, h invisible:true) stored_order:[h a]",
		},
	})
}

func TestCreateTableLike(t *testing.T) {
	model := []Change{
		create("m", "a", "b"),
		on("m", AlterColumn{Name: "a", Default: new("1")}),
		on("m", addIndex("x", "a")),
		on("m", addForeignKey("f", "a", "p", "id")),
	}
	like := func(how Copy, own ...string) []Change {
		how.From = named("m")
		return []Change{on("t", CreateTable{Table: definition(own...), Like: &how}), on("m", DropTable{})}
	}
	warehouse := []Change{createFrom("m", schema.Table{
		Storage: "MergeTree",
		Layout:  &schema.Layout{Rows: schema.Appends, SortBy: catalog.Parts([]string{"a"}, nil)},
	})}
	likeWarehouse := func(own schema.Table) []Change {
		return []Change{on("t", CreateTable{Table: &own, Like: &Copy{From: named("m"), Keys: true}}), on("m", DropTable{})}
	}

	runCases(t, []editCase{
		{name: "columns alone", given: model, changes: like(Copy{}), want: "t(a, b)"},
		{name: "some columns", given: model, changes: like(Copy{Columns: []string{"b"}}), want: "t(b)"},
		{name: "among its own", given: model, changes: like(Copy{After: 2}, "first", "b", "last"), want: "t(first, a, b, last)"},
		{
			name:    "with keys and defaults",
			given:   model,
			changes: like(Copy{Keys: true, Defaults: true}),
			want:    "t(a default:1, b) indexes:[{name:x parts:[{column:a}]}]",
		},
		{name: "no such column", given: model, changes: like(Copy{Columns: []string{"z"}})[:1], wantErr: "there is no column z"},
		{name: "no model", changes: like(Copy{})[:1], wantErr: "it copies m, which is not defined before it"},
		{
			name:    "a warehouse table",
			given:   warehouse,
			changes: likeWarehouse(schema.Table{}),
			want:    "t() layout:{rows:append sort_by:[{column:a}]} storage:MergeTree",
		},
		{
			name:    "with its own engine",
			given:   warehouse,
			changes: likeWarehouse(schema.Table{Storage: "Replacing", Layout: &schema.Layout{Rows: schema.Replaces}}),
			want:    "t() layout:{rows:replace sort_by:[{column:a}]} storage:Replacing",
		},
		{
			name:    "a distributed table",
			given:   warehouse,
			changes: likeWarehouse(schema.Table{Storage: "Distributed", Layout: &schema.Layout{Rows: schema.Appends, Local: named("m")}}),
			want:    "t() layout:{rows:append local:{name:m}} storage:Distributed",
		},
	})
}

func TestInheritance(t *testing.T) {
	heir := func(name, parent string, own ...string) Change {
		return on(name, CreateTable{Table: definition(own...), Inherits: []schema.Name{named(parent)}})
	}
	addZ := on("p", AddColumn{Column: intColumn("z")})

	runCases(t, []editCase{
		{
			name: "columns and checks, and no keys",
			changes: []Change{
				create("p", "a"), on("p", addKey("", schema.PrimaryKey, "a")), on("p", addCheck("c", "a > 0")),
				heir("h", "p", "b", "a"), on("h", SetTable{Disinherit: new(named("p"))}), on("p", DropTable{}),
			},
			want: "h(a!, b) constraints:[{name:c kind:check expression:a > 0}]",
		},
		{
			name:    "heirs are dropped with their parent",
			changes: []Change{create("o"), create("p"), heir("h", "p"), heir("g", "h"), on("p", DropTable{})},
			want:    "o()",
		},
		{
			name:    "a change reaches every generation",
			changes: []Change{create("p"), heir("h", "p"), heir("g", "h"), addZ, on("p", AlterColumn{Name: "z", Comment: new("own")})},
			want:    "p(z comment:own)\nh(z)\ng(z)",
		},
		{
			name:    "but not with ONLY",
			changes: []Change{create("p"), heir("h", "p"), {Table: addZ.Table, Op: addZ.Op, Only: true}},
			want:    "p(z)\nh()",
		},
		{
			name:    "nor a table that took an heir's name",
			changes: []Change{create("p"), heir("h", "p"), on("h", DropTable{}), create("h"), addZ},
			want:    "p(z)\nh()",
		},
		{
			name: "INHERIT and NO INHERIT",
			changes: []Change{
				create("p"), heir("h", "p"), create("n"),
				on("h", SetTable{Disinherit: new(named("p"))}), on("n", SetTable{Inherit: new(named("p"))}), addZ,
			},
			want: "p(z)\nh()\nn(z)",
		},
		{
			name:    "a circle",
			changes: []Change{create("p"), heir("h", "p"), on("p", SetTable{Inherit: new(named("h"))})},
			wantErr: "p: a table cannot inherit from itself",
		},
		{name: "no parent", changes: []Change{heir("h", "p")}, wantErr: "it inherits from p, which is not defined before it"},
		{
			name:    "no parent for INHERIT",
			changes: []Change{create("h"), on("h", SetTable{Inherit: new(named("p"))})},
			wantErr: "h: there is no table p",
		},
	})
}

func TestDropAndRenameTable(t *testing.T) {
	family := []Change{create("p", "id"), create("c", "p"), on("c", addIndex("f", "p")), on("c", addForeignKey("f", "p", "p", "id"))}
	const index = "indexes:[{name:f parts:[{column:p}]}]"
	foreignKeyTo := func(parent string) string {
		return "constraints:[{name:f kind:foreign key columns:[p] references:{table:{name:" + parent + "} columns:[id]}}] "
	}

	runCases(t, []editCase{
		{name: "a drop takes the foreign keys", given: family, changes: []Change{on("p", DropTable{})}, want: "c(p) " + index},
		{
			name:    "except in MySQL",
			engine:  mysql,
			given:   family,
			changes: []Change{on("p", DropTable{})},
			want:    "c(p) " + foreignKeyTo("p") + index,
		},
		{
			name:    "foreign keys follow a rename",
			given:   family,
			changes: []Change{on("p", RenameTable{To: named("q")}), on("q", Truncate{}), create("p")},
			want:    "q(id)\nc(p) " + foreignKeyTo("q") + index + "\np()",
		},
		{
			name:    "a move to another schema",
			changes: []Change{create("x.t"), on("t", RenameTable{To: schema.Name{Schema: "y"}})},
			want:    "y.t()",
		},
		{name: "a name that is taken", given: family, changes: []Change{on("p", RenameTable{To: named("c")})}, wantErr: "table c already exists"},
		{name: "no table", changes: []Change{on("t", RenameTable{To: named("u")})}, wantErr: "there is no table t"},
		{
			name:    "PostgreSQL renames an index and a sequence too",
			engine:  postgres,
			given:   []Change{create("t", "a"), on("t", addIndex("x", "a"))},
			changes: []Change{on("x", RenameTable{To: named("y")}), on("t_a_seq", RenameTable{To: named("s")})},
			want:    "t(a) indexes:[{name:y parts:[{column:a}]}]",
		},
		{
			name:   "a schema goes with its tables and types",
			engine: postgres,
			changes: []Change{
				create("t"), create("s.u"), {Op: CreateType{Type: schema.UserType{Name: "e"}}}, {Op: DropSchema{Name: "public"}},
			},
			want: "s.u()",
		},
	})
}

func TestSetTable(t *testing.T) {
	converts := mysql
	converts.ConvertColumn = func(column *schema.Column, oldCharset string) { column.Comment = "was " + oldCharset }
	latin := createFrom("t", schema.Table{Columns: []schema.Column{intColumn("a")}, Charset: "latin1", Collation: "latin1_bin"})
	a := catalog.Parts([]string{"a"}, nil)

	runCases(t, []editCase{
		{
			name: "properties",
			changes: []Change{
				create("t"),
				on("t", SetTable{Comment: new("c"), Storage: new("s")}),
				on("t", SetTable{Unlogged: new(true), ReplicaIdentity: &schema.ReplicaIdentity{Kind: "full"}}),
			},
			want: "t() storage:s comment:c unlogged:true replica_identity:{kind:full}",
		},
		{
			name:    "a character set resets the collation, and leaves the columns",
			engine:  converts,
			changes: []Change{latin, on("t", SetTable{Charset: new("gbk")})},
			want:    "t(a charset:latin1) charset:gbk",
		},
		{
			name:    "CONVERT",
			engine:  converts,
			changes: []Change{latin, on("t", SetTable{Charset: new("gbk"), Convert: true})},
			want:    "t(a charset:gbk comment:was latin1) charset:gbk",
		},
		{
			name:    "a key follows the sort key that it equals",
			given:   []Change{createFrom("t", schema.Table{Layout: &schema.Layout{Rows: schema.Replaces, Key: a, SortBy: a}})},
			changes: []Change{on("t", SetTable{SortBy: new(catalog.Parts([]string{"b"}, nil))})},
			want:    "t() layout:{rows:replace key:[{column:b}] sort_by:[{column:b}]}",
		},
	})
}

func TestTriggers(t *testing.T) {
	add := func(name string, fires schema.Firing) Change {
		return on("t", AddTrigger{Trigger: schema.Trigger{Name: name, Fires: fires}})
	}
	given := []Change{create("t"), add("x", schema.FiresAlways), add("y", "")}

	runCases(t, []editCase{
		{name: "replace", given: given, changes: []Change{add("x", "")}, want: "t() triggers:[{name:y} {name:x}]"},
		{name: "drop", given: given, changes: []Change{{Op: AlterTrigger{Name: "x", Drop: true}}}, want: "t() triggers:[{name:y}]"},
		{
			name:    "rename",
			given:   given,
			changes: []Change{on("t", AlterTrigger{Name: "x", To: "z"})},
			want:    "t() triggers:[{name:z fires:always} {name:y}]",
		},
		{
			name:    "disable all",
			given:   given,
			changes: []Change{on("t", AlterTrigger{Fires: schema.FiresNever})},
			want:    "t() triggers:[{name:x fires:never} {name:y fires:never}]",
		},
		{name: "none", given: given, changes: []Change{on("t", AlterTrigger{Name: "z"})}, wantErr: "t: there is no trigger z"},
	})
}
