package pipeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"

	"github.com/driftcheck/driftcheck/schema"
)

// patternTime is how long one match may take. Java patterns can backtrack for ever.
const patternTime = 250 * time.Millisecond

// Pattern is a Java regular expression that must match a whole name, ignoring case.
type Pattern struct {
	Text string
	// Literal is the one name that it matches, if it is that plain.
	Literal string
	// loose is set when a bare dot in a plain name may stand for any character.
	loose  bool
	regexp *regexp2.Regexp
	// Err is set once a match has run out of time; the pattern then matches nothing.
	Err error
}

var (
	plainPattern = regexp.MustCompile(`^(\w|\\?\.|\\\$|-)+$`)
	javaQuote    = regexp.MustCompile(`\\Q(.*?)(\\E|$)`)
	possessive   = regexp.MustCompile(`([^\\][*+?])\+`)
	javaClasses  = strings.NewReplacer(`\p{Alpha}`, "[a-zA-Z]", `\p{Digit}`, "[0-9]", `\p{Alnum}`, "[a-zA-Z0-9]", `\p{Lower}`, "[a-z]", `\p{Upper}`, "[A-Z]", `\_`, "_")
)

// Compile reads a Java pattern.
func Compile(text string) (*Pattern, error) {
	p := &Pattern{Text: text}
	if plainPattern.MatchString(text) {
		p.Literal = strings.ReplaceAll(text, `\`, "")
		p.loose = strings.Count(text, ".") > strings.Count(text, `\.`) && (strings.Count(text, ".") > 1 || text[0] == '.' || text[len(text)-1] == '.')
		return p, nil
	}
	dotNet := javaQuote.ReplaceAllStringFunc(text, func(quoted string) string { return regexp2.Escape(javaQuote.FindStringSubmatch(quoted)[1]) })
	var err error
	if p.regexp, err = regexp2.Compile(`^(?:`+possessive.ReplaceAllString(javaClasses.Replace(dotNet), "$1")+`)\z`, regexp2.IgnoreCase); err != nil {
		return nil, fmt.Errorf("%.80q is not a valid pattern", text)
	}
	p.regexp.MatchTimeout = patternTime
	return p, nil
}

// Match reports whether the pattern matches the whole name.
func (p *Pattern) Match(name string) bool {
	if p.loose {
		return p.matchLoosely(name)
	}
	if p.regexp == nil || p.Err != nil {
		return p.Err == nil && strings.EqualFold(p.Literal, name)
	}
	matched, err := p.regexp.MatchString(name)
	if err != nil {
		p.Err = fmt.Errorf("the pattern %.80q takes longer than the limit of %s; simplify it", p.Text, patternTime)
	}
	return matched
}

func (p *Pattern) matchLoosely(name string) bool {
	rest := p.Text
	for _, r := range name {
		escaped := strings.HasPrefix(rest, `\`)
		if rest = strings.TrimPrefix(rest, `\`); rest == "" || (escaped || rest[0] != '.') && unicode.ToLower(r) != unicode.ToLower(rune(rest[0])) {
			return false
		}
		rest = rest[1:]
	}
	return rest == ""
}

// Replace fills a template's $1 with what the pattern captures from a name.
func (p *Pattern) Replace(name, template string) string {
	if p.regexp == nil {
		return template
	}
	replaced, err := p.regexp.Replace(name, regexp.MustCompile(`\$(\d)`).ReplaceAllString(template, "$${$1}"), -1, 1)
	if err != nil {
		return template
	}
	return replaced
}

// Patterns is a list of patterns, whose plain names are looked up at once.
type Patterns struct {
	All      []*Pattern
	literals map[string]bool
	others   []*Pattern
}

// CompileList reads patterns that are separated by commas, passing each through translate if that is not nil.
func CompileList(text string, translate func(string) string) (list Patterns, err error) {
	list.literals = map[string]bool{}
	for _, item := range SplitList(text) {
		if translate != nil {
			item = translate(item)
		}
		p, err := Compile(item)
		if err != nil {
			return list, err
		}
		if list.All = append(list.All, p); p.Literal != "" {
			list.literals[strings.ToLower(p.Literal)] = true
		}
		if p.Literal == "" || p.loose {
			list.others = append(list.others, p)
		}
	}
	return list, nil
}

// Match reports whether a pattern matches one of the names.
func (l Patterns) Match(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return l.literals[strings.ToLower(name)] || slices.ContainsFunc(l.others, func(p *Pattern) bool { return p.Match(name) })
	})
}

// Names reports whether a name is listed as itself, not by a wildcard.
func (l Patterns) Names(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return l.literals[strings.ToLower(name)] })
}

// SplitList cuts at the commas that stand outside brackets and quotes.
func SplitList(text string) (items []string) {
	depth, start, quoted := 0, 0, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == ',' && depth <= 0 && !quoted:
			if item := strings.TrimSpace(text[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		case text[i] == '\\' && i+1 < len(text):
			i++
		case text[i] == '\'':
			quoted = !quoted
		case !quoted && strings.IndexByte("([{", text[i]) >= 0:
			depth++
		case !quoted && strings.IndexByte(")]}", text[i]) >= 0:
			depth--
		}
	}
	return items
}

var leadingName = regexp.MustCompile(`^[(^]*(\w+)`)

// Spellings returns a function that gives a table's schema.table. For a file that
// names no schema, it gives one for each schema that the patterns seem to mean.
func Spellings(source Side, lists ...Patterns) func(t *schema.Table) []string {
	schemas := []string{cmp.Or(source.Syntax.Habits.DefaultSchema, "db")}
	for _, list := range lists {
		for _, p := range list.All {
			if match := leadingName.FindStringSubmatch(p.Text); match != nil && len(schemas) < 20 && !slices.Contains(schemas, match[1]) {
				schemas = append(schemas, match[1])
			}
		}
	}
	return func(t *schema.Table) (names []string) {
		if t.Schema != "" {
			return []string{t.ID().String()}
		}
		for _, name := range schemas {
			names = append(names, name+"."+t.Name)
		}
		return names
	}
}

// Tables answers whether a source has a table that a configuration names.
type Tables struct{ names, schemas map[string]bool }

// TablesOf indexes a catalog's tables, partitions and unreadable tables.
func TablesOf(cat *schema.Catalog) Tables {
	all := Tables{map[string]bool{}, map[string]bool{}}
	add := func(name schema.Name) {
		all.names[strings.ToLower(name.Schema+"."+name.Name)], all.schemas[strings.ToLower(name.Schema)] = true, true
		all.names["*."+strings.ToLower(name.Name)] = true
	}
	for _, t := range cat.Tables {
		if add(t.ID()); t.Partitioning != nil {
			for _, p := range t.Partitioning.Partitions {
				add(schema.Name{Schema: t.Schema, Name: p.Name})
			}
		}
	}
	for _, gap := range cat.Gaps {
		if gap.Table.Name != "" {
			add(gap.Table)
		}
	}
	return all
}

// Has reports whether a table is there under this very schema.
func (all Tables) Has(name schema.Name) bool {
	return all.names[strings.ToLower(name.Schema+"."+name.Name)]
}

// Lacks reports whether a table is surely not there: its schema was read, and does not have it.
func (all Tables) Lacks(name schema.Name) bool {
	owner, table := strings.ToLower(name.Schema), strings.ToLower(name.Name)
	if owner == "" || all.schemas[""] {
		return !all.names["*."+table]
	}
	return all.schemas[owner] && !all.names[owner+"."+table]
}

// Stale lists the plain names of a list that the source lacks.
func (all Tables) Stale(list Patterns, setting string, where schema.Location) (problems []Problem) {
	for _, p := range list.All {
		owner, table, qualified := strings.Cut(p.Literal, ".")
		if name := (schema.Name{Schema: owner, Name: table}); qualified && !p.loose && all.Lacks(name) {
			problems = append(problems, Problem{Kind: NamesNothing, Table: name, Object: setting, Source: "absent", Location: where,
				Message: fmt.Sprintf("%s names %s, which is not on the source. If it was renamed, the setting no longer covers it.", setting, name),
				Fix:     Tell("correct or remove %s in %s", name, setting)})
		}
	}
	return problems
}

// TimedOut returns the error of the first pattern that ran out of time.
func TimedOut(lists ...Patterns) error {
	for _, list := range lists {
		for _, p := range list.others {
			if p.Err != nil {
				return p.Err
			}
		}
	}
	return nil
}
