package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Settings are a product's settings by their names in lower case.
type Settings map[string]string

// Choice returns a setting that must be one of some values, in lower case.
// The first value is the default; "" there lets the caller see that none was given.
func (s Settings) Choice(key string, allowed ...string) (string, error) {
	given := cmp.Or(s[key], allowed[0])
	chosen := strings.ToLower(strings.TrimSpace(given))
	if slices.Contains(allowed, chosen) {
		return chosen, nil
	}

	if allowed[0] == "" {
		allowed = allowed[1:]
	}
	return "", fmt.Errorf("%s cannot be %.40q; use %s", key, chosen, strings.Join(allowed, ", "))
}

// Is reports whether a setting has a value, in any letter case.
func (s Settings) Is(key, value string) bool {
	return strings.EqualFold(strings.TrimSpace(s[key]), value)
}

// Has reports whether any of the settings has a value.
func (s Settings) Has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return strings.TrimSpace(s[key]) != "" })
}

// Under returns the settings that start with a prefix, without it.
func (s Settings) Under(prefix string) Settings {
	found := Settings{}
	for key, text := range s {
		if name, hasPrefix := strings.CutPrefix(key, prefix); hasPrefix {
			found[name] = text
		}
	}
	return found
}

// Items cuts a setting at its commas. Unlike List, it keeps the letter case.
func (s Settings) Items(key string) []string {
	var items []string
	for item := range strings.SplitSeq(s[key], ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Switch returns a setting that is on or off, and off by default.
func (s Settings) Switch(key string) (bool, error) {
	chosen, err := s.Choice(key, "false", "true", "off", "on")
	return chosen == "true" || chosen == "on", err
}

// List returns the Words of a setting.
func (s Settings) List(key string) []string { return LowerWords(s[key]) }

// LowerWords cuts a text at its commas and spaces, and puts it in lower case.
func LowerWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' })
}

// SplitList cuts a list of patterns or expressions at the commas that stand outside
// brackets and quotes. It drops empty items.
func SplitList(text string) []string {
	var items []string
	add := func(item string) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}

	var start, depth int
	quoted := false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '\\':
			i++ // the next byte is escaped
		case char == '\'':
			quoted = !quoted
		case quoted:
		case char == ',' && depth <= 0:
			add(text[start:i])
			start = i + 1
		case strings.IndexByte("([{", char) >= 0:
			depth++
		case strings.IndexByte(")]}", char) >= 0:
			depth--
		}
	}
	add(text[start:])
	return items
}
