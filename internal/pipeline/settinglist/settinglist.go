// Package settinglist holds a product's settings against a list of them, so that none is passed over.
//
// A list is text. Names stand under one of three headings, with white space between them, and a *
// in a name stands for anything. A # starts a remark.
//
//	[judged]      the code reads it, and says what it does
//	[no bearing]  it does not change which rows and values arrive
//	[not judged]  it may, and driftcheck cannot tell; it is reported like a name that no heading has
package settinglist

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// List is the settings of one part of a product.
type List struct {
	// standings is by the name in lower case.
	standings map[string]standing
	// patterns are tried in order, for the names that it lacks.
	patterns []pattern
}

type pattern struct {
	names    *regexp.Regexp
	standing standing
}

// standing is the heading that a setting stands under.
type standing uint8

const (
	unlisted standing = iota
	judged
	noBearing
	notJudged
)

var headings = map[string]standing{"[judged]": judged, "[no bearing]": noBearing, "[not judged]": notJudged}

// Parse reads lists that are part of the program into one. It does so on first use.
func Parse(texts ...string) func() *List {
	return sync.OnceValue(func() *List {
		list := &List{standings: map[string]standing{}}
		for _, text := range texts {
			list.add(text)
		}
		return list
	})
}

func (l *List) add(text string) {
	current := unlisted
	for line := range strings.Lines(strings.ToLower(text)) {
		line, _, _ = strings.Cut(line, "#")
		if underHeading, isHeading := headings[strings.TrimSpace(line)]; isHeading {
			current = underHeading
			continue
		}
		for name := range strings.FieldsSeq(line) {
			if !strings.Contains(name, "*") {
				l.standings[name] = current
				continue
			}
			expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$"
			l.patterns = append(l.patterns, pattern{names: regexp.MustCompile(expression), standing: current})
		}
	}
}

func (l *List) find(name string) standing {
	name = strings.ToLower(name)
	if found := l.standings[name]; found != unlisted {
		return found
	}
	for _, p := range l.patterns {
		if p.names.MatchString(name) {
			return p.standing
		}
	}
	return unlisted
}

// Lists reports whether a setting stands under any heading.
func (l *List) Lists(name string) bool { return l.find(name) != unlisted }

// IsJudged reports whether a setting stands under [judged].
func (l *List) IsJudged(name string) bool { return l.find(name) == judged }

// Unknown is a setting that has to be reported.
type Unknown struct {
	Name string
	// IsListed is set for one that the product has, and that is not judged.
	IsListed bool
	// Hint suggests a name with a like spelling, as in " (did you mean x?)". It may be "".
	Hint string
}

// Unknown returns, in order, the settings that are neither judged nor without bearing. The prefix is put before their names.
func (l *List) Unknown(prefix string, settings pipeline.Settings) []Unknown {
	if l == nil { // a part that has no list is not judged
		return nil
	}
	var unknown []Unknown
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		switch l.find(name) {
		case judged, noBearing:
		case notJudged:
			unknown = append(unknown, Unknown{Name: prefix + name, IsListed: true})
		default:
			unknown = append(unknown, Unknown{Name: prefix + name, Hint: l.hint(name)})
		}
	}
	return unknown
}

func (l *List) hint(name string) string {
	nearest := suggest.Nearest(name, slices.Sorted(maps.Keys(l.standings)))
	if nearest == "" {
		return ""
	}
	return " (did you mean " + nearest + "?)"
}

// Report makes the one problem of a file's unknown settings. It names no value, since those can be passwords.
func Report(unknown []Unknown, where schema.Location) []pipeline.Problem {
	if len(unknown) == 0 {
		return nil
	}
	var names, hinted []string
	for _, setting := range unknown {
		names = append(names, setting.Name)
		hinted = append(hinted, setting.Name+setting.Hint)
	}
	return []pipeline.Problem{{
		Kind:     pipeline.UnknownSetting,
		Doubtful: true,
		Source:   strings.Join(names, ", "),
		Message:  "driftcheck cannot tell what this does to the rows that arrive: " + strings.Join(hinted, ", ") + ".",
		Location: where,
		Fix:      pipeline.Tell("check the spelling and the effect of %s", strings.Join(names, ", ")),
	}}
}
