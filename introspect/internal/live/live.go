// Package live is what the readers of running servers have in common.
package live

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// Server is an open connection.
type Server interface {
	Read(ctx context.Context, request Request) (*schema.Catalog, error)
	Close()
}

// Querier is a Server that can run a read-only query for probes and checkpoints.
type Querier interface {
	Query(ctx context.Context, query string) ([][]string, error)
}

// Request says what to read.
type Request struct {
	Schemas, OtherSchemas []string
	Tables                []string
	Progress              func(step string)
	// LastTry is set when ErrChanged would end the run, so that a gap is of more use.
	LastTry bool
}

// Changed deals with the tables that DDL touched during a read. On the last try each becomes a gap,
// so that one which is truncated or rebuilt all day does not keep the others from being checked.
func (r Request) Changed(cat *schema.Catalog, tables map[*schema.Table]string) error {
	if len(tables) > 0 && !r.LastTry {
		return ErrChanged
	}
	cat.Tables = slices.DeleteFunc(cat.Tables, func(t *schema.Table) bool {
		_, changed := tables[t]
		if changed {
			cat.Gaps = append(cat.Gaps, Unreadable(t, "its definition", errors.New("it changed during the read; try again, or leave it out with --exclude")))
		}
		return changed
	})
	return nil
}

// Likes turns the request's globs into lower-case LIKE patterns that match at
// least the same tables. It returns nil when every table has to be read.
func (r Request) Likes() (likes []string) {
	for _, pattern := range r.Tables {
		// Servers fold the case of other characters in their own ways.
		if len(r.Tables) > 200 || strings.ContainsFunc(pattern, func(r rune) bool { return r > '~' || strings.ContainsRune("\\\"`", r) }) {
			return nil
		}
		like := strings.ToLower(strings.NewReplacer("*", "%", "?", "_").Replace(pattern))
		if _, table, qualified := strings.Cut(like, "."); qualified {
			likes = append(likes, table)
		}
		likes = append(likes, like)
	}
	return likes
}

// Pick finds the requested schemas among those that exist: exactly, or else
// ignoring case. It returns the usual ones when none is requested.
func (r Request) Pick(existing, usual []string) (picked []string, err error) {
	for i, name := range slices.Concat(r.Schemas, r.OtherSchemas) {
		found := ""
		for _, have := range existing {
			if have == name || found == "" && strings.EqualFold(have, name) {
				found = have
			}
		}
		if found == "" && i < len(r.Schemas) {
			return nil, fmt.Errorf("there is no schema %s that this login can see%s", name, suggest.Hint(name, existing))
		}
		if found != "" && !slices.Contains(picked, found) {
			picked = append(picked, found)
		}
	}
	if len(picked) == 0 {
		return usual, nil
	}
	return picked, nil
}

// Text returns an embedded query.
func Text(queries fs.FS, name string) string {
	text, err := fs.ReadFile(queries, "sql/"+name+".sql")
	if err != nil {
		panic(err) // the files are compiled in
	}
	return strings.TrimSuffix(strings.TrimSpace(string(text)), ";")
}

// Strings reads a result whose values are all wanted as text. NULL is "".
func Strings(rows *sql.Rows, err error) (all [][]string, _ error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, targets := make([]Value, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := make([]string, len(values))
		for i, v := range values {
			row[i] = string(v)
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// Unreadable is the gap for a catalog entry that was not understood.
func Unreadable(t *schema.Table, object string, err error) schema.Gap {
	return schema.Gap{Kind: schema.Unreadable, Table: t.ID(), Object: object, Reason: object + ": " + err.Error()}
}

var quotedValue = regexp.MustCompile(`(?s)(: |value:? )["'].*["']`)

// Redacted words the error of a query on a table's rows without the value that it may quote.
func Redacted(err error) string { return quotedValue.ReplaceAllString(err.Error(), "$1...") }
