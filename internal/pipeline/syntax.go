package pipeline

import (
	"fmt"
	"regexp"
)

var (
	lineNumber  = regexp.MustCompile(`(?i)line (\d+)`)
	blankLine   = regexp.MustCompile(`(?m)^[ \t]+$`)
	tabIndented = regexp.MustCompile(`(?m)^ *\t`)
)

// YAML returns the text without the tabs on empty lines, which nobody can see and the format forbids.
func (f File) YAML() string { return blankLine.ReplaceAllString(f.Text, "") }

// Invalid is the error for a file that a decoder refused. It never repeats the text, which holds passwords.
func (f File) Invalid(what, format string, err error) error {
	where, advice := f.Name, "correct it there"
	if line := lineNumber.FindStringSubmatch(err.Error()); line != nil {
		where += ":" + line[1]
	}
	if format == "YAML" && tabIndented.MatchString(f.YAML()) {
		advice = "indent it with spaces, not tabs"
	} else if format == "YAML" {
		advice = "check the indentation, and quote a value that starts with * or has a colon"
	}
	return fmt.Errorf("%s: this is not %s in valid %s; %s", where, what, format, advice)
}
