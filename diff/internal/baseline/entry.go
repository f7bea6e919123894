package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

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

// factKeys are the keys of Facts.
var factKeys = []string{
	"pair", "rule", "schema", "table", "column", "object", "source", "target", "severity", "effect", "rows_at_risk", "fingerprint",
}

// isFactKey ignores case, as the decoder does.
func isFactKey(key string) bool {
	return slices.ContainsFunc(factKeys, func(known string) bool { return strings.EqualFold(known, key) })
}

func (f *Facts) isCause() bool {
	return f.Fingerprint == ""
}

func (f *Facts) sortKey() []string {
	return []string{f.Pair, f.Schema, f.Table, f.Column, f.Rule, f.Object, f.Fingerprint}
}

// Entry is one acceptance.
type Entry struct {
	Facts
	Reason  string `toml:"reason"`
	Ticket  string `toml:"ticket"`
	Expires Date   `toml:"expires"`

	// Line is that of its header, when the file was read.
	Line int `toml:"-"`
	// text is the entry as it stands in the file, with the comments above it.
	text string
}

// emptyReason is written into an entry that has nothing else from people, to ask for one.
const emptyReason = `reason = ""`

// Expired reports whether the entry's last day is over.
func (e *Entry) Expired(today time.Time) bool {
	return e.Expires != "" && string(e.Expires) < today.Format(time.DateOnly)
}

// Annotated reports whether someone has added to the entry.
func (e *Entry) Annotated() bool {
	above, inside := e.additions()
	return strings.TrimSpace(above+inside) != ""
}

// Set gives an entry other facts, and keeps what people added.
func (e *Entry) Set(facts Facts) {
	above, inside := e.additions()
	inside = cmp.Or(strings.TrimLeft(inside, "\n"), emptyReason+"\n")
	encoded, _ := toml.Marshal(facts) // strings and a number always encode

	e.Facts = facts
	e.text = above + "[[" + entryTable + "]]\n" + string(encoded) + inside
}

// additions returns what people wrote above the entry's header, and from there on.
// A comment beside the header or a fact gets a line of its own.
func (e *Entry) additions() (above, inside string) {
	text := strings.TrimSpace(e.text) + "\n"
	var kept strings.Builder
	for _, statement := range splitStatements(text) {
		switch {
		case statement.kind == entryHeader:
			above = kept.String()
			kept.Reset()
			kept.WriteString(statement.comment)
		case statement.kind == otherHeader:
			// The keys of a table such as [accept.review] are not the entry's, whatever their names.
			return above, kept.String() + text[statement.offset:]
		case statement.kind == keyValue && isFactKey(statement.key):
			kept.WriteString(statement.comment)
		case strings.TrimSpace(statement.text) != emptyReason:
			kept.WriteString(statement.text)
		}
	}
	return above, kept.String()
}

// Date is a day, written with or without quotes; empty is never.
type Date string

// UnmarshalTOML implements toml.Unmarshaler.
func (d *Date) UnmarshalTOML(value any) error {
	day := fmt.Sprint(value)
	if moment, isTime := value.(time.Time); isTime {
		day = moment.Format(time.DateOnly)
	}
	if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
		return errors.New("expires is not a date; write it like 2027-03-31")
	}
	*d = Date(day)
	return nil
}
