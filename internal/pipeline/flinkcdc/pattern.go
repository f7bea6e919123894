package flinkcdc

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
)

// compileTables reads a list of table patterns.
func compileTables(text string) (javaregexp.List, error) {
	patterns := javaregexp.Split(text)
	for i, pattern := range patterns {
		patterns[i] = toJava(pattern)
	}
	return javaregexp.CompileList(patterns)
}

// compileRoute reads a route's source-table as newer releases do: as one pattern for a table's whole id.
func compileRoute(text string) (*javaregexp.Pattern, error) {
	swapsDots := strings.NewReplacer(`\.`, ".", ".", `\.`)
	return javaregexp.CompileExact(swapsDots.Replace(strings.Join(javaregexp.Split(text), "|")))
}

var repeatedSeparator = regexp.MustCompile(`(^|[^\\])\.[*+]`)

// hasBareWildcard reports whether a pattern has .* where Flink CDC needs \.*
func hasBareWildcard(pattern string) bool { return repeatedSeparator.MatchString(pattern) }

// toJava translates a table pattern, in which the dots are inverted: a bare dot
// separates the parts of a name, and \. is any character.
func toJava(pattern string) string {
	parts := splitPattern(pattern)

	// A third part is the database above PostgreSQL's schema.
	const schemaAndTable = 2
	if len(parts) > schemaAndTable {
		parts = parts[len(parts)-schemaAndTable:]
	}

	for i, part := range parts {
		// Left bare, an alternative would reach across the dot, and a lone dot would pass for a plain name.
		if strings.ContainsAny(part, "|.") {
			parts[i] = "(?:" + part + ")"
		}
	}
	return strings.Join(parts, `\.`)
}

// splitPattern returns the parts of a name, each as a Java pattern.
func splitPattern(pattern string) []string {
	var parts []string
	part := ""
	for pattern != "" {
		token := pattern[:1]
		if token == `\` && len(pattern) > 1 {
			token = pattern[:2]
		}
		pattern = pattern[len(token):]
		repeated := strings.HasPrefix(pattern, "*") || strings.HasPrefix(pattern, "+")

		switch {
		case token == `\.`:
			part += "."
		case token != ".":
			part += token
		case !repeated:
			parts = append(parts, part)
			part = ""
		case len(parts) == 0 && part != "":
			// In shop.* the dot both separates and is repeated.
			parts = append(parts, part)
			part = "."
		default:
			// A bare .* is reported, and then taken for what it was meant to be, as in shop.order_.*
			part += "."
		}
	}
	return append(parts, part)
}
