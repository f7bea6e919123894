// Package configfile helps a product to decode its files, and to word the errors.
// Such files hold passwords, so no error here repeats their text or wraps a decoder's.
package configfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/option"
)

// Format is a file's syntax.
type Format string

// The formats.
const (
	JSON       Format = "JSON"
	YAML       Format = "YAML"
	Properties Format = "properties"
)

var (
	lineNumber  = regexp.MustCompile(`(?i)line (\d+)`)
	blankLine   = regexp.MustCompile(`(?m)^[ \t]+$`)
	tabIndented = regexp.MustCompile(`(?m)^ *\t`)
)

// CleanYAML removes the tabs on empty lines, which nobody can see and the format forbids.
func CleanYAML(text string) string { return blankLine.ReplaceAllString(text, "") }

// LineOf returns the line that a decoder's error names, or 0. The decoders of YAML and
// properties have no field for it.
func LineOf(err error) int {
	match := lineNumber.FindStringSubmatch(err.Error())
	if match == nil {
		return 0
	}
	line, err := strconv.Atoi(match[1])
	if err != nil {
		return 0
	}
	return line
}

// Invalid is the error for a file that a decoder refused at a line, which is 0 if unknown.
// What is what it should have been, as in "a connector's configuration".
func Invalid(file pipeline.File, line int, what string, format Format) error {
	where := file.Name
	if line > 0 {
		where += ":" + strconv.Itoa(line)
	}
	return fmt.Errorf("%s: this is not %s in valid %s; %s", where, what, format, advice(file, format))
}

func advice(file pipeline.File, format Format) string {
	switch {
	case format != YAML:
		return "correct it there"
	case tabIndented.MatchString(CleanYAML(file.Text)):
		return "indent it with spaces, not tabs"
	default:
		return "check the indentation, and quote a value that starts with * or has a colon"
	}
}

// Locate says where a faulty setting came from: a file or, if that is "", the caller's own settings.
func Locate(file string, err error) error {
	if file == "" {
		return option.Errorf("%s: %w", option.Settings, err)
	}
	return fmt.Errorf("%s: %w", file, err)
}

// LineOfJSON returns the line of a text that a decoder's error is about, or 0.
func LineOfJSON(text string, err error) int {
	var offset int64
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		offset = syntax.Offset
	} else if mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); isMistyped {
		offset = mistyped.Offset
	} else {
		return 0
	}
	return strings.Count(text[:min(int(offset), len(text))], "\n") + 1
}
