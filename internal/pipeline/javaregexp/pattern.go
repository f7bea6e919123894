// Package javaregexp matches names against Java's regular expressions, as Kafka Connect and
// Flink do: against the whole name and, for the names of tables, ignoring case.
//
// Go's regexp lacks look-around, so patterns are translated for regexp2, which follows .NET.
// Most items of a real list are plain names, though, and do without it. With 1,000 of them
// against 10,000 tables, regexp2 is a thousand times slower than a look-up of shop.orders, and
// ten times slower than a comparison letter by letter with shop.orders.id.
package javaregexp

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
)

// matchLimit is how long one match may take. Java patterns can backtrack for ever.
const matchLimit = 250 * time.Millisecond

// form is how a pattern is matched.
type form uint8

const (
	// exact is a name whose dots are escaped, or whose one bare dot separates its two parts.
	exact form = iota
	// dotted is a name with further bare dots, any of which may be meant as a wildcard.
	dotted
	// general is any other pattern.
	general
)

// Pattern is one regular expression.
type Pattern struct {
	text    string
	form    form
	literal string
	regexp  *regexp2.Regexp
	// timeout is set once a match has run out of time; the pattern then matches nothing.
	timeout error
}

var plainName = regexp.MustCompile(`^(\w|\\?\.|\\\$|-)+$`)

// Compile reads a Java pattern.
func Compile(text string) (*Pattern, error) {
	if plainName.MatchString(text) {
		return &Pattern{text: text, form: formOfName(text), literal: strings.ReplaceAll(text, `\`, "")}, nil
	}

	return compileGeneral(text, regexp2.IgnoreCase)
}

// CompileExact reads a Java pattern that minds the letter case, as those of topics do.
func CompileExact(text string) (*Pattern, error) {
	return compileGeneral(text, regexp2.None)
}

func compileGeneral(text string, options regexp2.RegexOptions) (*Pattern, error) {
	compiled, err := regexp2.Compile(`^(?:`+toDotNet(text)+`)\z`, options)
	if err != nil {
		// The library's error would show the translation, which the user never wrote.
		return nil, fmt.Errorf("%.80q is not a valid pattern", text)
	}
	compiled.MatchTimeout = matchLimit
	return &Pattern{text: text, form: general, regexp: compiled}, nil
}

// Err returns the error of a match that has run out of time.
func (p *Pattern) Err() error { return p.timeout }

func formOfName(text string) form {
	dots := strings.Count(text, ".")
	allEscaped := dots == strings.Count(text, `\.`)
	onlySeparates := dots == 1 && !strings.HasPrefix(text, ".") && !strings.HasSuffix(text, ".")
	if allEscaped || onlySeparates {
		return exact
	}
	return dotted
}

var (
	quotation  = regexp.MustCompile(`\\Q(.*?)(\\E|$)`)
	possessive = regexp.MustCompile(`([^\\][*+?])\+`)
	escapes    = strings.NewReplacer(
		`\p{Alpha}`, "[a-zA-Z]",
		`\p{Digit}`, "[0-9]",
		`\p{Alnum}`, "[a-zA-Z0-9]",
		`\p{Lower}`, "[a-z]",
		`\p{Upper}`, "[A-Z]",
		`\_`, "_",
	)
)

// toDotNet rewrites what only Java has: \Q...\E, the POSIX classes and possessive quantifiers.
func toDotNet(java string) string {
	text := quotation.ReplaceAllStringFunc(java, func(quoted string) string {
		return regexp2.Escape(quotation.FindStringSubmatch(quoted)[1])
	})
	return possessive.ReplaceAllString(escapes.Replace(text), "$1")
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.text }

// Literal returns the name that the pattern spells if every dot is taken for a dot, or "" if it is no plain name.
func (p *Pattern) Literal() string { return p.literal }

// IsExact reports whether the pattern matches only its Literal.
func (p *Pattern) IsExact() bool { return p.form == exact }

// Match reports whether the pattern matches the whole name.
func (p *Pattern) Match(name string) bool {
	switch {
	case p.form == exact:
		return strings.EqualFold(p.literal, name)
	case p.form == dotted:
		return matchDotted(p.text, name)
	case p.timeout != nil:
		return false
	}

	matched, err := p.regexp.MatchString(name)
	if err != nil {
		p.timeout = fmt.Errorf("the pattern %.80q takes longer than the limit of %s; simplify it", p.text, matchLimit)
	}
	return matched
}

// matchDotted matches a plain name, which is ASCII, taking each bare dot for any character.
func matchDotted(pattern, name string) bool {
	for _, got := range name {
		rest, escaped := strings.CutPrefix(pattern, `\`)
		if rest == "" {
			return false
		}

		want := rune(rest[0])
		isWildcard := want == '.' && !escaped
		if !isWildcard && unicode.ToLower(got) != unicode.ToLower(want) {
			return false
		}
		pattern = rest[1:]
	}
	return pattern == ""
}

var groupReference = regexp.MustCompile(`\$(\d)`)

// Expand fills a template's $1 with what the pattern captures from a name that it matches.
func (p *Pattern) Expand(name, template string) string {
	if p.form != general {
		return template
	}

	// In .NET, $12 would be the twelfth group even where there is none.
	braced := groupReference.ReplaceAllString(template, "$${$1}")
	const fromStart, once = -1, 1
	expanded, err := p.regexp.Replace(name, braced, fromStart, once)
	if err != nil {
		return template
	}
	return expanded
}
