package change

import "github.com/driftcheck/driftcheck/schema"

// Temporary is a change to a table in the engine's temporary schema. Such a table matters only
// as the model of a lasting one, so a change that fails is no error: it makes the table unknown.
type Temporary struct{ Change Change }

func (Temporary) op() {}

func (op Temporary) apply(e *Editor, _ schema.Name) error {
	_, creates := op.Change.Op.(CreateTable)
	subject := e.findSubject(op.Change)
	if subject != nil && !e.engine.IsTemporary(subject.table.Schema) || subject == nil && !creates {
		return nil
	}

	err := e.run(op.Change)
	if err != nil && subject != nil && !e.excuses(op.Change, err) {
		e.dropWithPartitions(subject)
	}
	return nil
}

// IsTemporary reports whether a schema is that of the temporary tables.
func (h *Behavior) IsTemporary(schemaName string) bool {
	return schemaName != "" && schemaName == h.TemporarySchema
}

// DropTemporary drops the temporary tables, as the end of a session does.
func (e *Editor) DropTemporary() {
	for _, current := range e.entries {
		if !current.dropped && e.engine.IsTemporary(current.table.Schema) {
			e.dropWithPartitions(current)
		}
	}
}
