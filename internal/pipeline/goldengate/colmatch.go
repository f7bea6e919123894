package goldengate

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// columnMatch is one COLMATCH: a pair of names, or a prefix or a suffix to ignore.
type columnMatch struct {
	source, target string
	// prefix and suffix are in upper case.
	prefix, suffix string
}

// addColumnMatch reads "NAMES target = source", "PREFIX p" or "SUFFIX s" into a new list. RESET gives an empty one.
func addColumnMatch(matches []columnMatch, arguments []token) []columnMatch {
	var match columnMatch
	switch {
	case len(arguments) > 3 && arguments[0].is("NAMES"):
		match.target = unquote(arguments[1].text)
		match.source = unquote(arguments[3].text)
	case len(arguments) > 1 && arguments[0].is("PREFIX"):
		match.prefix = arguments[1].upper()
	case len(arguments) > 1 && arguments[0].is("SUFFIX"):
		match.suffix = arguments[1].upper()
	default:
		return nil
	}
	return append(slices.Clip(matches), match)
}

// matchColumn gives the target's name for a source column under COLMATCH. An affix can be on either side.
func matchColumn(matches []columnMatch, target *schema.Table, sourceColumn string) string {
	for _, match := range matches {
		if strings.EqualFold(match.source, sourceColumn) {
			return match.target
		}
	}

	stem := trimAffixes(matches, sourceColumn)
	for i := range target.Columns {
		if name := target.Columns[i].Name; trimAffixes(matches, name) == stem {
			return name
		}
	}
	return sourceColumn
}

func trimAffixes(matches []columnMatch, name string) string {
	name = strings.ToUpper(name)
	for _, match := range matches {
		name = strings.TrimPrefix(name, match.prefix)
		name = strings.TrimSuffix(name, match.suffix)
	}
	return name
}
