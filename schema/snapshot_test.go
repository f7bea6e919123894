package schema_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func frozenSnapshot(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile("../fixtures/formats/snapshot-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func readSnapshot(t *testing.T, text []byte) *schema.Catalog {
	t.Helper()
	catalog, err := schema.ReadSnapshot(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func writeSnapshot(t *testing.T, catalog *schema.Catalog) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := catalog.WriteSnapshot(&text); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func plainJSON(t *testing.T, text []byte) any {
	t.Helper()
	var decoded any
	if err := json.Unmarshal(text, &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

// A field that is renamed or dropped would be missing when the file is written again.
func TestFrozenSnapshotOpensWhole(t *testing.T) {
	frozen := frozenSnapshot(t)
	again := writeSnapshot(t, readSnapshot(t, frozen))
	if !reflect.DeepEqual(plainJSON(t, frozen), plainJSON(t, again)) {
		t.Errorf("written again, it is:\n%s", again)
	}
}

func TestSnapshotHasALineForEachColumn(t *testing.T) {
	catalog := &schema.Catalog{Engine: schema.MySQL, Tables: []*schema.Table{
		{Name: "t", Columns: []schema.Column{{Name: "a", Type: "int"}, {Name: "b", Type: "text", Comment: `{"name":`}}},
		{Name: "u", Columns: []schema.Column{{Name: "c", Type: "date"}}},
	}}
	const want = `{
  "format_version": 1,
  "engine": "mysql",
  "reading": 2,
  "gaps": [],
  "tables": [
    {"schema":"","name":"t","columns":[
      {"name":"a","type":"int"},
      {"name":"b","type":"text","comment":"{\"name\":"}]},
    {"schema":"","name":"u","columns":[
      {"name":"c","type":"date"}]}
  ]
}
`
	if got := writeSnapshot(t, catalog); string(got) != want {
		t.Errorf("got:\n%s", got)
	}
	if got := readSnapshot(t, []byte(want)); !reflect.DeepEqual(got.Tables, catalog.Tables) {
		t.Errorf("read back, the tables are %+v and %+v", got.Tables[0], got.Tables[1])
	}
}

func TestBadSnapshots(t *testing.T) {
	const head = `{"format_version": 1, "engine": "mysql", "tables": `
	frozen := string(frozenSnapshot(t))
	tests := []struct{ text, want string }{
		{frozen[:len(frozen)/2], "cut off"},
		{`{"format_version": 99, "tables": 1}`, "upgrade driftcheck"},
		{`{"findings": []}`, "not a snapshot"},
		{`{"format_version": 1, "engine": 7}`, "/engine has an unexpected form"},
		{head + `[]} {}`, "text follows"},
		{head + `{}}`, "tables is not a list"},
		{head + `[null]}`, "no name"},
		{head + `[{"name": "t"}, {"name": "t"}]}`, "used before"},
		{head + `[{"name": "t", "columns": [{"name": "a"}]}]}`, "lacks a name or a type"},
		{head + `[{"name": "t", "partitioning": {"count": -1}}]}`, "impossible number of partitions"},
		{head + `[{"name": "t", "constraints": [{"kind": "foreign key"}]}]}`, "references nothing"},
	}
	for _, test := range tests {
		_, err := schema.ReadSnapshot(strings.NewReader(test.text))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s: got %v, want %q", test.text, err, test.want)
		}
	}
}

// FuzzSnapshot checks that whatever opens can be written, and then stays the same.
func FuzzSnapshot(f *testing.F) {
	f.Add(frozenSnapshot(f))
	f.Add([]byte(`{"format_version":1,"engine":"mysql","tables":[{"name":"t","columns":[{"name":"{\"name\":","type":"int"}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		catalog, err := schema.ReadSnapshot(bytes.NewReader(text))
		if err != nil {
			return
		}
		first := writeSnapshot(t, catalog)
		second := writeSnapshot(t, readSnapshot(t, first))
		if !bytes.Equal(first, second) {
			t.Errorf("first:\n%s\nthen:\n%s", first, second)
		}
	})
}
