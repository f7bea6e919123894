// Package lake reads Iceberg's and Paimon's metadata, from files and from Iceberg's REST catalog.
package lake

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	newestIceberg = 3
	maxTypeDepth  = 50
)

type icebergMetadata struct {
	FormatVersion   int             `json:"format-version"`
	Location        string          `json:"location"`
	CurrentSchemaID *int            `json:"current-schema-id"`
	Schemas         []icebergSchema `json:"schemas"`
	DefaultSpecID   int             `json:"default-spec-id"`
	PartitionSpecs  []struct {
		SpecID int              `json:"spec-id"`
		Fields []partitionField `json:"fields"`
	} `json:"partition-specs"`
	// Version 1 may have only these.
	Schema        *icebergSchema   `json:"schema"`
	PartitionSpec []partitionField `json:"partition-spec"`
}

type partitionField struct {
	SourceID  int    `json:"source-id"`
	Transform string `json:"transform"`
}

type icebergSchema struct {
	SchemaID    int            `json:"schema-id"`
	Identifiers []int          `json:"identifier-field-ids"`
	Fields      []icebergField `json:"fields"`
}

type icebergField struct {
	ID           int             `json:"id"`
	Name         string          `json:"name"`
	Required     bool            `json:"required"`
	Type         json.RawMessage `json:"type"`
	Doc          string          `json:"doc"`
	WriteDefault json.RawMessage `json:"write-default"`
}

// decode reads JSON that may be gzipped, or saved by an editor. Its errors repeat none of the text.
func decode[T any](r io.Reader, into *T) error {
	data, err := live.ReadLimited(r)
	if err == nil && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		if r, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = live.ReadLimited(r)
		}
	}
	if err == nil && !bytes.HasPrefix(data, []byte(`{"`)) && !bytes.HasPrefix(data, []byte("{\n")) {
		data, err = io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	}
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is damaged or cut off at byte %d", failure.Offset)
	} else if failure, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its %s has an unexpected form", cmp.Or(failure.Field, "content"))
	}
	return err
}

func (m *icebergMetadata) table(name schema.Name) (*schema.Table, error) {
	if m.FormatVersion > newestIceberg {
		return nil, fmt.Errorf("its format version %d is newer than this release reads (%d); upgrade driftcheck", m.FormatVersion, newestIceberg)
	}
	// The current schema is not always the last.
	current := m.Schema
	if at := slices.IndexFunc(m.Schemas, func(s icebergSchema) bool { return m.CurrentSchemaID != nil && s.SchemaID == *m.CurrentSchemaID }); at >= 0 {
		current = &m.Schemas[at]
	}
	if m.FormatVersion < 1 || current == nil || len(current.Fields) == 0 {
		return nil, errors.New("it has no format-version, or no current schema, so it is not Iceberg's table metadata")
	}
	t := &schema.Table{Schema: name.Schema, Name: name.Name, Layout: &schema.Layout{Rows: schema.Appends, FormatVersion: m.FormatVersion, KeyPerPartition: true}}
	names := map[int]string{}
	for _, f := range current.Fields {
		declared, err := icebergType(f.Type, 0)
		if err != nil || f.Name == "" {
			return nil, fmt.Errorf("field %d: %w", f.ID, cmp.Or(err, errors.New("it has no name")))
		}
		c := schema.Column{Name: f.Name, Type: declared, NotNull: f.Required, Comment: f.Doc}
		if text := string(f.WriteDefault); text != "null" && !strings.ContainsAny(text, "{[") {
			c.Default = text
		}
		names[f.ID], t.Columns = f.Name, append(t.Columns, c)
	}
	for _, id := range current.Identifiers {
		t.Layout.Rows, t.Layout.Key = schema.Replaces, append(t.Layout.Key, schema.IndexPart{Column: names[id], Expression: dialect.When(names[id] == "", fmt.Sprint("field ", id))})
	}
	fields := m.PartitionSpec
	for _, spec := range m.PartitionSpecs {
		if spec.SpecID == m.DefaultSpecID {
			fields = spec.Fields
		}
	}
	for _, f := range fields {
		if f.Transform != "void" && names[f.SourceID] != "" {
			t.Layout.PartitionBy = append(t.Layout.PartitionBy, schema.IndexPart{Expression: f.Transform + "(`" + names[f.SourceID] + "`)"})
		}
	}
	return t, nil
}

var errType = errors.New("its type is not understood, or is nested too deeply")

func icebergType(raw json.RawMessage, depth int) (declared string, err error) {
	if json.Unmarshal(raw, &declared) == nil && declared != "" {
		return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(declared), " ", ""), ",", ", "), nil
	}
	var nested struct {
		Type                string
		Fields              []icebergField
		Element, Key, Value json.RawMessage
		ElementRequired     bool `json:"element-required"`
		ValueRequired       bool `json:"value-required"`
	}
	if depth > maxTypeDepth || json.Unmarshal(raw, &nested) != nil {
		return "", errType
	}
	switch nested.Type {
	case "list":
		nested.Fields = []icebergField{{Type: nested.Element, Required: nested.ElementRequired}}
	case "map":
		nested.Fields = []icebergField{{Type: nested.Key, Required: true}, {Type: nested.Value, Required: nested.ValueRequired}}
	case "struct":
	default:
		return "", errType
	}
	var parts []string
	for _, f := range nested.Fields {
		if declared, err = icebergType(f.Type, depth+1); err != nil {
			return "", err
		}
		parts = append(parts, dialect.Field(f.Name, declared)+dialect.When(f.Required, " NOT NULL"))
	}
	return nested.Type + "<" + strings.Join(parts, ", ") + ">", nil
}
