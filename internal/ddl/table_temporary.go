package ddl

import "github.com/driftcheck/driftcheck/internal/change"

// TryCreateTable reads ahead through what follows CREATE ... TABLE, and consumes nothing.
// It is for a table that is in no catalog, so a definition that cannot be read is only left empty.
func (p *Parser) TryCreateTable(modifiers Modifiers) change.CreateTable {
	ahead := p.Sub(p.Rest())
	if err := try(func() { ahead.CreateTable(modifiers) }); err != nil || len(ahead.changes) == 0 {
		return change.CreateTable{}
	}
	definition, _ := ahead.changes[0].Op.(change.CreateTable)
	return definition
}
