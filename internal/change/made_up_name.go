package change

import (
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// This file names keys and indexes where a made-up name must be free in the whole schema. Migrations drop them by those names.

// keyDetail is what the model does not keep of a key or an index.
type keyDetail struct {
	// included are the columns that it only carries along.
	included []string
	// words are what its columns were called when it was built, if one has been renamed since. A copy is named after those.
	words []string
}

// completed is an operation as the engine carries it out, with the names that it leaves out.
func (e *Editor) completed(table *schema.Table, op Op) Op {
	switch op := op.(type) {
	case SetTable:
		if e.hasPartitionTables(table) {
			op.Unlogged = nil // it has no storage, and the engine leaves it as it is
		}
		return op
	case AddIndex:
		e.nameIndex(table, &op.Index, keyDetail{included: op.Included})
		return op
	case AddConstraint:
		e.pinReference(&op.Constraint)
		if op.UsingIndex == "" {
			e.nameConstraint(table, &op.Constraint, keyDetail{included: op.Included})
		}
		return op
	}
	return op
}

func (e *Editor) nameIndex(table *schema.Table, index *schema.Index, detail keyDetail) {
	if index.Name == "" && e.engine.ExpressionWords != nil {
		index.Name = e.freeName(table, "", e.wordsOfIndex(index, detail))
	}
}

func (e *Editor) nameConstraint(table *schema.Table, constraint *schema.Constraint, detail keyDetail) {
	if constraint.Name == "" && e.engine.ExpressionWords != nil {
		constraint.Name = e.freeName(table, constraint.Kind, e.wordsOfConstraint(table, constraint, detail))
	}
}

func (e *Editor) wordsOfIndex(index *schema.Index, detail keyDetail) []string {
	if detail.words != nil {
		return detail.words
	}
	var words []string
	for _, part := range index.Parts {
		if part.Column != "" {
			words = append(words, part.Column)
		} else {
			words = append(words, e.engine.ExpressionWords("", part.Expression)...)
		}
	}
	return append(words, detail.included...)
}

func (e *Editor) wordsOfConstraint(table *schema.Table, constraint *schema.Constraint, detail keyDetail) []string {
	switch {
	case detail.words != nil:
		return detail.words
	case constraint.Kind == schema.Exclusion:
		return e.engine.ExpressionWords(constraint.Kind, constraint.Expression)
	case constraint.Kind == schema.Check:
		return slices.DeleteFunc(catalog.ColumnNames(table), func(name string) bool {
			return !catalog.Mentions(constraint.Expression, name)
		})
	}
	return slices.Concat(constraint.Columns, detail.included)
}

// freeName asks the engine for names, until one is not taken by another table either.
func (e *Editor) freeName(table *schema.Table, kind schema.ConstraintKind, words []string) string {
	if owner := e.findClash(table.ID()); owner != nil {
		defer e.journal.note(owner) // it is about to gain the name
	}
	taken := schema.Table{Name: table.Name, Constraints: table.Constraints, Indexes: slices.Clip(table.Indexes)}
	if kind == schema.ForeignKey {
		taken.Indexes = append(taken.Indexes, e.keysToPartitions(table, words)...)
	}
	for {
		name := e.engine.NameKey(&taken, kind, words)
		if !e.isKeyNameTaken(schema.Name{Schema: table.Schema, Name: name}) {
			return name
		}
		taken.Indexes = append(taken.Indexes, schema.Index{Name: name})
	}
}

// keysToPartitions gives the names that a table's foreign keys on some columns have taken up besides their own.
// One to a partitioned table brings a constraint for each partition, which no catalog lists.
func (e *Editor) keysToPartitions(table *schema.Table, columns []string) []schema.Index {
	count := 0
	for _, key := range table.Constraints {
		if key.References != nil && slices.Equal(key.Columns, columns) {
			count += countPartitions(e.find(key.References.Table))
		}
	}
	if count == 0 {
		return nil
	}

	first := e.engine.NameKey(&schema.Table{Name: table.Name}, schema.ForeignKey, columns)
	var hidden []schema.Index
	name := first
	for number := 1; len(hidden) < count; number++ {
		if !hasConstraint(table, name) {
			hidden = append(hidden, schema.Index{Name: name})
		}
		name = first + strconv.Itoa(number)
	}
	return hidden
}

// countPartitions counts those at every level. The table may be nil.
func countPartitions(parent *entry) int {
	if parent == nil {
		return 0
	}
	count := 0
	for _, partition := range parent.partitions() {
		count += 1 + countPartitions(partition)
	}
	return count
}

func (e *Editor) isKeyNameTaken(name schema.Name) bool {
	hasIt := func(owner *entry) bool {
		table := owner.table
		isNear := !owner.dropped && e.engine.sameSchema(table.Schema, name.Schema)
		return isNear && (hasConstraint(table, name.Name) || e.indexAt(table, name.Name) >= 0)
	}
	e.indexOwners()
	meant := e.engine.schemaOrDefault(name.Schema)
	return slices.ContainsFunc(e.owners.in(meant, name.Name), hasIt) || slices.ContainsFunc(e.owners.in("", name.Name), hasIt)
}

// include notes the columns that a new key or index carries along.
func (en *entry) include(key string, columns []string) {
	if len(columns) > 0 {
		put(&en.lineage.keys, key, keyDetail{included: columns, words: en.lineage.keys[key].words})
	}
}

// beforeColumnRename keeps the words of the keys and indexes that have the column.
func (e *Editor) beforeColumnRename(subject *entry, op RenameColumn) {
	if e.engine.ExpressionWords == nil {
		return
	}
	keep := func(name string, words []string) {
		if !slices.Contains(words, op.From) && subject.lineage.keys[name].included == nil {
			return
		}
		included := slices.Clone(subject.lineage.keys[name].included)
		op.inNames(included)
		put(&subject.lineage.keys, name, keyDetail{included: included, words: words})
	}

	table := subject.table
	for i := range table.Indexes {
		index := &table.Indexes[i]
		keep(index.Name, e.wordsOfIndex(index, subject.lineage.keys[index.Name]))
	}
	for i := range table.Constraints {
		if key := &table.Constraints[i]; hasIndex(key) {
			keep(key.Name, e.wordsOfConstraint(table, key, subject.lineage.keys[key.Name]))
		}
	}
}

func hasIndex(constraint *schema.Constraint) bool {
	return constraint.Kind != schema.Check && constraint.Kind != schema.ForeignKey
}

// afterRetype forgets the old words of the keys and indexes on a column, since the engine builds those anew.
func (en *entry) afterRetype(column string) {
	for name, detail := range en.lineage.keys {
		onlyIt := schema.Table{
			Constraints: slices.DeleteFunc(slices.Clone(en.table.Constraints), func(k schema.Constraint) bool { return k.Name != name }),
			Indexes:     slices.DeleteFunc(slices.Clone(en.table.Indexes), func(x schema.Index) bool { return x.Name != name }),
		}
		dropKeysOn(&onlyIt, column)
		if len(onlyIt.Constraints)+len(onlyIt.Indexes) == 0 || slices.Contains(detail.included, column) {
			en.lineage.keys[name] = keyDetail{included: detail.included}
		}
	}
}

// afterColumnDrop drops the keys and indexes that carried a column along, and forgets all that are gone.
func (e *Editor) afterColumnDrop(subject *entry, column string) {
	table := subject.table
	for name, detail := range subject.lineage.keys {
		if slices.Contains(detail.included, column) {
			drop := DropKey{Key: Key{Name: name}, Cascade: true}
			_ = drop.applyTo(e, table) // it may have gone with the column
		}
		if !hasConstraint(table, name) && e.indexAt(table, name) < 0 {
			delete(subject.lineage.keys, name)
		}
	}
	e.forgetDroppedIdentity(table)
}
