package lake

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/lake"
	"github.com/driftcheck/driftcheck/schema"
)

// newestPaimon is the highest version of the schema file that is understood.
const newestPaimon = 3

// paimonSchema is a table's schema file.
type paimonSchema struct {
	Version       int
	Fields        []paimonField
	PartitionKeys []string
	PrimaryKeys   []string
	Options       map[string]string
	Comment       string
}

type paimonField struct {
	Name         string
	Type         json.RawMessage
	Description  string
	DefaultValue string
}

func (s *paimonSchema) table(name schema.Name) (*schema.Table, error) {
	if s.Version > newestPaimon {
		return nil, fmt.Errorf("its version %d is newer than this release reads (%d); upgrade driftcheck", s.Version, newestPaimon)
	}
	if len(s.Fields) == 0 {
		return nil, errors.New("it has no fields, so it is not a Paimon schema")
	}

	table := &schema.Table{Schema: name.Schema, Name: name.Name, Comment: s.Comment, Layout: s.layout()}
	for _, field := range s.Fields {
		column, err := field.column()
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		table.Columns = append(table.Columns, column)
	}
	return table, nil
}

func (s *paimonSchema) layout() *schema.Layout {
	layout := &schema.Layout{Rows: schema.Appends}
	if len(s.PartitionKeys) > 0 {
		layout.PartitionBy = catalog.Parts(s.PartitionKeys, nil)
	}
	if len(s.PrimaryKeys) > 0 {
		layout.Key = catalog.Parts(s.PrimaryKeys, nil)
	}
	lake.ApplyPaimonOptions(s.Options, len(s.PrimaryKeys) > 0, layout)
	return layout
}

func (f paimonField) column() (schema.Column, error) {
	declared, err := paimonType(f.Type, 0)
	if err != nil {
		return schema.Column{}, err
	}
	if f.Name == "" {
		return schema.Column{}, errNoName
	}

	column := schema.Column{Name: f.Name, Comment: f.Description, Default: f.DefaultValue}
	column.Type, column.NotNull = strings.CutSuffix(declared, notNull)
	return column, nil
}

// paimonType writes a type as the DDL reader does, but with the NOT NULL that Paimon keeps in it.
// In JSON it is a string, or an object if it is nested.
func paimonType(raw json.RawMessage, depth int) (string, error) {
	if depth > maxTypeDepth {
		return "", errType
	}

	var primitive string
	if err := json.Unmarshal(raw, &primitive); err == nil {
		return paimonPrimitive(primitive)
	}
	var nested paimonNestedType
	if err := json.Unmarshal(raw, &nested); err != nil {
		return "", errType
	}
	return nested.write(depth)
}

func paimonPrimitive(text string) (string, error) {
	bare, required := strings.CutSuffix(strings.ToUpper(text), notNull)
	var column schema.Column
	if err := ddl.ParseType(lake.Paimon.Syntax, bare, &column); err != nil {
		return "", err
	}
	if required {
		return column.Type + notNull, nil
	}
	return column.Type, nil
}

// paimonNestedType is a ROW, a MAP, an ARRAY or a MULTISET.
type paimonNestedType struct {
	// Type may end in NOT NULL, or Nullable may say so.
	Type     string
	Nullable *bool
	Fields   []paimonField
	Element  json.RawMessage
	Key      json.RawMessage
	Value    json.RawMessage
}

func (t paimonNestedType) write(depth int) (string, error) {
	kind, required := strings.CutSuffix(strings.ToUpper(t.Type), notNull)
	if t.Nullable != nil && !*t.Nullable {
		required = true
	}

	var parts []string
	for _, member := range t.members(kind) {
		declared, err := paimonType(member.Type, depth+1)
		if err != nil {
			return "", err
		}
		parts = append(parts, dialect.Field(member.Name, declared))
	}

	declared := kind + "<" + strings.Join(parts, ", ") + ">"
	if required {
		declared += notNull
	}
	return declared, nil
}

// members have no names, except in a ROW.
func (t paimonNestedType) members(kind string) []paimonField {
	switch kind {
	case "ROW":
		return t.Fields
	case "MAP":
		return []paimonField{{Type: t.Key}, {Type: t.Value}}
	}
	return []paimonField{{Type: t.Element}}
}
