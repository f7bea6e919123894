// Package glob matches names against patterns with * and ?.
package glob

import (
	"strings"
	"sync"

	"github.com/gobwas/glob"
)

// Match reports whether the whole name matches. A backslash makes the next
// character literal. Unlike path.Match, no other character is special, since
// any can occur in a quoted name.
func Match(pattern, name string) bool {
	if !IsPattern(pattern) {
		return pattern == name
	}
	return cached(pattern)(name)
}

// IsPattern reports whether the text is more than a plain name.
func IsPattern(text string) bool { return strings.ContainsAny(text, `*?\`) }

// matcher is a compiled pattern.
type matcher func(name string) bool

// matchers holds each pattern that Match has seen, since one is tried on thousands of names.
var matchers sync.Map

func cached(pattern string) matcher {
	if match, seen := matchers.Load(pattern); seen {
		return match.(matcher)
	}
	match := compile(pattern)
	matchers.Store(pattern, match)
	return match
}

// quoteSpecials takes away the library's classes and alternatives, and passes over what is quoted already.
var quoteSpecials = strings.NewReplacer(
	`\\`, `\\`,
	`\[`, `\[`, `[`, `\[`,
	`\]`, `\]`, `]`, `\]`,
	`\{`, `\{`, `{`, `\{`,
	`\}`, `\}`, `}`, `\}`,
)

func compile(pattern string) matcher {
	compiled, err := glob.Compile(quoteSpecials.Replace(pattern))
	if err != nil {
		// It ends in a lone backslash, or is not UTF-8.
		return func(string) bool { return false }
	}
	return compiled.Match
}
