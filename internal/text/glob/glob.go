// Package glob matches names against patterns with * and ?.
package glob

import (
	"strings"
	"unicode/utf8"
)

// Match reports whether the whole name matches. A backslash makes the next
// character literal. Unlike path.Match, no other character is special, since
// any can occur in a quoted name.
func Match(pattern, name string) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(name) {
		_, size := utf8.DecodeRuneInString(name[n:])
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			star, resume = p, n
		case p < len(pattern) && pattern[p] == '?':
			p, n = p+1, n+size
		case p+1 < len(pattern) && pattern[p] == '\\' && pattern[p+1] == name[n]:
			p, n = p+2, n+1
		case p < len(pattern) && pattern[p] != '\\' && strings.HasPrefix(pattern[p:], name[n:n+size]):
			p, n = p+size, n+size
		case star >= 0:
			_, size = utf8.DecodeRuneInString(name[resume:])
			resume += size
			p, n = star, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// IsPattern reports whether the text is more than a plain name.
func IsPattern(text string) bool { return strings.ContainsAny(text, `*?\`) }

// Tables is a set of `table` and `schema.table` patterns that ignore case.
type Tables struct {
	plain    map[string]bool
	patterns []string
}

// NewTables indexes the plain names, so that a long list costs no more than a short one.
func NewTables(patterns []string) Tables {
	set := Tables{plain: map[string]bool{}}
	for _, pattern := range patterns {
		pattern = strings.ToLower(strings.NewReplacer(`"`, "", "`", "").Replace(pattern))
		if IsPattern(pattern) {
			set.patterns = append(set.patterns, pattern)
		} else {
			set.plain[pattern] = true
		}
		// A file may name no schema; then only the table's part can be judged.
		if _, table, qualified := strings.Cut(pattern, "."); qualified && !IsPattern(table) {
			set.plain["."+table] = true
		}
	}
	return set
}

// Empty reports whether the set has no pattern.
func (t Tables) Empty() bool { return len(t.plain) == 0 && len(t.patterns) == 0 }

// Has reports whether a pattern matches the table.
func (t Tables) Has(schema, table string) bool {
	if t.Empty() {
		return false
	}
	schema, table = strings.ToLower(schema), strings.ToLower(table)
	if t.plain[table] || t.plain[schema+"."+table] {
		return true
	}
	for _, pattern := range t.patterns {
		owner, name, qualified := strings.Cut(pattern, ".")
		if Match(pattern, table) || qualified && (schema == "" || Match(owner, schema)) && Match(name, table) {
			return true
		}
	}
	return false
}
