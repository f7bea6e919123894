package history

import (
	"fmt"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Observation is a schema as it was at one time.
type Observation struct {
	Catalog *schema.Catalog
	At      time.Time
	// Covers tells a dropped table from one that was not looked for. Nil is all tables.
	Covers func(schema.Name) bool

	// The rest is set by an import, which knows the DDL and may be repeated.
	imported   bool
	statements []string
	truncated  []schema.Name
	// exact means that At is when the DDL ran.
	exact bool
}

// Add stores an observation if it differs from the schema at its time, and reports whether it did.
func (s *Store) Add(observed Observation) (stored bool, err error) {
	observed.At = observed.At.UTC().Truncate(time.Second)
	for _, e := range s.entries {
		if e.changed.Engine != observed.Catalog.Engine {
			return false, fmt.Errorf("%s is the history of a database on %s, and this one is on %s; give it a folder of its own",
				s.folder, e.changed.Engine, observed.Catalog.Engine)
		}
		if observed.wasImportedAs(e) {
			return false, nil
		}
	}

	if err := s.reread(s.baseFor(observed), observed.Catalog); err != nil {
		return false, err
	}
	e := s.newEntry(observed)
	if !e.differsFromBase() {
		return false, s.noteUnchanged(e)
	}

	if err := s.applyLastSeen(e); err != nil {
		return false, err
	}
	if observed.exact || observed.imported && e.base == nil {
		e.Since = e.At
	}
	return true, s.writeEntry(e)
}

func (o Observation) wasImportedAs(e *entry) bool {
	samePoint := e.At.Equal(o.At) && e.Position == o.Catalog.Position
	return o.imported && samePoint && slices.Equal(e.Statements, o.statements)
}

// precedes orders an import by its position within one second. Anything else comes last in its second.
func (o Observation) precedes(e *entry) bool {
	if o.imported && e.At.Equal(o.At) {
		return timeline.Precedes(o.Catalog.Position, e.Position)
	}
	return o.At.Before(e.At)
}

// baseFor returns the last entry before an observation, or nil.
func (s *Store) baseFor(observed Observation) *entry {
	for _, e := range slices.Backward(s.entries) {
		if !observed.precedes(e) {
			return e
		}
	}
	return nil
}

// newEntry returns what an observation changes, which may be nothing.
func (s *Store) newEntry(observed Observation) *entry {
	e := &entry{
		At:         observed.At,
		Position:   observed.Catalog.Position,
		Statements: observed.statements,
		changed:    settingsOf(observed.Catalog),
	}
	e.buildOn(s.baseFor(observed))
	if e.base != nil {
		e.Since = e.base.At
	}

	before := s.tables.at(e.base)
	present := make(map[schema.Name]bool, len(observed.Catalog.Tables))
	for _, table := range observed.Catalog.Tables {
		name := table.ID()
		present[name] = true
		table = withoutChangeTime(table)
		if sameJSON(before[name], table) {
			before[name] = table // so that the next comparison in an import is of pointers
		} else if !differsOnlyInReading(before[name], table, catalog.ReadingOf(observed.Catalog)) {
			e.changed.Tables = append(e.changed.Tables, table)
		}
	}

	for _, name := range observed.truncated {
		if present[name] {
			e.Truncated = append(e.Truncated, name)
		}
	}
	for name := range before {
		if !present[name] && observed.wouldShow(name) {
			e.Dropped = append(e.Dropped, name)
		}
	}
	e.Dropped = sortedNames(e.Dropped)
	return e
}

// wouldShow is false for a table that was not looked for, could not be read, or may be hidden.
func (o Observation) wouldShow(name schema.Name) bool {
	if o.Covers != nil && !o.Covers(name) {
		return false
	}
	return !slices.ContainsFunc(o.Catalog.Gaps, func(gap schema.Gap) bool {
		return gap.Kind == schema.Hidden || gap.Table == name
	})
}

func (e *entry) differsFromBase() bool {
	if len(e.changed.Tables) > 0 || len(e.Dropped) > 0 || len(e.Truncated) > 0 {
		return true
	}
	return e.base == nil || !sameSettings(e.changed, e.base.settings())
}

// noteUnchanged takes an entry that does not differ from its base, and so is not written.
func (s *Store) noteUnchanged(e *entry) error {
	if !e.At.After(s.lastSeen.At) {
		return nil
	}
	return s.writeLastSeen(lastSeen{Entry: e.Base, At: e.At, Position: e.Position})
}

// applyLastSeen narrows the time of a new entry's change, if its base was seen unchanged in between.
func (s *Store) applyLastSeen(e *entry) error {
	if e.base == nil || s.lastSeen.Entry != e.Base {
		return nil
	}
	if !s.lastSeen.At.After(e.At) {
		e.Since = s.lastSeen.At
		return nil
	}

	// The base's schema was seen even after the new one, so the way back to it now takes an entry.
	back := &entry{At: s.lastSeen.At, Position: s.lastSeen.Position, changed: settingsOf(e.base.settings())}
	back.buildOn(e.base)
	return s.writeEntry(back)
}

// settingsOf leaves out the tables, and what differs from one read to the next.
func settingsOf(whole *schema.Catalog) *schema.Catalog {
	settings := *whole
	settings.Name = ""
	settings.ReadAt = time.Time{}
	settings.Position = ""
	settings.WallClock = false
	settings.Tablespaces = nil
	settings.Server = nil
	settings.Definitions = nil
	settings.Subscriptions = nil
	settings.Tables = nil
	settings.Gaps = append([]schema.Gap{}, whole.Gaps...)
	return &settings
}

// withoutChangeTime is needed because a server may move that time when nothing in the definition has changed.
func withoutChangeTime(table *schema.Table) *schema.Table {
	if table.ChangedAt.IsZero() {
		return table
	}
	stripped := *table
	stripped.ChangedAt = time.Time{}
	return &stripped
}
