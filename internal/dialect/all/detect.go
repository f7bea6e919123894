package all

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	commentOrText = regexp.MustCompile(`(?s)--[^\r\n]*|/\*[^!].*?\*/|'[^'\r\n]*'`)
	spaces        = regexp.MustCompile(`[ \t\r\n]+`)
	tight         = strings.NewReplacer(" (", "(", " = ", "=", " =", "=", "= ", "=")
)

// Detect names the engine that a script was written for. It returns the
// engines that fit equally well: one if the text can tell, none if it gives no hint.
func Detect(head string) []schema.Engine {
	upper := strings.ToUpper(head)
	code := tight.Replace(spaces.ReplaceAllString(commentOrText.ReplaceAllString(upper, " "), " "))
	var best []*dialect.Dialect
	bestScore := 0
	for _, d := range All {
		score := 0
		for _, marker := range d.Markers {
			// A marker that starts like a comment is a dump's own heading.
			if heading, ok := strings.CutPrefix(marker, "-- "); ok && strings.Contains(upper[:min(len(upper), 1024)], heading) {
				score += 20
			} else if strong, ok := strings.CutPrefix(marker, "!"); ok && hasMarker(code, strong) {
				score += 10
			} else if hasMarker(code, marker) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		// Of two kin that fit equally, the first is the usual one.
		if score == bestScore && score > 0 && !slices.ContainsFunc(best, func(b *dialect.Dialect) bool { return b.Kin == d.Kin }) {
			best = append(best, d)
		}
	}
	var found []schema.Engine
	for _, d := range best {
		found = append(found, d.Engine)
	}
	return found
}

// hasMarker finds a marker that is not a column's name, nor a part of a longer word.
func hasMarker(code, marker string) bool {
	inWord := func(c byte) bool { return c == '_' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' }
	for from := 0; ; {
		at := strings.Index(code[from:], marker)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(marker)
		before := strings.TrimRight(code[:start], " \"`")
		isName := inWord(marker[len(marker)-1]) && !strings.ContainsAny(marker, " =") && (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ","))
		if !isName && (start == 0 || !inWord(code[start-1]) || !inWord(marker[0])) && (end == len(code) || !inWord(code[end]) || !inWord(marker[len(marker)-1])) {
			return true
		}
		from = end
	}
}
