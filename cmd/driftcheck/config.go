package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/file/tomlfile"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

const configName = "driftcheck.toml"

// config is driftcheck.toml.
type config struct {
	settings
	DB   map[string]database `toml:"db"`
	Pair map[string]pair     `toml:"pair"`

	path string
}

type database struct {
	URL          string `toml:"url"`
	PasswordEnv  string `toml:"password_env"`
	PasswordFile string `toml:"password_file"`
	Charset      string `toml:"charset"`
}

// pair is a named source and target. Its settings win over the file's.
type pair struct {
	Source string `toml:"source"`
	Target string `toml:"target"`
	settings
}

// settings are what the file, a pair and the flags can each say.
type settings struct {
	Schemas    []string                 `toml:"schemas"`
	Tables     []string                 `toml:"tables"`
	TablesFrom []string                 `toml:"tables_from"`
	Exclude    []string                 `toml:"exclude"`
	Pipeline   []string                 `toml:"pipeline"`
	Set        pipelineSettings         `toml:"set"`
	FailOn     string                   `toml:"fail_on"`
	Horizon    string                   `toml:"horizon"`
	MaxAge     string                   `toml:"max_age"`
	Baseline   string                   `toml:"baseline"`
	Rules      map[string]diff.Severity `toml:"rules"`
	Map        []mapping                `toml:"map"`
}

type mapping struct {
	Source  string            `toml:"source"`
	Target  string            `toml:"target"`
	Columns map[string]string `toml:"columns"`
	Omit    []string          `toml:"omit"`
	Key     []string          `toml:"key"`
}

// pipelineSettings takes a dotted key, quoted or not, and a value of any plain type.
type pipelineSettings map[string]string

// UnmarshalTOML implements toml.Unmarshaler.
func (s *pipelineSettings) UnmarshalTOML(data any) error {
	table, isTable := data.(map[string]any)
	if !isTable {
		return errors.New("set must be a table")
	}
	*s = pipelineSettings{}
	for key, value := range table {
		var inner pipelineSettings
		if inner.UnmarshalTOML(value) != nil {
			(*s)[key] = fmt.Sprint(value)
		}
		for rest, text := range inner {
			(*s)[key+"."+rest] = text
		}
	}
	return nil
}

// over returns these settings, with those of below where these say nothing.
func (s settings) over(below settings) settings {
	// The two ways to name tables are one setting.
	if s.Tables != nil || s.TablesFrom != nil {
		below.Tables, below.TablesFrom = nil, nil
	}
	top, bottom := reflect.ValueOf(&s).Elem(), reflect.ValueOf(below)
	for i := range top.NumField() {
		if top.Field(i).IsZero() {
			top.Field(i).Set(bottom.Field(i))
		}
	}
	s.Set, s.Rules = merged(below.Set, s.Set), merged(below.Rules, s.Rules)
	return s
}

func merged[M ~map[string]V, V any](below, top M) M {
	all := M{}
	maps.Copy(all, below)
	maps.Copy(all, top)
	return all
}

// findConfig looks in the working folder and those above it.
func findConfig() string {
	folder, err := os.Getwd()
	for path := configName; err == nil; path = filepath.Join("..", path) {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}
		if filepath.Dir(folder) == folder {
			break
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

func (a *app) loadConfig() error {
	c := &a.config
	if c.path = a.configPath; c.path == "" {
		if c.path = findConfig(); c.path == "" {
			return nil
		}
	}
	if err := errors.Join(a.spare(c.path), decodeTOML(c.path, c)); err != nil {
		return err
	}
	c.settings = c.anchored(c.settings)
	for name, p := range c.Pair {
		p.settings = c.anchored(p.settings)
		if c.Pair[name] = p; p.Source == "" {
			return fmt.Errorf("%s: pair.%s has no source", c.path, name)
		}
	}
	return nil
}

// decodeTOML refuses unknown keys.
func decodeTOML[T any](path string, into *T) error {
	text, err := textfile.Read(textfile.Disk{}, path)
	if err != nil {
		return err
	}
	meta, err := tomlfile.Decode(path, text, into)
	if err != nil {
		return err
	}
	for _, key := range meta.Undecoded() {
		if inSet := key[0] == "set" || len(key) > 2 && key[0] == "pair" && key[2] == "set"; !inSet {
			return fmt.Errorf("%s: unknown key %s%s", path, key, suggest.Hint(key[len(key)-1], keysOf(reflect.TypeFor[T]())))
		}
	}
	return nil
}

func keysOf(t reflect.Type) (keys []string) {
	switch t.Kind() {
	case reflect.Map, reflect.Slice:
		return keysOf(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if key, _, _ := strings.Cut(t.Field(i).Tag.Get("toml"), ","); key != "" || t.Field(i).Anonymous {
				keys = append(append(keys, key), keysOf(t.Field(i).Type)...)
			}
		}
	}
	return keys
}

// beside resolves a path in the file from the file's folder.
func (c *config) beside(path string) string {
	if path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.path), path)
}

func (c *config) anchored(s settings) settings {
	s.Baseline = c.beside(s.Baseline)
	for i, path := range s.TablesFrom {
		s.TablesFrom[i] = c.beside(path)
	}
	for i, input := range s.Pipeline {
		if _, err := os.Stat(c.beside(input)); err == nil { // otherwise it is a kind
			s.Pipeline[i] = c.beside(input)
		}
	}
	return s
}
