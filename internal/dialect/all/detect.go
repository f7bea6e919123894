package all

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// What each kind of marker adds to an engine's score. A marker counts once, however often it occurs.
const (
	headingPoints = 20
	strongPoints  = 10
	weakPoints    = 1
)

// headingBytes is how far into a script a dump tool's heading is looked for.
const headingBytes = 1024

var (
	// commentOrString spares /*! ... */, which is code.
	commentOrString  = regexp.MustCompile(`(?s)--[^\r\n]*|/\*[^!].*?\*/|'[^'\r\n]*'`)
	whiteSpace       = regexp.MustCompile(`[ \t\r\n]+`)
	closePunctuation = strings.NewReplacer(" (", "(", " = ", "=", " =", "=", "= ", "=")
)

// Detect names the engine that a script was written for, from the start of its text.
// It returns the engines that fit equally well: one if the text can tell, none if it gives no hint.
func Detect(head string) []schema.Engine {
	script := newSample(head)
	scores := make([]int, len(All))
	for i, d := range All {
		scores[i] = script.score(d.Markers)
	}

	best := slices.Max(scores)
	if best == 0 {
		return script.notRuledOut()
	}

	// Where several engines of one family fit, the first in the list is the usual one.
	var engines []schema.Engine
	familyTaken := map[schema.Engine]bool{}
	for i, d := range All {
		if scores[i] == best && !familyTaken[d.Family] {
			familyTaken[d.Family] = true
			engines = append(engines, d.Engine)
		}
	}
	return engines
}

// sample is the start of a script, in the spelling that markers have.
type sample struct {
	// top keeps its comments.
	top string
	// code has neither comments nor strings.
	code string
}

func newSample(text string) sample {
	upper := strings.ToUpper(text)
	code := commentOrString.ReplaceAllString(upper, " ")
	code = whiteSpace.ReplaceAllString(code, " ")
	return sample{
		top:  upper[:min(len(upper), headingBytes)],
		code: closePunctuation.Replace(code),
	}
}

// notRuledOut returns the engines that would take the script, or nil if all would.
func (s sample) notRuledOut() []schema.Engine {
	var engines []schema.Engine
	for _, d := range All {
		if !slices.ContainsFunc(d.Markers.Foreign, s.has) {
			engines = append(engines, d.Engine)
		}
	}
	if len(engines) == len(All) {
		return nil
	}
	return engines
}

func (s sample) score(markers dialect.Markers) int {
	score := 0
	for _, heading := range markers.Headings {
		if strings.Contains(s.top, heading) {
			score += headingPoints
		}
	}
	for _, marker := range markers.Strong {
		if s.has(marker) {
			score += strongPoints
		}
	}
	for _, marker := range markers.Weak {
		if s.has(marker) {
			score += weakPoints
		}
	}
	return score
}

// has finds a marker that is neither a column's name nor a part of a longer word.
func (s sample) has(marker string) bool {
	searched := 0
	for {
		offset := strings.Index(s.code[searched:], marker)
		if offset < 0 {
			return false
		}

		start := searched + offset
		end := start + len(marker)
		before := s.code[:start]
		after := s.code[end:]
		insideWord := runTogether(before, marker) || runTogether(marker, after)
		if !insideWord && !namesColumn(before, marker) {
			return true
		}
		searched = end
	}
}

// runTogether reports whether a word carries on from the end of left into right.
func runTogether(left, right string) bool {
	if left == "" || right == "" {
		return false
	}
	return isWordByte(left[len(left)-1]) && isWordByte(right[0])
}

// namesColumn reports whether a marker is a single word at the start of a list's item.
func namesColumn(before, marker string) bool {
	isOneWord := isWordByte(marker[len(marker)-1]) && !strings.ContainsAny(marker, " =")
	before = strings.TrimRight(before, " \"`")
	startsItem := strings.HasSuffix(before, "(") || strings.HasSuffix(before, ",")
	return isOneWord && startsItem
}

func isWordByte(c byte) bool {
	isLetter := c >= 'A' && c <= 'Z'
	isDigit := c >= '0' && c <= '9'
	return isLetter || isDigit || c == '_'
}
