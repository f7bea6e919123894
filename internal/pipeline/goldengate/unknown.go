package goldengate

import (
	_ "embed" // for the list
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
)

//go:embed parameters.txt
var parametersText string

var parameterList = settinglist.Parse(parametersText)

// keywordForm is that of a word which may be repeated in a message. Any other may be a piece of a password.
var keywordForm = regexp.MustCompile(`^[A-Z][A-Z_]{2,39}$`)

// checkKnown notes a parameter, or with a parent its option, that is neither judged nor without bearing.
func (p *parser) checkKnown(parent string, keyword token) {
	name := strings.TrimPrefix(parent+"."+keyword.upper(), ".")
	for _, found := range parameterList().Unknown("", pipeline.Settings{name: ""}) {
		found.Name = keyword.upper()
		found.Hint = strings.Replace(found.Hint, "mean map.", "mean ", 1)
		if !found.IsListed && (p.followsSecret || !keywordForm.MatchString(found.Name)) {
			found = settinglist.Unknown{Name: fmt.Sprintf(factUnreadLine, keyword.at.Line)}
		}
		if len(p.process.unknown) == 0 {
			p.process.firstUnknown = keyword.at
		}
		if !slices.Contains(p.process.unknown, found) {
			p.process.unknown = append(p.process.unknown, found)
		}
	}
}

// checkOptions is checkKnown for a parameter that has too many options to list. Only those that may matter are.
func (p *parser) checkOptions(keyword token, arguments []token) {
	for _, option := range arguments {
		if parameterList().Lists(keyword.upper() + "." + option.upper()) {
			p.checkKnown(keyword.upper(), option)
		}
	}
}

// awaitsSecret reports whether a parameter's line ends where a password or a key should follow.
func awaitsSecret(parameter []token) bool {
	last := parameter[len(parameter)-1].upper()
	return strings.HasSuffix(last, "PASSWORD") || strings.HasSuffix(last, "KEY")
}
