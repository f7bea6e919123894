// Package pipelinetest builds pipelines from text, for the tests of a product's package.
package pipelinetest

import (
	"strings"
	"testing"

	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// Side reads a catalog from DDL.
func Side(t testing.TB, engine schema.Engine, script string) pipeline.Side {
	t.Helper()
	loaded, err := introspect.Load(t.Context(), introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(script)})
	if err != nil {
		t.Fatal(err)
	}
	if len(loaded.Gaps) > 0 {
		t.Fatalf("the script was not all read: %+v", loaded.Gaps)
	}

	engineDialect, err := dialects.For(engine)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline.Side{Catalog: loaded, Dialect: engineDialect}
}

// Column gives a column of a type, with its values.
func Column(t testing.TB, engine schema.Engine, typeName string) pipeline.Column {
	t.Helper()
	side := Side(t, engine, "CREATE TABLE t (c "+typeName+");")
	column := &side.Catalog.Tables[0].Columns[0]
	return pipeline.Column{Column: column, Domain: side.DomainOf(column)}
}

// Build makes a product's pipeline, which must succeed.
func Build(t testing.TB, product *pipeline.Product, in pipeline.Input) *pipeline.Pipeline {
	t.Helper()
	built, err := product.Build(in)
	if err != nil {
		t.Fatal(err)
	}
	built.FillDefaults()
	return built
}

// WantError fails the test unless a product refuses an input, in words that hold some text.
func WantError(t testing.TB, product *pipeline.Product, in pipeline.Input, text string) {
	t.Helper()
	if _, err := product.Build(in); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// Settings reads key=value pairs that have spaces between them.
func Settings(pairs string) pipeline.Settings {
	settings := pipeline.Settings{}
	for pair := range strings.FieldsSeq(pairs) {
		key, text, _ := strings.Cut(pair, "=")
		settings[key] = text
	}
	return settings
}

// Variants lists the variants of problems, with spaces between them.
func Variants(problems []pipeline.Problem) string {
	variants := make([]string, len(problems))
	for i, problem := range problems {
		variants[i] = problem.Variant
	}
	return strings.Join(variants, " ")
}
