// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns "; did you mean X?" for the nearest known name, or "" if none is near.
func Hint(typed string, known []string) string {
	best, bestDistance := "", min(len(typed)/2, 2+len(typed)/10)+1
	lower := strings.ToLower(typed)
	for _, name := range known {
		if gap := len(name) - len(typed); gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if distance := slips(lower, strings.ToLower(name)); distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %s?", best)
}

// slips counts the edits between two names. Two neighbours that changed places are one.
func slips(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] && a[i] == b[i+1] && a[i+1] == b[i] && a[:i] == b[:i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
