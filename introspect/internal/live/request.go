package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// Request says what to read.
type Request struct {
	// Schemas must exist, and OtherSchemas are read if they do.
	Schemas      []string
	OtherSchemas []string
	// Tables are globs. A reader may skip the tables that match none.
	Tables []string
	// Cutover asks for the sequences, and for the readers of the log to be given time to catch up.
	Cutover bool
	// Exact asks for all definitions.
	Exact bool
	// Progress is told each step, one at a time.
	Progress func(step string)
	// LastTry is set when ErrChanged would end the run, so that a gap is of more use.
	LastTry bool
}

// ErrNoDatabase is for a server that has no default database, when neither the URL nor the request names one.
var ErrNoDatabase = option.Errorf("the URL names no database; end it with /DATABASE, or give %s", option.Schemas)

// Pick finds the requested schemas among those that exist. If that leaves none, it returns the defaults.
func (r Request) Pick(existing, defaults []string) ([]string, error) {
	var picked []string
	for i, name := range slices.Concat(r.Schemas, r.OtherSchemas) {
		found := FindSchema(existing, name)
		isRequired := i < len(r.Schemas)
		if found == "" && isRequired {
			return nil, NoSuchSchema(existing, name)
		}
		if found != "" && !slices.Contains(picked, found) {
			picked = append(picked, found)
		}
	}

	if len(picked) == 0 {
		return defaults, nil
	}
	return picked, nil
}

// FindSchema returns the schema with exactly that name, or else the first that differs only in case, or else "".
func FindSchema(existing []string, name string) string {
	if slices.Contains(existing, name) {
		return name
	}
	for _, candidate := range existing {
		if strings.EqualFold(candidate, name) {
			return candidate
		}
	}
	return ""
}

// NoSuchSchema is the error for a name that FindSchema does not find.
func NoSuchSchema(existing []string, name string) error {
	return fmt.Errorf("there is no schema %s that this login can see%s", name, suggest.Hint(name, existing))
}

// maxLikes is the most globs that are worth sending to a server.
const maxLikes = 200

var globToLike = strings.NewReplacer("*", "%", "?", "_")

// Likes turns the request's globs into lower-case LIKE patterns that match at
// least the same tables. It returns nil when every table has to be read.
func (r Request) Likes() []string {
	if len(r.Tables) > maxLikes {
		return nil
	}

	var likes []string
	for _, pattern := range r.Tables {
		if strings.ContainsFunc(pattern, isUnsafeInLike) {
			return nil
		}

		// A dot may end a schema's name, or be part of a table's.
		like := strings.ToLower(globToLike.Replace(pattern))
		if _, table, qualified := strings.Cut(like, "."); qualified {
			likes = append(likes, table)
		}
		likes = append(likes, like)
	}
	return likes
}

// isUnsafeInLike is true of quotes and escapes, and outside ASCII, where each server folds case in its own way.
func isUnsafeInLike(c rune) bool {
	return c > '~' || strings.ContainsRune("\\\"`", c)
}

// Changed deals with the tables that DDL touched during a read. On the last try
// each becomes a gap, so that one which is truncated or rebuilt all day does not keep the others from being checked.
func (r Request) Changed(catalog *schema.Catalog, changed []*schema.Table) error {
	if len(changed) == 0 {
		return nil
	}
	if !r.LastTry {
		return ErrChanged
	}

	// A gap's reason goes into reports, which name flags.
	reason := fmt.Errorf("it changed during the read; try again, or leave it out with %s", option.Exclude.Flag())
	var kept []*schema.Table
	for _, table := range catalog.Tables {
		if slices.Contains(changed, table) {
			catalog.Gaps = append(catalog.Gaps, Unreadable(table, "its definition", reason))
		} else {
			kept = append(kept, table)
		}
	}
	catalog.Tables = append(catalog.Tables[:0], kept...)
	return nil
}
