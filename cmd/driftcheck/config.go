package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/secret"
	"github.com/driftcheck/driftcheck/internal/suggest"
	"github.com/driftcheck/driftcheck/internal/textfile"
	"github.com/driftcheck/driftcheck/internal/tomlfile"
	"github.com/driftcheck/driftcheck/introspect"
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
	if err := decodeTOML(c.path, c); err != nil {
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

var (
	variable     = regexp.MustCompile(`\$\{(\w+)\}`)
	isMoment     = regexp.MustCompile(`@(now|\d{4}-\d\d-\d\d.*)$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	enginePrefix = regexp.MustCompile(`^[a-z]{2,}:`)
)

// locate expands the variables of a location in the file, and resolves its path.
func (c *config) locate(key, location string) (_ string, err error) {
	credentials := strings.LastIndex(location, "@")
	expanded, done := "", 0
	for _, at := range variable.FindAllStringSubmatchIndex(location, -1) {
		name := location[at[2]:at[3]]
		value, set := os.LookupEnv(name)
		if !set {
			return "", fmt.Errorf("%s: %s needs the environment variable %s, which is not set", c.path, key, name)
		}
		if at[0] < credentials && strings.Contains(location[:at[0]], "://") {
			value = strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
		expanded, done = expanded+location[done:at[0]]+value, at[1]
	}
	if expanded += location[done:]; strings.Contains(expanded, "://") {
		return expanded, nil
	}
	if secret.MayHold(expanded) {
		// With a folder in front, it would no longer be known for a connection string, and be shown.
		if _, err := os.Stat(c.beside(expanded)); err != nil && !isMoment.MatchString(expanded) {
			return expanded, nil
		}
	}
	prefix := enginePrefix.FindString(expanded)
	return prefix + c.beside(expanded[len(prefix):]), nil
}

// side resolves a pair's source or target, which is a database's name or a location.
func (c *config) side(key, argument string) (string, error) {
	if _, named := c.DB[argument]; named {
		return argument, nil
	}
	if _, err := os.Stat(c.beside(argument)); err != nil && isName(argument) && !variable.MatchString(argument) {
		return argument, nil // a mistyped name, for source to explain
	}
	return c.locate(key, argument)
}

func isName(argument string) bool { return !strings.ContainsAny(argument, `:/\.@=`) && argument != "-" }

// source turns a database's name into what it stands for. Anything else is a location already.
func (c *config) source(argument string) (source introspect.Source, err error) {
	db, named := c.DB[argument]
	if !named {
		names := slices.Sorted(maps.Keys(c.DB))
		if _, err := os.Stat(argument); err != nil && len(names) > 0 && isName(argument) {
			return source, fmt.Errorf("%s is neither a file nor a database in %s (it has %s)%s", argument, c.path, strings.Join(names, ", "), suggest.Hint(argument, names))
		}
		return introspect.Source{Location: argument}, nil
	}
	key := "db." + argument
	source = introspect.Source{Name: argument, Charset: db.Charset}
	if db.URL == "" {
		return source, fmt.Errorf("%s: %s has no url", c.path, key)
	}
	if source.Location, err = c.locate(key+".url", db.URL); err != nil {
		return source, err
	}
	if db.PasswordEnv != "" {
		var set bool
		if source.Password, set = os.LookupEnv(db.PasswordEnv); !set && !variableName.MatchString(db.PasswordEnv) {
			return source, fmt.Errorf("%s: %s.password_env must be just the name of an environment variable", c.path, key)
		} else if !set {
			return source, fmt.Errorf("%s: %s.password_env names %s, which is not set", c.path, key, db.PasswordEnv)
		}
	}
	if db.PasswordFile != "" {
		text, err := os.ReadFile(c.beside(db.PasswordFile))
		if err != nil {
			return source, fmt.Errorf("%s: %s.password_file: %w", c.path, key, err)
		}
		source.Password = strings.TrimRight(strings.TrimPrefix(string(text), "\ufeff"), "\r\n")
	}
	return source, nil
}
