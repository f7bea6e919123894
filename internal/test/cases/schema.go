package cases

import (
	"os"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// closedSchemas holds a *jsonschema.Schema for each name that has been asked for.
var closedSchemas sync.Map

// SchemaPath returns the path of the published JSON Schema of a "report" or a "snapshot".
func SchemaPath(name string) string { return Path("docs", "schemas", name+".schema.json") }

// MeetsSchema holds a JSON document to the published schema of that name. That schema lets later
// releases add fields. Here it is closed, so that a field which is written but not described fails.
func MeetsSchema(name, text string) error {
	schema, err := closedSchema(name)
	if err != nil {
		return err
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	return schema.Validate(document)
}

func closedSchema(name string) (*jsonschema.Schema, error) {
	if schema, compiled := closedSchemas.Load(name); compiled {
		return schema.(*jsonschema.Schema), nil
	}

	published, err := os.ReadFile(SchemaPath(name))
	if err != nil {
		return nil, err
	}
	closed := strings.ReplaceAll(string(published), `"type": "object"`, `"type": "object", "additionalProperties": false`)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(closed))
	if err != nil {
		return nil, err
	}

	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(name)
	if err != nil {
		return nil, err
	}
	closedSchemas.Store(name, schema)
	return schema, nil
}
