package change

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/schema"
)

// A type's labels and checks are shared with other catalogs, so they are replaced and never changed in place.

// typeAt returns the place of an enum or a domain, or -1.
func (e *Editor) typeAt(name schema.Name) int {
	if at, found := e.typesIn(name.Schema)[name.Name]; found {
		return at
	}
	return -1
}

func (op CreateType) apply(e *Editor, _ schema.Name) error {
	created := op.Type
	if e.typeAt(schema.Name{Schema: created.Schema, Name: created.Name}) >= 0 {
		return present("type", created.Name)
	}
	created.Schema = e.engine.schemaOrDefault(created.Schema)
	// A domain over another copies its default, and does not follow later changes of it.
	if base := e.typeAt(e.typeObject(created.Base).Name); base >= 0 {
		created.Default = cmp.Or(created.Default, e.catalog.Types[base].Default)
		created.Collation = cmp.Or(created.Collation, e.catalog.Types[base].Collation)
	}

	e.listType(created)
	return nil
}

// listType appends a type, and returns its place.
func (e *Editor) listType(added schema.UserType) int {
	at := len(e.catalog.Types)
	e.catalog.Types = append(e.catalog.Types, added)
	e.typesIn(added.Schema)[added.Name] = at
	e.indexDomain(at)
	return at
}

func (op AlterType) apply(e *Editor, _ schema.Name) error {
	at := e.typeAt(op.Name)
	if at < 0 {
		return op.applyToUnkept(e)
	}

	userType := &e.catalog.Types[at]
	switch {
	case op.Drop:
		e.dropType(at, op.Cascade)
	case op.renames():
		e.renameType(at, op.newName())
	case op.NotNull != nil:
		userType.NotNull = *op.NotNull
	case op.Default != nil:
		userType.Default = *op.Default
		e.indexDomain(at)
	case op.AddCheck != nil:
		e.addDomainCheck(userType, *op.AddCheck)
		e.indexDomain(at)
	case op.DropCheck != "":
		userType.Checks = slices.DeleteFunc(slices.Clone(userType.Checks), func(check schema.Constraint) bool {
			return check.Name == op.DropCheck
		})
	case op.OldCheck != "":
		op.renameCheck(userType)
	case op.OldLabel != "":
		return op.renameLabel(e, userType)
	default:
		return op.addLabel(userType)
	}
	return nil
}

// applyToUnkept follows a type that the model does not keep, such as a composite, in the columns that have it.
func (op AlterType) applyToUnkept(e *Editor) error {
	object := e.canonical(Object{Kind: TypeObject, Name: op.Name})
	if op.Cascade {
		e.dropDependents(object)
	}
	if op.renames() && e.isMentioned(object) {
		e.moveObject(object, op.newName())
		return nil
	}
	return absent("enum or domain", op.Name.String(), nil)
}

func (op AlterType) renames() bool { return op.To != "" || op.ToSchema != "" }

func (op AlterType) newName() schema.Name {
	return schema.Name{Schema: cmp.Or(op.ToSchema, op.Name.Schema), Name: cmp.Or(op.To, op.Name.Name)}
}

// unlistType leaves a hole in a type's place, and returns the type as an object.
func (e *Editor) unlistType(at int) Object {
	userType := e.catalog.Types[at]
	e.catalog.Types[at] = schema.UserType{}
	delete(e.typesIn(userType.Schema), userType.Name)
	return e.canonical(Object{Kind: TypeObject, Name: schema.Name{Schema: userType.Schema, Name: userType.Name}})
}

func (e *Editor) dropType(at int, cascade bool) {
	if e.catalog.Types[at].Name == "" {
		return // it has gone with its base type
	}
	dropped := e.unlistType(at)
	if cascade {
		e.dropDependents(dropped)
	}
}

// renameType gives the type a new place too, so that a place never changes its name under those who index the list.
func (e *Editor) renameType(at int, to schema.Name) {
	renamed := e.catalog.Types[at]
	renamed.Schema = e.engine.schemaOrDefault(to.Schema)
	renamed.Name = to.Name
	old := e.unlistType(at)

	first, hasMoved := e.objects.firstPlaces[at]
	if !hasMoved {
		first = at
	}
	delete(e.objects.firstPlaces, at)
	place := e.listType(renamed)
	put(&e.objects.firstPlaces, place, first)
	for _, check := range renamed.Checks {
		put(&e.objects.renamedChecks, schema.Name{Schema: renamed.Schema, Name: check.Name}, place)
	}
	e.moveObject(old, to)
}

func (op AlterType) renameCheck(domain *schema.UserType) {
	domain.Checks = slices.Clone(domain.Checks)
	for i := range domain.Checks {
		if domain.Checks[i].Name == op.OldCheck {
			domain.Checks[i].Name = op.NewCheck
		}
	}
}

// addDomainCheck names a check as PostgreSQL does: d_check, d_check1, and so on.
func (e *Editor) addDomainCheck(domain *schema.UserType, check schema.Constraint) {
	if check.Name == "" {
		check.Name = domain.Name + "_check"
		for n := 1; e.isCheckNameTaken(domain, check.Name); n++ {
			check.Name = domain.Name + "_check" + strconv.Itoa(n)
		}
	}
	domain.Checks = append(slices.Clip(domain.Checks), check)
}

// isCheckNameTaken also looks at the domains that were renamed, whose checks are still named after what they were.
func (e *Editor) isCheckNameTaken(domain *schema.UserType, name string) bool {
	hasIt := func(owner *schema.UserType) bool {
		return slices.ContainsFunc(owner.Checks, func(check schema.Constraint) bool { return check.Name == name })
	}
	at, wasRenamed := e.objects.renamedChecks[schema.Name{Schema: domain.Schema, Name: name}]
	return hasIt(domain) || wasRenamed && hasIt(&e.catalog.Types[at])
}
