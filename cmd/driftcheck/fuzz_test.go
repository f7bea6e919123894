package main

import (
	"bytes"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	fuzzedEngines   = strings.Fields("oracle mysql mariadb postgres clickhouse bytehouse starrocks doris")
	fuzzedPipelines = [][]string{nil, {"goldengate"}, {"debezium"}, {"flink-cdc"}, {"datasail"}, {"mysql-replication"}, {"postgres-logical"}}
	twoScripts      = regexp.MustCompile(`^compare (\w+):(\S+\.sql) (\w+):(\S+\.sql)`)
)

// compareInEveryFormat holds that whatever could be read can be judged and written.
func compareInEveryFormat(t *testing.T, source, target *schema.Catalog, pipeline uint8) {
	r, err := diff.Compare(source, target, diff.Options{Pipeline: diff.Pipeline{Inputs: fuzzedPipelines[int(pipeline)%len(fuzzedPipelines)]}})
	if err != nil {
		return
	}
	if len(target.Gaps) > 0 && target.Gaps[0].Kind == schema.Unreadable && target.Gaps[0].Table.Name == "" && r.Summary.Error == 0 {
		t.Errorf("a clean report in spite of %+v", target.Gaps[0])
	}
	for _, format := range report.Formats() {
		if err := report.Write(io.Discard, r, report.Options{Format: format}); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}

// FuzzScriptPairs starts from the cases' pairs of DDL files.
func FuzzScriptPairs(f *testing.F) {
	for i, c := range readCases(f) {
		text := func(name string) string {
			if at := slices.IndexFunc(c.files, func(file *caseFile) bool { return file.name == name }); at >= 0 {
				return strings.Join(c.files[at].lines, "\n")
			}
			return ""
		}
		if m := twoScripts.FindStringSubmatch(c.runs[0].args); m != nil && !strings.HasPrefix(c.name, "replication") {
			f.Add(uint8(slices.Index(fuzzedEngines, m[1])), uint8(slices.Index(fuzzedEngines, m[3])), uint8(i%2*i), text(m[2]), text(m[4]))
		}
	}
	f.Fuzz(func(t *testing.T, from, to, pipeline uint8, sourceText, targetText string) {
		load := func(engine uint8, text string) (*schema.Catalog, error) {
			// A script may not include this machine's files.
			text = strings.NewReplacer("@", "", `\`, "", "/", " ").Replace(text)
			return introspect.Load(t.Context(), introspect.Source{Location: fuzzedEngines[int(engine)%len(fuzzedEngines)] + ":-", Stdin: strings.NewReader(text)})
		}
		if source, err := load(from, sourceText); err == nil {
			if target, err := load(to, targetText); err == nil {
				compareInEveryFormat(t, source, target, pipeline)
			}
		}
	})
}

// FuzzSnapshotPairs reaches models that no reader would build.
func FuzzSnapshotPairs(f *testing.F) {
	var catalogs []*schema.Catalog
	for _, engine := range fuzzedEngines[:4] {
		whole, err := introspect.Load(f.Context(), introspect.Source{Location: engine + ":" + filepath.Join(fixturesFolder, "engines", engine+".sql")})
		if err != nil {
			f.Fatal(err)
		}
		catalogs = append(catalogs, whole)
		for i := range whole.Tables {
			one, text := *whole, new(bytes.Buffer)
			if one.Tables = whole.Tables[i : i+1]; one.WriteSnapshot(text) != nil {
				f.Fatal("no snapshot")
			}
			f.Add(uint8(len(catalogs)-1), uint8(i), strings.Join(strings.Fields(text.String()), " "))
		}
	}
	f.Fuzz(func(t *testing.T, other, pipeline uint8, text string) {
		edited, err := schema.ReadSnapshot(strings.NewReader(text))
		if err != nil || len(edited.Tables) == 0 {
			return
		}
		partner := *catalogs[int(other)%len(catalogs)]
		at := max(slices.IndexFunc(partner.Tables, func(t *schema.Table) bool { return strings.EqualFold(t.Name, edited.Tables[0].Name) }), 0)
		partner.Tables = partner.Tables[at : at+1]
		compareInEveryFormat(t, edited, &partner, pipeline)
		compareInEveryFormat(t, &partner, edited, pipeline)
	})
}
