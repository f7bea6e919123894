package main

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect"
)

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
	if db.PasswordEnv != "" && db.PasswordFile != "" {
		return source, fmt.Errorf("%s: %s has both password_env and password_file; keep one", c.path, key)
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
