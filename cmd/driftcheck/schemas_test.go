package main

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/schema"
)

// node is a part of a JSON Schema. None forbids further properties, since later releases add some.
type node struct {
	Dialect    string           `json:"$schema,omitempty"`
	Title      string           `json:"title,omitempty"`
	Ref        string           `json:"$ref,omitempty"`
	AnyOf      []*node          `json:"anyOf,omitempty"`
	Type       string           `json:"type,omitempty"`
	Format     string           `json:"format,omitempty"`
	Enum       []string         `json:"enum,omitempty"`
	Items      *node            `json:"items,omitempty"`
	Required   []string         `json:"required,omitempty"`
	Properties map[string]*node `json:"properties,omitempty"`
	Defs       map[string]*node `json:"$defs,omitempty"`
}

var enums = map[reflect.Type][]string{
	reflect.TypeFor[diff.Severity](): {"error", "warning", "info", "never"},
	reflect.TypeFor[diff.Effect]():   {"silent", "stops", "slow", "none", "unknown"},
}

// describe returns the schema of a type, and adds each struct that it meets to the root's definitions.
func (root *node) describe(t reflect.Type) *node {
	if t == reflect.TypeFor[time.Time]() {
		return &node{Type: "string", Format: "date-time"}
	}

	switch t.Kind() {
	case reflect.Pointer:
		return root.describe(t.Elem())
	case reflect.Slice:
		return &node{Type: "array", Items: root.describe(t.Elem())}
	case reflect.String:
		return &node{Type: "string", Enum: enums[t]}
	case reflect.Bool:
		return &node{Type: "boolean"}
	case reflect.Struct:
		if root.Defs[t.Name()] == nil {
			root.define(t)
		}
		return &node{Ref: "#/$defs/" + t.Name()}
	default:
		return &node{Type: "integer"}
	}
}

func (root *node) define(t reflect.Type) {
	object := &node{Type: "object", Properties: map[string]*node{}}
	root.Defs[t.Name()] = object // before its fields, since a type may hold itself

	for _, field := range reflect.VisibleFields(t) {
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		object.Properties[name] = root.describe(field.Type)
		if !optional {
			object.Required = append(object.Required, name)
		}
	}
}

// These are the documents that have no exported type. Their names appear in the schemas.
type (
	Snapshot struct {
		FormatVersion int `json:"format_version"`
		schema.Catalog
	}
	Fleet struct {
		FormatVersion int            `json:"format_version"`
		Summary       FleetSummary   `json:"summary"`
		Pairs         []*diff.Report `json:"pairs"`
	}
	FleetSummary struct {
		diff.Summary
		Pairs     int `json:"pairs"`
		Failed    int `json:"failed"`
		Unchecked int `json:"unchecked"`
	}
)

func TestDocsSchemas(t *testing.T) {
	for name, documents := range map[string][]reflect.Type{
		"report":   {reflect.TypeFor[diff.Report](), reflect.TypeFor[Fleet]()},
		"snapshot": {reflect.TypeFor[Snapshot]()},
	} {
		root := &node{
			Dialect: "https://json-schema.org/draft/2020-12/schema",
			Title:   "A driftcheck " + name,
			Defs:    map[string]*node{},
		}
		for _, document := range documents {
			root.AnyOf = append(root.AnyOf, root.describe(document))
		}

		text, err := json.MarshalIndent(root, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		agrees(t, cases.SchemaPath(name), string(text)+"\n")
	}
}

func TestSnapshotsMeetTheirSchema(t *testing.T) {
	t.Chdir(cases.Path("fixtures"))
	for _, source := range []string{
		"oracle:engines/oracle.sql",
		"mysql:engines/mysql.sql",
		"postgres:engines/postgres.sql",
		"iceberg:lake/iceberg",
		"formats/snapshot-v1.json",
	} {
		_, snapshot, _ := driftcheck("snapshot", source)
		if err := cases.MeetsSchema("snapshot", snapshot); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestLaterReportsStillValidate(t *testing.T) {
	published, err := jsonschema.NewCompiler().Compile(cases.SchemaPath("report"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return published.Validate(document)
	}

	_, report, _ := driftcheck("compare", shopSource, shopTarget, "-f", "json")
	if err := validate(strings.ReplaceAll(report, "{\n", "{\"from_a_later_release\": 1,\n")); err != nil {
		t.Error(err)
	}
	if validate(strings.Replace(report, `"rule"`, `"other"`, 1)) == nil {
		t.Error("the schema takes a finding that has no rule")
	}
}
