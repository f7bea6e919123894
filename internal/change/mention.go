package change

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// This file finds the objects that a type or an expression names. A name without a schema is in the default one.

const (
	namePattern = `(?:"(?:[^"]|"")+"|[\pL_][\pL\pN_$]*)`
	pathPattern = namePattern + `(?:\s*\.\s*` + namePattern + `)?`
)

var (
	singleName = regexp.MustCompile(namePattern)
	// mentionPattern has a group for each of mentionKinds. It also matches other strings and names whole, to pass over them.
	mentionPattern = regexp.MustCompile(`(?i)\b(?:pg_catalog\.)?(?:nextval|currval)[\s(]+'(` + pathPattern + `)'` +
		`|::\s*(` + pathPattern + `)` +
		`|\bCOLLATE\s+(` + pathPattern + `)` +
		`|(` + pathPattern + `)\s*\(` +
		`|'(?:[^']|'')*'|` + namePattern)
	mentionKinds = []ObjectKind{SequenceObject, TypeObject, CollationObject, FunctionObject}
)

// mention is an object's name as it stands in a text, from start to end.
type mention struct {
	Object
	start, end int
}

func findMentions(expression string) []mention {
	if !strings.ContainsAny(expression, "(: ") {
		return nil
	}
	var found []mention
	for _, match := range mentionPattern.FindAllStringSubmatchIndex(expression, -1) {
		for i, kind := range mentionKinds {
			start := match[2*i+2]
			end := match[2*i+3]
			if start >= 0 {
				found = append(found, mention{Object{Kind: kind, Name: parsePath(expression[start:end])}, start, end})
			}
		}
	}
	return found
}

// parsePath reads a name that may have a schema, and quotes around either.
func parsePath(text string) schema.Name {
	var name schema.Name
	for _, part := range singleName.FindAllString(text, 2) {
		name.Schema = name.Name
		name.Name = strings.ToLower(part)
		if part[0] == '"' {
			name.Name = strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)
		}
	}
	return name
}

// canonical gives an object the one name by which it is compared. A column does not keep its collation's schema.
func (e *Editor) canonical(object Object) Object {
	object.Name.Schema = e.engine.schemaOrDefault(object.Name.Schema)
	if object.Kind == CollationObject {
		object.Name.Schema = e.engine.DefaultSchema
	}
	return object
}

func (e *Editor) collationOf(column *schema.Column) Object {
	return e.canonical(Object{Kind: CollationObject, Name: schema.Name{Name: column.Collation}})
}

func (e *Editor) appendMentioned(objects []Object, expression string) []Object {
	for _, found := range findMentions(expression) {
		objects = append(objects, e.canonical(found.Object))
	}
	return objects
}

func (e *Editor) mentions(expression string, object Object) bool {
	return slices.Contains(e.appendMentioned(nil, expression), object)
}

// cutType parts a type's name from the arguments and brackets after it.
func cutType(declared string) (name, rest string) {
	afterQuotes := strings.LastIndexByte(declared, '"') + 1
	end := strings.IndexAny(declared[afterQuotes:], "([")
	if end < 0 {
		return declared, ""
	}
	return declared[:afterQuotes+end], declared[afterQuotes+end:]
}

// typeObject is the type that a column is declared with, or that of its elements.
func (e *Editor) typeObject(declared string) Object {
	text, _ := cutType(declared)
	name := schema.Name{Name: text}
	if strings.ContainsAny(text, `".`) {
		name = parsePath(text)
	}
	return e.canonical(Object{Kind: TypeObject, Name: name})
}

func (e *Editor) isOfType(declared string, object Object) bool {
	return e.typeObject(declared) == object
}

// spell writes a name as a live read does, without the default schema.
func (e *Editor) spell(name schema.Name) string {
	quote := e.engine.QuoteName
	if quote == nil {
		quote = func(plain string) string { return plain }
	}
	if e.engine.sameSchema(name.Schema, "") {
		return quote(name.Name)
	}
	return quote(name.Schema) + "." + quote(name.Name)
}

func (e *Editor) moveType(declared string, object Object, to schema.Name) string {
	if !e.isOfType(declared, object) {
		return declared
	}
	_, rest := cutType(declared)
	return e.spell(to) + rest
}

func (e *Editor) moveMentions(expression string, object Object, to schema.Name) string {
	for _, found := range slices.Backward(findMentions(expression)) {
		if e.canonical(found.Object) == object {
			expression = expression[:found.start] + e.spell(to) + expression[found.end:]
		}
	}
	return expression
}

func eachExpression(table *schema.Table, visit func(*string)) {
	for i := range table.Columns {
		visit(&table.Columns[i].Default)
		visit(&table.Columns[i].Generated)
	}
	for i := range table.Constraints {
		visit(&table.Constraints[i].Expression)
	}
	for i := range table.Indexes {
		eachExpressionOfIndex(&table.Indexes[i], visit)
	}
}

func eachExpressionOfIndex(index *schema.Index, visit func(*string)) {
	visit(&index.Where)
	for i := range index.Parts {
		visit(&index.Parts[i].Expression)
	}
}

// QualifyMentions writes a schema before the bare names in a new operation's expressions, since the
// search path will not last. The qualifier of an object is its schema with a dot, or "" to leave it bare.
func QualifyMentions(op Op, qualifier func(Object) string) Op {
	qualify := func(expression *string) {
		if expression == nil {
			return
		}
		for _, found := range slices.Backward(findMentions(*expression)) {
			if found.Name.Schema == "" {
				*expression = (*expression)[:found.start] + qualifier(found.Object) + (*expression)[found.start:]
			}
		}
	}

	switch op := op.(type) {
	case CreateTable:
		eachExpression(op.Table, qualify)
	case AddColumn:
		qualify(&op.Column.Default)
		qualify(&op.Column.Generated)
		return op
	case AlterColumn:
		qualify(op.Default)
		qualify(op.Generated)
	case AddConstraint:
		qualify(&op.Constraint.Expression)
		return op
	case AddIndex:
		eachExpressionOfIndex(&op.Index, qualify)
		return op
	case CreateType:
		qualify(&op.Type.Default)
		return op
	case AlterType:
		qualify(op.Default)
		if op.AddCheck != nil {
			qualify(&op.AddCheck.Expression)
		}
	}
	return op
}
