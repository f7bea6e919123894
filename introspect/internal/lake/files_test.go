package lake

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

func TestEngineOf(t *testing.T) {
	tests := map[string]schema.Engine{"a/v1.metadata.json.gz": schema.Iceberg, "schema/schema-12": schema.Paimon, "schema-1.sql": ""}
	for file, want := range tests {
		if got := EngineOf(file); got != want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func writeWarehouse(t *testing.T, files map[string]string) (root string) {
	t.Helper()
	root = t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestReadFiles(t *testing.T) {
	const good = `{"fields": [{"name": "id", "type": "INT"}]}`
	root := writeWarehouse(t, map[string]string{
		"eu/shop.db/orders/schema/schema-9":          "{",
		"eu/shop.db/orders/schema/schema-10":         good,
		"eu/shop.db/orders/branch/b/schema/schema-0": good,
		"hr.db/broken/schema/schema-0":               "{",
	})

	tests := []struct {
		below string
		want  []string
	}{
		{below: ".", want: []string{"eu.shop/orders", "gap in broken"}},
		{below: "eu/shop.db/orders", want: []string{"shop/orders"}},
		{below: "eu/shop.db/orders/schema", want: []string{"shop/orders"}},
		{below: "eu/shop.db/orders/schema/schema-10", want: []string{"shop/orders"}},
	}
	for _, test := range tests {
		catalog, err := ReadFiles(t.Context(), textfile.Disk{}, schema.Paimon, filepath.Join(root, test.below))
		if err != nil {
			t.Fatal(err)
		}

		var got []string
		for _, table := range catalog.Tables {
			got = append(got, table.Schema+"/"+table.Name)
		}
		for _, gap := range catalog.Gaps {
			got = append(got, "gap in "+gap.Table.Name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.below, got, test.want)
		}
	}
}

func TestOnlyACatalogKnowsItsCurrentFile(t *testing.T) {
	const metadata = `{"format-version": 1, "schema": {"fields": [{"id": 1, "name": "id", "type": "int"}]}}`
	for name, caveats := range map[string]int{"v1.metadata.json": 0, "00001-0a1b.metadata.json": 1} {
		catalog, err := ReadFiles(t.Context(), textfile.Disk{}, schema.Iceberg, writeWarehouse(t, map[string]string{"db/t/metadata/" + name: metadata}))
		if err != nil || len(catalog.Caveats) != caveats {
			t.Errorf("%s: got %+v, %v", name, catalog, err)
		}
	}
}
