package introspect_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const icebergWarehouse = "../fixtures/lake/iceberg"

func mustLoad(t *testing.T, location string) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), introspect.Source{Location: location})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// metadataFiles lists a fixture table's files, oldest first.
func metadataFiles(table string) []string {
	files, _ := filepath.Glob(icebergWarehouse + "/shop/" + table + "/metadata/*.json")
	return files
}

func currentMetadata(table string) []byte {
	files := metadataFiles(table)
	text, _ := os.ReadFile(files[len(files)-1])
	return text
}

func columnsOf(table *schema.Table) string {
	var columns []string
	for _, c := range table.Columns {
		columns = append(columns, c.Name+" "+c.Type)
	}
	return strings.Join(columns, "; ")
}

func TestIcebergFollowsEvolution(t *testing.T) {
	const final = "id long; quantity long; amount decimal(8, 2); placed_at timestamp; channel string"
	for i, want := range []string{
		"id long; quantity int; total decimal(8, 2); fax string; placed_at timestamp",
		"id long; quantity int; total decimal(8, 2); fax string; placed_at timestamp; channel string",
		"id long; quantity int; amount decimal(8, 2); fax string; placed_at timestamp; channel string",
		"id long; quantity int; amount decimal(8, 2); placed_at timestamp; channel string",
		final, final, final + "; scratch string", final,
	} {
		if got := columnsOf(mustLoad(t, metadataFiles("orders")[i]).Tables[0]); got != want {
			t.Errorf("file %d has %s, not %s", i, got, want)
		}
	}
	tables := mustLoad(t, "iceberg:"+icebergWarehouse).Tables
	const nested = "seen_at timestamptz; tags list<string>; counts map<string NOT NULL, int NOT NULL>; place struct<`city` string, `zip` int>"
	if events := tables[0]; columnsOf(events) != nested || events.Layout.FormatVersion != 1 || events.Layout.Rows != schema.Appends {
		t.Errorf("events has %s, %+v", columnsOf(events), events.Layout)
	}
	if orders := tables[1]; columnsOf(orders) != final || orders.ID().String() != "shop.orders" || fmt.Sprint(orders.Layout.Key[0].Column, orders.Layout.PartitionBy[0].Expression) != "idbucket[4](`id`)" {
		t.Errorf("%s has %s, %+v", orders.ID(), columnsOf(orders), orders.Layout)
	}
}

func TestIcebergFormsAgree(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if _, err := zip.Write(currentMetadata("orders")); err != nil || zip.Close() != nil {
		t.Fatal("cannot compress")
	}
	folder := filepath.Join(t.TempDir(), "shop.db", "orders", "metadata")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string][]byte{"v9.metadata.json": []byte("{}"), "v10.gz.metadata.json": packed.Bytes()} {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	same := func(text string) string { return text }
	dbtest.Agree(t, mustLoad(t, "iceberg:"+icebergWarehouse+"/shop/orders"), mustLoad(t, "iceberg:"+filepath.Dir(folder)), same)

	files := mustLoad(t, "iceberg:"+icebergWarehouse)
	dbtest.Agree(t, files, mustLoad(t, restStandIn(t, nil)), same)
	var snapshot bytes.Buffer
	if err := files.WriteSnapshot(&snapshot); err != nil {
		t.Fatal(err)
	}
	again, err := schema.ReadSnapshot(&snapshot)
	if err != nil {
		t.Fatal(err)
	}
	dbtest.Agree(t, files, again, same)
}

const (
	bearerToken   = "t0ken-of-the-catalog"
	storageSecret = "s3cret-of-the-bucket"
)

// restStandIn serves the fixture warehouse with one table a page. A fault may answer a request in its place.
func restStandIn(t *testing.T, fault func(http.ResponseWriter, *http.Request) bool) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, path := r.URL.Query(), strings.TrimPrefix(r.URL.Path, "/v1/main/")
		switch {
		case r.Header.Get("Authorization") != "Bearer "+bearerToken || r.Method != http.MethodGet:
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
		case fault != nil && fault(w, r):
		case path == "/v1/config":
			fmt.Fprintf(w, `{"defaults": {"s3.secret-access-key": %q}, "overrides": {"prefix": %q}}`, storageSecret, query.Get("warehouse"))
		case path == "namespaces":
			fmt.Fprint(w, map[string]string{"": `{"namespaces": [["shop"]]}`, "shop": `{"namespaces": []}`}[query.Get("parent")])
		case path == "namespaces/shop/tables":
			fmt.Fprint(w, map[string]string{"": `{"identifiers": [{"name": "orders"}], "next-page-token": "2"}`,
				"2": `{"identifiers": [{"name": "events"}], "next-page-token": null}`}[query.Get("pageToken")])
		case strings.HasPrefix(path, "namespaces/shop/tables/"):
			fmt.Fprintf(w, `{"config": {"s3.secret-access-key": %q}, "metadata": %s}`, storageSecret, currentMetadata(filepath.Base(path)))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return "iceberg+" + server.URL + "?warehouse=main&token=" + bearerToken
}

func TestRESTFaultsAreNeverClean(t *testing.T) {
	pages := 0
	for name, c := range map[string]struct {
		path, want string
		status     int
		body       func() string
	}{
		"dropped mid-read":  {"/orders", "gap: namespaces/shop/tables/orders: the catalog does not have it", 404, func() string { return storageSecret }},
		"server error":      {"/orders", "HTTP 500", 500, func() string { return storageSecret }},
		"refused":           {"/tables", "give a token", 403, func() string { return storageSecret }},
		"cut off":           {"/orders", "cut off", 200, func() string { return `{"config": {"key": "` + storageSecret }},
		"newer":             {"/orders", "gap: its format version 4 is newer", 200, func() string { return `{"metadata": {"format-version": 4}}` }},
		"error after a 200": {"/tables", "answered with an error", 200, func() string { return `{"error": {"message": "` + storageSecret + `"}}` }},
		"error for a table": {"/orders", "gap: it has no format-version", 200, func() string { return `{"error": {"message": "` + storageSecret + `"}}` }},
		"pages in a circle": {"/tables", "never end", 200, func() string { return `{"next-page-token": "again"}` }},
		"pages without end": {"/tables", "never end", 200, func() string { pages++; return fmt.Sprintf(`{"next-page-token": "%d"}`, pages) }},
	} {
		url := restStandIn(t, func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, c.path) {
				return false
			}
			http.Error(w, c.body(), c.status)
			return true
		})
		catalog, err := introspect.Load(t.Context(), introspect.Source{Location: url})
		said := fmt.Sprint(err)
		if err == nil && len(catalog.Gaps) == 1 {
			said = catalog.Name + " gap: " + catalog.Gaps[0].Reason
		}
		if !strings.Contains(said, c.want) || strings.Contains(said, storageSecret) || strings.Contains(said, bearerToken) {
			t.Errorf("%s: %s", name, said)
		}
	}
}

func FuzzLakeMetadata(f *testing.F) {
	f.Add(currentMetadata("orders"))
	f.Add(currentMetadata("events"))
	f.Add([]byte(`{"version": 3, "primaryKeys": ["a"], "fields": [{"name": "a", "type": "DECIMAL(9, 2) NOT NULL"}, {"name": "b", "type": {"type": "MAP", "key": "STRING", "value": {"type": "ROW", "fields": [{"name": "x", "type": "TIME(3)"}]}}}]}`))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, name := range []string{"v1.metadata.json", "schema-0"} {
			path := filepath.Join(folder, name)
			if err := os.WriteFile(path, text, 0o666); err != nil {
				t.Fatal(err)
			}
			catalog, err := introspect.Load(t.Context(), introspect.Source{Location: path})
			if err != nil {
				continue
			}
			if _, err := diff.Compare(catalog, catalog, diff.Options{}); len(catalog.Tables[0].Columns) == 0 {
				t.Errorf("%s gave a table with no column, and %v", name, err)
			}
		}
	})
}
