package schema_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestNamesAndLocations(t *testing.T) {
	tests := []struct {
		value fmt.Stringer
		want  string
	}{
		{schema.Name{Name: "orders"}, "orders"},
		{schema.Name{Schema: "shop", Name: "orders"}, "shop.orders"},
		{schema.Location{File: "a.sql"}, "a.sql"},
		{schema.Location{File: "a.sql", Line: 7}, "a.sql:7"},
	}
	for _, test := range tests {
		if got := test.value.String(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestTableLookups(t *testing.T) {
	table := &schema.Table{
		Columns:     []schema.Column{{Name: "id"}, {Name: "ID"}},
		Constraints: []schema.Constraint{{Kind: schema.Unique}, {Kind: schema.PrimaryKey, Disabled: true}},
	}
	if table.Column("ID") != &table.Columns[1] || table.Column("Id") != nil {
		t.Error("Column does not go by the exact name")
	}
	if table.PrimaryKey() != &table.Constraints[1] {
		t.Error("a disabled primary key was not found")
	}
}

func TestProbeAsJSON(t *testing.T) {
	tests := []struct {
		probe schema.Probe
		want  string
	}{
		{schema.Probe{}, `{}`},
		{
			schema.Probe{Table: schema.Name{Schema: "s", Name: "t"}, Where: "a IS NULL", GroupBy: []string{"b"}},
			`{"table":{"schema":"s","name":"t"},"where":"a IS NULL","group_by":["b"]}`,
		},
	}
	for _, test := range tests {
		got, err := json.Marshal(test.probe)
		if err != nil || string(got) != test.want {
			t.Errorf("got %s (%v), want %s", got, err, test.want)
		}
	}
}
