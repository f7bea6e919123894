package clickhouse_test

import (
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// expect wants an error that says something and holds no password, or with nothing to say no error.
func expect(t *testing.T, err error, says string) {
	t.Helper()
	if (err == nil) != (says == "") || err != nil && (!strings.Contains(err.Error(), says) || strings.Contains(err.Error(), password[:6])) {
		t.Errorf("want %q, got %v", says, err)
	}
}

func TestLoginsAndHTTPS(t *testing.T) {
	_, plain := oneTable().start(t, (*httptest.Server).Start)
	server, secure := oneTable().start(t, (*httptest.Server).StartTLS)
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	login := "reader:" + password + "@"
	for name, c := range map[string]struct{ url, variable, says string }{
		"a password in the URL":     {url: login + plain + "/ods"},
		"a password in a variable":  {url: "reader@" + plain + "/ods", variable: password},
		"a token":                   {url: plain + "/ods?token=" + password},
		"no password":               {url: "reader@" + plain + "/ods", says: "CLICKHOUSE_PASSWORD"},
		"a wrong password":          {url: "reader:" + password + "x@" + plain + "/ods", says: "refused the login"},
		"a wrong token":             {url: plain + "/ods?token=" + password + "x", says: "refused the login"},
		"a wrong database":          {url: login + plain + "/odd", says: "no schema odd"},
		"a known authority":         {url: login + secure + "/ods?ssl-ca=" + ca},
		"an unknown authority":      {url: login + secure + "/ods?secure=true", says: "certificate"},
		"HTTPS to a plain port":     {url: login + plain + "/ods?secure=1", says: "HTTP response to HTTPS"},
		"HTTP to a secure port":     {url: login + secure + "/ods", says: "secure=true"},
		"a mistyped value":          {url: login + plain + "/ods?secure=yes", says: "true or false"},
		"a certificate without TLS": {url: login + plain + "/ods?secure=false&ssl-ca=" + ca, says: "need HTTPS"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CLICKHOUSE_PASSWORD", c.variable)
			_, err := introspect.Load(t.Context(), introspect.Source{Location: "clickhouse://" + c.url})
			expect(t, err, c.says)
		})
	}
}

func TestGrantsTellWhetherTablesMayBeHidden(t *testing.T) {
	for grants, want := range map[string][2]int{ // gaps and caveats
		"GRANT SHOW ON ods.* TO reader":                                  {0, 0},
		"GRANT SHOW TABLES, SHOW COLUMNS ON `ods`.* TO reader":           {0, 0},
		"GRANT CHECK, SELECT, INSERT ON *.* TO reader":                   {0, 0},
		"GRANT SELECT ON ods.t TO reader":                                {1, 0},
		"GRANT SOURCES ON *.* TO reader\nGRANT SHOW ON x.* TO reader":    {1, 0},
		"GRANT SHOW ON *.* TO reader\nREVOKE SHOW ON ods.hr FROM reader": {0, 1},
		"GRANT analysts TO reader":                                       {0, 1},
		"":                                                               {0, 1},
	} {
		s := oneTable()
		s.grants = grants
		catalog, err := s.read(t.Context(), t, schema.ClickHouse)
		if err != nil || [2]int{len(catalog.Gaps), len(catalog.Caveats)} != want {
			t.Errorf("%q: %+v, %v", grants, catalog, err)
		}
	}
}
