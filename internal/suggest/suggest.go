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
		if distance := levenshtein.ComputeDistance(lower, strings.ToLower(name)); distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %s?", best)
}
