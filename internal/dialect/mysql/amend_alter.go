package mysql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// alteration is an ALTER TABLE that is being applied to a table.
type alteration struct {
	*amender
	statement *change.Alteration
	held      change.Held
	notes     *tableNotes

	// effective are the changes that no IF EXISTS or IF NOT EXISTS has ruled out.
	effective []change.Change
	keys      keyMaker
	added     nameSet
	// mayCopy is set only for MariaDB.
	mayCopy bool
	// unconverted are the columns before the statement. It is set only where MySQL converts them.
	unconverted []schema.Column
	// reuse is nil unless a new column has the name of an old one.
	reuse *nameReuse
}

// alter applies one change of an ALTER TABLE, or a change that stands alone.
func (a *amender) alter(c change.Change) error {
	held, found := a.bench.Find(c)
	if !found {
		return a.bench.Run(c)
	}
	if c.Action == nil {
		c = orderActions([]change.Change{c})[0]
	}
	if a.altering == nil || a.altering.statement != c.Action.Among || a.altering.held != held {
		a.altering = a.beginAlteration(held, c.Action.Among)
	}

	s := a.altering
	if !slices.ContainsFunc(s.effective, func(other change.Change) bool { return other.Action == c.Action }) {
		return nil
	}
	s.reuse.before(c, held)
	if err := s.apply(c); err != nil {
		return err
	}
	s.reuse.after(c, held)

	if s.isLastOnColumnsAndKeys(c) {
		a.fitKeys(held.Writable())
		s.keys.dropSuperseded(held.Writable())
	}
	return nil
}

func (s *alteration) isLastOnColumnsAndKeys(c change.Change) bool {
	for _, other := range slices.Backward(s.effective) {
		if phaseOf(other) <= addingKeys {
			return other.Action == c.Action
		}
	}
	return false
}

func (a *amender) beginAlteration(held change.Held, statement *change.Alteration) *alteration {
	s := &alteration{amender: a, statement: statement, held: held, notes: a.notesOf(held)}
	var addedKeys []change.Op
	for _, c := range statement.Changes {
		if c.Action.Conditional && s.isRuledOut(c) {
			continue
		}
		s.effective = append(s.effective, c)
		if phaseOf(c) == addingKeys {
			addedKeys = append(addedKeys, c.Op)
		}
	}
	s.keys = a.newKeyMaker(held.Table(), s.notes, addedKeys)
	s.added = s.addedColumns()
	s.mayCopy = a.isMariaDB && !altersInPlace(held.Table(), s.effective)
	s.reuse = findNameReuse(held.Table(), s.effective)
	return s
}

// isRuledOut judges IF EXISTS and IF NOT EXISTS as MariaDB does: by the table as it was before
// the statement, and by the earlier actions of the same kind.
func (s *alteration) isRuledOut(c change.Change) bool {
	table := s.held.Table()
	switch op := c.Op.(type) {
	case change.AddColumn:
		return columnAt(table.Columns, op.Column.Name) >= 0 || s.followsDefinition(c)
	case change.DropColumn, change.RenameColumn, change.AlterColumn:
		return columnAt(table.Columns, c.Action.OldName) < 0
	case change.AlterKey:
		return op.To != "" && indexAt(table, c.Action.OldName) < 0
	case change.DropKey:
		indexAt, constraintAt := s.findKey(op)
		if indexAt >= 0 && !op.Index {
			return isHashed(table, table.Indexes[indexAt]) // it does not look for such a key among the constraints
		}
		return indexAt < 0 && constraintAt < 0
	case change.AddIndex, change.AddConstraint:
		return s.hasKeyAlready(op)
	}
	return false
}

// followsDefinition reports whether an earlier action defines a column of the same name, even one that is ruled out.
func (s *alteration) followsDefinition(added change.Change) bool {
	first := slices.IndexFunc(s.statement.Changes, func(c change.Change) bool {
		return phaseOf(c) == definingColumns && strings.EqualFold(definedName(c), definedName(added))
	})
	return s.statement.Changes[first].Action != added.Action
}

// defines reports whether an action that takes effect gives a column of this name its definition.
func (s *alteration) defines(column string) bool {
	return slices.ContainsFunc(s.effective, func(c change.Change) bool {
		return phaseOf(c) == definingColumns && strings.EqualFold(definedName(c), column)
	})
}

// addedColumns lists the columns that the statement adds, except those whose name an old column keeps or hands on.
func (s *alteration) addedColumns() nameSet {
	var dropped, added nameSet
	for _, c := range s.effective {
		switch op := c.Op.(type) {
		case change.DropColumn:
			dropped = append(dropped, op.Name)
		case change.AddColumn:
			if dropped.has(op.Column.Name) || columnAt(s.held.Table().Columns, op.Column.Name) < 0 {
				added = append(added, op.Column.Name)
			}
		}
	}
	return added
}

func definedName(definition change.Change) string {
	if added, adds := definition.Op.(change.AddColumn); adds {
		return added.Column.Name
	}
	return definition.Op.(change.AlterColumn).Name
}

// hasKeyAlready goes by the key's name, or else by that of its first column.
func (s *alteration) hasKeyAlready(key change.Op) bool {
	table := s.held.Table()
	if index, isIndex := indexOf(key); isIndex {
		name := cmp.Or(index.Name, index.Parts[0].Column)
		isAdded := slices.ContainsFunc(s.effective, func(c change.Change) bool {
			other, isIndex := indexOf(c.Op)
			return isIndex && other.Unique == index.Unique && strings.EqualFold(cmp.Or(other.Name, other.Parts[0].Column), name)
		})
		return isAdded || indexAt(table, name) >= 0 || constraintAt(table, schema.PrimaryKey, name) >= 0
	}

	constraint := key.(change.AddConstraint).Constraint
	if constraint.Kind == schema.Check && len(constraint.Columns) > 0 {
		return !s.defines(constraint.Columns[0])
	}
	return constraintAt(table, constraint.Kind, constraint.Name) >= 0
}

func (s *alteration) apply(c change.Change) error {
	switch op := c.Op.(type) {
	case change.SetTable:
		return s.setTable(c, s.withDatabaseDefault(op))
	case change.DropKey:
		return s.dropKey(c, op)
	case change.AlterKey:
		return s.alterKey(c, op)
	case change.RenameColumn:
		return s.renameColumn(c, op)
	case change.AlterColumn:
		s.noteDefault(op)
		if op.Replace != nil {
			return s.redefineColumn(c, op)
		}
	case change.DropColumn:
		s.notes.noDefault.remove(op.Name)
	case change.AddIndex, change.AddConstraint:
		return s.addKey(c)
	}
	return s.bench.Run(c)
}

func (s *alteration) noteDefault(op change.AlterColumn) {
	if op.Replace != nil || op.Default != nil {
		s.notes.noDefault.remove(op.Name)
	}
	if op.Default != nil && *op.Default == "" {
		s.notes.noDefault = append(s.notes.noDefault, op.Name)
	}
}

// defaultCharset is the name in CHARACTER SET DEFAULT.
const defaultCharset = "default"

// withDatabaseDefault writes out what that stands for.
func (s *alteration) withDatabaseDefault(op change.SetTable) change.SetTable {
	if op.Charset == nil || *op.Charset != defaultCharset {
		return op
	}
	database := s.held.Table().Schema
	if s.isMariaDB {
		defaults, _ := s.bench.Defaults(database)
		charset, _ := completeCharset(defaults.Charset, defaults.Collation)
		op.Charset = &charset
		return op
	}

	defaults, _ := s.bench.Defaults(*cmp.Or(op.DefaultsOf, &database))
	op.Charset = &defaults.Charset
	op.Collation = cmp.Or(op.Collation, &defaults.Collation)
	return op
}

// setTable also converts MariaDB's JSON, which is text underneath. Only a copy, or the length of a key, shows that.
func (s *alteration) setTable(c change.Change, op change.SetTable) error {
	if op.Convert && !s.isMariaDB {
		s.unconverted = slices.Clone(s.held.Table().Columns)
	}
	c.Op = op
	if err := s.bench.Run(c); err != nil || !op.Convert || !s.isMariaDB {
		return err
	}
	table := s.held.Writable()
	for i := range table.Columns {
		if column := &table.Columns[i]; column.Type == "json" {
			column.Charset, column.Collation = completeCharset(table.Charset, table.Collation)
		}
	}
	return nil
}

// findKey tells the namespaces apart: an index, a foreign key and a check may all have one name. At most one place is not -1.
func (s *alteration) findKey(op change.DropKey) (index, constraint int) {
	table := s.held.Table()
	if op.Kind == schema.PrimaryKey || strings.EqualFold(op.Name, primaryKeyName) {
		return -1, slices.IndexFunc(table.Constraints, func(k schema.Constraint) bool { return k.Kind == schema.PrimaryKey })
	}
	if op.Index {
		return indexAt(table, op.Name), -1
	}

	for _, kind := range []schema.ConstraintKind{schema.Check, schema.ForeignKey} {
		at := constraintAt(table, kind, op.Name)
		if at >= 0 && (op.Kind == "" || op.Kind == kind) && at != s.columnCheckAt(table, s.notes, op.Name) {
			return -1, at
		}
	}
	if at := indexAt(table, op.Name); at >= 0 && op.Kind != schema.ForeignKey && table.Indexes[at].Unique {
		return at, -1
	}
	return -1, -1
}

func (s *alteration) dropKey(c change.Change, op change.DropKey) error {
	table := s.held.Writable()
	switch index, constraint := s.findKey(op); {
	case index >= 0:
		s.notes.renameIndex(op.Name, "")
		table.Indexes = slices.Delete(table.Indexes, index, index+1)
	case constraint >= 0:
		switch table.Constraints[constraint].Kind {
		case schema.Check:
			s.notes.tableChecks.remove(op.Name)
		case schema.PrimaryKey:
			s.notes.renameIndex(primaryKeyName, "")
		case schema.ForeignKey:
			if s.mayCopy && op.Kind != schema.ForeignKey {
				return errDropInCopy
			}
		}
		table.Constraints = slices.Delete(table.Constraints, constraint, constraint+1)
	case !s.repeatsDrop(c, op):
		return s.bench.Run(c)
	}
	return nil
}

// repeatsDrop reports whether an earlier action has dropped a key of this name.
func (s *alteration) repeatsDrop(c change.Change, op change.DropKey) bool {
	first := slices.IndexFunc(s.effective, func(other change.Change) bool {
		drop, drops := other.Op.(change.DropKey)
		return drops && strings.EqualFold(drop.Name, op.Name)
	})
	return s.effective[first].Action != c.Action
}

// alterKey renames an index, and not the foreign key that it is named after.
func (s *alteration) alterKey(c change.Change, op change.AlterKey) error {
	at := indexAt(s.held.Table(), op.Name)
	if op.To == "" || at < 0 {
		return s.bench.Run(c)
	}
	s.held.Writable().Indexes[at].Name = op.To
	s.notes.renameIndex(op.Name, op.To)
	return nil
}

func (s *alteration) renameColumn(c change.Change, op change.RenameColumn) error {
	check := s.columnCheckAt(s.held.Table(), s.notes, op.From)
	quoteMentions(s.held.Writable(), op.From)
	if err := s.bench.Run(c); err != nil {
		return err
	}
	s.notes.renameColumn(op.From, op.To)
	if check >= 0 {
		s.held.Writable().Constraints[check].Name = op.To
	}
	return nil
}

// quoteMentions readies a table's expressions for a column's new name, which may need quotes.
func quoteMentions(table *schema.Table, column string) {
	quote := func(expression *string) { *expression = catalog.QuoteIn(*expression, column, Quote(column)) }
	for i := range table.Columns {
		quote(&table.Columns[i].Generated)
	}
	for i := range table.Constraints {
		quote(&table.Constraints[i].Expression)
	}
}

// redefineColumn also takes the letter case of the name from the new definition.
func (s *alteration) redefineColumn(c change.Change, op change.AlterColumn) error {
	// MariaDB lets a statement redefine a column that it adds. Only the second definition's position counts.
	if columns := s.held.Table().Columns; s.added.has(c.Action.OldName) && op.Position == (change.Position{}) {
		if last := columns[len(columns)-1].Name; !strings.EqualFold(last, op.Name) {
			op.Position.After = last
			c.Op = op
		}
	}
	if err := s.bench.Run(c); err != nil {
		return err
	}
	table := s.held.Writable()
	if at := columnAt(s.unconverted, c.Action.OldName); at >= 0 {
		if redefined := table.Columns[columnAt(table.Columns, op.Name)]; isResized(s.unconverted[at], redefined) {
			return fmt.Errorf("beside CONVERT TO, MySQL may size %s by its old type and not as %s; "+
				"convert the table in a statement of its own, or read it live or from a dump", op.Name, redefined.Type)
		}
	}
	if at := s.columnCheckAt(table, s.notes, op.Name); at >= 0 {
		table.Constraints = slices.Delete(table.Constraints, at, at+1)
	}
	if table.Column(op.Name) != nil {
		return nil
	}
	return s.bench.Run(change.Change{Table: c.Table, Op: change.RenameColumn{From: op.Name, To: op.Name}})
}

// isResized reports whether MySQL gives a TEXT or BLOB another size, the smallest that holds the old column's characters.
// It does not if the definition has a length, as in TEXT(1000), which the model does not keep.
func isResized(old, redefined schema.Column) bool {
	if !isLOB(redefined.Type) || redefined.Type == "json" || strings.HasPrefix(redefined.Type, "long") {
		return false
	}
	width := func(column schema.Column) int64 {
		if !isText(column.Type) {
			return 1
		}
		return bytesPerCharacter(column.Charset)
	}

	const kindLength = len("text")
	length := int64(stringLength(old.Type))
	if old.Type == "json" {
		length = lobBytes("long")
	} else if isLOB(old.Type) {
		length = lobBytes(old.Type[:len(old.Type)-kindLength])
	}
	kind := redefined.Type[len(redefined.Type)-kindLength:]
	return smallestLOB(kind, max(length/width(old), 1)*width(redefined)) != redefined.Type
}

func (s *alteration) addKey(c change.Change) error {
	for _, made := range s.keys.make(s.held.Writable(), c.Op) {
		c.Op = made
		if err := s.bench.Run(c); err != nil {
			return err
		}
	}
	return nil
}
