package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// amender does what the server does beyond the words of a change.
// internal/test/differential holds it to MySQL 8.4 and MariaDB 10.11.
type amender struct {
	isMariaDB bool
	bench     change.Workbench
	// notes has only the tables that need some.
	notes map[change.Held]*tableNotes
	// current is the database that a script with no USE is taken to run in: the first that it alters and has not created.
	current string
	// altering is the ALTER TABLE that the last change belonged to.
	altering *alteration
}

func newAmender(engine schema.Engine) func() change.Amender {
	return func() change.Amender {
		return &amender{isMariaDB: engine == schema.MariaDB, notes: map[change.Held]*tableNotes{}}
	}
}

// tableNotes is what the server knows of a table and the model does not keep.
type tableNotes struct {
	// implicit are the indexes that were made for foreign keys. Each goes once another index can serve.
	implicit nameSet
	// tableChecks are the checks that belong to no column. In MariaDB, the others have their columns' names.
	tableChecks nameSet
	descending  []indexedColumn
	// noDefault are the columns whose default was dropped. That shows only in a copy of them.
	noDefault nameSet
}

type indexedColumn struct{ index, column string }

func (n *tableNotes) isEmpty() bool {
	return len(n.implicit)+len(n.tableChecks)+len(n.descending)+len(n.noDefault) == 0
}

func (n *tableNotes) clone() *tableNotes {
	return &tableNotes{
		implicit:    slices.Clone(n.implicit),
		tableChecks: slices.Clone(n.tableChecks),
		descending:  slices.Clone(n.descending),
		noDefault:   slices.Clone(n.noDefault),
	}
}

func (n *tableNotes) descendingIn(index string) nameSet {
	var columns nameSet
	for _, part := range n.descending {
		if strings.EqualFold(part.index, index) {
			columns = append(columns, part.column)
		}
	}
	return columns
}

// renameIndex takes the index as the user's own from now on. An empty new name forgets it.
func (n *tableNotes) renameIndex(from, to string) {
	n.implicit.remove(from)
	for i, part := range n.descending {
		if strings.EqualFold(part.index, from) {
			n.descending[i].index = to
		}
	}
}

func (n *tableNotes) renameColumn(from, to string) {
	if n.noDefault.has(from) {
		n.noDefault.remove(from)
		n.noDefault = append(n.noDefault, to)
	}
	for i, part := range n.descending {
		if strings.EqualFold(part.column, from) {
			n.descending[i].column = to
		}
	}
}

// nameSet holds names in any letter case.
type nameSet []string

func (s nameSet) has(name string) bool {
	return slices.ContainsFunc(s, func(member string) bool { return strings.EqualFold(member, name) })
}

func (s *nameSet) remove(name string) {
	*s = slices.DeleteFunc(*s, func(member string) bool { return strings.EqualFold(member, name) })
}

func (a *amender) notesOf(held change.Held) *tableNotes {
	if a.notes[held] == nil {
		a.notes[held] = &tableNotes{}
	}
	return a.notes[held]
}

func (a *amender) Apply(bench change.Workbench, c change.Change) error {
	a.bench = bench
	switch op := c.Op.(type) {
	case change.CreateSchema:
		a.defineDatabase(op, c.Optional)
		return nil
	case change.CreateTable:
		return a.createTable(c, op)
	case change.RenameTable:
		return a.renameTable(c, op)
	case change.SetPartitioning:
		c.Op = change.SetPartitioning{Partitioning: withPartitionCount(op.Partitioning)}
	case change.AddTrigger:
		return a.addTrigger(c, op)
	case change.SetTable, change.AddColumn, change.DropColumn, change.RenameColumn, change.AlterColumn,
		change.AddIndex, change.AddConstraint, change.DropKey, change.AlterKey:
		return a.alter(c)
	}
	return bench.Run(c)
}

// defineDatabase changes no table that exists.
func (a *amender) defineDatabase(op change.CreateSchema, ifNotExists bool) {
	_, exists := a.bench.Defaults(op.Name)
	statesDefaults := op.Charset != "" || op.Collation != ""
	if !exists || statesDefaults && !ifNotExists {
		a.bench.SetDefaults(op)
	}

	if op.MayBeCurrent && !exists {
		a.current = cmp.Or(a.current, op.Name)
	}
	if op.MayBeCurrent && op.Name == a.current && statesDefaults {
		op.Name = ""
		a.bench.SetDefaults(op)
	}
}

// renameTable also renames the constraints that are named after the table.
func (a *amender) renameTable(c change.Change, op change.RenameTable) error {
	held, found := a.bench.Find(c)
	if !found {
		return a.bench.Run(c)
	}
	old := held.Table().ID()
	if op.To == old {
		return nil
	}
	if err := a.bench.Run(c); err != nil {
		return err
	}
	if a.mayMishandleRename(c, held, old) {
		return errRenamedCopy
	}

	table := held.Writable()
	for i := range table.Constraints {
		constraint := &table.Constraints[i]
		infix := a.infixOf(constraint.Kind)
		if number, isNamedSo := strings.CutPrefix(constraint.Name, old.Name+infix); isNamedSo && infix != "" {
			constraint.Name = table.Name + infix + number
		}
	}
	return nil
}

// addTrigger allows that a trigger's name is unique in its database, and not only on its table.
func (a *amender) addTrigger(c change.Change, op change.AddTrigger) error {
	namesake := change.Change{Table: schema.Name{Schema: c.Table.Schema}, Op: change.AlterTrigger{Name: op.Trigger.Name, Drop: true}}
	if _, exists := a.bench.Find(namesake); exists && c.Optional {
		return nil
	}
	c.Optional = false // the table must exist
	return a.bench.Run(c)
}

// withPartitionCount writes out that a hash makes one partition unless it is told otherwise.
func withPartitionCount(partitioning *schema.Partitioning) *schema.Partitioning {
	if partitioning == nil {
		return nil
	}
	counted := *partitioning
	counted.Template = withPartitionCount(counted.Template)
	if counted.Method == schema.ByHash {
		counted.Count = max(counted.Count, 1)
	}
	return &counted
}
