package dialect

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// maxTypeDepth is the deepest nesting that is looked into; below it a type is opaque.
const maxTypeDepth = 50

// SplitNested cuts a type such as map<string, array<int>> or Tuple(a Int8) into its name and arguments.
func SplitNested(declared string) (name string, args []string) {
	open := strings.IndexAny(declared, "(<")
	if open < 0 {
		return declared, nil
	}
	depth, start := 0, open+1
	var quote byte
	for i := open; i < len(declared) && depth < maxTypeDepth; i++ {
		switch c := declared[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '`':
			quote = c
		case c == '(' || c == '<':
			depth++
		case c == ',' && depth == 1:
			args, start = append(args, strings.TrimSpace(declared[start:i])), i+1
		case c == ')' || c == '>':
			if depth--; depth == 0 {
				return declared[:open], append(args, strings.TrimSpace(declared[start:i]))
			}
		}
	}
	return declared, nil
}

// Nested is the domain of an array, map or struct whose parts are written as
// "type" or "`name` type", perhaps followed by NOT NULL.
func Nested(family value.Family, parts []string, element func(declared string) value.Element) value.Domain {
	if want := map[value.Family]int{value.Array: 1, value.Map: 2}[family]; want > 0 && len(parts) != want || len(parts) == 0 {
		return value.Domain{Name: family.String()}
	}
	d := value.Domain{Family: family, Large: true}
	for _, part := range parts {
		name := ""
		if rest, named := strings.CutPrefix(part, "`"); named {
			name, part, _ = strings.Cut(rest, "` ")
		}
		declared, required := strings.CutSuffix(part, " NOT NULL")
		e := element(declared)
		e.Name, e.NotNull = name, e.NotNull || required
		d.Elements = append(d.Elements, e)
	}
	return d
}

// Field writes a struct's field as Nested reads it.
func Field(name, declared string) string {
	return When(name != "", "`"+strings.ReplaceAll(name, "`", "'")+"` ") + declared
}

// Smallest returns the first candidate that holds a part of a nested value, or else the last.
func Smallest(types Types, cat *schema.Catalog, want value.Domain) string {
	candidates := append(types.Candidates(cat, want, false), types.Candidates(cat, want.AsText(), false)...)
	for _, c := range candidates {
		if value.Holds(want, types.Domain(cat, &schema.Column{Type: c.Type})) {
			return c.Type
		}
	}
	return candidates[len(candidates)-1].Type
}

// NestedCandidate writes a nested type in angle brackets, with the engine's words for an array, a map and a struct.
func NestedCandidate(types Types, cat *schema.Catalog, want value.Domain, words [3]string) []change.Type {
	return Plain(words[want.Family-value.Array] + "<" + JoinEach(want.Elements, ", ", func(e value.Element) string {
		return Field(When(want.Family == value.Struct, e.Name), Smallest(types, cat, e.Domain))
	}) + ">")
}

// KeyToLayout turns a table's primary key into its layout, since a warehouse has no constraints.
func KeyToLayout(t *schema.Table) {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends}
	}
	if key := t.PrimaryKey(); key != nil {
		t.Layout.Rows, t.Layout.Key = schema.Replaces, catalog.Parts(key.Columns, nil)
		for _, name := range key.Columns {
			if c := t.Column(name); c != nil {
				c.NotNull = true
			}
		}
	}
	t.Constraints = nil
}

// Pins says what in a warehouse table's layout depends on a column, or "".
func Pins(t *schema.Table, column string) string {
	switch l := t.Layout; {
	case l == nil:
	case catalog.Uses(l.Key, column):
		return "key"
	case catalog.Uses(l.PartitionBy, column) || catalog.InPartitionKey(t, column):
		return "partition key"
	case catalog.Uses(l.BucketBy, column):
		return "bucket key"
	case catalog.Uses(l.SortBy, column):
		return "sort key"
	}
	return ""
}

// Touches returns the column that a change drops, renames or redefines, as it is and as it would be.
func Touches(t *schema.Table, op change.Op) (old *schema.Column, after schema.Column) {
	switch op := op.(type) {
	case change.AlterColumn:
		if old = t.Column(op.Name); old != nil {
			after = op.Applied(*old)
		}
	case change.DropColumn:
		old = t.Column(op.Name)
	case change.RenameColumn:
		if old = t.Column(op.From); old != nil {
			after = *old
			after.Name = op.To
		}
	}
	return old, after
}
