package change

import "github.com/driftcheck/driftcheck/schema"

// Object is something in a schema that a column, a check, an index or a trigger can depend on.
type Object struct {
	Kind ObjectKind
	Name schema.Name
}

// ObjectKind is a namespace of objects.
type ObjectKind string

// The kinds of object.
const (
	TypeObject      ObjectKind = "type"
	SequenceObject  ObjectKind = "sequence"
	FunctionObject  ObjectKind = "function"
	CollationObject ObjectKind = "collation"
)
