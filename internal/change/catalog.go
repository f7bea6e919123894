package change

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

func (op SetLogging) apply(e *Editor, _ schema.Name) error {
	have, want := &e.catalog.Logging, op.Logging
	have.GroupsRead = have.GroupsRead || want.Database != schema.Supplemental{} || want.PDB != schema.Supplemental{}
	have.Archive, have.Force = cmp.Or(want.Archive, have.Archive), cmp.Or(want.Force, have.Force)
	have.Database, have.PDB = overlay(want.Database, have.Database), overlay(want.PDB, have.PDB)
	have.WALLevel = cmp.Or(want.WALLevel, have.WALLevel)
	have.BinlogFormat, have.BinlogRowImage = cmp.Or(want.BinlogFormat, have.BinlogFormat), cmp.Or(want.BinlogRowImage, have.BinlogRowImage)
	return nil
}

func overlay(top, below schema.Supplemental) schema.Supplemental {
	return schema.Supplemental{Minimal: cmp.Or(top.Minimal, below.Minimal), PrimaryKey: cmp.Or(top.PrimaryKey, below.PrimaryKey),
		Unique: cmp.Or(top.Unique, below.Unique), ForeignKey: cmp.Or(top.ForeignKey, below.ForeignKey), All: cmp.Or(top.All, below.All)}
}

func (op CreateSchema) apply(e *Editor, _ schema.Name) error {
	switch {
	case op.Charset == "" && op.Collation == "":
	case op.Name == "":
		e.catalog.Charset = op.Charset
	default:
		e.schemas[op.Name] = op
	}
	return nil
}

func (op DropSchema) apply(e *Editor, _ schema.Name) error {
	for _, en := range e.entries {
		if !en.dropped && cmp.Or(en.table.Schema, e.habits.DefaultSchema) == op.Name {
			e.dropWithPartitions(en)
		}
	}
	e.catalog.Types = slices.DeleteFunc(e.catalog.Types, func(t schema.UserType) bool { return t.Schema == op.Name })
	delete(e.schemas, op.Name)
	return nil
}

func (e *Editor) typeAt(name schema.Name) int {
	for i := range e.catalog.Types {
		if t := &e.catalog.Types[i]; t.Name == name.Name && cmp.Or(t.Schema, e.habits.DefaultSchema) == cmp.Or(name.Schema, e.habits.DefaultSchema) {
			return i
		}
	}
	return -1
}

func (op CreateType) apply(e *Editor, _ schema.Name) error {
	if e.typeAt(schema.Name{Schema: op.Type.Schema, Name: op.Type.Name}) >= 0 {
		return present("type", op.Type.Name)
	}
	op.Type.Schema = cmp.Or(op.Type.Schema, e.habits.DefaultSchema)
	e.catalog.Types = append(e.catalog.Types, op.Type)
	return nil
}

func (op AlterType) apply(e *Editor, _ schema.Name) error {
	if op.Cascade {
		e.dropColumnsOf(op.Name)
	}
	at := e.typeAt(op.Name)
	if at < 0 {
		return absent("enum or domain", op.Name.String(), nil)
	}
	t := &e.catalog.Types[at]
	labels := slices.Clone(t.Labels)
	switch {
	case op.Drop:
		e.catalog.Types = slices.Delete(e.catalog.Types, at, at+1)
	case op.NotNull != nil:
		t.NotNull = *op.NotNull
	case op.Default != nil:
		t.Default = *op.Default
	case op.AddCheck != nil:
		check := *op.AddCheck
		check.Name = cmp.Or(check.Name, t.Name+"_check"+strings.TrimPrefix(strconv.Itoa(len(t.Checks)), "0"))
		t.Checks = append(slices.Clip(t.Checks), check)
	case op.DropCheck != "":
		t.Checks = slices.DeleteFunc(slices.Clone(t.Checks), func(k schema.Constraint) bool { return k.Name == op.DropCheck })
	case op.To != "":
		e.renameType(t.Name, op.To)
		t.Name = op.To
	case slices.Contains(labels, op.Label):
		return present("label", op.Label)
	case op.OldLabel != "":
		if at = slices.Index(labels, op.OldLabel); at < 0 {
			return absent("label", op.OldLabel, labels)
		}
		labels[at] = op.Label
		t.Labels = labels
	default:
		if at = slices.Index(labels, cmp.Or(op.Before, op.After)); at < 0 {
			at = len(labels)
		} else if op.Before == "" {
			at++
		}
		t.Labels = slices.Insert(labels, at, op.Label)
	}
	return nil
}

func (e *Editor) renameType(from, to string) {
	if to != strings.ToLower(to) {
		to = `"` + to + `"`
	}
	for _, en := range e.entries {
		for i, c := range en.table.Columns {
			base := strings.TrimSuffix(c.Type, "[]")
			if last := base[strings.LastIndex(base, ".")+1:]; strings.Trim(last, `"`) == from {
				e.own(en).Columns[i].Type = strings.TrimSuffix(base, last) + to + c.Type[len(base):]
			}
		}
	}
}

func (op Publish) apply(e *Editor, _ schema.Name) error {
	given := op.Publication
	given.Tables = slices.Clone(given.Tables)
	for i, p := range given.Tables {
		en := e.find(p.Table)
		if en == nil {
			return e.noTable(p.Table)
		}
		given.Tables[i].Table = schema.Name{Schema: cmp.Or(en.table.Schema, e.habits.DefaultSchema), Name: en.table.Name}
	}
	all := &e.catalog.Publications
	at := slices.IndexFunc(*all, func(p schema.Publication) bool { return p.Name == given.Name })
	switch {
	case op.Action == CreatePublication && at >= 0:
		return present("publication", given.Name)
	case op.Action == CreatePublication:
		*all = append(*all, given)
		return nil
	case at < 0:
		return absent("publication", given.Name, nil)
	}
	switch p := &(*all)[at]; op.Action {
	case DropPublication:
		*all = slices.Delete(*all, at, at+1)
	case AddToPublication:
		p.Tables, p.Schemas = append(p.Tables, given.Tables...), slices.Concat(p.Schemas, given.Schemas)
	case SetPublicationTables:
		p.Tables, p.Schemas = given.Tables, given.Schemas
	case SetPublicationOptions:
		p.Omits, p.ViaRoot, p.Generated = given.Omits, given.ViaRoot, given.Generated
	default:
		p.Schemas = slices.DeleteFunc(slices.Clone(p.Schemas), func(name string) bool { return slices.Contains(given.Schemas, name) })
		p.Tables = slices.DeleteFunc(slices.Clone(p.Tables), func(old schema.PublishedTable) bool {
			return slices.ContainsFunc(given.Tables, func(gone schema.PublishedTable) bool { return gone.Table == old.Table })
		})
	}
	return nil
}

// editPublished edits a table's entry in each publication; keep returns false to remove it.
func (e *Editor) editPublished(table schema.Name, keep func(*schema.PublishedTable) bool) {
	for i := range e.catalog.Publications {
		var kept []schema.PublishedTable
		for _, p := range e.catalog.Publications[i].Tables {
			if p.Table.Name != table.Name || !sameSchema(p.Table.Schema, table.Schema) || keep(&p) {
				kept = append(kept, p)
			}
		}
		e.catalog.Publications[i].Tables = kept
	}
}
