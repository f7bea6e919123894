package change

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestFindingATable(t *testing.T) {
	addB := AddColumn{Column: intColumn("b")}
	runCases(t, []editCase{
		{
			name:    "a name may leave out the schema",
			given:   []Change{create("shop.t", "a")},
			changes: []Change{on("t", addB)},
			want:    "shop.t(a, b)",
		},
		{
			name:    "the default schema decides among several",
			engine:  postgres,
			given:   []Change{create("shop.t", "a"), create("public.t", "a")},
			changes: []Change{on("t", addB)},
			want:    "shop.t(a)\npublic.t(a, b)",
		},
		{
			name:    "several schemas and no default",
			given:   []Change{create("x.t", "a"), create("y.t", "a")},
			changes: []Change{optional(on("t", addB))},
			wantErr: "table t is in several schemas; name its schema",
		},
		{
			name:    "a misspelt name",
			given:   []Change{create("orders", "a")},
			changes: []Change{on("oders", addB)},
			wantErr: "there is no table oders; did you mean orders?",
		},
		{
			name:      "a script may ignore letter case",
			engine:    mysql,
			forgiving: true,
			changes:   []Change{create("t", "a"), on("T", addB)},
			want:      "t(a, b)",
		},
		{
			name:      "but its clean-up may not",
			engine:    mysql,
			forgiving: true,
			changes:   []Change{create("t", "a"), on("T", DropTable{})},
			want:      "t(a)",
		},
		{
			name:    "a change to a view is skipped, also after a rename",
			changes: []Change{on("v", Declare{}), on("v", RenameTable{To: named("w")}), on("w", addB)},
		},
	})
}

func TestCaseBlindServer(t *testing.T) {
	start := build(t, mysql, create("t", "a"))
	if NewEditor(start, mysql).Subject(on("T", Truncate{})) != nil {
		t.Error("T was taken for t")
	}
	start.CaseBlindTables = true
	if NewEditor(start, mysql).Subject(on("T", Truncate{})) != start.Tables[0] {
		t.Error("T was not taken for t")
	}
}

func TestFindingAnOwner(t *testing.T) {
	runCases(t, []editCase{
		{
			name:    "an index and a foreign key of one name",
			given:   []Change{create("t", "a"), on("t", addForeignKey("x", "a", "u", "a")), create("u", "a"), on("u", addIndex("x", "a"))},
			changes: []Change{{Op: DropKey{Key: Key{Name: "x"}, Index: true}}},
			want:    "t(a) constraints:[{name:x kind:foreign key columns:[a] references:{table:{name:u} columns:[a]}}]\nu(a)",
		},
		{
			name:   "the default schema is preferred",
			engine: postgres,
			given: []Change{
				create("shop.t", "a"), on("shop.t", addIndex("x", "a")),
				create("public.t", "a"), on("public.t", addIndex("x", "a")),
			},
			changes: []Change{{Op: DropKey{Key: Key{Name: "x"}}}},
			want:    "shop.t(a) indexes:[{name:x parts:[{column:a}]}]\npublic.t(a)",
		},
		{
			name:    "a name given after the first search",
			given:   []Change{create("t", "a"), on("t", addIndex("x", "a"))},
			changes: []Change{{Op: AlterKey{Key: Key{Name: "x"}, To: "y"}}, {Op: DropKey{Key: Key{Name: "y"}}}},
			want:    "t(a)",
		},
		{
			name:    "a trigger is no index",
			given:   []Change{create("t", "a"), on("t", addIndex("x", "a"))},
			changes: []Change{{Op: AlterTrigger{Name: "x", Drop: true}}},
			wantErr: "there is no index or trigger x",
		},
	})
}

func TestWhatIsExcused(t *testing.T) {
	comment := new("x")
	tests := []struct {
		change          Change
		whenOptional    bool
		whenOnlyForgive bool
	}{
		{on("gone", DropTable{}), true, true},
		{on("gone", Truncate{}), true, true},
		{on("gone", SetTable{Comment: comment}), true, true},
		{on("gone", SetTable{Comment: comment, Storage: comment}), true, false},
		{on("t", AlterColumn{Name: "gone", Comment: comment}), true, true},
		{on("t", AlterColumn{Name: "gone", Default: comment}), true, false},
		{on("t", DropColumn{Name: "gone"}), true, false},
		{on("t", DropKey{Key: Key{Name: "gone"}}), true, true},
		{on("t", AlterKey{Key: Key{Name: "gone"}, To: "x"}), true, true},
		{on("t", AlterKey{Key: Key{Name: "gone"}, Disabled: new(true)}), true, false},
		{Change{Op: Publish{Action: DropPublication}}, true, true},
		{Change{Op: Publish{Action: AddToPublication}}, true, false},
		{create("t", "a"), true, false},
		{on("t", AddColumn{Column: intColumn("a")}), true, false},
		{on("t", AddColumn{Column: intColumn("b"), Position: Position{After: "gone"}}), false, false},
		{on("t", RenameColumn{From: "a", To: "z"}), false, false},
	}
	start := build(t, Behavior{}, create("t", "a", "z"))
	for _, test := range tests {
		if NewEditor(start, Behavior{}).Apply(test.change) == nil {
			t.Errorf("%+v needs no excuse", test.change)
		}
		if err := NewEditor(start, Behavior{}).Apply(optional(test.change)); (err == nil) != test.whenOptional {
			t.Errorf("%+v, when optional: %v", test.change, err)
		}

		forgiving := NewEditor(start, Behavior{})
		forgiving.Forgiving = true
		if err := forgiving.Apply(test.change); (err == nil) != test.whenOnlyForgive {
			t.Errorf("%+v, when forgiving: %v", test.change, err)
		}
	}
}

func TestCopyOnWrite(t *testing.T) {
	start := build(t, Behavior{}, create("t", "a"), create("untouched", "a"))
	editor := NewEditor(start, Behavior{})
	mustApply(t, editor, on("t", AddColumn{Column: intColumn("b")}))
	first := editor.Catalog()
	mustApply(t, editor, on("t", RenameColumn{From: "a", To: "z"}))
	second := editor.Catalog()

	if got := outline(first); got != "t(a, b)\nuntouched(a)" {
		t.Errorf("the first result became:\n%s", got)
	}
	if got := outline(second); got != "t(z, b)\nuntouched(a)" {
		t.Errorf("the second result is:\n%s", got)
	}
	if second.Tables[1] != start.Tables[1] {
		t.Error("a table that did not change was copied")
	}
}

func TestResultIsNormalized(t *testing.T) {
	marks := Behavior{NormalizeTable: func(table *schema.Table) { table.Comment += "seen" }}
	runCases(t, []editCase{
		{
			name:    "tables without a schema join the only one",
			changes: []Change{create("a"), create("shop.b")},
			want:    "shop.a()\nshop.b()",
		},
		{
			name:    "but not one of two",
			changes: []Change{create("a"), create("x.b"), create("y.c")},
			want:    "a()\nx.b()\ny.c()",
		},
		{
			name:    "nor one that has their name",
			changes: []Change{create("a"), create("shop.a")},
			want:    "a()\nshop.a()",
		},
		{
			name:    "or they join the default schema",
			engine:  postgres,
			changes: []Change{create("a"), create("shop.b")},
			want:    "public.a()\nshop.b()",
		},
		{
			name:    "a key adopts its index",
			engine:  oracle,
			changes: []Change{create("t", "a"), on("t", addIndex("x", "a")), on("t", addKey("k", schema.Unique, "a"))},
			want:    "t(a) constraints:[{name:k kind:unique columns:[a]}]",
		},
		{
			name: "a foreign key gets its parent's schema and key",
			changes: []Change{
				create("s.c", "p"), on("s.c", addForeignKey("f", "p", "p")),
				create("s.p", "id"), on("s.p", addKey("", schema.PrimaryKey, "id")),
			},
			want: "s.c(p) constraints:[{name:f kind:foreign key columns:[p] references:{table:{schema:s name:p} columns:[id]}}]\n" +
				"s.p(id!) constraints:[{kind:primary key columns:[id]}]",
		},
		{
			name:    "the engine's hook sees a table only when it has changed",
			engine:  marks,
			given:   []Change{create("old")},
			changes: []Change{create("new")},
			want:    "old() comment:seen\nnew() comment:seen",
		},
	})
}
