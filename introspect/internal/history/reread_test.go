package history

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// recording is a catalog of two tables, as a release of some reading found it.
type recording struct {
	reading    int
	readOnly   bool
	comment    string
	wantStored bool
}

func (r recording) catalog() *schema.Catalog {
	return &schema.Catalog{
		Engine:  schema.Oracle,
		Reading: r.reading,
		Server:  &schema.Server{Refused: []schema.Refusal{{Topic: r.comment}}},
		Tables:  []*schema.Table{{Name: "A", ReadOnly: r.readOnly}, {Name: "B", Comment: r.comment}},
	}
}

func TestReadingMoreIsNoChange(t *testing.T) {
	first := recording{reading: 1, wantStored: true}
	tests := map[string]struct {
		recordings []recording
		// changed names the tables of each revision after the first.
		changed string
	}{
		"a fact that was not read before": {[]recording{first, {readOnly: true}, {readOnly: true}}, ""},
		"that fact then goes":             {[]recording{first, {readOnly: true}, {wantStored: true}}, "A;"},
		"it comes after the upgrade":      {[]recording{first, {}, {readOnly: true, wantStored: true}}, "A;"},
		"beside a real change":            {[]recording{first, {readOnly: true, comment: "x", wantStored: true}}, "B;"},
		"an old snapshot after a new one": {[]recording{{readOnly: true, wantStored: true}, {reading: 1}}, ""},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for i, next := range test.recordings {
				err := Edit(t.Context(), folder, func(store *Store) error {
					stored, err := store.Add(Observation{Catalog: next.catalog(), At: day(i + 1)})
					if stored != next.wantStored {
						t.Errorf("recording %d: stored is %t", i, stored)
					}
					return err
				})
				if err != nil {
					t.Fatal(err)
				}
			}
			if got := changedTables(t, folder); got != test.changed {
				t.Errorf("the log has %q, want %q", got, test.changed)
			}
		})
	}
}

func changedTables(t *testing.T, folder string) string {
	t.Helper()
	store, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	names := ""
	for _, revision := range revisionsOf(t, store)[1:] {
		for _, change := range revision.Changes {
			names += change.After.Name
		}
		names += ";"
	}
	return names
}
