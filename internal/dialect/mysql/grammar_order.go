package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// The server builds a table anew from all the actions of an ALTER TABLE at once. What an action drops or
// changes goes by its old name, and a position or a new key by the new names. This file finds an order in
// which the same comes of making the changes one by one.

type phase int

const (
	settingDefaults phase = iota
	droppingKeys
	renamingIndexes
	droppingColumns
	renamingColumns
	definingColumns
	alteringColumns
	addingKeys
	finishing
	renamingTable
)

func phaseOf(c change.Change) phase {
	switch op := c.Op.(type) {
	case change.SetTable:
		return settingDefaults
	case change.DropKey:
		return droppingKeys
	case change.AlterKey:
		if op.To != "" {
			return renamingIndexes
		}
	case change.DropColumn:
		return droppingColumns
	case change.RenameColumn:
		return renamingColumns
	case change.AddColumn:
		return definingColumns
	case change.AlterColumn:
		if op.Replace != nil {
			return definingColumns
		}
		return alteringColumns
	case change.AddIndex, change.AddConstraint:
		return addingKeys
	case change.RenameTable:
		return renamingTable
	}
	return finishing
}

// orderMySQLActions leaves out the table's collation if a later CONVERT TO overrules it. In MariaDB it stands.
func orderMySQLActions(written []change.Change) []change.Change {
	for i, c := range written {
		if phaseOf(c) == settingDefaults && converts(c) {
			forgetCharsets(written[:i])
		}
	}
	return orderActions(written)
}

func forgetCharsets(changes []change.Change) {
	for i := range changes {
		if op, sets := changes[i].Op.(change.SetTable); sets && !op.Convert {
			op.Charset = nil
			op.Collation = nil
			changes[i].Op = op
		}
	}
}

// orderActions also gives each change its [change.Action].
func orderActions(written []change.Change) []change.Change {
	alteration := &change.Alteration{}
	var phases [renamingTable + 1][]change.Change
	for i, c := range written {
		if isRedefinedCheck(written, i) {
			continue
		}
		c.Table = written[0].Table
		c.Action = &change.Action{Among: alteration, Conditional: c.Optional, OldName: oldName(written, i)}
		phases[phaseOf(c)] = append(phases[phaseOf(c)], c)
	}

	phases[renamingIndexes] = orderRenames(phases[renamingIndexes])
	phases[renamingColumns] = orderRenames(phases[renamingColumns])
	if renames := phases[renamingTable]; len(renames) > 1 {
		phases[renamingTable] = renames[len(renames)-1:]
	}

	settings := mergeCharsets(phases[settingDefaults])
	phases[settingDefaults] = settings
	if at := lastConversion(settings); at >= 0 {
		// The statement's own columns are converted too, whatever they and the table's new default say.
		phases[settingDefaults] = append(slices.DeleteFunc(slices.Clone(settings), setsCharset), settings[at])
		phases[finishing] = slices.Concat(slices.DeleteFunc(settings, func(c change.Change) bool {
			return converts(c) || !setsCharset(c)
		}), phases[finishing])
		for i := range phases[definingColumns] {
			leaveCharsetToTable(&phases[definingColumns][i])
		}
	}

	alteration.Changes = slices.Concat(phases[:]...)
	return slices.Clone(alteration.Changes)
}

// isRedefinedCheck reports whether a change is a column's own check, and a later action defines that column anew.
func isRedefinedCheck(written []change.Change, at int) bool {
	added, _ := written[at].Op.(change.AddConstraint)
	if added.Constraint.Kind != schema.Check || len(added.Constraint.Columns) == 0 {
		return false
	}
	column := added.Constraint.Columns[0]
	for later := at + 1; later < len(written); later++ {
		op, _ := written[later].Op.(change.AlterColumn)
		if op.Replace != nil && strings.EqualFold(op.Name, column) && strings.EqualFold(oldName(written, later), column) {
			return true
		}
	}
	return false
}

// oldName allows for CHANGE, which is read as a rename and then a definition under the new name.
func oldName(written []change.Change, at int) string {
	switch op := written[at].Op.(type) {
	case change.DropColumn:
		return op.Name
	case change.AlterColumn:
		if at > 0 && op.Replace != nil {
			if rename, renames := written[at-1].Op.(change.RenameColumn); renames && rename.To == op.Name {
				return rename.From
			}
		}
		return op.Name
	}
	from, _ := namesOf(written[at])
	return from
}

// namesOf returns the names in the rename of a column or an index.
func namesOf(rename change.Change) (from, to string) {
	switch op := rename.Op.(type) {
	case change.RenameColumn:
		return op.From, op.To
	case change.AlterKey:
		return op.Name, op.To
	}
	return "", ""
}

func withNames(rename change.Change, from, to string) change.Change {
	if _, isOfColumn := rename.Op.(change.RenameColumn); isOfColumn {
		rename.Op = change.RenameColumn{From: from, To: to}
	} else {
		rename.Op = change.AlterKey{Key: change.Key{Name: from}, To: to}
	}
	return rename
}

// orderRenames frees each name before it is taken. Where names go round in a circle, one steps aside first.
func orderRenames(waiting []change.Change) []change.Change {
	isFree := func(rename change.Change) bool {
		_, wanted := namesOf(rename)
		return !slices.ContainsFunc(waiting, func(other change.Change) bool {
			held, _ := namesOf(other)
			return other.Action != rename.Action && strings.EqualFold(held, wanted)
		})
	}

	var ordered []change.Change
	for len(waiting) > 0 {
		if at := slices.IndexFunc(waiting, isFree); at >= 0 {
			ordered = append(ordered, waiting[at])
			waiting = slices.Delete(waiting, at, at+1)
			continue
		}
		first := waiting[0]
		from, to := namesOf(first)
		aside := from + "_swapped"
		ordered = append(ordered, withNames(first, from, aside))
		waiting = append(waiting[1:], withNames(first, aside, to))
	}
	return ordered
}

func converts(c change.Change) bool { return c.Op.(change.SetTable).Convert }

// lastConversion returns the place of the CONVERT TO that counts, or -1.
func lastConversion(settings []change.Change) int {
	for at, c := range slices.Backward(settings) {
		if converts(c) {
			return at
		}
	}
	return -1
}

func setsCharset(c change.Change) bool {
	op := c.Op.(change.SetTable)
	return op.Charset != nil || op.Collation != nil
}

// mergeCharsets lets a collation stand although a later action names only its character set.
func mergeCharsets(settings []change.Change) []change.Change {
	var collation *string
	for i, c := range settings {
		if op := c.Op.(change.SetTable); setsCharset(c) && !op.Convert {
			collation = cmp.Or(op.Collation, collation)
			op.Collation = collation
			settings[i].Op = op
		}
	}
	return settings
}

// leaveCharsetToTable takes the character set out of a column's definition. Bytes stay bytes.
func leaveCharsetToTable(definition *change.Change) {
	strip := func(column *schema.Column) {
		if column.Charset == "binary" {
			return
		}
		column.Charset = ""
		if column.Collation != binaryCollationSuffix {
			column.Collation = ""
		}
	}

	switch op := definition.Op.(type) {
	case change.AddColumn:
		strip(&op.Column)
		definition.Op = op
	case change.AlterColumn:
		strip(op.Replace)
	}
}
