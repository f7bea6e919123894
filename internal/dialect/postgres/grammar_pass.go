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
	// columnKeysPass has the constraints that are written on new columns, which get their names first.
	columnKeysPass
	addOtherPass
	lastPass
)

// action is what the changes of an ALTER TABLE do not show of the action that made them.
type action struct {
	pass    pass
	hasPass bool
}

// noteAction looks at the action that is about to be read.
func noteAction(p *ddl.Parser) {
	actions := stateOf(p).actions
	next := len(p.Changes())
	actions[next] = action{} // the last one may have made no change

	ahead := *p
	if !ahead.Accept("ALTER") {
		return
	}
	ahead.Accept("COLUMN")
	ahead.Skip()
	switch {
	case ahead.Is("SET", "DEFAULT"): // its change is that of DROP DEFAULT, if the default is NULL
		actions[next] = action{pass: addOtherPass, hasPass: true}
	case ahead.Is("SET", "GENERATED"): // its change is that of ADD GENERATED
		actions[next] = action{pass: lastPass, hasPass: true}
	}
}

// tieKeysToColumns marks the constraints of an ADD COLUMN IF NOT EXISTS, which are skipped with it.
func tieKeysToColumns(changes []change.Change, actions map[int]action) {
	var added []string
	column := ""
	isRepeated := false
	for at, c := range changes {
		if _, startsAction := actions[at]; startsAction {
			column = ""
			isRepeated = false
		}
		switch op := c.Op.(type) {
		case change.AddColumn:
			column = op.Column.Name
			isRepeated = slices.Contains(added, column)
			added = append(added, column)
		case change.AddConstraint:
			if c.Optional {
				op.WithColumn = column
				changes[at].Op = op
			}
		}
		// A column that one statement adds twice is found there only after the constraints of the first have been added.
		if isRepeated {
			actions[at] = action{pass: lastPass, hasPass: true}
		}
	}
}

func sortByPass(changes []change.Change, actions map[int]action) {
	if len(changes) < 2 {
		return
	}
	var byPass [lastPass + 1][]change.Change
	for at, c := range changes {
		round := passOf(c.Op)
		noted, startsAction := actions[at]
		_, addsConstraint := c.Op.(change.AddConstraint)
		switch {
		case noted.hasPass:
			round = noted.pass
		case addsConstraint && !startsAction:
			round = columnKeysPass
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
