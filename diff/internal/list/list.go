// Package list compares and words lists of names, such as a key's columns.
package list

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/digest"
)

const (
	// mostNamed is the longest list that Few gives whole.
	mostNamed = 6
	// mostScanned is the longest list that is searched faster than a set is built.
	mostScanned = 32
)

// Few names the first few of a list, and counts the rest.
func Few(names []string) string {
	switch {
	case len(names) == 0, len(names) == 1 && names[0] == "":
		return "none that is named"
	case len(names) > mostNamed:
		named := names[:mostNamed-1]
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), len(names)-len(named))
	}
	return strings.Join(names, ", ")
}

// InParens writes a list as SQL writes a key.
func InParens(names []string) string {
	return "(" + strings.Join(names, ", ") + ")"
}

// Order words an order briefly, yet so that another order reads differently. Fingerprints hash the result.
func Order(names []string) string {
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%d columns, order %.6s", len(names), digest.Strings(names...))
}

// HasFold reports whether a list has a name, ignoring case.
func HasFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// Without returns the names that others lacks.
func Without(names, others []string) []string {
	has := func(name string) bool { return slices.Contains(others, name) }
	if len(others) > mostScanned {
		set := make(map[string]bool, len(others))
		for _, name := range others {
			set[name] = true
		}
		has = func(name string) bool { return set[name] }
	}

	var rest []string
	for _, name := range names {
		if !has(name) {
			rest = append(rest, name)
		}
	}
	return rest
}

// HasAll reports whether a list has each of the wanted names.
func HasAll(names, wanted []string) bool {
	return len(Without(wanted, names)) == 0
}

// SameSet reports whether two lists have the same names, in any order.
func SameSet(a, b []string) bool {
	return len(a) == len(b) && HasAll(b, a)
}

// InOrder returns the longest increasing subsequence of some positions.
// Those are the columns that can stay where they are while the others move.
func InOrder(positions []int) map[int]bool {
	// tails[n] is the index at which the best subsequence of length n+1 ends.
	var tails []int
	previous := make([]int, len(positions))
	for i, position := range positions {
		length := sort.Search(len(tails), func(n int) bool { return positions[tails[n]] >= position })
		previous[i] = -1
		if length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		} else {
			tails[length] = i
		}
	}

	stays := map[int]bool{}
	if len(tails) == 0 {
		return stays
	}
	for at := tails[len(tails)-1]; at >= 0; at = previous[at] {
		stays[positions[at]] = true
	}
	return stays
}
