package change

import "github.com/driftcheck/driftcheck/schema"

// objectIndex finds types by name, and what depends on an object. Its zero value is ready for use.
type objectIndex struct{}

func (x *objectIndex) markStale(*entry) {}

// lineage is what a table has from its parents, and the objects that are tied to it.
type lineage struct{}

// userTypes returns a copy of the enums and domains.
func (e *Editor) userTypes() []schema.UserType {
	return append([]schema.UserType(nil), e.catalog.Types...)
}

// applyToFamily applies a tableOp to a table, and to those that inherit from it.
func (e *Editor) applyToFamily(subject *entry, change Change) error {
	if err := change.Op.(tableOp).applyTo(e, e.writable(subject)); err != nil {
		return err
	}
	if !change.Only {
		e.passToHeirs(subject, change.Op)
	}
	return nil
}
