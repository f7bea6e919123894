// Package baseline reads and rewrites the file of accepted findings. Entries keep
// their own text, so that comments and keys which people added outlive an update.
package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/driftcheck/driftcheck/internal/file/tomlfile"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

const formatVersion = 1

// Facts say what is accepted. With a Fingerprint that is one finding. Without,
// it is a cause, and the other fields are globs of which an empty one matches all.
type Facts struct {
	Pair        string `toml:"pair,omitempty"`
	Rule        string `toml:"rule"`
	Schema      string `toml:"schema,omitempty"`
	Table       string `toml:"table,omitempty"`
	Column      string `toml:"column,omitempty"`
	Object      string `toml:"object,omitempty"`
	Source      string `toml:"source,omitempty"`
	Target      string `toml:"target,omitempty"`
	Severity    string `toml:"severity,omitempty"`
	Effect      string `toml:"effect,omitempty"`
	RowsAtRisk  *int64 `toml:"rows_at_risk,omitempty"`
	Fingerprint string `toml:"fingerprint,omitempty"`
}

// Entry is one acceptance.
type Entry struct {
	Facts
	Reason  string `toml:"reason"`
	Ticket  string `toml:"ticket"`
	Expires Date   `toml:"expires"`

	Line int `toml:"-"`
	// text is the entry as it stands in the file, with the comments above it.
	text string
}

// Date is a day, written with or without quotes; empty is never.
type Date string

// UnmarshalTOML implements toml.Unmarshaler.
func (d *Date) UnmarshalTOML(value any) error {
	if moment, isTime := value.(time.Time); isTime {
		value = moment.Format(time.DateOnly)
	}
	*d = Date(fmt.Sprint(value))
	if _, err := time.Parse(time.DateOnly, string(*d)); err != nil && *d != "" {
		return errors.New("expires is not a date; write it like 2027-03-31")
	}
	return nil
}

// Expired reports whether the entry's last day is over.
func (e *Entry) Expired(today time.Time) bool {
	return e.Expires != "" && string(e.Expires) < today.Format(time.DateOnly)
}

// File is a baseline.
type File struct {
	Name    string
	Entries []*Entry
	// head is all that comes before the entries.
	head string
}

const newHead = `# Findings that driftcheck accepts. --update-baseline keeps what you add: comments, and in each entry
# reason = "...", ticket = "..." and expires = 2027-03-31.
# An entry without a fingerprint accepts a whole cause: a rule, and globs for table, column, source and target.
format_version = 1
`

var (
	factKeys  = []string{"pair", "rule", "schema", "table", "column", "object", "source", "target", "severity", "effect", "rows_at_risk", "fingerprint"}
	entryLine = regexp.MustCompile(`^\s*\[\[\s*accept\s*\]\]`)
	factLine  = regexp.MustCompile(`(?is)^\s*["']?(` + strings.Join(factKeys, "|") + `)["']?\s*=\s*(?:""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|'[^']*'|[+\w]+)\s*(#.*)?$`)
)

// Parse reads a baseline. An empty text is an empty one.
func Parse(name, text string) (*File, error) {
	var decoded struct {
		FormatVersion int      `toml:"format_version"`
		Accept        []*Entry `toml:"accept"`
	}
	meta, err := tomlfile.Decode(name, text, &decoded)
	if decoded.FormatVersion > formatVersion {
		return nil, fmt.Errorf("%s: baseline format version %d is newer than this release reads (%d); upgrade driftcheck", name, decoded.FormatVersion, formatVersion)
	} else if err != nil {
		return nil, err
	}
	for _, key := range meta.Keys() {
		// The decoder ignores case, and would merge or replace entries.
		if key[0] != strings.ToLower(key[0]) {
			return nil, fmt.Errorf("%s: write %s in lower case", name, key[0])
		}
	}
	for _, key := range meta.Undecoded() {
		// People may add keys of their own, but a misspelt one would widen an entry or keep it from expiring.
		if hint := suggest.Hint(key[len(key)-1], append([]string{"accept", "reason", "ticket", "expires"}, factKeys...)); hint != "" && len(key) == 2 || key[0] != "accept" {
			return nil, fmt.Errorf("%s: unknown key %s%s", name, key, hint)
		}
	}
	f := &File{Name: name, Entries: decoded.Accept}
	return f, f.split(text)
}

// split gives each entry its text.
func (f *File) split(text string) error {
	lines, number := statements(text), 1
	var starts, headers []int
	for i, line := range lines {
		if entryLine.MatchString(line) {
			start := i
			for start > 0 && strings.HasPrefix(strings.TrimSpace(lines[start-1]), "#") {
				start--
			}
			starts, headers = append(starts, start), append(headers, number)
		}
		number += strings.Count(line, "\n")
	}
	if len(starts) != len(f.Entries) {
		return fmt.Errorf("%s: start each entry with [[accept]] on a line of its own", f.Name)
	}
	starts = append(starts, len(lines))
	f.head = strings.Join(lines[:starts[0]], "")
	for i, e := range f.Entries {
		if e.text, e.Line = strings.Join(lines[starts[i]:starts[i+1]], ""), headers[i]; e.Rule == "" {
			return fmt.Errorf("%s:%d: the entry names no rule", f.Name, e.Line)
		}
	}
	return nil
}

// additions returns what people wrote above the entry, and inside it.
func (e *Entry) additions() (above, inside string) {
	place := &above
	ownTable := false
	for _, line := range statements(strings.TrimSpace(e.text) + "\n") {
		switch fact := factLine.FindStringSubmatch(strings.TrimRight(line, "\n")); {
		case entryLine.MatchString(line):
			place = &inside
			line = strings.TrimLeft(entryLine.ReplaceAllString(line, ""), " \t\n")
		case ownTable || strings.HasPrefix(strings.TrimSpace(line), "["):
			ownTable = true // its keys are not the entry's
		case fact != nil && fact[2] != "":
			line = fact[2] + "\n"
		case fact != nil, strings.TrimSpace(line) == `reason = ""`:
			line = ""
		}
		*place += line
	}
	return above, inside
}

// Annotated reports whether someone has added to the entry.
func (e *Entry) Annotated() bool {
	above, inside := e.additions()
	return strings.TrimSpace(above+inside) != ""
}

// Set gives an entry other facts, and keeps what people added.
func (e *Entry) Set(facts Facts) {
	above, inside := e.additions()
	text, _ := toml.Marshal(facts) // strings and a number always encode
	e.Facts, e.text = facts, above+"[[accept]]\n"+string(text)+cmp.Or(strings.TrimLeft(inside, "\n"), "reason = \"\"\n")
}

// String is the file, with the causes first and all sorted.
func (f *File) String() string {
	key := func(e *Entry) []string {
		return []string{strings.Repeat("1", min(len(e.Fingerprint), 1)), e.Pair, e.Schema, e.Table, e.Column, e.Rule, e.Object, e.Fingerprint}
	}
	pieces := []string{strings.TrimSpace(cmp.Or(strings.TrimSpace(f.head), newHead))}
	for _, e := range slices.SortedStableFunc(slices.Values(f.Entries), func(a, b *Entry) int { return slices.Compare(key(a), key(b)) }) {
		pieces = append(pieces, strings.TrimSpace(e.text))
	}
	return strings.Join(pieces, "\n\n") + "\n"
}
