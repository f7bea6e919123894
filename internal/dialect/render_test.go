package dialect_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/schema"
)

var orders = schema.Name{Schema: "app", Name: "orders"}

// standardWriter writes with no forms of an engine's own.
func standardWriter() dialect.Writer {
	standard := *postgres.Dialect
	standard.RenderSpecial = func(dialect.Writer, change.Op) []dialect.Statement { return nil }
	return standard.On(&schema.Catalog{}, &schema.Table{Schema: orders.Schema, Name: orders.Name})
}

func TestLoneStatementCarriesOutItsOperation(t *testing.T) {
	tests := []struct {
		op          change.Op
		table       schema.Name
		destructive bool
	}{
		{change.RenameColumn{From: "a", To: "b"}, orders, false},
		{change.DropTable{}, orders, true},
		{change.DropColumn{Name: "a"}, orders, true},
		{change.DropPartition{Name: "p"}, orders, true},
		{change.Truncate{}, orders, true},
		{change.CreateSchema{Name: "s"}, schema.Name{}, false},
	}
	for _, test := range tests {
		got := standardWriter().Render(test.op)
		want := []change.Change{{Table: test.table, Op: test.op}}
		if len(got) != 1 || !reflect.DeepEqual(got[0].Changes, want) || got[0].Destructive != test.destructive {
			t.Errorf("%T: got %+v", test.op, got)
		}
	}
}

func TestStatementMayStateThatItChangesNothing(t *testing.T) {
	w := standardWriter()
	w.RenderSpecial = func(w dialect.Writer, _ change.Op) []dialect.Statement {
		return []dialect.Statement{w.Statement("", "ANALYZE")}
	}
	if got := w.Render(change.DropUnused{}); len(got) != 1 || len(got[0].Changes) > 0 {
		t.Errorf("got %+v, want one statement without changes", got)
	}
}

func TestKeyReplacedInTwoStepsWarnsOfTheGap(t *testing.T) {
	got := standardWriter().Render(dialect.ReplaceKey{
		DropKey: change.DropKey{Key: change.Key{Kind: schema.PrimaryKey}},
		With:    schema.Constraint{Name: "PRIMARY", Kind: schema.PrimaryKey, Columns: []string{"a"}, Prefixes: []int{10}},
	})
	if len(got) != 2 {
		t.Fatalf("got %+v, want two statements", got)
	}
	if got[0].Action != "DROP PRIMARY KEY" || !strings.Contains(got[0].Hazard, "left without this key") {
		t.Errorf("the first is %+v", got[0])
	}
	if got[1].Action != "ADD PRIMARY KEY (a(10))" {
		t.Errorf("the second is %+v", got[1])
	}
}

func TestTextFromTheModelCannotEndAStatement(t *testing.T) {
	d := postgres.Dialect
	tests := []struct{ got, want string }{
		{d.Expression("a /* why */ > ';' -- note"), "a > ';'"},
		{d.Expression("1; SELECT 2"), "'1; SELECT 2'"},
		{d.TypeName("numeric(5,2)"), "numeric(5,2)"},
		{d.TypeName("int -- note"), "int"},
		{d.TypeName("int;"), "'int;'"},
		{d.Bound(`'it''s\'`), `E'it''s\\'`},
		{d.Bound("MAXVALUE"), "MAXVALUE"},
	}
	for _, test := range tests {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}

func TestPosition(t *testing.T) {
	w := standardWriter()
	if got := w.Position(change.Position{First: true}); got != "" {
		t.Errorf("an engine that cannot place a column got %q", got)
	}

	w.PlacesColumns = true
	for position, want := range map[change.Position]string{{}: "", {First: true}: " FIRST", {After: "A"}: ` AFTER "A"`} {
		if got := w.Position(position); got != want {
			t.Errorf("%+v: got %q, want %q", position, got, want)
		}
	}
}
