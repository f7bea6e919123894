package history

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/driftcheck/driftcheck/internal/file/opened"
)

// The files of a folder that are not entries, and that stay out of version control.
const (
	lockFile     = ".lock"
	lastSeenFile = ".last-seen"
	gitIgnore    = lockFile + "\n" + lastSeenFile + "\n.*.tmp\n"
	// halfWritten matches what a recorder that was killed leaves of an entry.
	halfWritten = ".*Z-*.json.*.tmp"
)

const lockRetryDelay = 20 * time.Millisecond

// Store is a folder's entries.
type Store struct {
	folder string
	// entries are in order of time.
	entries  []*entry
	lastSeen lastSeen
	tables   tableCache
}

// lastSeen is the last time that the schema was found to be still that of an entry.
type lastSeen struct {
	Entry    string    `json:"entry"`
	At       time.Time `json:"at"`
	Position string    `json:"position,omitempty"`
}

// Exists reports whether a folder holds a history.
func Exists(folder string) bool {
	files, _ := os.ReadDir(folder) // what cannot be listed holds none
	return slices.ContainsFunc(files, func(file fs.DirEntry) bool { return entryName.MatchString(file.Name()) })
}

// Open reads and checks every entry.
func Open(folder string) (*Store, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}

	s := &Store{folder: folder}
	byName := map[string]*entry{}
	for _, file := range files {
		if !entryName.MatchString(file.Name()) {
			continue
		}
		e, err := readEntry(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		if err := e.loadReread(folder); err != nil {
			return nil, err
		}
		s.entries = append(s.entries, e)
		byName[e.name] = e
	}

	if err := s.findBases(byName); err != nil {
		return nil, err
	}
	s.sort()
	if seen := readLastSeen(folder); byName[seen.Entry] != nil {
		s.lastSeen = seen
	}
	return s, nil
}

func (s *Store) findBases(byName map[string]*entry) error {
	for _, e := range s.entries {
		e.base = byName[e.Base]
		if e.base == nil && e.Base != "" {
			return fmt.Errorf("%s is missing, and %s builds on it; restore it from version control or a backup",
				filepath.Join(s.folder, e.Base), e.name)
		}
	}

	// An entry's checksum covers its base's name, so the bases cannot form a loop.
	for _, e := range s.entries {
		e.measureDepth()
	}
	return nil
}

func (e *entry) measureDepth() int {
	if e.depth == 0 && e.base != nil {
		e.depth = e.base.measureDepth() + 1
	}
	return e.depth
}

// sort puts an entry after its base, even within one second.
func (s *Store) sort() {
	slices.SortFunc(s.entries, func(a, b *entry) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.depth, b.depth), cmp.Compare(a.name, b.name))
	})
}

// readLastSeen returns nothing for a file that is missing or damaged, since it only narrows a time.
func readLastSeen(folder string) lastSeen {
	text, err := opened.ReadFile(filepath.Join(folder, lastSeenFile))
	if err != nil {
		return lastSeen{}
	}
	var seen lastSeen
	if err := json.Unmarshal(text, &seen); err != nil {
		return lastSeen{}
	}
	return seen
}

func (s *Store) writeLastSeen(seen lastSeen) error {
	text, err := json.Marshal(seen)
	if err != nil {
		return err
	}
	s.lastSeen = seen
	return writeFile(filepath.Join(s.folder, lastSeenFile), text)
}

func (s *Store) writeEntry(e *entry) error {
	if err := e.write(s.folder); err != nil {
		return err
	}
	s.entries = append(s.entries, e)
	s.sort()
	return nil
}

// Edit opens a folder for one recorder at a time, and makes it if need be.
func Edit(ctx context.Context, folder string, edit func(*Store) error) error {
	if err := os.MkdirAll(folder, os.ModePerm); err != nil {
		return err
	}

	// The system frees the lock of a recorder that is killed.
	lock := flock.New(filepath.Join(folder, lockFile))
	if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
		return fmt.Errorf("cannot lock %s against other recorders: %w", folder, err)
	}
	defer lock.Close()

	s, err := Open(folder)
	if err != nil {
		return err
	}
	if err := tidy(folder); err != nil {
		return err
	}
	return edit(s)
}

// tidy removes half-written entries, and writes a .gitignore if there is none.
func tidy(folder string) error {
	leftovers, _ := filepath.Glob(filepath.Join(folder, halfWritten)) // a malformed pattern only finds nothing
	for _, path := range leftovers {
		os.Remove(path)
	}

	path := filepath.Join(folder, ".gitignore")
	if _, err := os.Stat(path); err != nil {
		return writeFile(path, []byte(gitIgnore))
	}
	return nil
}
