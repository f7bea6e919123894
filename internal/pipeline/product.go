package pipeline

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is a replication product.
type Product struct {
	Kind string
	// Recognise reports whether a file is this product's. It is nil for a product without files.
	Recognise func(f File) bool
	// Files names its files in the error for a file that no product recognises, after "give".
	Files string
	// Settings are the keys that can be set, in lower case.
	Settings []string
	Build    func(in Input) (*Pipeline, error)
}

// File is one of a pipeline's files. Its text can hold passwords, so no message may repeat it.
type File struct {
	Name, Text string
	// InFolder is set when it was not named itself.
	InFolder bool
}

// Input is what a pipeline is built from.
type Input struct {
	Files []File
	// FS opens the files that those refer to.
	FS       fs.FS
	Settings Settings
	// Target is zero when only the source is checked.
	Source, Target Side
}

// Side is a catalog with its dialect.
type Side struct {
	Catalog *schema.Catalog
	*dialect.Dialect
}

// Settings are a product's settings by their names in lower case.
type Settings map[string]string

// Choice returns a setting that must be one of some values, of which the first is the default.
func (s Settings) Choice(key string, allowed ...string) (string, error) {
	chosen := strings.ToLower(strings.TrimSpace(cmp.Or(s[key], allowed[0])))
	if !slices.Contains(allowed, chosen) {
		return "", fmt.Errorf("%s cannot be %.40q; use %s", key, chosen, strings.Join(slices.DeleteFunc(allowed, func(v string) bool { return v == "" }), ", "))
	}
	return chosen, nil
}

// Is reports whether a setting has a value, in any letter case.
func (s Settings) Is(key, value string) bool {
	return strings.EqualFold(strings.TrimSpace(s[key]), value)
}

// Switch returns a setting that is on or off, and off by default.
func (s Settings) Switch(key string) (bool, error) {
	chosen, err := s.Choice(key, "false", "true", "off", "on")
	return chosen == "true" || chosen == "on", err
}

// List returns the items of a setting that are separated by commas, in lower case.
func (s Settings) List(key string) []string {
	return strings.FieldsFunc(strings.ToLower(s[key]), func(r rune) bool { return r == ',' || r == ' ' })
}

// Needs refuses a source, or a target if there is one, of another kin.
func (in Input) Needs(kind string, kin schema.Engine) error {
	for i, side := range []Side{in.Source, in.Target} {
		if side.Dialect != nil && side.Kin != kin {
			return fmt.Errorf("%s needs %s on both sides, and the %s is %s", kind, kin, []string{"source", "target"}[i], side.Engine)
		}
	}
	return nil
}

// Tell is a step for the operator.
func Tell(format string, args ...any) []Step {
	return []Step{{On: ByOperator, Run: fmt.Sprintf(format, args...)}}
}
