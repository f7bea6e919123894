package goldengate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// folding is what a database does to a name that is not quoted.
type folding uint8

const (
	keepsCase folding = iota
	foldsToUpper
)

// namePart is one part of a dotted name, perhaps with wildcards. Only a quoted one minds case.
type namePart struct {
	text   string
	quoted bool
}

func (p namePart) isEmpty() bool {
	return p.text == ""
}

func (p namePart) matches(name string) bool {
	if p.quoted {
		return glob.Match(p.text, name)
	}
	return glob.Match(strings.ToUpper(p.text), strings.ToUpper(name))
}

// stored is the name as a database stores it.
func (p namePart) stored(f folding) string {
	if f == foldsToUpper && !p.quoted {
		return strings.ToUpper(p.text)
	}
	return p.text
}

// objectName is [container.]schema.table. A catalog does not say which container
// it is, so containers only tell whether two parameters can mean the same table.
type objectName struct {
	container, schema, table namePart
}

var namePartForm = regexp.MustCompile(`"[^"]*"|[^."]+`)

func parseName(text string) objectName {
	return nameFromParts(splitName(text))
}

// splitName cuts at the dots outside quotes. A parameter file doubles a percent sign.
func splitName(text string) []namePart {
	var parts []namePart
	for _, part := range namePartForm.FindAllString(text, -1) {
		parts = append(parts, namePart{
			text:   strings.ReplaceAll(unquote(part), "%%", "%"),
			quoted: strings.HasPrefix(part, `"`),
		})
	}
	return parts
}

// nameFromParts fills a name from its end.
func nameFromParts(parts []namePart) objectName {
	var name objectName
	count := len(parts)
	if count >= 1 {
		name.table = parts[count-1]
	}
	if count >= 2 {
		name.schema = parts[count-2]
	}
	if count >= 3 {
		name.container = parts[count-3]
	}
	return name
}

func (n objectName) stored(f folding) schema.Name {
	return schema.Name{Schema: n.schema.stored(f), Name: n.table.stored(f)}
}

func (n objectName) isWildcard() bool {
	return glob.IsPattern(n.table.text)
}

func (n objectName) isWholeContainer() bool {
	return !n.container.isEmpty() && n.schema.text == "*" && n.table.text == "*"
}

// matches takes a table whose file names no schema to be in any.
func (n objectName) matches(table schema.Name) bool {
	if !n.table.matches(table.Name) {
		return false
	}
	return table.Schema == "" || n.schema.isEmpty() || n.schema.matches(table.Schema)
}

// coversContainerOf reports whether this name's container takes in the other's, as far as both name one.
func (n objectName) coversContainerOf(other objectName) bool {
	return n.container.isEmpty() || other.container.isEmpty() || n.container.matches(other.container.stored(foldsToUpper))
}

func (n objectName) sharesContainerWith(other objectName) bool {
	return n.coversContainerOf(other) || other.coversContainerOf(n)
}

// nameIndex finds the entries whose names match a table without trying each, since a file can have thousands.
type nameIndex[T any] struct {
	names   []objectName
	entries []T
	// These hold places in names, by the table's name in upper case: the whole, or what stands before its first wildcard.
	byName, byPrefix map[string][]int
}

func (x *nameIndex[T]) add(name objectName, entry T) {
	if x.byName == nil {
		x.byName = map[string][]int{}
		x.byPrefix = map[string][]int{}
	}
	place := len(x.names)
	x.names = append(x.names, name)
	x.entries = append(x.entries, entry)

	key := strings.ToUpper(name.table.text)
	if wildcard := strings.IndexAny(key, `*?\`); wildcard >= 0 {
		prefix := key[:wildcard]
		x.byPrefix[prefix] = append(x.byPrefix[prefix], place)
	} else {
		x.byName[key] = append(x.byName[key], place)
	}
}

// matching returns the entries for a table, in the order in which they were added.
func (x *nameIndex[T]) matching(table schema.Name) []T {
	key := strings.ToUpper(table.Name)
	places := slices.Clone(x.byName[key])
	if len(x.byPrefix) > 0 {
		for length := range len(key) + 1 {
			places = append(places, x.byPrefix[key[:length]]...)
		}
	}
	slices.Sort(places)

	var found []T
	for _, place := range places {
		if x.names[place].matches(table) {
			found = append(found, x.entries[place])
		}
	}
	return found
}

var bareName = regexp.MustCompile(`^[A-Za-z_][\w$#]*$`)

// quote writes a name for a parameter file or for GGSCI, in quotes if it needs them.
func (f folding) quote(name string) string {
	wouldBeFolded := f == foldsToUpper && name != strings.ToUpper(name)
	if name == "" || bareName.MatchString(name) && !wouldBeFolded {
		return name
	}
	return `"` + name + `"`
}

func (f folding) quoteTable(name schema.Name) string {
	if name.Schema == "" {
		return f.quote(name.Name)
	}
	return f.quote(name.Schema) + "." + f.quote(name.Name)
}

func (f folding) quoteColumns(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = f.quote(name)
	}
	return strings.Join(quoted, ", ")
}

func unquote(word string) string {
	return strings.Trim(word, `"`)
}

// indexFold is slices.Index in any case.
func indexFold(words []string, word string) int {
	return slices.IndexFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
}

func containsFold(words []string, word string) bool {
	return indexFold(words, word) >= 0
}
