package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/driftcheck/driftcheck/diff"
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

var enums = map[reflect.Type]string{reflect.TypeFor[diff.Severity](): "error warning info never", reflect.TypeFor[diff.Effect](): "silent stops slow none unknown"}

func (root *node) describe(t reflect.Type) *node {
	switch t.Kind() {
	case reflect.Pointer:
		return root.describe(t.Elem())
	case reflect.Slice:
		return &node{Type: "array", Items: root.describe(t.Elem())}
	case reflect.String:
		return &node{Type: "string", Enum: strings.Fields(enums[t])}
	case reflect.Bool:
		return &node{Type: "boolean"}
	case reflect.Struct:
	default:
		return &node{Type: "integer"}
	}
	if t == reflect.TypeFor[time.Time]() {
		return &node{Type: "string", Format: "date-time"}
	}
	if root.Defs[t.Name()] == nil {
		object := &node{Type: "object", Properties: map[string]*node{}}
		root.Defs[t.Name()] = object
		for _, field := range reflect.VisibleFields(t) {
			if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				if object.Properties[name] = root.describe(field.Type); options == "" {
					object.Required = append(object.Required, name)
				}
			}
		}
	}
	return &node{Ref: "#/$defs/" + t.Name()}
}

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

var schemaFolder, _ = filepath.Abs("../../docs/schemas")

func schemaPath(name string) string { return filepath.Join(schemaFolder, name+".schema.json") }

func TestDocsSchemas(t *testing.T) {
	for name, types := range map[string][]reflect.Type{"report": {reflect.TypeFor[diff.Report](), reflect.TypeFor[Fleet]()}, "snapshot": {reflect.TypeFor[Snapshot]()}} {
		root := &node{Dialect: "https://json-schema.org/draft/2020-12/schema", Title: "A driftcheck " + name, Defs: map[string]*node{}}
		for _, document := range types {
			root.AnyOf = append(root.AnyOf, root.describe(document))
		}
		text, err := json.MarshalIndent(root, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		agrees(t, schemaPath(name), string(text)+"\n")
	}
}

var compiled sync.Map

// validate can also close the schema, so that a field which is written but not described fails.
func validate(name, text string, closed bool) error {
	key := fmt.Sprint(name, closed)
	if _, done := compiled.Load(key); !done {
		published, _ := os.ReadFile(schemaPath(name))
		if closed {
			published = bytes.ReplaceAll(published, []byte(`"type": "object"`), []byte(`"type": "object", "additionalProperties": false`))
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(published))
		compiler := jsonschema.NewCompiler()
		if compiler.AssertFormat(); errors.Join(err, compiler.AddResource(key, document)) != nil {
			return errors.New("cannot read the schema")
		}
		compiled.Store(key, compiler.MustCompile(key))
	}
	rules, _ := compiled.Load(key)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	return cmp.Or(err, rules.(*jsonschema.Schema).Validate(document))
}

func schemaFaults(name, text string) []string {
	if err := validate(name, text, true); err != nil {
		return []string{err.Error()}
	}
	return nil
}

func TestSnapshotsMeetTheirSchema(t *testing.T) {
	for _, source := range []string{"oracle:engines/oracle.sql", "mysql:engines/mysql.sql", "postgres:engines/postgres.sql", "iceberg:lake/iceberg", "formats/snapshot-v1.json"} {
		t.Chdir(filepath.Join(schemaFolder, "../../fixtures"))
		_, text, _ := driftcheck("snapshot", source)
		if faults := schemaFaults("snapshot", text); faults != nil {
			t.Errorf("%s: %s", source, faults)
		}
	}
}

func TestLaterReportsStillValidate(t *testing.T) {
	_, text, _ := driftcheck("compare", shopSource, shopTarget, "-f", "json")
	later := strings.ReplaceAll(text, "{\n", "{\"from_a_later_release\": 1,\n")
	if err := validate("report", later, false); err != nil {
		t.Error(err)
	}
	if validate("report", later, true) == nil || validate("report", strings.Replace(text, `"rule"`, `"other"`, 1), false) == nil {
		t.Error("the schema takes anything")
	}
}
