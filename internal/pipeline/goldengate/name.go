package goldengate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// namePart is one part of a dotted name, perhaps with wildcards.
type namePart struct {
	text   string
	quoted bool
}

func (p namePart) matches(name string) bool {
	if p.quoted {
		return glob.Match(p.text, name)
	}
	return glob.Match(strings.ToUpper(p.text), strings.ToUpper(name))
}

// spelled is the name as the source stores it.
func (p namePart) spelled(foldsUp bool) string {
	if foldsUp && !p.quoted {
		return strings.ToUpper(p.text)
	}
	return p.text
}

// objectName is [container.]schema.table. A catalog does not say which container
// it is, so containers only tell whether two parameters can mean the same table.
type objectName struct{ container, schema, table namePart }

func (n objectName) sharesContainer(other objectName) bool {
	a, b := n.container, other.container
	return a.text == "" || b.text == "" || a.matches(b.spelled(true)) || b.matches(a.spelled(true))
}

var partPattern = regexp.MustCompile(`"[^"]*"|[^."]+`)

func nameParts(text string) (parts []namePart) {
	for _, part := range partPattern.FindAllString(text, -1) {
		parts = append(parts, namePart{strings.ReplaceAll(strings.Trim(part, `"`), "%%", "%"), part[0] == '"'})
	}
	return parts
}

func nameFrom(parts []namePart) (n objectName) {
	if len(parts) > 0 {
		n.table = parts[len(parts)-1]
	}
	if len(parts) > 1 {
		n.schema = parts[len(parts)-2]
	}
	if len(parts) > 2 {
		n.container = parts[len(parts)-3]
	}
	return n
}

func parseName(text string) objectName { return nameFrom(nameParts(text)) }

func (n objectName) isWild() bool { return glob.IsPattern(n.table.text) }

// matches takes a table whose file names no schema to be in any.
func (n objectName) matches(t schema.Name) bool {
	return n.table.matches(t.Name) && (t.Schema == "" || n.schema.text == "" || n.schema.matches(t.Schema))
}

// nameSet finds the entries that match a table without trying each, since a file can have thousands.
type nameSet struct {
	names []objectName
	// plain is by the whole name, and wild by what stands before the first wildcard.
	plain, wild map[string][]int
}

func (s *nameSet) add(n objectName) {
	if s.plain == nil {
		s.plain, s.wild = map[string][]int{}, map[string][]int{}
	}
	if key := strings.ToUpper(n.table.text); n.isWild() {
		key = key[:max(strings.IndexAny(key, `*?\`), 0)]
		s.wild[key] = append(s.wild[key], len(s.names))
	} else {
		s.plain[key] = append(s.plain[key], len(s.names))
	}
	s.names = append(s.names, n)
}

// matching returns the places of the matching entries, in order.
func (s *nameSet) matching(t schema.Name) []int {
	key := strings.ToUpper(t.Name)
	found := slices.Clone(s.plain[key])
	for end := 0; end <= len(key) && len(s.wild) > 0; end++ {
		found = append(found, s.wild[key[:end]]...)
	}
	found = slices.DeleteFunc(found, func(i int) bool { return !s.names[i].matches(t) })
	slices.Sort(found)
	return found
}

var bareName = regexp.MustCompile(`^[A-Za-z_][\w$#]*$`)

// write spells a name for a parameter file or for GGSCI.
func (g *chain) write(names ...string) string {
	var parts []string
	for _, name := range names {
		if name != "" && (!bareName.MatchString(name) || g.foldsUp && name != strings.ToUpper(name)) {
			name = `"` + name + `"`
		}
		if name != "" {
			parts = append(parts, name)
		}
	}
	return strings.Join(parts, ".")
}
