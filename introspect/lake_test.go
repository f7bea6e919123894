package introspect_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const icebergWarehouse = "../fixtures/lake/iceberg"

// metadataFiles lists a fixture table's files, oldest first.
func metadataFiles(table string) []string {
	files, _ := filepath.Glob(icebergWarehouse + "/shop/" + table + "/metadata/*.json")
	return files
}

func currentMetadata(t testing.TB, table string) string {
	files := metadataFiles(table)
	return readFile(t, files[len(files)-1])
}

const currentOrders = "id long; quantity long; amount decimal(8, 2); placed_at timestamp; channel string"

func TestIcebergFollowsEvolution(t *testing.T) {
	wantByFile := []string{
		"id long; quantity int; total decimal(8, 2); fax string; placed_at timestamp",
		"id long; quantity int; total decimal(8, 2); fax string; placed_at timestamp; channel string",
		"id long; quantity int; amount decimal(8, 2); fax string; placed_at timestamp; channel string",
		"id long; quantity int; amount decimal(8, 2); placed_at timestamp; channel string",
		currentOrders,
		currentOrders,
		currentOrders + "; scratch string",
		currentOrders,
	}
	files := metadataFiles("orders")
	for i, want := range wantByFile {
		if got := columnsOf(loadFrom(t, files[i]).Tables[0]); got != want {
			t.Errorf("file %d has %s, not %s", i, got, want)
		}
	}
}

func TestIcebergWarehouse(t *testing.T) {
	tables := loadFrom(t, "iceberg:"+icebergWarehouse).Tables

	const nested = "seen_at timestamptz; tags list<string>; counts map<string NOT NULL, int NOT NULL>; place struct<`city` string, `zip` int>"
	events := tables[0]
	if columnsOf(events) != nested || events.Layout.FormatVersion != 1 || events.Layout.Rows != schema.Appends {
		t.Errorf("events has %s, %+v", columnsOf(events), events.Layout)
	}

	orders := tables[1]
	if columnsOf(orders) != currentOrders || orders.ID().String() != "shop.orders" {
		t.Errorf("%s has %s", orders.ID(), columnsOf(orders))
	}
	if orders.Layout.Key[0].Column != "id" || orders.Layout.PartitionBy[0].Expression != "bucket[4](`id`)" {
		t.Errorf("orders has %+v", orders.Layout)
	}
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := io.WriteString(writer, text); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestIcebergFormsAgree(t *testing.T) {
	warehouse := loadFrom(t, "iceberg:"+icebergWarehouse)

	t.Run("a Hadoop table, gzipped", func(t *testing.T) {
		folder := filepath.Join(t.TempDir(), "shop.db", "orders")
		writeFile(t, filepath.Join(folder, "metadata", "v9.metadata.json"), "{}")
		writeFile(t, filepath.Join(folder, "metadata", "v10.gz.metadata.json"), gzipped(t, currentMetadata(t, "orders")))
		dbtest.Agree(t, loadFrom(t, "iceberg:"+icebergWarehouse+"/shop/orders"), loadFrom(t, "iceberg:"+folder), strings.Clone)
	})
	t.Run("a REST catalog", func(t *testing.T) {
		dbtest.Agree(t, warehouse, loadFrom(t, startRESTCatalog(t, "", nil)), strings.Clone)
	})
	t.Run("a snapshot", func(t *testing.T) {
		dbtest.Agree(t, warehouse, load(t, onStdin("-", snapshotOf(t, warehouse))), strings.Clone)
	})
}

const (
	bearerToken   = secretPrefix + "et-of-the-catalog"
	storageSecret = secretPrefix + "et-of-the-bucket"
)

// startRESTCatalog serves the fixture warehouse with one table a page.
// A fault, if there is one, answers for the paths with that suffix.
func startRESTCatalog(t *testing.T, faultySuffix string, fault http.HandlerFunc) (location string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		authorization := r.Header.Get("Authorization")
		switch {
		case authorization != "Bearer "+bearerToken || r.Method != http.MethodGet:
			http.Error(w, authorization, http.StatusUnauthorized)
		case fault != nil && strings.HasSuffix(r.URL.Path, faultySuffix):
			fault(w, r)
		default:
			answerREST(t, w, r)
		}
	}))
	t.Cleanup(server.Close)
	return "iceberg+" + server.URL + "?warehouse=main&token=" + bearerToken
}

func answerREST(t *testing.T, w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	switch resource := strings.TrimPrefix(r.URL.Path, "/v1/main/"); {
	case resource == "/v1/config":
		fmt.Fprintf(w, `{"defaults": {"s3.secret-access-key": %q}, "overrides": {"prefix": %q}}`, storageSecret, query.Get("warehouse"))
	case resource == "namespaces" && query.Get("parent") == "":
		fmt.Fprint(w, `{"namespaces": [["shop"]]}`)
	case resource == "namespaces":
		fmt.Fprint(w, `{"namespaces": []}`)
	case resource == "namespaces/shop/tables" && query.Get("pageToken") == "":
		fmt.Fprint(w, `{"identifiers": [{"name": "orders"}], "next-page-token": "2"}`)
	case resource == "namespaces/shop/tables":
		fmt.Fprint(w, `{"identifiers": [{"name": "events"}], "next-page-token": null}`)
	case strings.HasPrefix(resource, "namespaces/shop/tables/"):
		fmt.Fprintf(w, `{"config": {"s3.secret-access-key": %q}, "metadata": %s}`, storageSecret, currentMetadata(t, path.Base(resource)))
	default:
		http.NotFound(w, r)
	}
}

func replyWith(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
}

const errorBody = `{"error": {"message": "` + storageSecret + `"}}`

func TestRESTFaultsAreErrors(t *testing.T) {
	pages := 0
	endlessPages := func(w http.ResponseWriter, _ *http.Request) {
		pages++
		fmt.Fprintf(w, `{"next-page-token": "%d"}`, pages)
	}

	tests := []struct {
		name, path, says string
		fault            http.HandlerFunc
	}{
		{name: "server error", path: "/orders", fault: replyWith(500, storageSecret), says: "HTTP 500"},
		{name: "refused", path: "/tables", fault: replyWith(403, storageSecret), says: "give a token"},
		{name: "cut off", path: "/orders", fault: replyWith(200, `{"config": {"key": "`+storageSecret), says: "cut off"},
		{name: "error after a 200", path: "/tables", fault: replyWith(200, errorBody), says: "answered with an error"},
		{name: "pages in a circle", path: "/tables", fault: replyWith(200, `{"next-page-token": "again"}`), says: "never end"},
		{name: "pages without end", path: "/tables", fault: endlessPages, says: "never end"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := loadError(t.Context(), startRESTCatalog(t, test.path, test.fault))
			expectError(t, err, test.says)
			expectCause(t, err, nil)
		})
	}
}

func TestRESTFaultsOfOneTableAreGaps(t *testing.T) {
	faults := map[string]http.HandlerFunc{
		"namespaces/shop/tables/orders: the catalog does not have it": replyWith(404, storageSecret),
		"its format version 5 is newer":                               replyWith(200, `{"metadata": {"format-version": 5}}`),
		"it has no format-version":                                    replyWith(200, errorBody),
	}
	for says, fault := range faults {
		catalog := loadFrom(t, startRESTCatalog(t, "/orders", fault))
		if len(catalog.Tables) != 1 || len(catalog.Gaps) != 1 || !strings.HasPrefix(catalog.Gaps[0].Reason, says) {
			t.Errorf("want a gap that says %q, got %+v", says, catalog.Gaps)
		}
		if strings.Contains(snapshotOf(t, catalog), secretPrefix) {
			t.Errorf("the catalog holds a secret: %+v", catalog)
		}
	}
}

func TestRESTGoesOnPastARefusedTable(t *testing.T) {
	catalog := loadFrom(t, startRESTCatalog(t, "/orders", replyWith(http.StatusForbidden, storageSecret)))
	if len(catalog.Tables) != 1 || len(catalog.Gaps) != 1 || catalog.Gaps[0].Table.String() != "shop.orders" {
		t.Errorf("got %d tables, and the gaps %+v", len(catalog.Tables), catalog.Gaps)
	}
}

func TestRESTAsksABusyCatalogAgain(t *testing.T) {
	var requests atomic.Int32
	busyAtFirst := func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		answerREST(t, w, r)
	}
	if catalog := loadFrom(t, startRESTCatalog(t, "/orders", busyAtFirst)); len(catalog.Tables) != 2 || len(catalog.Gaps) > 0 {
		t.Errorf("got %d tables, and the gaps %+v", len(catalog.Tables), catalog.Gaps)
	}
}

func TestRESTGetsItsTokenByOAuth2(t *testing.T) {
	const clientSecret = secretPrefix + "et-of-the-client"
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("client_secret") != clientSecret || r.FormValue("scope") != "reader" {
			http.Error(w, r.FormValue("client_secret"), http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q}`, bearerToken)
	}))
	defer tokens.Close()
	withoutToken, _, _ := strings.Cut(startRESTCatalog(t, "", nil), "&token=")
	location := withoutToken + "&scope=reader&oauth2-server-uri=" + url.QueryEscape(tokens.URL) + "&credential=id:"

	if snapshot := snapshotOf(t, loadFrom(t, location+clientSecret)); strings.Contains(snapshot, secretPrefix) {
		t.Errorf("the snapshot holds a secret: %.300s", snapshot)
	}
	expectError(t, loadError(t.Context(), location+secretPrefix+"-wrong"), "refused the credential")
}

// Metadata is refused, or gives a table that can be compared.
func FuzzLakeMetadata(f *testing.F) {
	f.Add([]byte(currentMetadata(f, "orders")))
	f.Add([]byte(currentMetadata(f, "events")))
	f.Add([]byte(`{"version": 3, "primaryKeys": ["a"], "fields": [
		{"name": "a", "type": "DECIMAL(9, 2) NOT NULL"},
		{"name": "b", "type": {"type": "MAP", "key": "STRING", "value": {"type": "ROW", "fields": [{"name": "x", "type": "TIME(3)"}]}}}]}`))

	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, name := range []string{"v1.metadata.json", "schema-0"} {
			file := filepath.Join(folder, name)
			writeFile(t, file, string(text))
			catalog, err := introspect.Load(t.Context(), introspect.Source{Location: file})
			if err != nil {
				continue
			}

			if len(catalog.Tables[0].Columns) == 0 {
				t.Errorf("%s gave a table with no column", name)
			}
			_, _ = diff.Compare(catalog, catalog, diff.Options{}) // it may refuse, but must not panic
		}
	})
}
