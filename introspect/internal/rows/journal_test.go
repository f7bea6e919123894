package rows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/schema"
)

const frozenJournal = "../../../fixtures/formats/resume-v1.json"

func frozenTables() []rowcheck.Table {
	side := rowcheck.Side{
		Table:   schema.Name{Schema: "shop", Name: "orders"},
		Columns: []rowcheck.Column{{Name: "id", Type: "bigint"}, {Name: "total", Type: "numeric(9,2)"}},
		Indexed: 1,
	}
	return []rowcheck.Table{{Sources: []rowcheck.Side{side}, Target: side, Keys: 1, AlikeKeys: 1}}
}

func openText(t *testing.T, text []byte) (*journal, error) {
	path := filepath.Join(t.TempDir(), "progress.json")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return openJournal(frozenTables(), Options{Resume: path, Sides: "prod dw", KeepsRows: true})
}

func TestTheFrozenFileResumes(t *testing.T) {
	text, err := os.ReadFile(frozenJournal)
	if err != nil {
		t.Fatal(err)
	}
	j, err := openText(t, text)
	if err != nil {
		t.Fatal(err)
	}
	var results []rowcheck.Result
	at := j.resume(0, &results)
	got := fmt.Sprintf("%s %d %v %s", at.After, results[0].Rows, results[0].Columns[1], results[0].Differences[0].Source)
	if want := "[32000] 32000 {{1 [{[7]  }]} map[rounded:1]} [7 1.2345]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnotherFileIsRefusedAndLeftAlone(t *testing.T) {
	for _, text := range []string{"notes", "{}", `{"format_version": 2, "run": "x"}`, `{"format_version": 1, "run": "x"}`} {
		if _, err := openText(t, []byte(text)); err == nil || !strings.Contains(err.Error(), "progress.json") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func FuzzJournal(f *testing.F) {
	frozen, _ := os.ReadFile(frozenJournal)
	f.Add(frozen)
	f.Fuzz(func(t *testing.T, text []byte) {
		j := &journal{saved: savedRun{Tables: map[int]json.RawMessage{}}}
		j.saved.Run = nameOfRun(frozenTables(), Options{Sides: "prod dw", KeepsRows: true})
		if j.read(bytes.NewReader(text), frozenTables()) != nil {
			return
		}
		results := []rowcheck.Result{{Columns: make([]rowcheck.ColumnTally, 2)}}
		j.resume(0, &results)
		if len(results) != 1 || len(results[0].Columns) != 2 {
			t.Errorf("got %+v", results)
		}
	})
}
