package exact

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The kinds of item that are no kind of definition.
const (
	columnKind    schema.DefinitionKind = "column"
	partitionKind schema.DefinitionKind = "partition"
)

// key is the same for the two copies of an item.
type key struct {
	kind                           schema.DefinitionKind
	schema, table, name, arguments string
}

func tableKey(name schema.Name) key {
	return key{kind: definition.Table, schema: name.Schema, name: name.Name}
}

func keyOf(d *schema.Definition) key {
	k := key{kind: d.Kind, schema: d.Schema, name: d.Name, arguments: d.Arguments}
	if definition.IsOnTable(d.Kind) {
		k.table = d.Table
	}
	if d.Kind == definition.Extension {
		k.schema = "" // a database has it once, and its schema is an attribute
	}
	return k
}

// item is one thing that is compared.
type item struct {
	key
	attributes []definition.Attribute
	// notes are the attributes whose difference is only info.
	notes []definition.Attribute
	// isAnonymous is set for a key whose name the engine has made up from a counter.
	isAnonymous bool
	location    schema.Location

	// owner is the table of the model that it is, or is a part of. It may be nil.
	owner *schema.Table
	// definition is never nil. For what the model has, it holds only what that leaves out.
	definition *schema.Definition
	// At most one of these is set.
	column     *schema.Column
	constraint *schema.Constraint
	index      *schema.Index
	userType   *schema.UserType
}

func (it *item) id() schema.Name { return schema.Name{Schema: it.schema, Name: it.name} }

// tableName is that of the table, partition or view that the item is on.
func (it *item) tableName() schema.Name { return schema.Name{Schema: it.schema, Name: it.table} }

func (it *item) isKey() bool { return it.constraint != nil || it.index != nil }

func (it *item) isForeignKey() bool {
	return it.constraint != nil && it.constraint.Kind == schema.ForeignKey
}

// isDefinition reports whether the item is nowhere in the model.
func (it *item) isDefinition() bool {
	return it.definition.SQL != "" || it.kind == definition.Sequence || it.kind == definition.Schema
}

func (it *item) asKeyCopy() dialect.KeyCopy {
	return dialect.KeyCopy{Constraint: it.constraint, Index: it.index, Settings: it.definition.Settings}
}

// title names the item in a sentence.
func (it *item) title() string {
	kind := string(it.kind)
	if it.constraint != nil {
		kind = string(it.constraint.Kind)
		if it.constraint.Kind != schema.PrimaryKey && it.constraint.Kind != schema.ForeignKey {
			kind += " constraint"
		}
	}
	switch {
	case it.isAnonymous, it.name == definition.UnnamedPrimaryKey:
		return kind
	case definition.IsRoutine(it.kind) && it.arguments != "":
		return kind + " " + it.name + "(" + it.arguments + ")"
	}
	return kind + " " + it.name
}

// content is the same for two keys that differ only in their names.
func (it *item) content() string {
	forms := []string{string(it.kind), it.schema, it.table}
	for _, attribute := range it.attributes {
		forms = append(forms, attribute.Name, attribute.Form)
	}
	return strings.Join(forms, "\x00")
}

// add takes attributes that have a value.
func (it *item) add(attributes ...definition.Attribute) {
	for _, attribute := range attributes {
		if attribute.Form != "" {
			it.attributes = append(it.attributes, attribute)
		}
	}
}

func flag(name string, isSet bool) definition.Attribute {
	if !isSet {
		return definition.Attribute{Name: name}
	}
	return definition.Plain(name, definition.Yes)
}

// ifBoth is for what DDL may leave to the server.
func ifBoth(name, text string) definition.Attribute {
	attribute := definition.Plain(name, text)
	attribute.IfBoth = true
	return attribute
}

// The names of the notes.
const (
	commentNote = "comment"
	ownerNote   = "owner"
	grantsNote  = "grants"
)

// addNotes takes a comment, and the rest from the item's definition.
func (it *item) addNotes(comment string) {
	d := it.definition
	var grants []string
	for _, privilege := range privilegesOf(d) {
		text := privilege.Right
		if privilege.Column != "" {
			text += " (" + privilege.Column + ")"
		}
		text += " to " + privilege.Grantee
		if privilege.Grantable {
			text += " with grant option"
		}
		grants = append(grants, text)
	}

	notes := []definition.Attribute{
		definition.Plain(commentNote, comment),
		ifBoth(ownerNote, d.Owner),
		definition.Plain(grantsNote, strings.Join(grants, ", ")),
	}
	for _, setting := range d.Settings {
		if setting.Name == definition.ColumnComment && setting.Column != "" {
			notes = append(notes, definition.Plain(commentNote+" on "+setting.Column, setting.Value))
		}
	}
	it.notes = slices.DeleteFunc(notes, func(note definition.Attribute) bool { return note.Form == "" })
}

// privilegesOf leaves out the owner's, which it has without a grant.
func privilegesOf(d *schema.Definition) []schema.Privilege {
	isOwners := func(privilege schema.Privilege) bool { return privilege.Grantee == d.Owner }
	return slices.DeleteFunc(slices.Clone(d.Privileges), isOwners)
}
