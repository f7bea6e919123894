package clickhouse_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const password = "s3cr3t-w0rd"

// standIn answers the reader's queries about the database ods as an old server does, with counts in quotes.
type standIn struct {
	// tables are names and CREATE statements.
	tables [][2]string
	grants string
	// instead answers the queries that contain on.
	on      string
	instead http.HandlerFunc
}

func oneTable() *standIn {
	return &standIn{grants: "GRANT SHOW ON ods.* TO reader", tables: [][2]string{{"t", "CREATE TABLE ods.t (`id` Int32) ENGINE = ReplacingMergeTree ORDER BY id"}}}
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short read fails as an unknown query
	user, word, _ := r.BasicAuth()
	switch query := string(body); {
	case (user != "reader" || word != password) && r.Header.Get("Authorization") != "Bearer "+password:
		http.Error(w, "Code: 516. DB::Exception: Authentication failed", http.StatusForbidden)
	case s.instead != nil && strings.Contains(query, s.on):
		s.instead(w, r)
	case strings.Contains(query, "version()"):
		fmt.Fprintln(w, `{"name":"21.8.7.1"}`)
	case strings.Contains(query, "system.databases"):
		fmt.Fprintln(w, `{"name":"ods"}`+"\n"+`{"name":"system"}`)
	case strings.Contains(query, "count()"):
		fmt.Fprintf(w, "{\"total\":\"%d\"}\n", len(s.tables))
	case strings.Contains(query, "create_table_query"):
		for _, t := range s.tables {
			_ = json.NewEncoder(w).Encode(map[string]string{"database": "ods", "name": t[0], "create_table_query": t[1]}) // the reader notices a cut
		}
	case strings.HasPrefix(query, "SHOW GRANTS") && s.grants != "":
		fmt.Fprintln(w, s.grants)
	default:
		http.Error(w, "Code: 62. DB::Exception: Syntax error", http.StatusBadRequest)
	}
}

func (s *standIn) start(t *testing.T, start func(*httptest.Server)) (server *httptest.Server, host string) {
	t.Setenv("CLICKHOUSE_PASSWORD", "")
	server = httptest.NewUnstartedServer(s)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	start(server)
	t.Cleanup(server.Close)
	return server, server.Listener.Addr().String()
}

func (s *standIn) read(ctx context.Context, t *testing.T, engine schema.Engine) (*schema.Catalog, error) {
	_, host := s.start(t, (*httptest.Server).Start)
	return introspect.Load(ctx, introspect.Source{Location: fmt.Sprintf("%s://reader:%s@%s/ods", engine, password, host)})
}
