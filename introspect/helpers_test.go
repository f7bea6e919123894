package introspect_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// eachServer runs a test on each engine that is installed.
func eachServer(t *testing.T, test func(*testing.T, *dbtest.Server)) {
	for _, engine := range dbtest.Engines {
		t.Run(string(engine), func(t *testing.T) { test(t, dbtest.Start(t, engine)) })
	}
}

func isMySQL5(t *testing.T, server *dbtest.Server) bool {
	return strings.HasPrefix(server.Admin().Exec(t, "SELECT version()"), "5.")
}

// everyFeature is the engine's fixture, without what an old server lacks.
func everyFeature(t *testing.T, server *dbtest.Server) string {
	script := readFile(t, "../fixtures/engines/"+string(server.Engine)+".sql")
	if isMySQL5(t, server) {
		script, _, _ = strings.Cut(script, "-- Later releases only.")
	}
	return script
}

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func loadFrom(t *testing.T, location string) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: location})
}

func loadError(ctx context.Context, location string) error {
	_, err := introspect.Load(ctx, introspect.Source{Location: location})
	return err
}

// onStdin takes "-" as the location, perhaps with a prefix.
func onStdin(location, content string) introspect.Source {
	return introspect.Source{Location: location, Stdin: strings.NewReader(content)}
}

func expectError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("want an error that says %q, got %v", says, err)
	}
}

func findings(t *testing.T, source, target *schema.Catalog) []diff.Finding {
	t.Helper()
	report, err := diff.Compare(source, target, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}

func snapshotOf(t *testing.T, catalog *schema.Catalog) string {
	t.Helper()
	var text strings.Builder
	if err := catalog.WriteSnapshot(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func columnsOf(table *schema.Table) string {
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, column.Name+" "+column.Type)
	}
	return strings.Join(columns, "; ")
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
