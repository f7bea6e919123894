package lake

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// newestIceberg is the highest format version that is understood.
const newestIceberg = 4

// icebergMetadata is the part of a table's metadata file that describes its columns and partitions.
type icebergMetadata struct {
	FormatVersion   int             `json:"format-version"`
	Location        string          `json:"location"`
	CurrentSchemaID *int            `json:"current-schema-id"`
	Schemas         []icebergSchema `json:"schemas"`
	DefaultSpecID   int             `json:"default-spec-id"`
	PartitionSpecs  []partitionSpec `json:"partition-specs"`

	// Version 1 may have only these.
	Schema        *icebergSchema   `json:"schema"`
	PartitionSpec []partitionField `json:"partition-spec"`
}

type partitionSpec struct {
	SpecID int              `json:"spec-id"`
	Fields []partitionField `json:"fields"`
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

func (m *icebergMetadata) table(name schema.Name) (*schema.Table, error) {
	if m.FormatVersion > newestIceberg {
		return nil, fmt.Errorf("its format version %d is newer than this release reads (%d); upgrade driftcheck",
			m.FormatVersion, newestIceberg)
	}
	current := m.currentSchema()
	if m.FormatVersion < 1 || current == nil || len(current.Fields) == 0 {
		return nil, errors.New("it has no format-version, or no current schema, so it is not Iceberg's table metadata")
	}

	table := &schema.Table{Schema: name.Schema, Name: name.Name}
	columnByID := map[int]string{}
	for _, field := range current.Fields {
		column, err := field.column()
		if err != nil {
			return nil, fmt.Errorf("field %d: %w", field.ID, err)
		}
		table.Columns = append(table.Columns, column)
		columnByID[field.ID] = field.Name
	}

	table.Layout = &schema.Layout{
		Rows:            schema.Appends,
		Key:             current.key(columnByID),
		PartitionBy:     m.partitionKey(columnByID),
		FormatVersion:   m.FormatVersion,
		KeyPerPartition: true,
	}
	if len(table.Layout.Key) > 0 {
		table.Layout.Rows = schema.Replaces
	}
	return table, nil
}

// currentSchema is not always the last in the list. It returns nil if there is none.
func (m *icebergMetadata) currentSchema() *icebergSchema {
	if m.CurrentSchemaID != nil {
		for i := range m.Schemas {
			if m.Schemas[i].SchemaID == *m.CurrentSchemaID {
				return &m.Schemas[i]
			}
		}
	}
	return m.Schema
}

func (s *icebergSchema) key(columnByID map[int]string) []schema.IndexPart {
	var key []schema.IndexPart
	for _, id := range s.Identifiers {
		if column, found := columnByID[id]; found {
			key = append(key, schema.IndexPart{Column: column})
		} else { // it is inside a struct
			key = append(key, schema.IndexPart{Expression: fmt.Sprint("field ", id)})
		}
	}
	return key
}

// droppedTransform stands in version 1 for a partition field that was removed.
const droppedTransform = "void"

func (m *icebergMetadata) partitionKey(columnByID map[int]string) []schema.IndexPart {
	fields := m.PartitionSpec
	for _, spec := range m.PartitionSpecs {
		if spec.SpecID == m.DefaultSpecID {
			fields = spec.Fields
		}
	}

	var key []schema.IndexPart
	for _, field := range fields {
		column, found := columnByID[field.SourceID]
		if found && field.Transform != droppedTransform {
			key = append(key, schema.IndexPart{Expression: field.Transform + "(`" + column + "`)"})
		}
	}
	return key
}

func (f icebergField) column() (schema.Column, error) {
	declared, err := icebergType(f.Type, 0)
	if err != nil {
		return schema.Column{}, err
	}
	if f.Name == "" {
		return schema.Column{}, errNoName
	}

	column := schema.Column{Name: f.Name, Type: declared, NotNull: f.Required, Comment: f.Doc}
	// A scalar in JSON will do as a literal.
	if text := string(f.WriteDefault); text != "null" && !strings.ContainsAny(text, "{[") {
		column.Default = text
	}
	return column, nil
}

// icebergNestedType is a struct, a list or a map.
type icebergNestedType struct {
	Type            string
	Fields          []icebergField
	Element         json.RawMessage
	ElementRequired bool `json:"element-required"`
	Key             json.RawMessage
	Value           json.RawMessage
	ValueRequired   bool `json:"value-required"`
}

// members have no names, except in a struct.
func (t icebergNestedType) members() ([]icebergField, error) {
	switch t.Type {
	case "struct":
		return t.Fields, nil
	case "list":
		return []icebergField{{Type: t.Element, Required: t.ElementRequired}}, nil
	case "map":
		return []icebergField{{Type: t.Key, Required: true}, {Type: t.Value, Required: t.ValueRequired}}, nil
	}
	return nil, errType
}

// icebergType writes a type as the DDL reader does. In JSON it is a string, or an object if it is nested.
func icebergType(raw json.RawMessage, depth int) (string, error) {
	var primitive string
	if err := json.Unmarshal(raw, &primitive); err == nil && primitive != "" {
		// Writers differ in the spaces of decimal(9, 2).
		compact := strings.ReplaceAll(strings.ToLower(primitive), " ", "")
		return strings.ReplaceAll(compact, ",", ", "), nil
	}

	var nested icebergNestedType
	if err := json.Unmarshal(raw, &nested); err != nil || depth > maxTypeDepth {
		return "", errType
	}
	members, err := nested.members()
	if err != nil {
		return "", err
	}

	var parts []string
	for _, member := range members {
		declared, err := icebergType(member.Type, depth+1)
		if err != nil {
			return "", err
		}
		part := dialect.Field(member.Name, declared)
		if member.Required {
			part += notNull
		}
		parts = append(parts, part)
	}
	return nested.Type + "<" + strings.Join(parts, ", ") + ">", nil
}
