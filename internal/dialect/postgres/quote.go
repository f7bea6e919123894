package postgres

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/dialect"
)

var plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

var reserved = dialect.Words(`
	all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate
	collation column concurrently constraint create cross current_catalog current_date current_role
	current_schema current_time current_timestamp current_user default deferrable desc distinct do else end
	except exclude false fetch for foreign freeze from full grant group having ilike in initially inner
	intersect into is isnull join lateral leading left like limit localtime localtimestamp natural not notnull
	null offset on only or order outer overlaps placing primary references returning right select session_user
	similar some symmetric system_user table tablesample then to trailing true union unique user using
	variadic verbose when where window with`)

// quote keeps a name on one line, by writing its control characters as Unicode escapes.
func quote(name string) string {
	if plainName.MatchString(name) && !reserved[name] {
		return name
	}

	name = strings.ReplaceAll(name, `"`, `""`)
	if !strings.ContainsFunc(name, unicode.IsControl) {
		return `"` + name + `"`
	}

	var escaped strings.Builder
	for _, r := range name {
		if unicode.IsControl(r) || r == '\\' {
			fmt.Fprintf(&escaped, `\%04X`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return `U&"` + escaped.String() + `"`
}

var backslashEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)

// literal writes a string that does not depend on standard_conforming_strings.
func literal(text string) string {
	escaped := backslashEscapes.Replace(text)
	quoted := "'" + strings.ReplaceAll(escaped, "'", "''") + "'"
	if escaped != text {
		return "E" + quoted
	}
	return quoted
}
