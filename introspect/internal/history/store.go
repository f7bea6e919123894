package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Store is a folder's entries, in order of time.
type Store struct {
	folder  string
	entries []*entry
	seen    sighting
	// cached is the state after cachedAt, which makes a run of appends linear.
	cached   state
	cachedAt *entry
}

// sighting is the last time that the schema was found unchanged. It only narrows
// the time of the next change, so it stays out of version control.
type sighting struct {
	Entry    string    `json:"entry"`
	At       time.Time `json:"at"`
	Position string    `json:"position,omitempty"`
}

const sightingName = ".last-seen"

type state map[schema.Name]*schema.Table

// Exists reports whether a folder holds a history.
func Exists(folder string) bool {
	files, _ := os.ReadDir(folder) // what cannot be listed holds none
	return slices.ContainsFunc(files, func(f fs.DirEntry) bool { return entryName.MatchString(f.Name()) })
}

// Open reads and checks every entry.
func Open(folder string) (*Store, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	s, byName := &Store{folder: folder}, map[string]*entry{}
	for _, f := range files {
		if entryName.MatchString(f.Name()) {
			e, err := readEntry(filepath.Join(folder, f.Name()))
			if err != nil {
				return nil, err
			}
			s.entries, byName[e.name] = append(s.entries, e), e
		}
	}
	for _, e := range s.entries {
		if e.base = byName[e.Base]; e.base == nil && e.Base != "" {
			return nil, fmt.Errorf("%s is missing, and %s builds on it; restore it from version control or a backup", filepath.Join(folder, e.Base), e.name)
		}
	}
	// A name holds the checksum of its base's name, so the bases cannot form a loop.
	for _, e := range s.entries {
		e.measureDepth()
	}
	s.sort()
	if text, err := os.ReadFile(filepath.Join(folder, sightingName)); err == nil && (json.Unmarshal(text, &s.seen) != nil || byName[s.seen.Entry] == nil) {
		s.seen = sighting{}
	}
	return s, nil
}

func (e *entry) measureDepth() int {
	if e.depth == 0 && e.base != nil {
		e.depth = e.base.measureDepth() + 1
	}
	return e.depth
}

func (s *Store) sort() {
	slices.SortFunc(s.entries, func(a, b *entry) int { return cmp.Or(a.At.Compare(b.At), a.depth-b.depth, cmp.Compare(a.name, b.name)) })
}

func (tables state) apply(e *entry) {
	for _, name := range e.Dropped {
		delete(tables, name)
	}
	for _, t := range e.changed.Tables {
		tables[t.ID()] = t
	}
}

// stateAt returns the tables after an entry, which may be nil. The map is good until the next call.
func (s *Store) stateAt(e *entry) state {
	var chain []*entry
	at := e
	for ; at != nil && at != s.cachedAt; at = at.base {
		chain = append(chain, at)
	}
	if at == nil {
		s.cached = state{}
	}
	for _, link := range slices.Backward(chain) {
		s.cached.apply(link)
	}
	s.cachedAt = e
	return s.cached
}

func sameJSON[T any](a, b *T) bool {
	if a == b {
		return true
	}
	x, _ := json.Marshal(a) // plain data always encodes
	y, _ := json.Marshal(b)
	return bytes.Equal(x, y)
}

func sortedNames(names []schema.Name) []schema.Name {
	slices.SortFunc(names, func(a, b schema.Name) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(names)
}

// History lists what each entry changed.
func (s *Store) History() (*schema.History, error) {
	if len(s.entries) == 0 {
		return nil, errors.New(s.folder + " holds no history; start one with `driftcheck history record`")
	}
	h, before := &schema.History{Name: s.folder}, state{}
	var previous *entry
	for _, e := range s.entries {
		after, names := s.stateAt(e), slices.Concat(e.Dropped, e.Truncated)
		for _, t := range e.changed.Tables {
			names = append(names, t.ID())
		}
		// An entry that was slipped in between others, or merged from a clone, can differ anywhere.
		if e.base != previous {
			names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(before)), maps.Keys(after))
		}
		r := schema.Revision{At: e.At, Since: e.Since, Position: e.Position, Statements: e.Statements}
		if previous != nil && r.Since.Before(previous.At) {
			r.Since = previous.At
		}
		for _, name := range sortedNames(names) {
			if truncated := slices.Contains(e.Truncated, name) && after[name] != nil; truncated || !sameJSON(before[name], after[name]) {
				r.Changes = append(r.Changes, schema.TableChange{Before: before[name], After: after[name], Truncated: truncated})
			}
			if before[name] = after[name]; after[name] == nil {
				delete(before, name)
			}
		}
		h.Revisions, previous = append(h.Revisions, r), e
	}
	h.Latest = s.Catalog(h, len(s.entries)-1)
	return h, nil
}

// Catalog is the schema after a revision. Each table says when its columns last changed.
func (s *Store) Catalog(h *schema.History, revision int) *schema.Catalog {
	e, changed := s.entries[revision], map[schema.Name]time.Time{}
	for _, r := range h.Revisions[1 : revision+1] {
		for _, c := range r.Changes {
			if c.Before != nil && c.After != nil && !timeline.SameLayout(c.Before, c.After) {
				changed[c.After.ID()] = r.At
			}
		}
	}
	catalog, tables := *e.changed, s.stateAt(e)
	catalog.Name, catalog.ReadAt, catalog.Position, catalog.Tables = s.folder, e.At, e.Position, nil
	catalog.Caveats = slices.Clone(catalog.Caveats)
	if s.seen.Entry == e.name && s.seen.At.After(e.At) {
		catalog.ReadAt, catalog.Position = s.seen.At, s.seen.Position
	}
	for _, name := range sortedNames(slices.Collect(maps.Keys(tables))) {
		t := *tables[name]
		t.ChangedAt = changed[name]
		catalog.Tables = append(catalog.Tables, &t)
	}
	return &catalog
}
