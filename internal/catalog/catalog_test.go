package catalog

import (
	"reflect"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func plainParts(columns ...string) []schema.IndexPart {
	return Parts(columns, nil)
}

func tableOf(columns ...string) *schema.Table {
	table := &schema.Table{}
	for _, name := range columns {
		table.Columns = append(table.Columns, schema.Column{Name: name})
	}
	return table
}

func TestMentionsAndRenameIn(t *testing.T) {
	tests := []struct{ expression, renamed string }{
		{"", ""},
		{"qty > 0 AND QTY < 9", "n > 0 AND n < 9"},
		{"\"qty\" + `qty`", "\"n\" + `n`"},
		{"qty_2 + my$qty", "qty_2 + my$qty"},
		{"note = 'it''s qty'", "note = 'it''s qty'"},
		{`"qty sold" > 0`, `"qty sold" > 0`},
	}
	for _, test := range tests {
		if got := RenameIn(test.expression, "qty", "n", "n"); got != test.renamed {
			t.Errorf("RenameIn(%q) = %q, want %q", test.expression, got, test.renamed)
		}
		want := test.renamed != test.expression
		if got := Mentions(test.expression, "qty"); got != want {
			t.Errorf("Mentions(%q) = %v", test.expression, got)
		}
	}
}

func TestRenameInKeepsANameOneName(t *testing.T) {
	if got := RenameIn(`a > "a"`, "a", `x"y`, `"x""y"`); got != `"x""y" > "x""y"` {
		t.Errorf("got %s", got)
	}
	if got := RenameIn(`"x""y" > x`, `x"y`, "a", "a"); got != `"a" > x` {
		t.Errorf("got %s", got)
	}
}

func TestNotNullColumn(t *testing.T) {
	table := tableOf("ID", "my id")
	tests := []struct {
		check string
		want  *schema.Column
	}{
		{"id is not null", &table.Columns[0]},
		{`( "my id" IS NOT NULL )`, &table.Columns[1]},
		{"ID IS NOT NULL AND ID > 0", nil},
		{"other IS NOT NULL", nil},
	}
	for _, test := range tests {
		if got := NotNullColumn(table, test.check); got != test.want {
			t.Errorf("%s: got %v, want %v", test.check, got, test.want)
		}
	}
}

func TestKeysAndTheirParts(t *testing.T) {
	parts := Parts([]string{"a", "b"}, []int{8})
	want := schema.Constraint{Name: "k", Kind: schema.Unique, Columns: []string{"a", "b"}, Prefixes: []int{8, 0}}
	if got := KeyOn("k", schema.Unique, parts); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := KeyOn("k", schema.Unique, plainParts("a")); got.Prefixes != nil {
		t.Errorf("a key on whole columns has the prefixes %v", got.Prefixes)
	}

	parts = append(parts, schema.IndexPart{Expression: "lower(c)"})
	if got := PlainColumns(parts); got != nil {
		t.Errorf("a key with an expression has the plain columns %v", got)
	}
	if !Uses(parts, "b") || !Uses(parts, "c") || Uses(parts, "d") {
		t.Error("the key does not use just a, b and c")
	}
}

func TestIndexedAndUniqueKeys(t *testing.T) {
	table := &schema.Table{
		Constraints: []schema.Constraint{
			{Kind: schema.PrimaryKey, Columns: []string{"a", "b"}},
			{Kind: schema.Unique, Columns: []string{"c"}, Disabled: true},
			{Kind: schema.ForeignKey, Columns: []string{"d"}},
		},
		Indexes: []schema.Index{{Parts: plainParts("e")}, {Parts: plainParts("f"), Unique: true}},
	}
	for column, want := range map[string]bool{"a": true, "b": false, "c": false, "d": false, "e": true} {
		if got := Indexed(table, []string{column}); got != want {
			t.Errorf("Indexed(%s) = %v", column, got)
		}
	}

	want := [][]schema.IndexPart{plainParts("a", "b"), plainParts("c"), plainParts("f")}
	if got := UniqueKeys(table); !reflect.DeepEqual(got, want) {
		t.Errorf("the unique keys are %v", got)
	}
}

func TestPartitionKeys(t *testing.T) {
	table := tableOf("a", "b", "c", "d")
	table.Partitioning = &schema.Partitioning{
		Key:        plainParts("a"),
		Template:   &schema.Partitioning{Key: plainParts("b")},
		Partitions: []schema.Partition{{}, {Sub: &schema.Partitioning{Key: plainParts("c")}}},
	}

	var visited []string
	for level := range Levels(table.Partitioning) {
		visited = append(visited, level.Key[0].Column)
	}
	if !slices.Equal(visited, []string{"a", "b", "c"}) {
		t.Errorf("visited %v", visited)
	}
	if !InPartitionKey(table, "b") || InPartitionKey(table, "d") {
		t.Error("b is in the partition key, and d is not")
	}

	table.Indexes = []schema.Index{{Parts: plainParts("c", "b", "a"), Unique: true}}
	if !KeysHoldPartitionColumns(table) {
		t.Error("a key with all three columns does not cover them")
	}
	table.Indexes[0].Parts = plainParts("a", "b")
	if KeysHoldPartitionColumns(table) {
		t.Error("a key without c covers them")
	}
}

func TestGeneratedFrom(t *testing.T) {
	table := tableOf("net", "gross")
	table.Columns[1].Generated = "net * 1.2"
	for column, want := range map[string]string{"net": "gross", "gross": ""} {
		if got := GeneratedFrom(table, column); got != want {
			t.Errorf("%s: got %q, want %q", column, got, want)
		}
	}
}

func TestLeadingKeys(t *testing.T) {
	tests := []struct {
		layout *schema.Layout
		want   int
	}{
		{nil, 0},
		{&schema.Layout{Key: plainParts("a", "c"), SortBy: plainParts("a", "b")}, 1},
		{&schema.Layout{SortBy: plainParts("b", "a")}, 2},
		{&schema.Layout{Key: plainParts("a", "b", "c")}, 3},
	}
	for _, test := range tests {
		table := tableOf("a", "b", "c")
		table.Layout = test.layout
		if got := LeadingKeys(table); got != test.want {
			t.Errorf("%+v: got %d, want %d", test.layout, got, test.want)
		}
	}
}
