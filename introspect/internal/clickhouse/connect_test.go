package clickhouse_test

import (
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
)

// startTLS returns the host, and the path of its certificate.
func (s *standIn) startTLS(t *testing.T) (host, certificate string) {
	server := s.newServer(t)
	server.StartTLS()

	certificate = filepath.Join(t.TempDir(), "ca.pem")
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(certificate, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return server.Listener.Addr().String(), certificate
}

func TestLoginsAndHTTPS(t *testing.T) {
	const login = "reader:" + password + "@"
	plain := oneTable().start(t)
	secure, certificate := oneTable().startTLS(t)

	tests := map[string]struct{ url, variable, says string }{
		"a password in the URL":     {url: login + plain + "/ods"},
		"a password in a variable":  {url: "reader@" + plain + "/ods", variable: password},
		"a token":                   {url: plain + "/ods?token=" + password},
		"no password":               {url: "reader@" + plain + "/ods", says: "CLICKHOUSE_PASSWORD"},
		"a wrong password":          {url: "reader:" + password + "x@" + plain + "/ods", says: "refused the login"},
		"a wrong token":             {url: plain + "/ods?token=" + password + "x", says: "refused the login"},
		"a wrong database":          {url: login + plain + "/odd", says: "no schema odd"},
		"a known authority":         {url: login + secure + "/ods?ssl-ca=" + certificate},
		"an unknown authority":      {url: login + secure + "/ods?secure=true", says: "certificate"},
		"HTTPS to a plain port":     {url: login + plain + "/ods?secure=1", says: "HTTP response to HTTPS"},
		"HTTP to a secure port":     {url: login + secure + "/ods", says: "secure=true"},
		"a mistyped value":          {url: login + plain + "/ods?secure=yes", says: "true or false"},
		"a certificate without TLS": {url: login + plain + "/ods?secure=false&ssl-ca=" + certificate, says: "need HTTPS"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CLICKHOUSE_PASSWORD", test.variable)
			_, err := introspect.Load(t.Context(), introspect.Source{Location: "clickhouse://" + test.url})
			if test.says != "" {
				expectError(t, err, test.says)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}
