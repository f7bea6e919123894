package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/file/tomlfile"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// document is the shape of the file. Settings is embedded here and in pairTable because
// that is how the decoder is told that its keys stand beside the others.
type document struct {
	Settings
	DB   map[string]database  `toml:"db"`
	Pair map[string]pairTable `toml:"pair"`
}

type pairTable struct {
	Source string `toml:"source"`
	Target string `toml:"target"`
	Settings
}

// decode also returns a caveat if the file's encoding is in doubt, and a key or a value depends on it.
func decode(path, encoding string) (*document, []schema.Caveat, error) {
	decoded, files, err := decodeIn(path, encoding)
	// The file can name its own encoding.
	if err == nil && encoding == "" && decoded.Encoding != "" && len(files.Doubts()) > 0 {
		decoded, files, err = decodeIn(path, decoded.Encoding)
	}
	if err != nil || !textfile.DependsOnEncoding(fmt.Sprint(decoded)) {
		return decoded, nil, err
	}
	return decoded, files.Caveats(), nil
}

func decodeIn(path, encoding string) (*document, *textfile.Files, error) {
	files, err := textfile.NewFiles(textfile.Disk{}, encoding)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err := textfile.ReadUTF8(files, path)
	if err != nil {
		return nil, nil, err
	}
	decoded, err := parse(path, text)
	return decoded, files, files.Explain(err)
}

func parse(path, text string) (*document, error) {
	var decoded document
	meta, err := tomlfile.Decode(path, text, &decoded)
	if err != nil {
		return nil, err
	}

	for _, key := range meta.Undecoded() {
		if !isPipelineSetting(key) {
			hint := suggest.Hint(key[len(key)-1], knownKeys(reflect.TypeFor[document]()))
			return nil, fmt.Errorf("%s: unknown key %s%s", path, key, hint)
		}
	}
	if err := cmp.Or(decoded.checkPlaces(&Config{Path: path}), decoded.checkEncodings()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &decoded, nil
}

func (d *document) checkEncodings() error {
	names := []string{d.Encoding}
	for _, pair := range d.Pair {
		names = append(names, pair.Encoding)
	}
	for _, db := range d.DB {
		names = append(names, db.Encoding)
	}

	for _, name := range slices.Sorted(slices.Values(names)) {
		if _, err := textfile.Lookup(name); err != nil {
			return err
		}
	}
	return nil
}

// isPipelineSetting knows the keys below set and pair.NAME.set, which the pipeline judges.
func isPipelineSetting(key toml.Key) bool {
	if key[0] == "pair" && len(key) > 2 {
		key = key[2:]
	}
	return key[0] == "set"
}

// knownKeys lists the TOML keys of a type, at every depth.
func knownKeys(t reflect.Type) []string {
	if t.Kind() == reflect.Map || t.Kind() == reflect.Slice {
		return knownKeys(t.Elem())
	}
	if t.Kind() != reflect.Struct {
		return nil
	}

	var keys []string
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" {
			keys = append(keys, key)
		}
		keys = append(keys, knownKeys(field.Type)...)
	}
	return keys
}

// UnmarshalTOML implements toml.Unmarshaler. It takes a dotted key, quoted or not, and a value of any plain type.
func (s *PipelineSettings) UnmarshalTOML(data any) error {
	table, isTable := data.(map[string]any)
	if !isTable {
		return errors.New("set must be a table")
	}
	*s = PipelineSettings{}
	s.flatten("", table)
	return nil
}

// flatten undoes the nesting that TOML gives to a dotted key with no quotes.
func (s *PipelineSettings) flatten(prefix string, table map[string]any) {
	for key, value := range table {
		if inner, isTable := value.(map[string]any); isTable {
			s.flatten(prefix+key+".", inner)
		} else {
			(*s)[prefix+key] = fmt.Sprint(value)
		}
	}
}
