package javaregexp

import (
	"slices"
	"strings"
)

// List is a list of patterns. Its zero value is empty.
type List struct {
	patterns []*Pattern
	// literals holds the plain names in lower case.
	literals map[string]bool
	// inexact holds the patterns that have to be tried one by one.
	inexact []*Pattern
}

// Split cuts a list of patterns as Debezium and Flink CDC do: at each comma, even in brackets, unless a
// backslash comes before it.
func Split(text string) []string {
	const escapedComma = "\x00"
	var items []string
	for item := range strings.SplitSeq(strings.ReplaceAll(text, `\,`, escapedComma), ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, strings.ReplaceAll(item, escapedComma, ","))
		}
	}
	return items
}

// CompileList reads Java patterns.
func CompileList(items []string) (List, error) {
	list := List{literals: map[string]bool{}}
	for _, item := range items {
		pattern, err := Compile(item)
		if err != nil {
			return List{}, err
		}

		list.patterns = append(list.patterns, pattern)
		if pattern.literal != "" {
			list.literals[strings.ToLower(pattern.literal)] = true
		}
		if !pattern.IsExact() {
			list.inexact = append(list.inexact, pattern)
		}
	}
	return list, nil
}

// Patterns returns the patterns in their order.
func (l List) Patterns() []*Pattern { return l.patterns }

// IsEmpty reports whether the list has no pattern.
func (l List) IsEmpty() bool { return len(l.patterns) == 0 }

// Match reports whether a pattern matches one of the names.
func (l List) Match(names ...string) bool {
	for _, name := range names {
		if l.literals[strings.ToLower(name)] {
			return true
		}
		for _, pattern := range l.inexact {
			if pattern.Match(name) {
				return true
			}
		}
	}
	return false
}

// HasLiteral reports whether one of the names is listed as itself, not by a wildcard.
func (l List) HasLiteral(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return l.literals[strings.ToLower(name)] })
}

// TimedOut returns the error of the first pattern that has run out of time.
func TimedOut(lists ...List) error {
	for _, list := range lists {
		for _, pattern := range list.inexact {
			if pattern.timeout != nil {
				return pattern.timeout
			}
		}
	}
	return nil
}
