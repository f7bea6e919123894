package glob

import "strings"

// Tables is a set of `table` and `schema.table` patterns that ignore case.
type Tables struct {
	// names holds the entries with no wildcard, so that a long list costs no more than a short one.
	names    map[string]bool
	patterns []tablePattern
}

type tablePattern struct {
	// whole is tried on the table's name alone, which may have a dot in it.
	whole matcher
	// schema and table are the parts around the first dot, or nil if there is none.
	schema matcher
	table  matcher
}

var unquote = strings.NewReplacer(`"`, "", "`", "")

// NewTables makes a set of patterns, in which names may be quoted.
func NewTables(patterns []string) Tables {
	set := Tables{names: map[string]bool{}}
	for _, pattern := range patterns {
		set.add(strings.ToLower(unquote.Replace(pattern)))
	}
	return set
}

func (t *Tables) add(pattern string) {
	schema, table, qualified := strings.Cut(pattern, ".")

	if !IsPattern(pattern) {
		t.names[pattern] = true
		if qualified {
			t.names["."+table] = true // for a table whose schema is not known
		}
		return
	}

	compiled := tablePattern{whole: cached(pattern)}
	if qualified {
		compiled.schema = cached(schema)
		compiled.table = cached(table)
	}
	t.patterns = append(t.patterns, compiled)
}

// Empty reports whether the set has no pattern.
func (t Tables) Empty() bool { return len(t.names) == 0 && len(t.patterns) == 0 }

// Has reports whether a pattern matches the table. A DDL file may name no schema; then only the table's part is judged.
func (t Tables) Has(schema, table string) bool {
	if t.Empty() {
		return false
	}

	schema = strings.ToLower(schema)
	table = strings.ToLower(table)
	if t.names[table] || t.names[schema+"."+table] {
		return true
	}
	for _, pattern := range t.patterns {
		if pattern.matches(schema, table) {
			return true
		}
	}
	return false
}

func (p tablePattern) matches(schema, table string) bool {
	if p.whole(table) {
		return true
	}
	if p.table == nil {
		return false
	}
	return (schema == "" || p.schema(schema)) && p.table(table)
}
