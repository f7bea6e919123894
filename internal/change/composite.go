package change

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// AlterField adds, drops, renames or retypes a field of a composite type.
type AlterField struct {
	Type schema.Name
	// Name is "" for a new field. An empty part of To stays as it is, and an empty To drops the field.
	Name string
	To   schema.Field
}

func (AlterField) op() {}

func (op AlterField) apply(e *Editor, _ schema.Name) error {
	place := e.typeAt(op.Type)
	if place < 0 {
		return nil // an earlier release stored the catalog, and kept no composites
	}
	composite := &e.catalog.Types[place]
	fields := slices.Clone(composite.Fields)
	at := slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == op.Name })
	switch {
	case op.Name == "":
		fields = append(fields, op.To)
	case at < 0:
		return absent("attribute", op.Name, nil)
	case op.To == schema.Field{}:
		fields = slices.Delete(fields, at, at+1)
	default:
		fields[at] = schema.Field{Name: cmp.Or(op.To.Name, op.Name), Type: cmp.Or(op.To.Type, fields[at].Type)}
	}
	composite.Fields = fields
	e.indexDomain(place)
	return nil
}
