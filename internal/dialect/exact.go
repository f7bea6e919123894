package dialect

import (
	"reflect"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// Exact is what an exact comparison needs of an engine. Its statements leave nothing out, where those of SQL
// write only what replication needs. They state no Changes. Each writer is on the table as the target has it.
type Exact struct {
	definition.Language

	// DumpedOnRequest lists what the vendor's dump program leaves out by default.
	DumpedOnRequest []DumpOption

	// ExtensionWith names the extension that has a type or a function, or gives "". It is nil where there are no extensions.
	ExtensionWith func(name string) string

	// Prelude prepares the session of a script that works in some schemas. It may be nil.
	Prelude func(w Writer, schemas []string) []Statement
	// JoinsActions is set where a table's columns and indexes have to change in one statement. A new table then has its indexes.
	JoinsActions bool

	CreateTable func(w Writer, wanted TableCopy) []Statement
	// ChangeTable changes a table's own attributes, and FinishTable those that name an index. The latter may be nil.
	ChangeTable func(w Writer, old, wanted TableCopy) []Statement
	FinishTable func(w Writer, wanted TableCopy) []Statement
	// ChangePartitions gives nil if they cannot be changed in place.
	ChangePartitions func(w Writer, old, wanted TableCopy) []Statement
	// Rebuild copies a table's rows into a new one of its name, without keys. It is nil where no script can.
	Rebuild func(w Writer, old, wanted TableCopy) []Statement

	AddColumn func(w Writer, c ColumnChange) []Statement
	// ChangeColumn gives nil if the column cannot be changed in place.
	ChangeColumn func(w Writer, c ColumnChange) []Statement
	AddKey       func(w Writer, key KeyCopy) []Statement

	// Replace makes a definition in the place of another, or gives nil if that has to be dropped first.
	// The names are those of the attributes that differ.
	Replace func(w Writer, old, wanted *schema.Definition, differing []string) []Statement
	// Surround, if set, adds what a definition's CREATE needs before and after it.
	Surround func(w Writer, d *schema.Definition, create Statement) []Statement

	// CreateType and ChangeType are for the model's types, and nil where it has none. ChangeType gives nil if it cannot.
	CreateType func(w Writer, wanted *schema.UserType) []Statement
	ChangeType func(w Writer, old, wanted *schema.UserType) []Statement
}

// DumpOption is a flag of a dump program, with the kinds that it adds.
type DumpOption struct {
	Flag  string
	Kinds []schema.DefinitionKind
}

// TableCopy is a table with the clauses that the model leaves out.
type TableCopy struct {
	*schema.Table
	Settings []schema.Setting
	// Keys are those that go into its CREATE TABLE, where Exact.JoinsActions.
	Keys []KeyCopy
}

// KeyCopy is a constraint or an index with the clauses that the model leaves out.
type KeyCopy struct {
	Constraint *schema.Constraint
	Index      *schema.Index
	Settings   []schema.Setting
}

// ColumnChange is a column as it is and as it should be. Old is nil for a new one.
type ColumnChange struct {
	Old, Wanted           *schema.Column
	OldTable, WantedTable TableCopy
	Place                 change.Position
	// IsOfNewType is set when another type has taken the name of the column's.
	IsOfNewType bool
}

// ColumnSetting returns the value of one of a column's settings, or "".
func (t TableCopy) ColumnSetting(column, name string) string {
	for _, setting := range t.Settings {
		if setting.Column == column && setting.Name == name {
			return setting.Value
		}
	}
	return ""
}

// CheckOf returns the check that is a part of a column's definition, or "".
func (t TableCopy) CheckOf(column string) string {
	for _, k := range t.Constraints {
		if k.Kind == schema.Check && len(k.Columns) == 1 && k.Columns[0] == column {
			return k.Expression
		}
	}
	return ""
}

// ChangedSettings lists the settings that have another value in the second list. One that it lacks comes with no Value.
func ChangedSettings(old, wanted []schema.Setting) []schema.Setting {
	changed := slices.DeleteFunc(slices.Clone(wanted), func(setting schema.Setting) bool { return slices.Contains(old, setting) })
	for _, setting := range old {
		isIt := func(other schema.Setting) bool { return other.Column == setting.Column && other.Name == setting.Name }
		if !slices.ContainsFunc(wanted, isIt) {
			setting.Value = ""
			changed = append(changed, setting)
		}
	}
	return changed
}

// PartitionChanges finds the partitions at the top that one table has and the other lacks. It reports whether that is all
// that differs, apart from the keys and indexes of partitions.
func PartitionChanges(old, wanted *schema.Partitioning) (added, dropped []schema.Partition, isAll bool) {
	if old == nil || wanted == nil || old.Method != wanted.Method || !slices.Equal(old.Key, wanted.Key) {
		return nil, nil, false
	}
	isAll = old.Interval == wanted.Interval && old.Automatic == wanted.Automatic && reflect.DeepEqual(old.Template, wanted.Template)
	unpaired := map[string]schema.Partition{}
	for _, p := range old.Partitions {
		unpaired[p.Name] = p
	}
	for _, p := range wanted.Partitions {
		was, isThere := unpaired[p.Name]
		delete(unpaired, p.Name)
		if !isThere {
			added = append(added, p)
		} else if !reflect.DeepEqual(withoutKeys(was), withoutKeys(p)) {
			isAll = false
		}
	}
	for _, p := range old.Partitions {
		if _, isLeft := unpaired[p.Name]; isLeft {
			dropped = append(dropped, p)
		}
	}
	return added, dropped, isAll && len(added)+len(dropped) > 0
}

func withoutKeys(p schema.Partition) schema.Partition {
	if p.Own != nil && len(p.Own.NotNull) > 0 {
		p.Own = &schema.PartitionRules{NotNull: p.Own.NotNull}
	} else {
		p.Own = nil
	}
	return p
}
