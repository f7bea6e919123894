package schema_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func frozen(t testing.TB) []byte {
	text, err := os.ReadFile("../fixtures/formats/snapshot-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func written(t *testing.T, catalog *schema.Catalog) []byte {
	var text bytes.Buffer
	if err := catalog.WriteSnapshot(&text); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

// A field that is renamed or dropped would be missing when the file is written again.
func TestFrozenSnapshotOpensWhole(t *testing.T) {
	catalog, err := schema.ReadSnapshot(bytes.NewReader(frozen(t)))
	if err != nil {
		t.Fatal(err)
	}
	var before, after any
	again := written(t, catalog)
	if json.Unmarshal(frozen(t), &before) != nil || json.Unmarshal(again, &after) != nil || !reflect.DeepEqual(before, after) {
		t.Errorf("written again, it is:\n%s", again)
	}
}

func TestBadSnapshots(t *testing.T) {
	const head = `{"format_version": 1, "engine": "mysql", "tables": `
	for text, want := range map[string]string{
		string(frozen(t)[:len(frozen(t))/2]):                  "cut off",
		`{"format_version": 99, "tables": 1}`:                 "upgrade driftcheck",
		`{"findings": []}`:                                    "not a snapshot",
		head + `[]} {}`:                                       "text follows",
		head + `[null]}`:                                      "no name",
		head + `[{"name": "t"}, {"name": "t"}]}`:              "used before",
		head + `[{"name": "t", "columns": [{"name": "a"}]}]}`: "lacks a name or a type",
	} {
		if _, err := schema.ReadSnapshot(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: want %q, got %v", text, want, err)
		}
	}
}

// FuzzSnapshot checks that whatever opens can be written, and then stays the same.
func FuzzSnapshot(f *testing.F) {
	f.Add(frozen(f))
	f.Add([]byte(`{"format_version":1,"engine":"mysql","tables":[{"name":"t","columns":[{"name":"{\"name\":","type":"int"}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		catalog, err := schema.ReadSnapshot(bytes.NewReader(text))
		if err != nil {
			return
		}
		first := written(t, catalog)
		if catalog, err = schema.ReadSnapshot(bytes.NewReader(first)); err != nil {
			t.Fatal(err)
		}
		if second := written(t, catalog); !bytes.Equal(first, second) {
			t.Errorf("first:\n%s\nthen:\n%s", first, second)
		}
	})
}
