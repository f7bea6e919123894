package fix

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// columnDesign is a source column as the target should have it.
type columnDesign struct {
	column schema.Column
	// note says what its type does not hold.
	note string
	// prerequisites create its type.
	prerequisites []finding.Step
}

// NewColumn returns a column of a source table as the target should have it.
func (w *Writer) NewColumn(table *schema.Table, source *schema.Column) schema.Column {
	return w.designColumn(table, source, false).column
}

func (w *Writer) designColumn(table *schema.Table, source *schema.Column, isKey bool) columnDesign {
	var design columnDesign
	t := w.designType(&design, source, isKey)
	column := schema.Column{
		Name:      w.columnName(table, source.Name),
		Type:      t.Type,
		Charset:   t.Charset,
		Collation: t.Collation,
		NotNull:   w.source.RefusesNull(source),
	}

	from := w.source.Domain(source)
	to := w.target.Domain(&column)
	canBeEmpty := !from.NoEmpty && (hasCharacters(from) || from.Family == value.Binary)
	if canBeEmpty && to.NoEmpty && !isKey {
		column.NotNull = false // an empty string arrives as NULL
	}

	if source.Generated != "" && w.match.SameFamily() {
		w.designExpression(&design, source, &column)
	} else {
		column.Default = w.designDefault(source, &column)
	}
	design.column = column
	design.prerequisites = slices.Concat(w.createExtensions(&column), design.prerequisites)
	return design
}

// designExpression has the target compute a generated column too, unless it may lack a function and is sent the values.
func (w *Writer) designExpression(design *columnDesign, source, column *schema.Column) {
	functions := definition.Functions(w.source.Dialect.Syntax, source.Generated)
	isUsersOwn := func(function schema.Name) bool { return function.Schema != "" }
	mayLackFunction := slices.ContainsFunc(functions, isUsersOwn) || len(functions) > 0 && w.targetIsOlder()
	if mayLackFunction && w.match.IsSent(source) {
		design.note = source.Name + " takes the source's values, since the target may lack a function that computes them"
		return
	}
	if mayLackFunction {
		design.note = "the target needs the functions that compute " + source.Name
	}
	column.Generated = source.Generated
	column.Stored = source.Stored
}

// columnName spells a name as the target would, unless that would make two columns one.
func (w *Writer) columnName(table *schema.Table, name string) string {
	spelled := w.match.TargetName(name)
	if spelled == name {
		return name
	}
	if w.indexed != table {
		w.indexed = table
		w.columnIndex = match.IndexColumns(table)
	}
	if w.columnIndex.HasCaseTwin(name) {
		return name
	}
	return spelled
}

// designType picks the column's type, and notes in the design what that takes or loses.
func (w *Writer) designType(design *columnDesign, source *schema.Column, isKey bool) change.Type {
	if userType := w.source.UserType(source); userType != nil && w.match.SameFamily() {
		targetHasIt := w.target.UserType(source) != nil
		if !targetHasIt && len(userType.Labels) > 0 {
			design.prerequisites = w.createEnum(userType)
			return match.TypeOf(source)
		}
		if targetHasIt && len(w.match.Losses(w.source.Domain(source), w.target.Domain(source))) == 0 {
			return match.TypeOf(source)
		}
	}
	t, note := w.NewType(source, isKey)
	design.note = note
	return t
}

// designDefault copies a constant default. Others may call what the target lacks, and replicated rows do not need them.
func (w *Writer) designDefault(source, target *schema.Column) string {
	from := w.source.Domain(source)
	to := w.target.Domain(target)
	literal, isConstant := ddl.Constant(w.source.Dialect.Syntax, source.Default)
	if !isConstant || to.Large || !w.target.Dialect.CopiesDefaults {
		return ""
	}

	isText := literal.Kind == ddl.String && literal.Text != ""
	switch {
	case w.match.SameFamily() && target.Type == source.Type:
		return source.Default
	case from.Family == value.Text && to.Family == value.Text && isText:
		return w.target.Dialect.Literal(literal.Text)
	case from.Family == value.Number && to.Family == value.Number:
		if number, ok := value.ParseNumber(literal.Text); ok {
			return value.Numeral(number)
		}
	}
	return ""
}

func (w *Writer) createEnum(enum *schema.UserType) []finding.Step {
	inSchema := w.createSchema(enum.Schema)
	key := sharedKey{what: createType, object: schema.Name{Schema: enum.Schema, Name: enum.Name}}
	create := w.share(key, func() []finding.Step {
		return w.Render(w.target, nil, finding.PhaseTypes, change.CreateType{Type: *enum})
	})
	return slices.Concat(inSchema, create)
}

// createSchema makes a target schema that is not known to exist.
func (w *Writer) createSchema(name string) []finding.Step {
	if name == "" || w.match.HasTargetSchema(name) {
		return nil
	}
	return w.share(sharedKey{what: createSchema, object: schema.Name{Schema: name}}, func() []finding.Step {
		return w.Render(w.target, nil, finding.PhaseServer, change.CreateSchema{Name: name})
	})
}
