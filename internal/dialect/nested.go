package dialect

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// maxTypeDepth is the deepest nesting that is looked into; below it a type is opaque.
const maxTypeDepth = 50

// SplitNested cuts a type such as map<string, array<int>> or Tuple(a Int8) into its name and
// arguments. A type that has none, is not closed, or is nested too deeply comes back whole.
func SplitNested(declared string) (name string, args []string) {
	open := strings.IndexAny(declared, "(<")
	if open < 0 {
		return declared, nil
	}

	depth := 0
	argStart := open + 1
	for i := open; i < len(declared); i++ {
		switch declared[i] {
		case '\'', '`':
			i = closingQuote(declared, i)
		case '(', '<':
			depth++
			if depth == maxTypeDepth {
				return declared, nil
			}
		case ',':
			if depth == 1 {
				args = append(args, strings.TrimSpace(declared[argStart:i]))
				argStart = i + 1
			}
		case ')', '>':
			depth--
			if depth == 0 {
				return declared[:open], append(args, strings.TrimSpace(declared[argStart:i]))
			}
		}
	}
	return declared, nil
}

// closingQuote finds the end of the quoted text that opens at start, or else of the whole text.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start]:
			return i
		}
	}
	return len(text)
}

// Nested is the domain of an array, map or struct whose parts are written as
// "type" or "`name` type", perhaps followed by NOT NULL. With a wrong number of parts it is opaque.
func Nested(family value.Family, parts []string, element func(declared string) value.Element) value.Domain {
	if !takesParts(family, len(parts)) {
		return value.Domain{Name: family.String()}
	}

	nested := value.Domain{Family: family, Large: true}
	for _, part := range parts {
		name, declared := cutField(part)
		declared, notNull := strings.CutSuffix(declared, " NOT NULL")

		e := element(declared)
		e.Name = name
		e.NotNull = e.NotNull || notNull
		nested.Elements = append(nested.Elements, e)
	}
	return nested
}

func takesParts(family value.Family, count int) bool {
	switch family {
	case value.Array:
		return count == 1
	case value.Map:
		return count == 2
	}
	return count > 0
}

// Field writes a struct's field as Nested reads it.
func Field(name, declared string) string {
	if name == "" {
		return declared
	}
	return "`" + strings.ReplaceAll(name, "`", "'") + "` " + declared
}

// cutField is the reverse of Field.
func cutField(field string) (name, declared string) {
	rest, isNamed := strings.CutPrefix(field, "`")
	if !isNamed {
		return "", field
	}
	name, declared, _ = strings.Cut(rest, "` ")
	return name, declared
}

// Smallest returns the first type that holds a part of a nested value, as
// itself or else as text. If none does, it returns the widest text.
func Smallest(types Types, cat *schema.Catalog, want value.Domain) string {
	candidates := slices.Concat(types.Candidates(cat, want, false), types.Candidates(cat, want.AsText(), false))
	for _, candidate := range candidates {
		if value.Holds(want, types.Domain(cat, &schema.Column{Type: candidate.Type})) {
			return candidate.Type
		}
	}
	return candidates[len(candidates)-1].Type
}

// NestedWords are an engine's names for the nested types.
type NestedWords struct {
	Array  string
	Map    string
	Struct string
}

func (w NestedWords) of(family value.Family) string {
	switch family {
	case value.Array:
		return w.Array
	case value.Map:
		return w.Map
	default:
		return w.Struct
	}
}

// NestedCandidate writes a nested type in angle brackets.
func NestedCandidate(types Types, cat *schema.Catalog, want value.Domain, words NestedWords) []change.Type {
	parts := JoinEach(want.Elements, ", ", func(e value.Element) string {
		declared := Smallest(types, cat, e.Domain)
		if want.Family == value.Struct {
			return Field(e.Name, declared)
		}
		return declared
	})
	return Plain(words.of(want.Family) + "<" + parts + ">")
}
