package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/schema"
)

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

func addFixtures(f *testing.F, pattern string) {
	paths, _ := filepath.Glob("../../../fixtures/" + pattern)
	if len(paths) == 0 {
		f.Fatalf("no fixture matches %s", pattern)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
}

// revisionsOf also checks that each change has a table.
func revisionsOf(t *testing.T, store *Store) []schema.Revision {
	t.Helper()
	history, err := store.History()
	if err != nil {
		t.Fatal(err)
	}
	for _, revision := range history.Revisions {
		for _, change := range revision.Changes {
			if change.Before == nil && change.After == nil {
				t.Errorf("a change at %s has no table", revision.At)
			}
		}
	}
	return history.Revisions
}

func TestAnUnchangedSchemaNarrowsTheTimeOfTheNextChange(t *testing.T) {
	folder := t.TempDir()
	for i, table := range []string{"old", "old", "old", "new"} {
		catalog := &schema.Catalog{Engine: schema.MySQL, Tables: []*schema.Table{{Name: table}}}
		err := Edit(t.Context(), folder, func(store *Store) error {
			_, err := store.Add(Observation{Catalog: catalog, At: day(i + 1)})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}

	store, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	revisions := revisionsOf(t, store)
	if len(revisions) != 2 || !revisions[1].Since.Equal(day(3)) || !revisions[1].At.Equal(day(4)) {
		t.Errorf("got %+v", revisions)
	}
}

// A file is named as damaged or read whole, even under the right checksum.
func FuzzEntry(f *testing.F) {
	addFixtures(f, "formats/history-v1/*.json")
	f.Fuzz(func(t *testing.T, text string) {
		sum, _ := checksum([]byte(text))
		folder := t.TempDir()
		name := "2026-01-01T000000Z-" + sum + ".json"
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}

		store, err := Open(folder)
		if err == nil {
			revisionsOf(t, store)
		} else if !strings.Contains(err.Error(), name) {
			t.Errorf("the file is not named: %v", err)
		}
	})
}

// wideSchema has 10,000 tables, each with 20 columns, a key and two indexes.
func wideSchema(b *testing.B) *schema.Catalog {
	types := strings.Fields("int varchar(100) decimal(12,4) datetime bigint text date varchar(30)")
	var columns, script strings.Builder
	for i := range 19 {
		fmt.Fprintf(&columns, "c%02d %s, ", i+1, types[i%len(types)])
	}
	for i := range 10_000 {
		fmt.Fprintf(&script, "CREATE TABLE t%06d (id bigint NOT NULL, %sPRIMARY KEY (id), KEY i1 (c01), KEY i2 (c02, c04));\n", i, &columns)
	}

	dialect, err := dialects.For(schema.MySQL)
	if err != nil {
		b.Fatal(err)
	}
	builder := ddl.NewBuilder(dialect.Syntax, nil, &schema.Catalog{Engine: schema.MySQL})
	if err := builder.Read("wide.sql", strings.NewReader(script.String())); err != nil {
		b.Fatal(err)
	}
	return builder.Catalog()
}

func megabytes(b *testing.B, store *Store) float64 {
	var size int64
	for _, e := range store.entries {
		info, err := os.Stat(filepath.Join(store.folder, e.name))
		if err != nil {
			b.Fatal(err)
		}
		size += info.Size()
	}
	return float64(size) / 1e6
}

// BenchmarkYear times a recording after a year of daily ones, each with five changed tables.
func BenchmarkYear(b *testing.B) {
	const changesPerDay = 5
	catalog := wideSchema(b)
	days := 0
	recordNextDay := func(store *Store) error {
		for i := changesPerDay * days; i < changesPerDay*(days+1); i++ {
			table := *catalog.Tables[i]
			table.Columns = append(slices.Clone(table.Columns), schema.Column{Name: "added", Type: "int"})
			catalog.Tables[i] = &table
		}
		days++
		_, err := store.Add(Observation{Catalog: catalog, At: day(days)})
		return err
	}

	store := &Store{folder: b.TempDir()}
	var firstDay float64
	for days < 365 {
		if err := recordNextDay(store); err != nil {
			b.Fatal(err)
		}
		if days == 1 {
			firstDay = megabytes(b, store)
		}
	}

	for b.Loop() {
		if err := Edit(b.Context(), store.folder, recordNextDay); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(firstDay, "MB-first-day")
	b.ReportMetric(megabytes(b, store), "MB-year")
}
