package goldengate

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	ordersDDL = "CREATE TABLE shop.orders (id NUMBER PRIMARY KEY, note VARCHAR2(30), total NUMBER);"

	extractAll  = "EXTRACT e\nEXTTRAIL ./a\nTABLE shop.*;\n"
	pumpAll     = "EXTRACT p\nPASSTHRU\nRMTTRAIL ./b\nTABLE shop.*;\n"
	replicatAll = "REPLICAT r\nMAP shop.*, TARGET dw.*;\n"
)

// site is the input of a test. Its source is ordersDDL unless it has another, and it has a target only if one is given.
type site struct {
	source, target string
	// files holds the texts of the files that are named, by their names.
	files    map[string]string
	settings pipeline.Settings
}

// parameters names parameter files a.prm, b.prm and so on.
func parameters(texts ...string) map[string]string {
	files := map[string]string{}
	for i, text := range texts {
		files[string(rune('a'+i))+".prm"] = text
	}
	return files
}

func oracleSide(t testing.TB, script string) pipeline.Side {
	t.Helper()
	builder := ddl.NewBuilder(oracle.Dialect.Syntax, nil, &schema.Catalog{Engine: schema.Oracle})
	if err := builder.Read("schema.sql", strings.NewReader(script)); err != nil {
		t.Fatal(err)
	}
	return pipeline.Side{Catalog: builder.Catalog(), Dialect: oracle.Dialect}
}

func (s site) input(t testing.TB) pipeline.Input {
	t.Helper()
	if s.source == "" {
		s.source = ordersDDL
	}
	in := pipeline.Input{Source: oracleSide(t, s.source), Settings: s.settings}
	if s.target != "" {
		in.Target = oracleSide(t, s.target)
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		in.Files = append(in.Files, pipeline.File{Name: name, Text: s.files[name]})
	}
	return in
}

// build returns the site's pipeline, and the first table of its source.
func (s site) build(t testing.TB) (*pipeline.Pipeline, *schema.Table) {
	t.Helper()
	in := s.input(t)
	return mustBuild(t, in), in.Source.Catalog.Tables[0]
}

func (s site) route(t testing.TB) pipeline.Route {
	t.Helper()
	built, table := s.build(t)
	return built.Route(table)
}

func mustBuild(t testing.TB, in pipeline.Input) *pipeline.Pipeline {
	t.Helper()
	built, err := Product.Build(in)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func fileSystem(texts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// facts writes what tells problems apart, as variant(object|column|source|target). A doubtful one has a question mark.
func facts(problems []pipeline.Problem) string {
	var written []string
	for _, p := range problems {
		text := p.Variant + "(" + strings.Join([]string{p.Object, p.Column, p.Source, p.Target}, "|") + ")"
		if p.Doubtful {
			text += "?"
		}
		written = append(written, text)
	}
	return strings.Join(written, " ")
}

func commands(steps []pipeline.Step) []string {
	var runs []string
	for _, step := range steps {
		runs = append(runs, step.Run)
	}
	return runs
}
