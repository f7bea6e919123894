package history

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Observation is a schema as it was at one time.
type Observation struct {
	*schema.Catalog
	At time.Time
	// Covers tells a dropped table from one that was not looked for. Nil is all tables.
	Covers func(schema.Name) bool
	// Statements and Truncated are set when the DDL is known.
	Statements []string
	Truncated  []schema.Name
	// Imported marks one that may have been added before, and Exact one whose At is when the DDL ran.
	Imported, Exact bool
}

// Edit opens a folder for one recorder at a time, and makes it if need be.
func Edit(ctx context.Context, folder string, edit func(*Store) error) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	// The system frees the lock of a recorder that is killed.
	lock := flock.New(filepath.Join(folder, ".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s against other recorders: %w", folder, err)
	}
	defer lock.Close()
	s, err := Open(folder)
	if err != nil {
		return err
	}
	leftovers, _ := filepath.Glob(filepath.Join(folder, ".*Z-*.json.*.tmp")) // a malformed pattern only finds nothing
	for _, path := range leftovers {
		os.Remove(path)
	}
	if _, err := os.Stat(filepath.Join(folder, ".gitignore")); err != nil {
		if err := writeFile(filepath.Join(folder, ".gitignore"), []byte(".lock\n"+sightingName+"\n.*.tmp\n")); err != nil {
			return err
		}
	}
	return edit(s)
}

// Add stores an observation if it differs from the schema at its time, and reports whether it did.
func (s *Store) Add(o Observation) (bool, error) {
	o.At = o.At.UTC().Truncate(time.Second)
	e := &entry{At: o.At, Position: o.Position, Statements: o.Statements, Truncated: o.Truncated}
	for _, earlier := range s.entries {
		switch {
		case earlier.changed.Engine != o.Engine:
			return false, fmt.Errorf("%s is the history of a database on %s, and this one is on %s; give it a folder of its own", s.folder, earlier.changed.Engine, o.Engine)
		case o.Imported && earlier.At.Equal(o.At) && earlier.Position == o.Position && slices.Equal(earlier.Statements, o.Statements):
			return false, nil // it has been imported before
		case o.Imported && earlier.At.Equal(o.At) && timeline.Precedes(o.Position, earlier.Position):
			// It is later in the same second.
		case !earlier.At.After(o.At):
			e.base, e.Base, e.depth, e.Since = earlier, earlier.name, earlier.depth+1, earlier.At
		}
	}
	if !s.fill(e, o) {
		if !o.At.After(s.seen.At) {
			return false, nil
		}
		s.seen = sighting{e.Base, o.At, o.Position}
		text, _ := json.Marshal(s.seen) // plain data always encodes
		return false, writeFile(filepath.Join(s.folder, sightingName), text)
	}
	if e.base != nil && s.seen.Entry == e.Base {
		if !s.seen.At.After(o.At) {
			e.Since = s.seen.At
		} else if err := s.append(&entry{At: s.seen.At, Position: s.seen.Position, Base: e.Base, base: e.base, depth: e.depth, changed: settingsOf(e.base.changed)}); err != nil {
			// The schema was seen unchanged later than this, which now takes an entry to say.
			return false, err
		}
	}
	if o.Exact || o.Imported && e.base == nil {
		e.Since = o.At
	}
	return true, s.append(e)
}

func (s *Store) append(e *entry) error {
	if err := e.write(s.folder); err != nil {
		return err
	}
	s.entries = append(s.entries, e)
	s.sort()
	return nil
}

// settingsOf leaves out the tables, and what differs from one read to the next.
func settingsOf(c *schema.Catalog) *schema.Catalog {
	settings := *c
	settings.Name, settings.ReadAt, settings.Position, settings.Tablespaces, settings.WallClock = "", time.Time{}, "", nil, false
	settings.Tables, settings.Gaps = nil, append([]schema.Gap{}, c.Gaps...)
	return &settings
}

// fill gives an entry what differs from its base, and reports whether anything does.
func (s *Store) fill(e *entry, o Observation) bool {
	before, present := s.stateAt(e.base), make(map[schema.Name]bool, len(o.Tables))
	e.changed = settingsOf(o.Catalog)
	same := e.base != nil && sameJSON(e.changed, settingsOf(e.base.changed))
	for _, t := range o.Tables {
		if present[t.ID()] = true; !t.ChangedAt.IsZero() {
			t = new(*t)
			t.ChangedAt = time.Time{}
		}
		if !sameJSON(before[t.ID()], t) {
			e.changed.Tables = append(e.changed.Tables, t)
		} else {
			before[t.ID()] = t // so that the next comparison in an import is of pointers
		}
	}
	e.Truncated = slices.DeleteFunc(slices.Clone(e.Truncated), func(name schema.Name) bool { return !present[name] })
	for name := range before {
		// A table that could not be read, or may be hidden, has not been dropped.
		unseen := func(g schema.Gap) bool { return g.Kind == schema.Hidden || g.Table == name }
		if !present[name] && (o.Covers == nil || o.Covers(name)) && !slices.ContainsFunc(o.Gaps, unseen) {
			e.Dropped = append(e.Dropped, name)
		}
	}
	e.Dropped = sortedNames(e.Dropped)
	return !same || len(e.changed.Tables)+len(e.Dropped)+len(e.Truncated) > 0
}
