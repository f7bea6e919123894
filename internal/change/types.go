package change

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// A type's labels and checks are shared with other catalogs, so they are replaced and never changed in place.

const arraySuffix = "[]"

// typeAt returns the place of an enum or a domain, or -1.
func (e *Editor) typeAt(name schema.Name) int {
	for i := range e.catalog.Types {
		userType := &e.catalog.Types[i]
		if userType.Name == name.Name && e.engine.sameSchema(userType.Schema, name.Schema) {
			return i
		}
	}
	return -1
}

func (op CreateType) apply(e *Editor, _ schema.Name) error {
	created := op.Type
	if e.typeAt(schema.Name{Schema: created.Schema, Name: created.Name}) >= 0 {
		return present("type", created.Name)
	}
	created.Schema = e.engine.schemaOrDefault(created.Schema)
	e.catalog.Types = append(e.catalog.Types, created)
	return nil
}

func (op AlterType) apply(e *Editor, _ schema.Name) error {
	// Columns can also be of a type that the model does not keep, such as a composite.
	if op.Cascade {
		e.dropUsersOf(op.Name)
	}
	at := e.typeAt(op.Name)
	if at < 0 {
		return absent("enum or domain", op.Name.String(), nil)
	}

	userType := &e.catalog.Types[at]
	switch {
	case op.Drop:
		e.catalog.Types = slices.Delete(e.catalog.Types, at, at+1)
	case op.NotNull != nil:
		userType.NotNull = *op.NotNull
	case op.Default != nil:
		userType.Default = *op.Default
	case op.AddCheck != nil:
		addDomainCheck(userType, *op.AddCheck)
	case op.DropCheck != "":
		userType.Checks = slices.DeleteFunc(slices.Clone(userType.Checks), func(check schema.Constraint) bool {
			return check.Name == op.DropCheck
		})
	case op.To != "":
		e.renameTypeInColumns(userType.Name, op.To)
		userType.Name = op.To
	default:
		return op.setLabel(userType)
	}
	return nil
}

// addDomainCheck names a check as PostgreSQL does: d_check, d_check1, and so on.
func addDomainCheck(domain *schema.UserType, check schema.Constraint) {
	if check.Name == "" {
		check.Name = domain.Name + "_check"
		if len(domain.Checks) > 0 {
			check.Name += strconv.Itoa(len(domain.Checks))
		}
	}
	domain.Checks = append(slices.Clip(domain.Checks), check)
}

// setLabel adds or renames a label.
func (op AlterType) setLabel(enum *schema.UserType) error {
	if slices.Contains(enum.Labels, op.Label) {
		return present("label", op.Label)
	}
	labels := slices.Clone(enum.Labels)
	if op.OldLabel == "" {
		enum.Labels = slices.Insert(labels, op.labelPlace(labels), op.Label)
		return nil
	}

	at := slices.Index(labels, op.OldLabel)
	if at < 0 {
		return absent("label", op.OldLabel, labels)
	}
	labels[at] = op.Label
	enum.Labels = labels
	return nil
}

// labelPlace is where a new label goes.
func (op AlterType) labelPlace(labels []string) int {
	neighbour := slices.Index(labels, cmp.Or(op.Before, op.After))
	switch {
	case neighbour < 0:
		return len(labels)
	case op.Before != "":
		return neighbour
	}
	return neighbour + 1
}

// renameTypeInColumns keeps the schema before a type's name, and the brackets after it.
func (e *Editor) renameTypeInColumns(from, to string) {
	if to != strings.ToLower(to) {
		to = `"` + to + `"`
	}
	for _, current := range e.entries {
		for i := range current.table.Columns {
			declared := current.table.Columns[i].Type
			end := len(strings.TrimSuffix(declared, arraySuffix))
			start := strings.LastIndex(declared[:end], ".") + 1
			if strings.Trim(declared[start:end], `"`) == from {
				e.writable(current).Columns[i].Type = declared[:start] + to + declared[end:]
			}
		}
	}
}

// dropUsersOf is CASCADE: it drops the columns of a type, and the domains over it with their columns.
func (e *Editor) dropUsersOf(name schema.Name) {
	namesType := e.typeMatcher(name)

	for _, current := range e.entries {
		if current.dropped {
			continue
		}
		for i := len(current.table.Columns) - 1; i >= 0; i-- {
			if column := &current.table.Columns[i]; namesType(column.Type) {
				drop := DropColumn{Name: column.Name, Cascade: true}
				_ = drop.applyTo(e, e.writable(current)) // it fails only for a column that is not there
			}
		}
	}

	for {
		at := slices.IndexFunc(e.catalog.Types, func(domain schema.UserType) bool { return namesType(domain.Base) })
		if at < 0 {
			return
		}
		domain := e.catalog.Types[at]
		e.catalog.Types = slices.Delete(e.catalog.Types, at, at+1)
		e.dropUsersOf(schema.Name{Schema: domain.Schema, Name: domain.Name})
	}
}

// typeMatcher returns a test of whether a declared type is the named one, or an array of it.
func (e *Editor) typeMatcher(name schema.Name) func(declared string) bool {
	schemaName := e.engine.schemaOrDefault(name.Schema)
	qualified := schemaName + "." + name.Name
	// A type that names no schema is the default schema's, if that has one so called.
	isShadowed := schemaName != e.engine.DefaultSchema && e.typeAt(schema.Name{Name: name.Name}) >= 0

	return func(declared string) bool {
		element := strings.ReplaceAll(strings.TrimSuffix(declared, arraySuffix), `"`, "")
		return element == qualified || element == name.Name && !isShadowed
	}
}
