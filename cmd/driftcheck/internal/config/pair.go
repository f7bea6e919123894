package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Pair is a [pair.NAME]: a source, perhaps a target, and settings that win over the file's.
type Pair struct {
	Settings Settings

	source string
	target string
}

// Sides says what a run reads. Each side is a database's name or a location, for [Config.Source].
type Sides struct {
	Source string
	Target string
	// HasTarget tells a run with no target from one whose target is a variable that is empty, which is a mistake.
	HasTarget bool
}

// PairNames returns the names of the pairs, sorted.
func (c *Config) PairNames() []string { return slices.Sorted(maps.Keys(c.Pairs)) }

// SelectPairs returns the sorted names that match one of the globs, or all names if there is no glob.
func (c *Config) SelectPairs(patterns []string) ([]string, error) {
	all := c.PairNames()
	if len(all) == 0 {
		return nil, fmt.Errorf("give what to read, as in `driftcheck compare SRC TGT`, or name pairs in %s; "+
			"`driftcheck init` writes one", FileName)
	}
	if len(patterns) == 0 {
		return all, nil
	}

	var selected []string
	for _, pattern := range patterns {
		matches := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !glob.Match(pattern, name) })
		if len(matches) == 0 {
			return nil, fmt.Errorf("%s has no pair %s (it has %s)%s", c.Path, pattern, strings.Join(all, ", "), suggest.Hint(pattern, all))
		}
		selected = append(selected, matches...)
	}
	slices.Sort(selected)
	return slices.Compact(selected), nil
}

// PairSides resolves the source of a pair, and its target if it has one that is wanted.
func (c *Config) PairSides(name string, wantTarget bool) (Sides, error) {
	pair := c.Pairs[name]
	key := "pair." + name

	source, err := c.resolveSide(key, pair.source)
	if err != nil {
		return Sides{}, err
	}
	if !wantTarget || pair.target == "" {
		return Sides{Source: source}, nil
	}

	target, err := c.resolveSide(key, pair.target)
	if err != nil {
		return Sides{}, err
	}
	return Sides{Source: source, Target: target, HasTarget: true}, nil
}

// resolveSide leaves a name as it is, even a mistyped one, for Source to look up or explain.
func (c *Config) resolveSide(key, side string) (string, error) {
	_, isName := c.databases[side]
	isMistypedName := looksLikeName(side) && !variable.MatchString(side) && !exists(c.resolve(side))
	if isName || isMistypedName {
		return side, nil
	}
	return c.resolveLocation(key, side)
}
