package diff_test

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func load(t testing.TB, engine, script string) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), introspect.Source{Location: engine + ":-", Stdin: strings.NewReader(script)})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}
