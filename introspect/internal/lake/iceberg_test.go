package lake

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestIcebergType(t *testing.T) {
	tests := map[string]string{
		`"DECIMAL(9,2)"`: "decimal(9, 2)",
		`{"type": "list", "element": "int", "element-required": true}`:   "list<int NOT NULL>",
		`{"type": "map", "key": "string", "value": "long"}`:              "map<string NOT NULL, long>",
		`{"type": "struct", "fields": [{"name": "a", "type": "float"}]}`: "struct<`a` float>",
	}
	for raw, want := range tests {
		if got, err := icebergType(json.RawMessage(raw), 0); err != nil || got != want {
			t.Errorf("%s: got %s, %v", raw, got, err)
		}
	}

	tooDeep := strings.Repeat(`{"type": "list", "element": `, maxTypeDepth+2) + `"int"` + strings.Repeat("}", maxTypeDepth+2)
	for _, raw := range []string{`{"type": "union"}`, `{"type": "list"}`, `7`, tooDeep} {
		if got, err := icebergType(json.RawMessage(raw), 0); !errors.Is(err, errType) {
			t.Errorf("%s: got %s, %v", raw, got, err)
		}
	}
}

func TestIcebergTable(t *testing.T) {
	const metadata = `{"format-version": 2, "location": "s3://b/shop/orders/", "current-schema-id": 0, "default-spec-id": 1,
		"schemas": [
			{"schema-id": 0, "identifier-field-ids": [1, 9], "fields": [
				{"id": 1, "name": "id", "type": "long", "required": true, "write-default": 0, "doc": "the key"}]},
			{"schema-id": 1, "fields": [{"id": 2, "name": "later", "type": "int"}]}],
		"partition-specs": [
			{"spec-id": 0, "fields": [{"source-id": 1, "transform": "identity"}]},
			{"spec-id": 1, "fields": [{"source-id": 1, "transform": "void"}, {"source-id": 1, "transform": "bucket[2]"}]}]}`
	got, err := decodeIceberg(strings.NewReader(metadata), schema.Name{}, "v1")

	want := &schema.Table{
		Name:    "orders",
		Columns: []schema.Column{{Name: "id", Type: "long", NotNull: true, Default: "0", Comment: "the key"}},
		Layout: &schema.Layout{
			Rows:            schema.Replaces,
			Key:             []schema.IndexPart{{Column: "id"}, {Expression: "field 9"}},
			PartitionBy:     []schema.IndexPart{{Expression: "bucket[2](`id`)"}},
			FormatVersion:   2,
			KeyPerPartition: true,
		},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadMetadataIsNotQuoted(t *testing.T) {
	tests := map[string]string{
		`{"location": "s3cret`:         "it is damaged or cut off at byte 20",
		`{"format-version": "s3cret"}`: "its format-version has an unexpected form",
		`["s3cret"]`:                   "its content has an unexpected form",
		`{"format-version": 1, "schema": {"fields": [{"id": 4, "type": "int"}]}}`: "field 4: it has no name",
	}
	for metadata, want := range tests {
		if _, err := decodeIceberg(strings.NewReader(metadata), schema.Name{}, "v1"); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", metadata, err)
		}
	}
}
