package ddl

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (s *Session) addTemporary(name schema.Name) {
	if s.temporary == nil {
		s.temporary = map[schema.Name]bool{}
	}
	s.temporary[name] = true
}

// dropTemporary follows DROP TEMPORARY, which never takes the lasting table of the same name.
func (p *Parser) dropTemporary() {
	p.OneOf("TABLE", "TABLES")
	p.Accept("IF", "EXISTS")
	for more := true; more; more = p.Accept(",") {
		delete(p.Session.temporary, p.QualifiedName())
	}
}

// withoutTemporary leaves out the changes that a temporary table takes.
func (s *Session) withoutTemporary(changes []change.Change) []change.Change {
	if len(s.temporary) == 0 {
		return changes
	}
	return slices.DeleteFunc(changes, func(c change.Change) bool {
		hidden := s.temporary[c.Table]
		switch op := c.Op.(type) {
		case change.Declare, change.CreateTable:
			return false
		case change.DropTable:
			delete(s.temporary, c.Table)
		case change.RenameTable:
			if hidden {
				delete(s.temporary, c.Table)
				s.temporary[schema.Name{Schema: c.Table.Schema, Name: op.To.Name}] = true
			}
		}
		return hidden
	})
}
