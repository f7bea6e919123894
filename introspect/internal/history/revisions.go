package history

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

// History has a revision for each entry, with what changed since the entry before it in time.
func (s *Store) History() (*schema.History, error) {
	if len(s.entries) == 0 {
		return nil, fmt.Errorf("%s holds no history; start one with `driftcheck history record`", s.folder)
	}

	history := &schema.History{Name: s.folder}
	tables := tableSet{}
	var previous *entry
	for _, e := range s.entries {
		revision := schema.Revision{
			At:         e.At,
			Since:      e.Since,
			Position:   e.Position,
			Statements: e.Statements,
			Changes:    s.advance(tables, previous, e),
		}
		if previous != nil && revision.Since.Before(previous.At) {
			revision.Since = previous.At
		}
		history.Revisions = append(history.Revisions, revision)
		previous = e
	}

	history.Latest = s.Catalog(history, len(s.entries)-1)
	return history, nil
}

// advance brings the tables from one entry to the next, and returns the changes.
func (s *Store) advance(tables tableSet, previous, next *entry) []schema.TableChange {
	target := s.tables.at(next)

	candidates := slices.Concat(next.Dropped, next.Truncated)
	for _, table := range next.changed.Tables {
		candidates = append(candidates, table.ID())
	}
	// An entry that was slipped in between others, or merged from a clone, can differ anywhere.
	if next.base != previous {
		candidates = slices.AppendSeq(candidates, maps.Keys(tables))
		candidates = slices.AppendSeq(candidates, maps.Keys(target))
	}

	var changes []schema.TableChange
	for _, name := range sortedNames(candidates) {
		before := tables[name]
		after := target[name]
		truncated := after != nil && slices.Contains(next.Truncated, name)
		if truncated || !sameJSON(before, after) {
			changes = append(changes, schema.TableChange{Before: before, After: after, Truncated: truncated})
		}

		if after == nil {
			delete(tables, name)
		} else {
			tables[name] = after
		}
	}
	for _, table := range next.rereadTables() {
		tables[table.ID()] = table
	}
	return changes
}

// Catalog is the schema after a revision of the store's history. Each table says when its columns last changed.
func (s *Store) Catalog(history *schema.History, revision int) *schema.Catalog {
	e := s.entries[revision]
	catalog := *e.settings()
	catalog.Name = s.folder
	catalog.Caveats = slices.Clone(catalog.Caveats)
	catalog.ReadAt = e.At
	catalog.Position = e.Position
	if s.lastSeen.Entry == e.name && s.lastSeen.At.After(e.At) {
		catalog.ReadAt = s.lastSeen.At
		catalog.Position = s.lastSeen.Position
	}

	changedAt := lastColumnChanges(history.Revisions[1 : revision+1])
	tables := s.tables.at(e)
	catalog.Tables = nil
	for _, name := range sortedNames(slices.Collect(maps.Keys(tables))) {
		table := *tables[name]
		table.ChangedAt = changedAt[name]
		catalog.Tables = append(catalog.Tables, &table)
	}
	return &catalog
}

func lastColumnChanges(revisions []schema.Revision) map[schema.Name]time.Time {
	changedAt := map[schema.Name]time.Time{}
	for _, revision := range revisions {
		for _, change := range revision.Changes {
			isAltered := change.Before != nil && change.After != nil
			if isAltered && !timeline.SameStoredColumns(change.Before, change.After) {
				changedAt[change.After.ID()] = revision.At
			}
		}
	}
	return changedAt
}
