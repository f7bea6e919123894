package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// indexAt returns the place of an index, or -1.
func (e *Editor) indexAt(table *schema.Table, name string) int {
	return slices.IndexFunc(table.Indexes, func(index schema.Index) bool { return e.engine.sameName(index.Name, name) })
}

// constraintAt returns the place of a constraint, or -1.
func (e *Editor) constraintAt(table *schema.Table, key Key) int {
	return slices.IndexFunc(table.Constraints, func(constraint schema.Constraint) bool {
		if key.Name != "" {
			return e.engine.sameName(constraint.Name, key.Name)
		}
		return constraint.Kind == key.Kind && (key.Columns == nil || slices.Equal(constraint.Columns, key.Columns))
	})
}

func (op AddIndex) applyTo(e *Editor, table *schema.Table) error {
	return e.addIndex(table, op.Index)
}

func (e *Editor) addIndex(table *schema.Table, index schema.Index) error {
	if index.Name != "" && e.indexAt(table, index.Name) >= 0 {
		return present("index", index.Name)
	}
	index.Parts = slices.Clone(index.Parts)
	if err := e.resolveParts(table, index.Parts); err != nil {
		return err
	}

	if index.Name == "" && e.engine.NameKey != nil {
		index.Name = e.engine.NameKey(table, "", catalog.PlainColumns(index.Parts))
	}
	table.Indexes = append(table.Indexes, index)
	return nil
}

func (op AddConstraint) applyTo(e *Editor, table *schema.Table) error {
	constraint := op.Constraint
	if op.UsingIndex != "" && len(constraint.Columns) == 0 {
		if err := e.takeOverIndex(table, &constraint, op.UsingIndex); err != nil {
			return err
		}
	}
	return e.addConstraint(table, constraint)
}

// takeOverIndex is USING INDEX: the constraint gets the index's columns, and the index becomes the constraint's.
func (e *Editor) takeOverIndex(table *schema.Table, constraint *schema.Constraint, index string) error {
	at := e.indexAt(table, index)
	if at < 0 {
		return absent("index", index, nil)
	}
	constraint.Name = cmp.Or(constraint.Name, index)
	constraint.Columns = catalog.PlainColumns(table.Indexes[at].Parts)
	constraint.NullsEqual = table.Indexes[at].NullsEqual

	table.Indexes = slices.Delete(table.Indexes, at, at+1)
	if table.ReplicaIdentity.Index == index {
		table.ReplicaIdentity.Index = constraint.Name
	}
	return nil
}

func (e *Editor) addConstraint(table *schema.Table, constraint schema.Constraint) error {
	// The operation keeps its own lists, since the table's are changed in place.
	columns, err := e.resolveColumns(table, constraint.Columns)
	if err != nil {
		return err
	}
	constraint.Columns = columns
	if constraint.References != nil {
		constraint.References = new(*constraint.References)
		constraint.References.Columns = slices.Clone(constraint.References.Columns)
	}

	// Some engines keep a constraint as something else.
	if constraint.Kind == schema.Unique && e.engine.UniqueIsIndex {
		parts := catalog.Parts(columns, constraint.Prefixes)
		return e.addIndex(table, schema.Index{Name: constraint.Name, Parts: parts, Unique: true})
	}
	if constraint.Kind == schema.Check && e.engine.NotNullIsCheck && !constraint.LocksTable {
		if column := catalog.NotNullColumn(table, constraint.Expression); column != nil {
			// A NOT NULL with a name comes here too, but its column has it by now.
			isOnlyCheck := column.NotNullByCheck || !column.NotNull && !constraint.Disabled
			e.addNotNull(table, column, &constraint)
			column.NotNullByCheck = isOnlyCheck
			return nil
		}
	}

	if e.isRestated(table, &constraint) {
		return nil
	}
	if err := e.checkIsNew(table, &constraint); err != nil {
		return err
	}
	if err := e.indexForeignKey(table, &constraint); err != nil {
		return err
	}
	constraint.Name = e.constraintName(table, &constraint)
	table.Constraints = append(table.Constraints, constraint)
	e.enforcePrimaryKey(table)
	return nil
}

// isRestated reports whether the table has a key of this very name, kind, state and columns.
func (e *Editor) isRestated(table *schema.Table, key *schema.Constraint) bool {
	if !e.engine.RestatesKeys || !e.Forgiving || !catalog.IsUniqueKey(key) {
		return false
	}
	return slices.ContainsFunc(table.Constraints, func(old schema.Constraint) bool {
		return old.Name == key.Name && old.Kind == key.Kind && old.Disabled == key.Disabled && slices.Equal(old.Columns, key.Columns)
	})
}

func (e *Editor) checkIsNew(table *schema.Table, constraint *schema.Constraint) error {
	if old := table.PrimaryKey(); old != nil && constraint.Kind == schema.PrimaryKey {
		return present("a primary key", "("+strings.Join(old.Columns, ", ")+")")
	}
	if constraint.Name != "" && e.constraintAt(table, Key{Name: constraint.Name}) >= 0 {
		return present("constraint", constraint.Name)
	}
	return nil
}

// indexForeignKey adds the index that the engine would make for a foreign key, if any.
func (e *Editor) indexForeignKey(table *schema.Table, constraint *schema.Constraint) error {
	needsIndex := constraint.Kind == schema.ForeignKey && e.engine.IndexesForeignKeys
	if !needsIndex || catalog.Indexed(table, constraint.Columns) {
		return nil
	}
	return e.addIndex(table, schema.Index{Name: constraint.Name, Parts: catalog.Parts(constraint.Columns, nil)})
}

// constraintName is the name that the engine stores for a new constraint.
func (e *Editor) constraintName(table *schema.Table, constraint *schema.Constraint) string {
	isIgnored := constraint.Kind == schema.PrimaryKey && e.engine.IgnoresPrimaryKeyName
	if e.engine.NameKey == nil || constraint.Name != "" && !isIgnored {
		return constraint.Name
	}

	columns := constraint.Columns
	if constraint.Kind == schema.Check {
		columns = slices.DeleteFunc(catalog.ColumnNames(table), func(name string) bool {
			return !catalog.Mentions(constraint.Expression, name)
		})
	}
	return e.engine.NameKey(table, constraint.Kind, columns)
}

// addNotNull keeps a check that only forbids NULL as the column's NOT NULL, and remembers its name.
func (e *Editor) addNotNull(table *schema.Table, column *schema.Column, check *schema.Constraint) {
	if !check.Disabled {
		e.declareNotNull(table, column, true)
	}

	owner := e.find(table.ID())
	if owner == nil || check.Name == "" {
		return
	}
	if owner.notNullColumns == nil {
		owner.notNullColumns = map[string]string{}
	}
	owner.notNullColumns[check.Name] = column.Name
}

// namedNotNull returns the column whose NOT NULL has this name, or nil.
func (e *Editor) namedNotNull(table *schema.Table, name string) *schema.Column {
	owner := e.find(table.ID())
	if owner == nil {
		return nil
	}
	return table.Column(owner.notNullColumns[name])
}

// forgetDroppedIdentity leaves a replica identity without its index, once that is gone.
// A new index of that name does not take its place.
func (e *Editor) forgetDroppedIdentity(table *schema.Table) {
	index := table.ReplicaIdentity.Index
	if index != "" && !hasConstraint(table, index) && e.indexAt(table, index) < 0 {
		table.ReplicaIdentity.Index = ""
	}
}

func (op DropKey) applyTo(e *Editor, table *schema.Table) error {
	defer e.forgetDroppedIdentity(table)
	if op.Cascade {
		op.dropDependents(e, table)
	}

	constraintAt := e.constraintAt(table, op.Key)
	indexAt := e.indexAt(table, op.Name)
	isIndex := op.Name != "" && indexAt >= 0
	if isIndex && (op.Index || constraintAt < 0) {
		table.Indexes = slices.Delete(table.Indexes, indexAt, indexAt+1)
		return nil
	}
	if constraintAt >= 0 {
		if table.Constraints[constraintAt].Kind == schema.PrimaryKey {
			e.releasePrimaryKey(table)
		}
		table.Constraints = slices.Delete(table.Constraints, constraintAt, constraintAt+1)
		return nil
	}
	if column := e.namedNotNull(table, op.Name); column != nil {
		e.declareNotNull(table, column, false)
		return nil
	}
	return missingKey(table, op.Key)
}

// dropDependents drops the foreign keys that refer to the key's columns, in any order.
func (op DropKey) dropDependents(e *Editor, table *schema.Table) {
	key := sorted(e.uniqueColumns(table, op.Key))
	if len(key) == 0 || op.followsEqualKey(e, table, key) {
		return
	}
	e.dropForeignKeysTo(table, func(columns []string) bool { return slices.Equal(key, sorted(columns)) })
}

// followsEqualKey reports whether an older key has the same columns. Foreign keys rest on the oldest, or on the primary key.
func (op DropKey) followsEqualKey(e *Editor, table *schema.Table, columns []string) bool {
	older := table.Constraints
	if at := e.constraintAt(table, op.Key); at >= 0 {
		if table.Constraints[at].Kind == schema.PrimaryKey {
			return false
		}
		older = older[:at]
	}
	return slices.ContainsFunc(older, func(key schema.Constraint) bool {
		return catalog.IsUniqueKey(&key) && !key.Deferrable && slices.Equal(columns, sorted(key.Columns))
	})
}

func sorted(names []string) []string {
	return slices.Sorted(slices.Values(names))
}

// uniqueColumns returns the columns of a unique key or unique index, and nil for anything else.
func (e *Editor) uniqueColumns(table *schema.Table, key Key) []string {
	if at := e.constraintAt(table, key); at >= 0 && catalog.IsUniqueKey(&table.Constraints[at]) {
		return table.Constraints[at].Columns
	}
	if at := e.indexAt(table, key.Name); at >= 0 && table.Indexes[at].Unique {
		return catalog.PlainColumns(table.Indexes[at].Parts)
	}
	return nil
}

func (op AlterKey) applyTo(e *Editor, table *schema.Table) error {
	if op.To != "" && table.ReplicaIdentity.Index == op.Name {
		table.ReplicaIdentity.Index = op.To
	}

	if op.Index && op.Disabled != nil {
		return op.setUsable(e, table)
	}
	if at := e.constraintAt(table, op.Key); at >= 0 {
		constraint := &table.Constraints[at]
		if op.Disabled != nil && *op.Disabled {
			op.prepareToDisable(e, table, constraint)
		}
		constraint.Name = cmp.Or(op.To, constraint.Name)
		setIfGiven(&constraint.Disabled, op.Disabled)
		setIfGiven(&constraint.NotValidated, op.NotValidated)
		if op.Disabled != nil || op.NotValidated != nil {
			constraint.LocksTable = constraint.Disabled && op.Validates
		}
		setIfGiven(&constraint.Deferrable, op.Deferrable)
		setIfGiven(&constraint.Rely, op.Rely)
		e.enforcePrimaryKey(table)
		return nil
	}
	if at := e.indexAt(table, op.Name); at >= 0 && op.Name != "" {
		index := &table.Indexes[at]
		index.Name = cmp.Or(op.To, op.Name)
		setIfGiven(&index.Unusable, op.Disabled)
		return nil
	}
	if column := e.namedNotNull(table, op.Name); column != nil {
		op.alterNotNull(e, table, column)
		return nil
	}
	return missingKey(table, op.Key)
}

func (op AlterKey) alterNotNull(e *Editor, table *schema.Table, column *schema.Column) {
	if op.Disabled == nil {
		return
	}
	e.declareNotNull(table, column, !*op.Disabled)
	if *op.Disabled && op.Validates {
		check := `"` + column.Name + `" IS NOT NULL`
		locking := schema.Constraint{Name: op.Name, Kind: schema.Check, Expression: check, Disabled: true, LocksTable: true}
		table.Constraints = append(table.Constraints, locking)
	}
}

// setUsable finds an index by its own name, or by that of the key which it serves.
func (op AlterKey) setUsable(e *Editor, table *schema.Table) error {
	if at := e.indexAt(table, op.Name); at >= 0 {
		table.Indexes[at].Unusable = *op.Disabled
		return nil
	}
	if at := e.constraintAt(table, op.Key); at >= 0 {
		table.Constraints[at].IndexUnusable = *op.Disabled
		return nil
	}
	return missingKey(table, op.Key)
}

// prepareToDisable ends what rests on a constraint: the NOT NULL that it lends, and with CASCADE the foreign keys to it.
func (op AlterKey) prepareToDisable(e *Editor, table *schema.Table, constraint *schema.Constraint) {
	isPrimary := constraint.Kind == schema.PrimaryKey
	if isPrimary {
		e.releasePrimaryKey(table)
	}
	if !op.Cascade || !catalog.IsUniqueKey(constraint) {
		return
	}

	key := sorted(constraint.Columns)
	parent := e.find(table.ID())
	refersToKey := func(reference *schema.Reference) bool {
		if reference == nil || reference.Table.Name != table.Name || e.find(reference.Table) != parent {
			return false
		}
		return isPrimary && len(reference.Columns) == 0 || slices.Equal(key, sorted(reference.Columns))
	}
	for _, child := range e.referrersOf(table.ID()) {
		for i := range child.table.Constraints {
			if refersToKey(child.table.Constraints[i].References) {
				e.writable(child).Constraints[i].Disabled = true
			}
		}
	}
}

func missingKey(table *schema.Table, key Key) error {
	if key.Name == "" {
		return absent("such", string(key.Kind), nil)
	}
	var known []string
	for _, constraint := range table.Constraints {
		known = append(known, constraint.Name)
	}
	for _, index := range table.Indexes {
		known = append(known, index.Name)
	}
	return absent("constraint or index", key.Name, known)
}
