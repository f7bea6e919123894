package oracle

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func parseAddress(t *testing.T, location string) live.Address {
	t.Helper()
	address, err := live.ParseAddress(location)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// setTNSAdmin makes a folder of files the one that aliases are looked up in.
func setTNSAdmin(t *testing.T, files map[string]string) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("TNS_ADMIN", folder)
}

func TestDescriptor(t *testing.T) {
	setTNSAdmin(t, map[string]string{
		"tnsnames.ora": "# OLD = (old)\nIFILE = more.ora\nPROD.EU = (abroad)\nPROD, LIVE =\r\n (a = (b)) # (c)\r\n) TEST.WORLD = (trial)\n",
		"more.ora":     "FAR = (included)\n",
	})
	for server, want := range map[string]string{
		"db/shop":                   "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=db)(PORT=1521))(CONNECT_DATA=(SERVICE_NAME=shop)))",
		"db:2484?sid=ORCL&ssl=true": "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCPS)(HOST=db)(PORT=2484))(CONNECT_DATA=(SID=ORCL))(SECURITY=(SSL_SERVER_DN_MATCH=ON)))",
		"(DESCRIPTION=(x))":         "(DESCRIPTION=(x))",
		"prod":                      "(a=(b))",
		"live":                      "(a=(b))",
		"test":                      "(trial)",
		"far":                       "(included)",
		"old":                       "old",
	} {
		got, err := newLogin(parseAddress(t, "oracle://u:p@"+server))
		if err != nil || got.descriptor != want {
			t.Errorf("%s: got %s and %v", server, got.descriptor, err)
		}
	}
}

func TestALoopOfIncludesEnds(t *testing.T) {
	setTNSAdmin(t, map[string]string{"tnsnames.ora": "IFILE = tnsnames.ora\n"})
	if got, err := newLogin(parseAddress(t, "oracle://u:p@prod")); err != nil || got.descriptor != "prod" {
		t.Errorf("got %s and %v", got.descriptor, err)
	}
}

// None of these gets as far as the network.
func TestBadAddresses(t *testing.T) {
	setTNSAdmin(t, nil)
	for location, want := range map[string]string{
		"oracle://u:p@absent?driver=go-ora":       "not in a tnsnames.ora",
		"oracle://u:p@127.0.0.1:1":                "names no service",
		"oracle://u:p@127.0.0.1:1/s?walet=x":      "wallet",
		"oracle://u:p@127.0.0.1:1/s?driver=odbc":  "unknown driver",
		"oracle://u:p@127.0.0.1:1/s?ssl=required": "true or false",
		"oracle://u@127.0.0.1:1/s?driver=go-ora":  "no password was given; put it in the URL",
	} {
		if _, err := Connect(t.Context(), parseAddress(t, location)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}
