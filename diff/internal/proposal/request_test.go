package proposal

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/schema"
)

func TestTableOfARequest(t *testing.T) {
	const text = `{
		"schema": "Shop", "table_name": "\"Orders\"",
		"columns": [{"name": "ID", "type": "bigint", "nullable": false}, {"name": "day", "type": "date"}],
		"primary_key": "id, Day", "partition_key": ["day"],
		"partitions": [{"name": "Old", "less_than": "2026-01-01"}, {"name": "new", "less_than": "maxvalue"}]
	}`
	want := &schema.Table{
		Schema:      "shop",
		Name:        "Orders",
		Columns:     []schema.Column{{Name: "id", Type: "bigint", NotNull: true}, {Name: "day", Type: "date"}},
		Constraints: []schema.Constraint{{Kind: schema.PrimaryKey, Columns: []string{"id", "day"}}},
		Partitioning: &schema.Partitioning{
			Method: schema.ByRange,
			Key:    []schema.IndexPart{{Column: "day"}},
			Partitions: []schema.Partition{
				{Name: "old", From: []string{"MINVALUE"}, To: []string{"'2026-01-01'"}},
				{Name: "new", From: []string{"'2026-01-01'"}, To: []string{"MAXVALUE"}},
			},
		},
	}

	var asked request
	if err := json.Unmarshal([]byte(text), &asked); err != nil {
		t.Fatal(err)
	}
	got, unbounded, err := asked.table(postgres.Dialect)
	if err != nil || unbounded != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, with %v unbounded (%v)", got, unbounded, err)
	}
}

func TestRequestWithoutBounds(t *testing.T) {
	reader := mustRead(t, oracle.Dialect, `{
		"table_name": "t", "columns": [{"name": "a", "type": "date"}],
		"partition_key": "a", "partitions": ["p1", {"name": "p2", "less_than": 5}], "ticket": "DATA-12"
	}`)

	create := reader.Statements[0]
	if !create.Manual || !slices.Equal(create.Unbounded, []string{"p1"}) || create.Changes[0].Table.Name != "T" {
		t.Errorf("got %+v", create)
	}
	if len(reader.Caveats) != 1 || reader.Caveats[0].What != "ticket in stdin" {
		t.Errorf("the caveats are %v", reader.Caveats)
	}
}

func TestRequestsThatAreRefused(t *testing.T) {
	const table = `{"table_name": "t", "columns": [{"name": "day", "type": "date"}], `
	tests := []struct{ text, want string }{
		{"{\n\"table_name\": t}", "stdin:2: not valid JSON"},
		{`[1]`, "stdin: a request cannot be a JSON number"},
		{`{"columns": "a"}`, "stdin: columns cannot be a JSON string"},
		{`{"table_name": "t"}`, "stdin: a change request needs table_name, and columns"},
		{`{"table_name": "t", "columns": [{"name": "a"}]}`, "stdin: column 1 needs a name and a type"},
		{`{"table_name": "t", "columns": [{"name": "a", "type": "int("}]}`, "stdin: the type of a: "},
		{`{"table_name": "t", "columns": [{"nulable": true}]}`, "stdin: unknown key nulable; did you mean nullable?"},
		{table + `"primary_kye": "day"}`, "stdin: unknown key primary_kye; did you mean primary_key?"},
		{table + `"primary_key": "dya"}`, "stdin: primary_key names dya, which is not among the columns; did you mean day?"},
		{table + `"partition_key": "z"}`, "stdin: partition_key names z, which is not among the columns"},
	}
	for _, test := range tests {
		err := newReader(postgres.Dialect, test.text).Read([]string{"-"})
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.text, err, test.want)
		}
	}
}
