// Package tomlfile decodes TOML with errors that never repeat a line, which could hold a password.
package tomlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

const (
	maxDepth     = 1000
	noBreakSpace = "\u00a0"
)

// The patterns of what is not structure.
const (
	multiLineString = `(?s:"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5})`
	stringOrComment = `"(?:\\.|[^"\\])*"|'[^']*'|#.*`
)

var (
	quotedInMessage = regexp.MustCompile(`(?s)["'].*["']`)
	textOnALine     = regexp.MustCompile(stringOrComment)
	textOrSpace     = regexp.MustCompile(multiLineString + "|" + stringOrComment + "|" + noBreakSpace)
)

// Decode reads the text of the named file.
func Decode[T any](name, text string, into *T) (toml.MetaData, error) {
	if err := checkDepth(name, text); err != nil {
		return toml.MetaData{}, err
	}

	meta, err := toml.Decode(PlainSpaces(text), into)
	if err == nil {
		return meta, nil
	}

	// The decoder's error is not wrapped, since it holds the file's text.
	if failure, ok := errors.AsType[toml.ParseError](err); ok {
		problem := quotedInMessage.ReplaceAllString(failure.Message, "something else")
		return meta, fmt.Errorf("%s:%d: not valid TOML: %s", name, failure.Position.Line, problem)
	}
	return meta, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
}

// PlainSpaces turns the no-break spaces between keys and values into spaces. Text that is pasted
// from a wiki has them, and TOML forbids them there. Those in strings and comments stay.
func PlainSpaces(text string) string {
	if !strings.Contains(text, noBreakSpace) {
		return text
	}
	return textOrSpace.ReplaceAllStringFunc(text, func(match string) string {
		if match == noBreakSpace {
			return " "
		}
		return match
	})
}

// checkDepth guards the decoder, which has no limit of its own, and whose memory grows with the
// square of the depth. A file far below the limit on size would exhaust it.
func checkDepth(name, text string) error {
	depth := 0
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) <= maxDepth && !strings.ContainsAny(line, "{}[]") {
			continue
		}

		structure := textOnALine.ReplaceAllString(line, "")
		depth += strings.Count(structure, "{") + strings.Count(structure, "[")
		dottedKeys := strings.Count(structure, ".")
		if depth+dottedKeys > maxDepth {
			return fmt.Errorf("%s:%d: it is nested deeper than the limit of %d", name, number, maxDepth)
		}

		closed := strings.Count(structure, "}") + strings.Count(structure, "]")
		depth = max(depth-closed, 0)
	}
	return nil
}
