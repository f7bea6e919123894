// Package config reads driftcheck.toml: the databases that have names, the pairs of a fleet, and settings.
//
// Settings come in three layers, each of which wins over the one before: the top of the file, a
// pair, and the flags. [Settings.Over] lays one on another.
//
// Paths in the file start from the file's folder. Those in settings are resolved as it is loaded.
// A database's location and password are resolved only when it is used, so that a variable which
// is not set stops only the runs that need it.
package config

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// FileName is the name by which the file is found.
const FileName = "driftcheck.toml"

// Starter is the commented file that a new user begins with.
//
//go:embed starter.toml
var Starter string

// Config is a loaded file. The zero value stands for having none.
type Config struct {
	Path     string
	Settings Settings
	Pairs    map[string]Pair
	// Caveats say that the file may be misread.
	Caveats []schema.Caveat

	databases map[string]database
}

// Find returns the relative path of the file in the working folder or the nearest one above it, or "".
func Find() string {
	folder, err := os.Getwd()
	if err != nil {
		return ""
	}

	path := FileName
	for {
		// A file that is there but cannot be read must not be passed over.
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}

		parent := filepath.Dir(folder)
		if parent == folder {
			return ""
		}
		folder = parent
		path = filepath.Join("..", path)
	}
}

// Load reads a file, and refuses a key that it does not know. The encoding, which may be "", is for a file that is not UTF-8.
func Load(path, encoding string) (Config, error) {
	decoded, caveats, err := decode(path, encoding)
	if err != nil {
		return Config{}, err
	}

	c := Config{Path: path, Caveats: caveats, Pairs: map[string]Pair{}, databases: decoded.DB}
	c.Settings = c.resolvePaths(decoded.Settings)
	for _, name := range slices.Sorted(maps.Keys(decoded.Pair)) {
		pair := decoded.Pair[name]
		if pair.Source == "" {
			return Config{}, fmt.Errorf("%s: pair.%s has no source", path, name)
		}
		c.Pairs[name] = Pair{
			Settings: c.resolvePaths(pair.Settings),
			source:   pair.Source,
			target:   pair.Target,
		}
	}
	return c, nil
}

// Baselines returns the baseline of the file and those of its pairs.
func (c *Config) Baselines() []string {
	paths := []string{c.Settings.Baseline}
	for _, name := range c.PairNames() {
		paths = append(paths, c.Pairs[name].Settings.Baseline)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// resolve makes a path in the file start from the file's folder.
func (c *Config) resolve(path string) string {
	if path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}

func (c *Config) resolvePaths(s Settings) Settings {
	s.Baseline = c.resolve(s.Baseline)
	for i, path := range s.TablesFrom {
		s.TablesFrom[i] = c.resolve(path)
	}
	for i, input := range s.Pipeline {
		// What is not a file is a kind, such as debezium.
		if path := c.resolve(input); exists(path) {
			s.Pipeline[i] = path
		}
	}
	return s
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
