// Package tomlfile decodes TOML with errors that never repeat a line, which could hold a password.
package tomlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

var quoted = regexp.MustCompile(`(?s)["'].*["']`)

// Decode reads the text of the named file.
func Decode[T any](name, text string, into *T) (toml.MetaData, error) {
	meta, err := toml.Decode(text, into)
	if failure, ok := errors.AsType[toml.ParseError](err); ok {
		return meta, fmt.Errorf("%s:%d: not valid TOML: %s", name, failure.Position.Line, quoted.ReplaceAllString(failure.Message, "something else"))
	} else if err != nil {
		return meta, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return meta, nil
}
