package definition

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file follows what a change to a table does to the definitions around it.

func (k *Keeper) followChange(c change.Change, cascades bool) {
	switch op := c.Op.(type) {
	case change.CreateTable:
		k.addSerials(c.Table, op.Table.Columns...)
	case change.AddColumn:
		k.addSerials(c.Table, op.Column)
	case change.DropTable:
		k.dropTable(c.Table, cascades)
	case change.RenameTable:
		k.renameTable(c.Table, schema.Name{Schema: cmp.Or(op.To.Schema, c.Table.Schema), Name: cmp.Or(op.To.Name, c.Table.Name)})
	case change.DropColumn:
		k.dropColumn(c.Table, op)
	case change.RenameColumn:
		k.renameColumn(c.Table, op)
	case change.AlterColumn:
		k.alterColumn(c.Table, op)
	case change.DropKey:
		k.remove(k.findKey(c.Table, cmp.Or(op.Name, primaryKeyName(op))), false)
	case change.AlterKey:
		if key := k.findKey(c.Table, op.Name); key != nil && op.To != "" {
			k.rename(key, schema.Name{Schema: key.Schema, Name: op.To})
		}
	case change.DropSchema:
		k.eachIn(op.Name, func(d *schema.Definition) { k.remove(d, true) })
	case change.RenameSchema:
		k.eachIn(op.Name, func(d *schema.Definition) { d.Schema = op.To })
	}
}

// primaryKeyName is the name under which a primary key is kept that has none of its own.
func primaryKeyName(op change.DropKey) string {
	if op.Kind == schema.PrimaryKey {
		return UnnamedPrimaryKey
	}
	return ""
}

func (k *Keeper) eachIn(schemaName string, visit func(*schema.Definition)) {
	for _, d := range slices.Clone(k.all) {
		if d.Kind != "" && cmp.Or(d.Schema, k.language.Syntax.Behavior.DefaultSchema) == schemaName {
			visit(d)
		}
	}
}

// findKey finds an index or a constraint. The table has no Name where a statement does not say it.
func (k *Keeper) findKey(table schema.Name, name string) *schema.Definition {
	return k.find(schema.Name{Schema: table.Schema, Name: name}, func(d *schema.Definition) bool {
		mayBeOnTable := table.Name == "" || d.Table == "" || d.Table == table.Name
		return (d.Kind == Index || d.Kind == Constraint) && mayBeOnTable
	})
}

var serialDefault = regexp.MustCompile(`^nextval\('(.+)'::regclass\)$`)

// addSerials adds the sequences that the engine makes for new columns by itself.
func (k *Keeper) addSerials(name schema.Name, columns ...schema.Column) {
	for _, stated := range columns {
		if !k.whole || !serialDefault.MatchString(stated.Default) {
			continue
		}
		// The model knows which name the sequence really got.
		column := &stated
		if table := k.FindTable(name); table != nil && table.Column(stated.Name) != nil {
			column = table.Column(stated.Name)
		}
		match := serialDefault.FindStringSubmatch(column.Default)
		if match == nil {
			continue
		}
		sequence := ddl.ParserOf(k.language.Syntax, match[1]).QualifiedName()
		if k.findRelation(sequence) == nil {
			k.add(schema.Definition{
				Kind:     Sequence,
				Schema:   sequence.Schema,
				Name:     sequence.Name,
				Table:    name.Name,
				Column:   column.Name,
				Settings: []schema.Setting{{Name: SequenceType, Value: column.Type}},
			})
		}
	}
}

func (k *Keeper) dropTable(name schema.Name, cascades bool) {
	if d := k.findRelation(name); d != nil && d.Kind != Table {
		return // a script that clears the way for a table leaves a view of its name alone
	} else if d != nil {
		d.Kind = ""
	}
	k.removeRelation(name, cascades)
}

func (k *Keeper) renameTable(from, to schema.Name) {
	d := k.findRelation(from)
	if d == nil {
		d = k.findKey(schema.Name{Schema: from.Schema}, from.Name)
	}
	if d != nil {
		d.Schema = to.Schema
		d.Name = to.Name
		k.list(d)
	}
	k.renameRelation(from, to)
}

// renameRelation takes along what is on a table or a view, and has the views that read it go on doing so.
func (k *Keeper) renameRelation(from, to schema.Name) {
	for _, part := range k.partsOf(from) {
		part.Schema = to.Schema
		part.Table = to.Name
		k.list(part)
	}
	k.editUsers(from.Name, func(user *schema.Definition) {
		if IsView(user.Kind) {
			renameRead(k.language.Syntax, user, from, to)
		}
	})
}

func (k *Keeper) dropColumn(table schema.Name, op change.DropColumn) {
	if op.Cascade {
		k.removeReaders(table, op.Name)
	}
	isOnColumn := func(setting schema.Setting) bool { return setting.Column == op.Name }
	if d := k.findRelation(table); d != nil {
		d.Settings = slices.DeleteFunc(d.Settings, isOnColumn)
		d.Privileges = slices.DeleteFunc(d.Privileges, func(right schema.Privilege) bool { return right.Column == op.Name })
	}
	for _, part := range k.partsOf(table) {
		goesAlong := op.Cascade && k.language.DropsDependents && catalog.Mentions(part.SQL, op.Name)
		if part.Column == op.Name || goesAlong {
			k.remove(part, false)
		}
	}
}

func (k *Keeper) renameColumn(table schema.Name, op change.RenameColumn) {
	rename := func(column *string) {
		if *column == op.From {
			*column = op.To
		}
	}
	parts := k.partsOf(table)
	if d := k.findRelation(table); d != nil {
		parts = append(parts, d)
	}
	for _, d := range parts {
		rename(&d.Column)
		for i := range d.Settings {
			rename(&d.Settings[i].Column)
		}
		for i := range d.Privileges {
			rename(&d.Privileges[i].Column)
		}
		if k.language.DropsDependents && IsOnTable(d.Kind) {
			d.SQL = catalog.RenameIn(d.SQL, op.From, op.To, quoteName(k.language.Syntax, op.To))
		}
	}
	k.editUsers(table.Name, func(user *schema.Definition) {
		if IsView(user.Kind) && Reads(k.language.Syntax, user).Has(table, op.From) {
			user.Inexact = "a later statement has renamed " + op.From + ", which it reads"
		}
	})
}

// alterColumn forgets what a column loses with its type or its identity.
func (k *Keeper) alterColumn(table schema.Name, op change.AlterColumn) {
	d := k.findRelation(table)
	if d == nil || d.Kind != Table {
		return
	}
	d.Settings = slices.DeleteFunc(d.Settings, func(setting schema.Setting) bool {
		goesWithType := op.Type != nil && (setting.Name == Storage || setting.Name == Compression)
		goesWithIdentity := op.Identity != nil && *op.Identity == "" && IsSequenceSetting(setting)
		return setting.Column == op.Name && (goesWithType || goesWithIdentity)
	})
}

func quoteName(syntax *ddl.Syntax, name string) string {
	if quote := syntax.Behavior.QuoteName; quote != nil {
		return quote(name)
	}
	return name
}
