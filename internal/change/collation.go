package change

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// DefineCollation creates or drops a collation. The model keeps only those under which different texts can be equal.
type DefineCollation struct {
	Name string
	// Locale is "" for one that is deterministic, or dropped.
	Locale string
	// From names the collation that it copies.
	From string
}

func (DefineCollation) op() {}

func (op DefineCollation) apply(e *Editor, _ schema.Name) error {
	var kept []schema.Collation
	for _, collation := range e.catalog.Collations {
		if collation.Name == op.From {
			op.Locale = collation.Locale
		}
		if collation.Name != op.Name {
			kept = append(kept, collation)
		}
	}
	if op.Locale != "" {
		kept = append(kept, schema.Collation{Name: op.Name, Locale: op.Locale})
	}
	slices.SortFunc(kept, func(a, b schema.Collation) int { return cmp.Compare(a.Name, b.Name) })
	e.catalog.Collations = kept
	return nil
}

func (e *Editor) renameCollation(from, to string) {
	if from != to {
		_ = DefineCollation{Name: to, From: from}.apply(e, schema.Name{}) // it never fails
		_ = DefineCollation{Name: from}.apply(e, schema.Name{})
	}
}
