package match

import (
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// Definitions lists what was read beside the tables, which may be nothing.
func (s *Side) Definitions() []schema.Definition {
	if s.Catalog.Definitions == nil {
		return nil
	}
	return s.Catalog.Definitions.List
}

// Views has those that stand in the way of a change to what they read. On most engines, none do.
func (s *Side) Views() *definition.Views {
	if exact := s.Dialect.Exact; exact == nil || !exact.DropsDependents {
		return &definition.Views{}
	}
	return definition.ViewsIn(s.Dialect.Syntax, s.Definitions())
}

// Extension returns one that the side is known to have, or nil.
func (s *Side) Extension(name string) *schema.Definition {
	definitions := s.Definitions()
	for i := range definitions {
		if d := &definitions[i]; d.Kind == definition.Extension && d.Name == name {
			return d
		}
	}
	return nil
}

// IsFromMigrations reports whether the side was read from a migration tool's folder, which lacks the tool's own tables.
func (s *Side) IsFromMigrations() bool {
	return s.Catalog.Definitions != nil && s.Catalog.Definitions.Origin == schema.FromMigrations
}
