package oracle

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// Each way to name a database must reach the listener's port and ask for the right service.
func TestGoOraDialsWhatIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	requests := make(chan string, 100)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var request []byte
			_ = conn.SetReadDeadline(time.Now().Add(5 * time.Second)) // a failure shows as a missing request
			for buffer := make([]byte, 4096); err == nil && !strings.Contains(string(request), "CONNECT_DATA"); {
				var n int
				n, err = conn.Read(buffer)
				request = append(request, buffer[:n]...)
			}
			requests <- string(request)
			conn.Close()
		}
	}()
	port, folder := listener.Addr().(*net.TCPAddr).Port, t.TempDir()
	entry := func(names, service string) string {
		return fmt.Sprintf("%s =\r\n (DESCRIPTION =\r\n  (ADDRESS_LIST = (ADDRESS = (PROTOCOL = TCP)(HOST = 127.0.0.1)(PORT = %d))) # main\r\n"+
			"  (CONNECT_DATA = (SERVICE_NAME = %s)))\r\n", names, port, service)
	}
	for name, text := range map[string]string{
		"tnsnames.ora": "# (old)\nIFILE = more.ora\n" + entry("PROD.EU", "abroad") + entry("PROD, LIVE", "main") + entry("TEST.WORLD", "trial"),
		"more.ora":     entry("FAR", "included"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("TNS_ADMIN", folder)
	for where, want := range map[string]string{
		"127.0.0.1:%d/shop?": "SERVICE_NAME=shop", "127.0.0.1:%d?sid=ORCL&": "SID=ORCL",
		"(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=127.0.0.1)(PORT=%d))(CONNECT_DATA=(SERVICE_NAME=a)))?":                  "SERVICE_NAME=a",
		"(description = (address = (port = %d) (host = 127.0.0.1) (protocol = tcp)) (CONNECT_DATA = (SERVICE_NAME = b)))?": "SERVICE_NAME = b",
		"prod?": "=main", "live?": "=main", "test?": "=trial", "far?": "=included",
	} {
		address, err := live.ParseAddress("oracle://u:s3cr@" + strings.Replace(where, "%d", fmt.Sprint(port), 1) + "driver=go-ora")
		if err != nil {
			t.Fatal(err)
		}
		_, err = Connect(t.Context(), address)
		request := ""
		for len(requests) > 0 {
			request = <-requests
		}
		if !strings.Contains(request, want) || err == nil || strings.Contains(err.Error(), "s3cr") {
			t.Errorf("%s: want %s, got the request %q and %v", where, want, request, err)
		}
	}
}

func TestBadAddresses(t *testing.T) {
	t.Setenv("TNS_ADMIN", t.TempDir())
	for location, want := range map[string]string{
		"oracle://u:p@absent?driver=go-ora":       "not in a tnsnames.ora",
		"oracle://u:p@127.0.0.1:1":                "names no service",
		"oracle://u:p@127.0.0.1:1/s?walet=x":      "wallet",
		"oracle://u:p@127.0.0.1:1/s?driver=odbc":  "unknown driver",
		"oracle://u:p@127.0.0.1:1/s?ssl=required": "true or false",
		"oracle://u@127.0.0.1:1/s?driver=go-ora":  "no password",
	} {
		address, err := live.ParseAddress(location)
		if err == nil {
			_, err = Connect(t.Context(), address)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: want %q, got %v", location, want, err)
		}
	}
}
