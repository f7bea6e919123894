// Package tomlfile decodes TOML with errors that never repeat a line, which could hold a password.
package tomlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

const maxDepth = 1000

var (
	quoted = regexp.MustCompile(`(?s)["'].*["']`)
	prose  = regexp.MustCompile(`"(\\.|[^"\\])*"|'[^']*'|#.*`)
)

// checkDepth guards the decoder, whose memory grows with the square of the depth.
func checkDepth(name, text string) error {
	depth, number := 0, 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxDepth || strings.ContainsAny(line, "{}[]") {
			line = prose.ReplaceAllString(line, "")
			opened := depth + strings.Count(line, "{") + strings.Count(line, "[")
			if opened+strings.Count(line, ".") > maxDepth {
				return fmt.Errorf("%s:%d: it is nested deeper than the limit of %d", name, number, maxDepth)
			}
			depth = max(opened-strings.Count(line, "}")-strings.Count(line, "]"), 0)
		}
	}
	return nil
}

// Decode reads the text of the named file.
func Decode[T any](name, text string, into *T) (toml.MetaData, error) {
	if err := checkDepth(name, text); err != nil {
		return toml.MetaData{}, err
	}
	meta, err := toml.Decode(text, into)
	if failure, ok := errors.AsType[toml.ParseError](err); ok {
		return meta, fmt.Errorf("%s:%d: not valid TOML: %s", name, failure.Position.Line, quoted.ReplaceAllString(failure.Message, "something else"))
	} else if err != nil {
		return meta, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return meta, nil
}
