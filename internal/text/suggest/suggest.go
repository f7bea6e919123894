// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns "; did you mean X?" for the nearest known name, or "" if none is near.
func Hint(typed string, known []string) string {
	nearest := Nearest(typed, known)
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %s?", nearest)
}

// Nearest returns the nearest known name, or "" if none is near.
func Nearest(typed string, known []string) string {
	nearest := ""
	limit := mostEdits(typed)
	lower := strings.ToLower(typed)
	for _, name := range known {
		// The lengths alone rule out most of a long list, at no cost.
		if max(len(name)-len(typed), len(typed)-len(name)) > limit {
			continue
		}
		if edits := distance(lower, strings.ToLower(name)); edits <= limit {
			nearest = name
			limit = edits - 1 // a later name has to be nearer
		}
	}
	return nearest
}

// mostEdits allows two slips and one more for each ten letters, but never more than half of the name.
func mostEdits(typed string) int { return min(2+len(typed)/10, len(typed)/2) }

// distance counts the edits between two names. Two neighbours that changed places are one.
func distance(a, b string) int {
	if isTransposition(a, b) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func isTransposition(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			swapped := a[i] == b[i+1] && a[i+1] == b[i]
			return swapped && a[i+2:] == b[i+2:]
		}
	}
	return false
}
