package pipelinetest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Password stands in the head of each fuzzed file.
const Password = "tiger-lily-4711"

// fuzzedTables are what the seeds may name.
const fuzzedTables = "CREATE TABLE shop.t (id int PRIMARY KEY, name varchar(30)); CREATE TABLE shop.u (a int, b varchar(9));"

// FuzzFile holds that no pipeline file makes Compare panic, and that the Password in its head is
// never shown. Each seed continues the head, and must be accepted.
func FuzzFile(f *testing.F, engine schema.Engine, head pipeline.File, seeds ...string) {
	f.Helper()
	tables := Side(f, engine, fuzzedTables).Catalog
	compare := func(tail string) (*diff.Report, error) {
		files := fstest.MapFS{head.Name: {Data: []byte(head.Text + tail)}}
		return diff.Compare(tables, tables, diff.Options{Pipeline: diff.Pipeline{Inputs: []string{head.Name}, Files: files}})
	}

	for _, seed := range seeds {
		if _, err := compare(seed); err != nil {
			f.Fatalf("a seed is not accepted: %v", err)
		}
		f.Add(seed)
	}

	f.Fuzz(func(t *testing.T, tail string) {
		report, failure := compare(tail)
		encoded, err := json.Marshal(report)
		if err != nil {
			t.Fatal(err)
		}

		shown := strings.ToLower(fmt.Sprint(failure, string(encoded)))
		if strings.Contains(shown, Password) && !strings.Contains(strings.ToLower(tail), Password) {
			t.Errorf("the password is shown: %s", shown)
		}
	})
}
