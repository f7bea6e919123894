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

func seed(f *testing.F, pattern string) {
	paths, _ := filepath.Glob("../../../fixtures/" + pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
}

func expectWhole(t *testing.T, s *Store) {
	t.Helper()
	h, err := s.History()
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range h.Revisions {
		if slices.ContainsFunc(r.Changes, func(c schema.TableChange) bool { return c.Before == nil && c.After == nil }) {
			t.Errorf("a change at %s has no table", r.At)
		}
	}
}

// Whatever an import stores can be read back.
func FuzzImport(f *testing.F) {
	seed(f, "history/*.jsonl")
	f.Add(`{"position":{"scn":"10","snapshot":true},"ts_ms":1767225600000,"schemaName":"S","ddl":"CREATE TABLE t (id INT)"}
{"position":{"scn":20},"ts_ms":1767225700000,"schemaName":"S","ddl":"TRUNCATE TABLE u; ALTER TABLE t ADD (a INT)"}`)
	f.Fuzz(func(t *testing.T, text string) {
		s := &Store{folder: t.TempDir()}
		added, _, _ := s.Import(t.Context(), "history.jsonl", strings.NewReader(text), "")
		stored, err := Open(s.folder)
		if err != nil || len(stored.entries) < added {
			t.Fatalf("%d revisions were added, and reading them gave %v", added, err)
		}
		if added > 0 {
			expectWhole(t, stored)
		}
	})
}

// A file is named as damaged or read whole, even under the right checksum.
func FuzzEntry(f *testing.F) {
	seed(f, "formats/history-v1/*.json")
	f.Fuzz(func(t *testing.T, text string) {
		sum, _ := checksum([]byte(text))
		folder, name := t.TempDir(), "2026-01-01T000000Z-"+sum+".json"
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if s, err := Open(folder); err == nil {
			expectWhole(t, s)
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
	d, err := dialects.For(schema.MySQL)
	if err != nil {
		b.Fatal(err)
	}
	builder := ddl.NewBuilder(d.Syntax, nil, &schema.Catalog{Engine: schema.MySQL})
	if err := builder.Read("wide.sql", strings.NewReader(script.String())); err != nil {
		b.Fatal(err)
	}
	return builder.Catalog()
}

// BenchmarkYear times a recording after a year of daily ones, each with five changed tables.
func BenchmarkYear(b *testing.B) {
	catalog, s, day := wideSchema(b), &Store{folder: b.TempDir()}, 0
	record := func(s *Store) error {
		for i := 5 * day; i < 5*day+5; i++ {
			t := *catalog.Tables[i]
			t.Columns = append(slices.Clone(t.Columns), schema.Column{Name: "added", Type: "int"})
			catalog.Tables[i] = &t
		}
		day++
		_, err := s.Add(Observation{Catalog: catalog, At: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)})
		return err
	}
	var sizes []float64
	for total := 0.0; day < 365; sizes = append(sizes, total) {
		if err := record(s); err != nil {
			b.Fatal(err)
		}
		info, err := os.Stat(filepath.Join(s.folder, s.entries[day-1].name))
		if err != nil {
			b.Fatal(err)
		}
		total += float64(info.Size()) / 1e6
	}
	for b.Loop() {
		if err := Edit(b.Context(), s.folder, record); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(sizes[0], "MB-first-day")
	b.ReportMetric(sizes[364], "MB-year")
}
