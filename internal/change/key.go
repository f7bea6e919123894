package change

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

var notNullCheck = regexp.MustCompile(`(?i)^[\s(]*("[^"]+"|[^\s"()]+)\s+IS\s+NOT\s+NULL[\s)]*$`)

// NotNullColumn returns the column of a check that says only "c IS NOT NULL", or nil.
func NotNullColumn(t *schema.Table, check string) *schema.Column {
	match := notNullCheck.FindStringSubmatch(check)
	if match == nil {
		return nil
	}
	name := strings.Trim(match[1], `"`)
	return cmp.Or(t.Column(name), t.Column(strings.ToUpper(name)))
}

func (e *Editor) sameName(a, b string) bool {
	return a == b || e.habits.CaseBlindColumns && strings.EqualFold(a, b)
}

func (e *Editor) indexAt(t *schema.Table, name string) int {
	return slices.IndexFunc(t.Indexes, func(x schema.Index) bool { return e.sameName(x.Name, name) })
}

func (e *Editor) constraintAt(t *schema.Table, key Key) int {
	return slices.IndexFunc(t.Constraints, func(k schema.Constraint) bool {
		if key.Name != "" {
			return e.sameName(k.Name, key.Name)
		}
		return k.Kind == key.Kind && (key.Columns == nil || slices.Equal(k.Columns, key.Columns))
	})
}

func (op AddConstraint) applyTo(e *Editor, t *schema.Table) (err error) {
	k := op.Constraint
	if k.References != nil {
		k.References = new(*k.References)
		k.References.Columns = slices.Clone(k.References.Columns)
	}
	if op.UsingIndex != "" && len(k.Columns) == 0 {
		at := e.indexAt(t, op.UsingIndex)
		if at < 0 {
			return absent("index", op.UsingIndex, nil)
		}
		k.Name, k.Columns = cmp.Or(k.Name, op.UsingIndex), catalog.PlainColumns(t.Indexes[at].Parts)
		t.Indexes = slices.Delete(t.Indexes, at, at+1)
		if t.ReplicaIdentity.Index == op.UsingIndex { // the index takes the constraint's name
			t.ReplicaIdentity.Index = k.Name
		}
	}
	if k.Columns, err = e.resolveColumns(t, k.Columns); err != nil {
		return err
	}
	if k.Kind == schema.Unique && e.habits.UniqueIsIndex {
		return AddIndex{schema.Index{Name: k.Name, Parts: catalog.Parts(k.Columns, k.Prefixes), Unique: true}}.applyTo(e, t)
	}
	if k.Kind == schema.Check && e.habits.AdoptsIndexes && e.foldNotNull(t, k) {
		return nil
	}
	if k.Kind == schema.PrimaryKey && t.PrimaryKey() != nil {
		return present("a primary key", "("+strings.Join(t.PrimaryKey().Columns, ", ")+")")
	}
	if k.Name != "" && e.constraintAt(t, Key{Name: k.Name}) >= 0 {
		return present("constraint", k.Name)
	}
	if k.Kind == schema.ForeignKey && e.habits.IndexesForeignKeys && !catalog.Indexed(t, k.Columns) {
		if err := (AddIndex{schema.Index{Name: k.Name, Parts: catalog.Parts(k.Columns, nil)}}).applyTo(e, t); err != nil {
			return err
		}
	}
	if e.habits.NameKey != nil && (k.Name == "" || k.Kind == schema.PrimaryKey && e.habits.UniqueIsIndex) {
		k.Name = e.habits.NameKey(t, k.Kind, namingColumns(t, k))
	}
	t.Constraints = append(t.Constraints, k)
	keyIsNotNull(t)
	return nil
}

func namingColumns(t *schema.Table, k schema.Constraint) []string {
	if k.Kind != schema.Check {
		return k.Columns
	}
	return slices.DeleteFunc(catalog.ColumnNames(t), func(name string) bool { return !catalog.Mentions(k.Expression, name) })
}

func keyIsNotNull(t *schema.Table) {
	if key := t.PrimaryKey(); key != nil && !key.Disabled {
		for _, name := range key.Columns {
			if c := t.Column(name); c != nil {
				c.NotNull = true
			}
		}
	}
}

// foldNotNull turns a check that only forbids NULL into the column's NOT NULL.
func (e *Editor) foldNotNull(t *schema.Table, k schema.Constraint) bool {
	c := NotNullColumn(t, k.Expression)
	if c == nil {
		return false
	}
	c.NotNull = c.NotNull || !k.Disabled
	if en := e.find(t.ID()); en != nil && k.Name != "" {
		if en.notNulls == nil {
			en.notNulls = map[string]string{}
		}
		en.notNulls[k.Name] = c.Name
	}
	return true
}

// namedNotNull returns the column whose NOT NULL has this name, or nil.
func (e *Editor) namedNotNull(t *schema.Table, name string) *schema.Column {
	if en := e.find(t.ID()); en != nil {
		return t.Column(en.notNulls[name])
	}
	return nil
}

func (op AddIndex) applyTo(e *Editor, t *schema.Table) error {
	x := op.Index
	if x.Name != "" && e.indexAt(t, x.Name) >= 0 {
		return present("index", x.Name)
	}
	x.Parts = slices.Clone(x.Parts)
	if err := e.resolveParts(t, x.Parts); err != nil {
		return err
	}
	if x.Name == "" && e.habits.NameKey != nil {
		x.Name = e.habits.NameKey(t, "", catalog.PlainColumns(x.Parts))
	}
	t.Indexes = append(t.Indexes, x)
	return nil
}

func (e *Editor) resolveParts(t *schema.Table, parts []schema.IndexPart) error {
	for i, p := range parts {
		if p.Column != "" {
			at, err := e.columnAt(t, p.Column)
			if err != nil {
				return err
			}
			parts[i].Column = t.Columns[at].Name
		}
	}
	return nil
}

func (op DropKey) applyTo(e *Editor, t *schema.Table) error {
	if op.Cascade {
		op.dropDependents(e, t)
	}
	constraint, index := e.constraintAt(t, op.Key), e.indexAt(t, op.Name)
	switch c := e.namedNotNull(t, op.Name); {
	case op.Name != "" && index >= 0 && (op.Index || constraint < 0):
		t.Indexes = slices.Delete(t.Indexes, index, index+1)
	case constraint >= 0:
		t.Constraints = slices.Delete(t.Constraints, constraint, constraint+1)
	case c != nil:
		c.NotNull = false
	default:
		return noKey(t, op.Key)
	}
	return nil
}

func noKey(t *schema.Table, key Key) error {
	var known []string
	for _, k := range t.Constraints {
		known = append(known, k.Name)
	}
	for _, x := range t.Indexes {
		known = append(known, x.Name)
	}
	if key.Name == "" {
		return absent("such", string(key.Kind), nil)
	}
	return absent("constraint or index", key.Name, known)
}

func (op AlterKey) applyTo(e *Editor, t *schema.Table) error {
	if t.ReplicaIdentity.Index == op.Name && op.To != "" {
		t.ReplicaIdentity.Index = op.To
	}
	if at := e.constraintAt(t, op.Key); at >= 0 {
		k := &t.Constraints[at]
		k.Name = cmp.Or(op.To, k.Name)
		set(&k.Disabled, op.Disabled)
		set(&k.NotValidated, op.NotValidated)
		set(&k.Deferrable, op.Deferrable)
		set(&k.Rely, op.Rely)
		keyIsNotNull(t)
	} else if at := e.indexAt(t, op.Name); at >= 0 && op.Name != "" {
		t.Indexes[at].Name = cmp.Or(op.To, op.Name)
		set(&t.Indexes[at].Unusable, op.Disabled)
	} else if c := e.namedNotNull(t, op.Name); c == nil {
		return noKey(t, op.Key)
	} else if op.Disabled != nil {
		c.NotNull = !*op.Disabled
	}
	return nil
}
