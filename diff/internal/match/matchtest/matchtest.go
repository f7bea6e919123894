// Package matchtest builds comparisons from DDL, for tests.
package matchtest

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// Catalog reads a script that starts with its engine, as in "mysql: CREATE TABLE ...". All of it must be understood.
func Catalog(t testing.TB, script string) *schema.Catalog {
	t.Helper()
	engine, statements, _ := strings.Cut(script, ":")
	cat, err := introspect.Load(t.Context(), introspect.Source{Location: engine + ":-", Stdin: strings.NewReader(statements)})
	if err != nil {
		t.Fatal(err)
	}
	if len(cat.Gaps) > 0 {
		t.Fatalf("%s: %s", script, cat.Gaps[0].Reason)
	}
	return cat
}

// Options names a kind of pipeline, or with "" none.
func Options(kind string) match.Options {
	return match.Options{Pipeline: match.PipelineInputs{Inputs: strings.Fields(kind)}}
}

// Build matches two scripts.
func Build(t testing.TB, source, target string, options match.Options) *match.Comparison {
	t.Helper()
	c, err := match.Build(Catalog(t, source), Catalog(t, target), options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}
