package exact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// users finds what depends on an item of the target. It goes by the names in texts, so it may find too much.
type users struct {
	*comparison
	// partsOnSource holds the keys, triggers and the like of each table that only the source has.
	partsOnSource map[schema.Name][]*item

	// These are filled at the first need.
	byName      map[string][]*item
	onTable     map[schema.Name][]*item
	foreignKeys map[schema.Name][]*item
}

func newUsers(c *comparison) *users {
	u := &users{comparison: c, partsOnSource: map[schema.Name][]*item{}}
	for _, it := range c.sourceItems {
		isPart := it.isKey() || it.isDefinition()
		if isPart && it.owner != nil && c.target.tables[it.owner.ID()] == nil {
			u.partsOnSource[it.owner.ID()] = append(u.partsOnSource[it.owner.ID()], it)
		}
	}
	return u
}

func (u *users) twinOf(it *item) *item { return u.twins[it] }

// index first lists the tables that the comparison has passed over as the same.
func (u *users) index() {
	if u.byName != nil {
		return
	}
	u.byName = map[string][]*item{}
	u.onTable = map[schema.Name][]*item{}
	u.foreignKeys = map[schema.Name][]*item{}

	listed := map[*schema.Table]bool{}
	for _, it := range u.targetItems {
		listed[it.owner] = listed[it.owner] || it.kind == definition.Table
	}
	all := slices.Clone(u.targetItems)
	for _, t := range u.target.catalog.Tables {
		if listed[t] || !u.mayUseOthers(t) {
			continue
		}
		ofSource := u.source.itemsOf(u.source.tables[t.ID()])
		for i, it := range u.target.itemsOf(t) {
			u.twins[it] = ofSource[i]
			u.twins[ofSource[i]] = it
			all = append(all, it)
		}
	}

	for _, it := range all {
		for name := range u.target.namesIn(it) {
			u.byName[name] = append(u.byName[name], it)
		}
		switch {
		case it.owner != nil && (it.isKey() || it.isDefinition()):
			u.onTable[it.owner.ID()] = append(u.onTable[it.owner.ID()], it)
		case it.table != "" && it.isDefinition():
			u.onTable[it.tableName()] = append(u.onTable[it.tableName()], it)
		}
		if it.isForeignKey() {
			parent := parentOf(it)
			u.foreignKeys[parent] = append(u.foreignKeys[parent], it)
		}
	}
}

// mayUseOthers reports whether a table has a foreign key, an expression or a type that users define.
func (u *users) mayUseOthers(t *schema.Table) bool {
	engine := u.target.engine
	hasOwnType := func(c schema.Column) bool {
		return len(u.target.catalog.Types) > 0 && engine.UserType != nil && engine.UserType(u.target.catalog, c.Type) != nil
	}
	usesOthers := func(c schema.Column) bool { return strings.Contains(c.Default+c.Generated, "(") || hasOwnType(c) }
	isMoreThanColumns := func(index schema.Index) bool { return index.Where != "" || catalog.PlainColumns(index.Parts) == nil }
	return slices.ContainsFunc(t.Columns, usesOthers) || slices.ContainsFunc(t.Indexes, isMoreThanColumns) ||
		slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return !catalog.IsUniqueKey(&k) })
}

func parentOf(foreignKey *item) schema.Name {
	parent := foreignKey.constraint.References.Table
	parent.Schema = cmp.Or(parent.Schema, foreignKey.schema)
	return parent
}

// namesIn returns the names in the texts that an item needs at its creation. A routine's body is not among them.
func (s *side) namesIn(it *item) map[string]bool {
	var texts []string
	switch {
	case it.column != nil:
		texts = []string{it.column.Type, it.column.Default, it.column.Generated}
	case it.constraint != nil:
		texts = []string{it.constraint.Expression}
	case it.index != nil:
		texts = []string{it.index.Where}
		for _, part := range it.index.Parts {
			texts = append(texts, part.Expression)
		}
	case it.kind == definition.Table:
		texts = []string{definition.ValueOf(it.definition.Settings, definition.Inherits)}
	case it.userType != nil:
		texts = []string{it.userType.Base, it.userType.Default}
		for _, check := range it.userType.Checks {
			texts = append(texts, check.Expression)
		}
		for _, field := range it.userType.Fields {
			texts = append(texts, field.Type)
		}
	case it.kind != definition.Extension:
		texts = []string{it.definition.SQL}
	}
	names := definition.Names(s.engine.Syntax, strings.Join(texts, "\n"))
	if it.table == "" {
		delete(names, it.name)
	}
	return names
}

// of lists the items that the engine would not let outlast one.
func (u *users) of(it *item) []*item {
	u.index()
	switch {
	case it.isKey():
		return u.ofKey(it)
	case it.kind == definition.Table:
		return slices.Concat(u.foreignKeys[it.id()], u.readers(it.id(), ""))
	case !u.target.engine.Exact.DropsDependents, definition.IsOnTable(it.kind):
		return nil
	case definition.IsView(it.kind):
		return slices.Concat(u.onTable[it.id()], u.readers(it.id(), ""))
	}
	return slices.DeleteFunc(slices.Clone(u.byName[it.name]), func(user *item) bool {
		if user.column == nil || it.userType == nil {
			return user == it
		}
		return !definition.Names(u.target.engine.Syntax, user.column.Type)[it.name]
	})
}

// readers lists the definitions that read a table or a view, or one of its columns.
func (u *users) readers(table schema.Name, column string) []*item {
	u.index()
	if !u.target.engine.Exact.DropsDependents {
		return nil
	}
	syntax := u.target.engine.Syntax
	return slices.DeleteFunc(slices.Clone(u.byName[table.Name]), func(user *item) bool {
		switch {
		case !user.isDefinition():
			return true
		case definition.IsView(user.kind):
			return !definition.Reads(syntax, user.definition).Has(table, column)
		}
		return column != "" && !catalog.Mentions(user.definition.SQL, column)
	})
}

// ofKey lists the foreign keys that rest on a key, and the views that group by it.
func (u *users) ofKey(key *item) []*item {
	var columns []string
	switch {
	case key.index != nil:
		columns = catalog.PlainColumns(key.index.Parts)
	case catalog.IsUniqueKey(key.constraint):
		columns = key.constraint.Columns
	}
	if len(columns) == 0 {
		return nil
	}

	needsAnyIndex := u.target.engine.ForeignKeysNeedIndex
	isUnique := key.index == nil || key.index.Unique
	restsOnIt := func(own []string) bool {
		startsAlike := len(own) > 0 && own[0] == columns[0]
		return needsAnyIndex && startsAlike || isUnique && list.SameSet(own, columns)
	}
	found := slices.DeleteFunc(slices.Clone(u.foreignKeys[key.tableName()]), func(child *item) bool {
		return !restsOnIt(child.constraint.References.Columns)
	})
	for _, own := range u.onTable[key.tableName()] {
		if needsAnyIndex && own.isForeignKey() && restsOnIt(own.constraint.Columns) {
			found = append(found, own)
		}
	}
	return append(found, u.groupingBy(key)...)
}

// groupingBy lists the views that may rely on a primary key, to select columns that they do not group by.
func (u *users) groupingBy(key *item) []*item {
	if key.constraint == nil || key.constraint.Kind != schema.PrimaryKey {
		return nil
	}
	return slices.DeleteFunc(u.readers(key.tableName(), ""), func(reader *item) bool {
		return !definition.IsView(reader.kind) || !catalog.Mentions(reader.definition.SQL, "group")
	})
}

// ofColumn lists what stands in the way of a column's new type, or of dropping it.
func (u *users) ofColumn(t *schema.Table, column string) []*item {
	found := u.readers(t.ID(), column)
	for _, child := range u.foreignKeys[t.ID()] {
		if slices.Contains(child.constraint.References.Columns, column) {
			found = append(found, child)
		}
	}
	for _, part := range u.onTable[t.ID()] {
		isOnIt := part.isForeignKey() && slices.Contains(part.constraint.Columns, column)
		// The server would keep these, but with the old type's casts in them.
		isRewritten := u.target.engine.Exact.DropsDependents && part.isKey() && u.target.namesIn(part)[column]
		if isOnIt || isRewritten {
			found = append(found, part)
		}
	}
	return found
}
