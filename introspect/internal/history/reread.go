package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/schema"
)

// A later release reads more of a catalog, which is no change of the schema. The first time that it records into an
// older history, it puts what it has learned beside the last entry, so that a later change of those facts shows.

const rereadExtension = ".reread"

func (e *entry) rereadPath(folder string) string {
	return filepath.Join(folder, strings.TrimSuffix(e.name, ".json")+rereadExtension)
}

// settings returns the fullest reading of the entry's own settings.
func (e *entry) settings() *schema.Catalog {
	if e.reread != nil {
		return e.reread
	}
	return e.changed
}

// rereadTables returns the tables of which more has been read since the entry was written.
func (e *entry) rereadTables() []*schema.Table {
	if e.reread == nil {
		return nil
	}
	return e.reread.Tables
}

func (e *entry) loadReread(folder string) error {
	path := e.rereadPath(folder)
	text, err := opened.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	e.reread, err = schema.ReadSnapshot(bytes.NewReader(bytes.TrimPrefix(text, []byte(byteOrderMark))))
	if err != nil {
		return fmt.Errorf("%s is damaged (%w); restore it from version control, or delete it", path, err)
	}
	return nil
}

// reread notes what an observation knows of its base's schema that the base does not. The base may be nil.
func (s *Store) reread(base *entry, observed *schema.Catalog) error {
	if base == nil {
		return nil
	}
	known := catalog.ReadingOf(base.settings())
	if known >= catalog.ReadingOf(observed) {
		return nil
	}

	learned := settingsOf(observed)
	if !sameSettings(learned, base.settings()) {
		learned = settingsOf(base.settings())
		learned.Reading = observed.Reading
	}
	before := s.tables.at(base)
	for _, table := range observed.Tables {
		table = withoutChangeTime(table)
		old := before[table.ID()]
		if !sameJSON(old, table) && sameJSON(old, catalog.AsReadBy(known, table)) {
			learned.Tables = append(learned.Tables, table)
		}
	}

	var text bytes.Buffer
	if err := learned.WriteSnapshot(&text); err != nil {
		return err
	}
	base.reread = learned
	s.tables = tableCache{}
	return writeFile(base.rereadPath(s.folder), text.Bytes())
}

// sameSettings compares two catalogs without their tables, in what both readings know of.
func sameSettings(a, b *schema.Catalog) bool {
	reading := min(catalog.ReadingOf(a), catalog.ReadingOf(b))
	shared := func(whole *schema.Catalog) *schema.Catalog {
		settings := catalog.AsReadBy(reading, settingsOf(whole))
		settings.Reading = reading
		return settings
	}
	return sameJSON(shared(a), shared(b))
}

// differsOnlyInReading reports whether a table is the stored one, which may be nil, as an earlier reading sees it.
func differsOnlyInReading(stored, observed *schema.Table, reading int) bool {
	return reading < schema.LatestReading && sameJSON(catalog.AsReadBy(reading, stored), observed)
}
