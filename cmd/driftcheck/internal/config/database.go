package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect"
)

// database is a [db.NAME].
type database struct {
	URL          string `toml:"url"`
	PasswordEnv  string `toml:"password_env"`
	PasswordFile string `toml:"password_file"`
	Charset      string `toml:"charset"`
	Encoding     string `toml:"encoding"`
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// DatabaseNames returns the names of the databases, sorted.
func (c *Config) DatabaseNames() []string { return slices.Sorted(maps.Keys(c.databases)) }

// Source turns a database's name into what it stands for. Anything else is a location already.
func (c *Config) Source(argument string) (introspect.Source, error) {
	if db, named := c.databases[argument]; named {
		return c.namedSource(argument, db)
	}

	isMistypedName := len(c.databases) > 0 && looksLikeName(argument) && !exists(argument)
	if isMistypedName {
		names := c.DatabaseNames()
		return introspect.Source{}, fmt.Errorf("%s is neither a file nor a database in %s (it has %s)%s",
			argument, c.Path, strings.Join(names, ", "), suggest.Hint(argument, names))
	}
	return introspect.Source{Location: argument}, nil
}

// looksLikeName is false for a URL, a path with a folder or an extension, a connection string, and "-".
func looksLikeName(argument string) bool {
	return argument != "-" && !strings.ContainsAny(argument, `:/\.@=`)
}

func (c *Config) namedSource(name string, db database) (introspect.Source, error) {
	key := "db." + name
	if db.URL == "" {
		return introspect.Source{}, fmt.Errorf("%s: %s has no url", c.Path, key)
	}
	if db.PasswordEnv != "" && db.PasswordFile != "" {
		return introspect.Source{}, fmt.Errorf("%s: %s has both password_env and password_file; keep one", c.Path, key)
	}

	location, err := c.resolveLocation(key+".url", db.URL)
	if err != nil {
		return introspect.Source{}, err
	}
	password, err := c.password(db)
	if err != nil {
		return introspect.Source{}, fmt.Errorf("%s: %s.%w", c.Path, key, err)
	}

	return introspect.Source{
		Location: location,
		Name:     name,
		Charset:  db.Charset,
		Encoding: db.Encoding,
		Password: password,
	}, nil
}

// password returns an error that starts with the key at fault.
func (c *Config) password(db database) (string, error) {
	switch {
	case db.PasswordEnv != "":
		return passwordFromVariable(db.PasswordEnv)
	case db.PasswordFile != "":
		return passwordFromFile(c.resolve(db.PasswordFile))
	default:
		return "", nil
	}
}

func passwordFromVariable(name string) (string, error) {
	password, isSet := os.LookupEnv(name)
	switch {
	case isSet:
		return password, nil
	case variableName.MatchString(name):
		return "", fmt.Errorf("password_env names %s, which is not set", name)
	default:
		// It is not repeated, since it may be the password itself.
		return "", errors.New("password_env must be just the name of an environment variable")
	}
}

func passwordFromFile(path string) (string, error) {
	const byteOrderMark = "\ufeff"

	text, err := opened.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("password_file: %w", err)
	}
	return strings.TrimRight(strings.TrimPrefix(string(text), byteOrderMark), "\r\n"), nil
}
