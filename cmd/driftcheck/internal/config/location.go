package config

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/secret"
)

var (
	variable = regexp.MustCompile(`\$\{\w+\}`)
	// enginePrefix needs two letters, since one is a Windows drive.
	enginePrefix = regexp.MustCompile(`^[a-z]{2,}:`)
)

// SplitEngine splits a location such as oracle:shop.sql after its colon. The prefix is "" if there is none.
func SplitEngine(location string) (prefix, path string) {
	prefix = enginePrefix.FindString(location)
	return prefix, location[len(prefix):]
}

// IsConnectionString reports whether a word may hold a password, and is not the path of something that exists.
func IsConnectionString(word string) bool {
	return secret.MayHold(word) && !new(Config).leadsToFile(word)
}

// leadsToFile allows for an engine before a path, and a moment after it.
func (c *Config) leadsToFile(location string) bool {
	_, path := SplitEngine(location)
	at := strings.LastIndex(location, "@")
	return exists(c.resolve(location)) || exists(c.resolve(path)) || at > 0 && exists(c.resolve(location[:at]))
}

// checkPlaces refuses a connection string at a key that takes none. It would be repeated in an error or a report.
func (d *document) checkPlaces(folder *Config) error {
	all := []Settings{d.Settings}
	for _, pair := range d.Pair {
		all = append(all, pair.Settings)
	}

	isMisplaced := func(value string) bool { return secret.MayHold(value) && !folder.leadsToFile(value) }
	for _, s := range all {
		values := map[string][]string{
			"schemas":     s.Schemas,
			"tables":      s.Tables,
			"tables_from": s.TablesFrom,
			"exclude":     s.Exclude,
			"pipeline":    slices.DeleteFunc(slices.Clone(s.Pipeline), IsPipelineURL),
			"baseline":    {s.Baseline},
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if slices.ContainsFunc(values[key], isMisplaced) {
				return secret.Misplaced(key)
			}
		}
	}
	return nil
}

// resolveLocation expands the variables of the location at a key of the file, and resolves its path.
func (c *Config) resolveLocation(key, location string) (string, error) {
	location, err := expand(location)
	if err != nil {
		return "", fmt.Errorf("%s: %s %w", c.Path, key, err)
	}
	if strings.Contains(location, "://") {
		return location, nil
	}

	// With a folder in front, a connection string would no longer be known for one, and its password be shown.
	isConnectionString := secret.MayHold(location) && !c.leadsToFile(location)
	if isConnectionString {
		return location, nil
	}

	prefix, path := SplitEngine(location)
	return prefix + c.resolve(path), nil
}

// expand replaces each ${NAME}. A value that stands for a URL's user or password is escaped.
func expand(location string) (string, error) {
	credentialsEnd := strings.LastIndex(location, "@")

	var expanded strings.Builder
	copied := 0
	for _, span := range variable.FindAllStringIndex(location, -1) {
		start := span[0]
		end := span[1]
		name := strings.Trim(location[start:end], "${}")
		value, isSet := os.LookupEnv(name)
		if !isSet {
			return "", fmt.Errorf("needs the environment variable %s, which is not set", name)
		}

		inCredentials := start < credentialsEnd && strings.Contains(location[:start], "://")
		if inCredentials {
			value = strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
		expanded.WriteString(location[copied:start])
		expanded.WriteString(value)
		copied = end
	}
	expanded.WriteString(location[copied:])
	return expanded.String(), nil
}

var pipelineURL = regexp.MustCompile(`(?i)^\w+\+https?://`)

// IsPipelineURL reports whether one of a pipeline's inputs is the address of its REST API.
func IsPipelineURL(input string) bool { return pipelineURL.MatchString(input) }
