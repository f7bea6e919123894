package baseline

import (
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

var opensValue = regexp.MustCompile(`=\s*("""|'''|\[|\{)`)

// statements splits valid TOML into lines, but keeps a value of several lines
// whole, so that nothing in it is taken for a key, a comment or an entry.
func statements(text string) (all []string) {
	pending := ""
	for line := range strings.Lines(text) {
		if pending == "" && !opensValue.MatchString(line) {
			all = append(all, line)
			continue
		}
		pending += line
		if _, err := toml.Decode(pending, &struct{}{}); err == nil {
			all, pending = append(all, pending), ""
		}
	}
	if pending != "" {
		all = append(all, pending)
	}
	return all
}
