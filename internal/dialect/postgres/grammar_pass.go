package postgres

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
)

// pass is a round in which the server runs some of an ALTER TABLE's actions.
type pass int

const (
	dropPass pass = iota
	typePass
	addColumnPass
	addOtherPass
	lastPass
)

// notePass looks at the action that is about to be read, for the ones whose change does not show their pass.
func notePass(p *ddl.Parser) {
	passes := stateOf(p).passes
	next := len(p.Changes())
	delete(passes, next) // the last action may have made no change

	ahead := *p
	if !ahead.Accept("ALTER") {
		return
	}
	ahead.Accept("COLUMN")
	ahead.Skip()
	switch {
	case ahead.Is("SET", "DEFAULT"): // its change is that of DROP DEFAULT, if the default is NULL
		passes[next] = addOtherPass
	case ahead.Is("SET", "GENERATED"): // its change is that of ADD GENERATED
		passes[next] = lastPass
	}
}

// sortByPass takes the passes that notePass found, by the places of their changes.
func sortByPass(changes []change.Change, noted map[int]pass) {
	if len(changes) < 2 {
		return
	}
	var byPass [lastPass + 1][]change.Change
	for at, c := range changes {
		round, isNoted := noted[at]
		if !isNoted {
			round = passOf(c.Op)
		}
		byPass[round] = append(byPass[round], c)
	}
	copy(changes, slices.Concat(byPass[:]...))
}

func passOf(op change.Op) pass {
	switch op := op.(type) {
	case change.DropColumn, change.DropKey:
		return dropPass
	case change.AlterKey, change.SetTable, change.AlterTrigger:
		return lastPass
	case change.AddColumn:
		return addColumnPass
	case change.AlterColumn:
		if op.Type != nil {
			return typePass
		}
		if isCleared(op.NotNull) || isCleared(op.Default) || isCleared(op.Generated) || isCleared(op.Identity) {
			return dropPass
		}
	}
	return addOtherPass
}

func isCleared[T comparable](property *T) bool {
	var zero T
	return property != nil && *property == zero
}
