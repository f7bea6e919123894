package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// apply keeps only the defaults, since the model has no list of schemas that DDL made.
func (op CreateSchema) apply(e *Editor, _ schema.Name) error {
	if op.Charset == "" && op.Collation == "" {
		return nil
	}
	if op.Name == "" {
		e.catalog.Charset = op.Charset
	} else {
		e.schemaDefaults[op.Name] = op
	}
	return nil
}

func (op DropSchema) apply(e *Editor, _ schema.Name) error {
	for _, current := range e.entries {
		if !current.dropped && e.engine.schemaOrDefault(current.table.Schema) == op.Name {
			e.dropWithPartitions(current)
		}
	}
	e.catalog.Types = slices.DeleteFunc(e.catalog.Types, func(userType schema.UserType) bool {
		return userType.Schema == op.Name
	})
	delete(e.schemaDefaults, op.Name)
	return nil
}
