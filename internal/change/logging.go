package change

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

func (op SetLogging) apply(e *Editor, _ schema.Name) error {
	logging := &e.catalog.Logging
	given := op.Logging

	// A script that sets supplemental logging anywhere is taken to show all of it.
	var unknown schema.Supplemental
	if given.Database != unknown || given.PDB != unknown {
		logging.GroupsRead = true
	}
	setSupplemental(&logging.Database, given.Database)
	setSupplemental(&logging.PDB, given.PDB)

	logging.Archive = cmp.Or(given.Archive, logging.Archive)
	logging.Force = cmp.Or(given.Force, logging.Force)
	logging.WALLevel = cmp.Or(given.WALLevel, logging.WALLevel)
	logging.BinlogFormat = cmp.Or(given.BinlogFormat, logging.BinlogFormat)
	logging.BinlogRowImage = cmp.Or(given.BinlogRowImage, logging.BinlogRowImage)
	return nil
}

func setSupplemental(level *schema.Supplemental, given schema.Supplemental) {
	level.Minimal = cmp.Or(given.Minimal, level.Minimal)
	level.PrimaryKey = cmp.Or(given.PrimaryKey, level.PrimaryKey)
	level.Unique = cmp.Or(given.Unique, level.Unique)
	level.ForeignKey = cmp.Or(given.ForeignKey, level.ForeignKey)
	level.All = cmp.Or(given.All, level.All)
}

func (op AddLogGroup) applyTo(e *Editor, table *schema.Table) error {
	return e.addLogGroup(table, op.Group)
}

func (e *Editor) addLogGroup(table *schema.Table, group schema.LogGroup) error {
	e.catalog.Logging.GroupsRead = true

	columns, err := e.resolveColumns(table, group.Columns)
	if err != nil {
		return err
	}
	group.Columns = columns

	// A table can have many lists of columns, and one group of each other kind.
	hasKind := slices.ContainsFunc(table.LogGroups, func(old schema.LogGroup) bool { return old.Kind == group.Kind })
	if group.Kind == schema.LogColumns || !hasKind {
		table.LogGroups = append(table.LogGroups, group)
	}
	return nil
}

func (op DropLogGroup) applyTo(_ *Editor, table *schema.Table) error {
	at := slices.IndexFunc(table.LogGroups, func(group schema.LogGroup) bool {
		return group.Kind == op.Group.Kind && (group.Kind != schema.LogColumns || group.Name == op.Group.Name)
	})
	if at < 0 {
		return absent("log group", cmp.Or(op.Group.Name, string(op.Group.Kind)), nil)
	}
	table.LogGroups = slices.Delete(table.LogGroups, at, at+1)
	return nil
}
