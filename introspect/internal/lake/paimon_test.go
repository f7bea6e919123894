package lake

import (
	"encoding/json"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestPaimonType(t *testing.T) {
	tests := map[string]string{
		`"bigint not null"`:                                          "BIGINT NOT NULL",
		`{"type": "ARRAY NOT NULL", "element": "INT"}`:               "ARRAY<INT> NOT NULL",
		`{"type": "ARRAY", "nullable": false, "element": "INT"}`:     "ARRAY<INT> NOT NULL",
		`{"type": "MAP", "key": "INT NOT NULL", "value": "DATE"}`:    "MAP<INT NOT NULL, DATE>",
		`{"type": "ROW", "fields": [{"name": "a", "type": "DATE"}]}`: "ROW<`a` DATE>",
	}
	for raw, want := range tests {
		if got, err := paimonType(json.RawMessage(raw), 0); err != nil || got != want {
			t.Errorf("%s: got %s, %v", raw, got, err)
		}
	}
}

func TestPaimonRowModel(t *testing.T) {
	key := []string{"id"}
	tests := []struct {
		definition paimonSchema
		want       schema.RowModel
	}{
		{definition: paimonSchema{}, want: schema.Appends},
		{definition: paimonSchema{PrimaryKeys: key}, want: schema.Replaces},
		{definition: paimonSchema{PrimaryKeys: key, Options: map[string]string{"ignore-delete": "true"}}, want: "ignore-delete"},
		{definition: paimonSchema{PrimaryKeys: key, Options: map[string]string{"merge-engine": "first-row", "ignore-delete": "true"}}, want: "first-row"},
	}
	for _, test := range tests {
		if got := test.definition.layout().Rows; got != test.want {
			t.Errorf("%+v: got %s", test.definition, got)
		}
	}
}
