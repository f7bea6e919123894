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

const (
	passwordStart = "s3cr3t"
	password      = passwordStart + "-w0rd"
)

// standIn answers the reader's queries about the database ods as an old server does, with counts in quotes.
type standIn struct {
	tables []tableRow
	// grants is what SHOW GRANTS prints. If it is empty, the statement fails.
	grants string
	// fault answers the queries that contain faultyQuery.
	faultyQuery string
	fault       http.HandlerFunc
}

type tableRow struct {
	Database  string `json:"database"`
	Name      string `json:"name"`
	Statement string `json:"create_table_query"`
}

func table(name, statement string) tableRow {
	return tableRow{Database: "ods", Name: name, Statement: statement}
}

func oneTable() *standIn {
	return &standIn{
		tables: []tableRow{table("t", "CREATE TABLE ods.t (`id` Int32) ENGINE = ReplacingMergeTree ORDER BY id")},
		grants: "GRANT SHOW ON ods.* TO reader",
	}
}

func oneTableWithFault(query string, fault http.HandlerFunc) *standIn {
	s := oneTable()
	s.faultyQuery = query
	s.fault = fault
	return s
}

func isLoggedIn(r *http.Request) bool {
	user, given, _ := r.BasicAuth()
	return user == "reader" && given == password || r.Header.Get("Authorization") == "Bearer "+password
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short read fails as an unknown query
	switch query := string(body); {
	case !isLoggedIn(r):
		http.Error(w, "Code: 516. DB::Exception: Authentication failed", http.StatusForbidden)
	case s.fault != nil && strings.Contains(query, s.faultyQuery):
		s.fault(w, r)
	case strings.Contains(query, "version()"):
		fmt.Fprintln(w, `{"name":"21.8.7.1"}`)
	case strings.Contains(query, "system.databases"):
		fmt.Fprintln(w, `{"name":"ods"}`)
		fmt.Fprintln(w, `{"name":"system"}`)
	case strings.Contains(query, "count()"):
		fmt.Fprintf(w, "{\"total\":\"%d\"}\n", len(s.tables))
	case strings.Contains(query, "create_table_query"):
		for _, row := range s.tables {
			_ = json.NewEncoder(w).Encode(row) // the reader notices a cut
		}
	case strings.HasPrefix(query, "SHOW GRANTS") && s.grants != "":
		fmt.Fprintln(w, s.grants)
	default:
		http.Error(w, "Code: 62. DB::Exception: Syntax error", http.StatusBadRequest)
	}
}

// newServer returns a server that has not been started.
func (s *standIn) newServer(t *testing.T) *httptest.Server {
	t.Setenv("CLICKHOUSE_PASSWORD", "")
	server := httptest.NewUnstartedServer(s)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	return server
}

func (s *standIn) start(t *testing.T) (host string) {
	server := s.newServer(t)
	server.Start()
	return server.Listener.Addr().String()
}

func (s *standIn) read(ctx context.Context, t *testing.T, engine schema.Engine) (*schema.Catalog, error) {
	location := fmt.Sprintf("%s://reader:%s@%s/ods", engine, password, s.start(t))
	return introspect.Load(ctx, introspect.Source{Location: location})
}

func (s *standIn) mustRead(t *testing.T, engine schema.Engine) *schema.Catalog {
	t.Helper()
	catalog, err := s.read(t.Context(), t, engine)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// expectError wants an error that says something, and holds not even the start of the password.
func expectError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), passwordStart) {
		t.Errorf("want %q, got %v", says, err)
	}
}
