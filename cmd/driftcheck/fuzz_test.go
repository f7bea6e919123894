package main

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	fuzzedEngines   = strings.Fields("oracle mysql mariadb postgres clickhouse bytehouse starrocks doris")
	fuzzedPipelines = [][]string{nil, {"goldengate"}, {"debezium"}, {"flink-cdc"}, {"datasail"}, {"mysql-replication"}, {"postgres-logical"}, {"aws-dms"}}
	twoScripts      = regexp.MustCompile(`^compare (\w+):(\S+\.sql) (\w+):(\S+\.sql)`)
	// noIncludes keeps a fuzzed script from reading this machine's files.
	noIncludes = strings.NewReplacer("@", "", `\`, "", "/", " ")
)

// nth lets any number that the fuzzer makes stand for an item of a list.
func nth[T any](list []T, n uint8) T { return list[int(n)%len(list)] }

// compareInEveryFormat holds that whatever could be read can be judged and written.
func compareInEveryFormat(t *testing.T, source, target *schema.Catalog, pipeline uint8) {
	options := diff.Options{Pipeline: diff.Pipeline{Inputs: nth(fuzzedPipelines, pipeline)}}
	result, err := diff.Compare(source, target, options)
	if err != nil {
		return
	}

	if len(target.Gaps) > 0 {
		gap := target.Gaps[0]
		mayHideAnyTable := gap.Kind == schema.Unreadable && gap.Table.Name == ""
		if mayHideAnyTable && result.Summary.Error == 0 {
			t.Errorf("a clean report in spite of %+v", gap)
		}
	}
	for _, format := range report.Formats() {
		if err := report.Write(io.Discard, result, report.Options{Format: format}); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}

// FuzzScriptPairs starts from the cases' pairs of DDL files.
func FuzzScriptPairs(f *testing.F) {
	for i, c := range cases.All(f) {
		match := twoScripts.FindStringSubmatch(c.Runs[0].Line)
		// The recorded cases are many, and much alike.
		if match == nil || strings.HasPrefix(c.Name, "recorded/") {
			continue
		}
		source := c.File(match[2])
		target := c.File(match[4])
		if source == nil || target == nil {
			continue
		}

		pipeline := 0 // half of the seeds have none
		if i%2 == 1 {
			pipeline = i
		}
		sourceEngine := slices.Index(fuzzedEngines, match[1])
		targetEngine := slices.Index(fuzzedEngines, match[3])
		f.Add(uint8(sourceEngine), uint8(targetEngine), uint8(pipeline), source.Text(), target.Text())
	}

	f.Fuzz(func(t *testing.T, sourceEngine, targetEngine, pipeline uint8, sourceText, targetText string) {
		source, err := loadScript(t, sourceEngine, sourceText)
		if err != nil {
			return
		}
		target, err := loadScript(t, targetEngine, targetText)
		if err != nil {
			return
		}
		compareInEveryFormat(t, source, target, pipeline)
	})
}

func loadScript(t *testing.T, engine uint8, text string) (*schema.Catalog, error) {
	return introspect.Load(t.Context(), introspect.Source{
		Location: nth(fuzzedEngines, engine) + ":-",
		Stdin:    strings.NewReader(noIncludes.Replace(text)),
	})
}

// withOneTable returns a catalog that has only the table at that index.
func withOneTable(catalog *schema.Catalog, index int) *schema.Catalog {
	narrowed := *catalog
	narrowed.Tables = catalog.Tables[index : index+1]
	return &narrowed
}

// FuzzSnapshotPairs reaches models that no reader would build.
func FuzzSnapshotPairs(f *testing.F) {
	var catalogs []*schema.Catalog
	for n, engine := range []string{"oracle", "mysql", "mariadb", "postgres"} {
		location := engine + ":" + cases.Path("fixtures", "engines", engine+".sql")
		catalog, err := introspect.Load(f.Context(), introspect.Source{Location: location})
		if err != nil {
			f.Fatal(err)
		}
		catalogs = append(catalogs, catalog)

		for i := range catalog.Tables {
			var snapshot strings.Builder
			if err := withOneTable(catalog, i).WriteSnapshot(&snapshot); err != nil {
				f.Fatal(err)
			}
			f.Add(uint8(n), uint8(i), strings.Join(strings.Fields(snapshot.String()), " "))
		}
	}

	f.Fuzz(func(t *testing.T, other, pipeline uint8, text string) {
		edited, err := schema.ReadSnapshot(strings.NewReader(text))
		if err != nil || len(edited.Tables) == 0 {
			return
		}

		whole := nth(catalogs, other)
		namesake := slices.IndexFunc(whole.Tables, func(table *schema.Table) bool {
			return strings.EqualFold(table.Name, edited.Tables[0].Name)
		})
		partner := withOneTable(whole, max(namesake, 0))
		compareInEveryFormat(t, edited, partner, pipeline)
		compareInEveryFormat(t, partner, edited, pipeline)
	})
}
