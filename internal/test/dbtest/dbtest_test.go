package dbtest

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { Main(m) }

// recorder keeps the failures that a helper reports.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestAgree(t *testing.T) {
	newCatalog := func() *schema.Catalog {
		columns := []schema.Column{{Name: "a", Type: "int", Default: "now()"}, {Name: "b", Type: "int"}}
		return &schema.Catalog{Tables: []*schema.Table{{Name: "t", Columns: columns}, {Name: "u"}}}
	}
	tests := []struct {
		name string
		edit func(*schema.Catalog)
		// want is the first failure.
		want string
	}{
		{name: "order of tables", edit: func(c *schema.Catalog) { slices.Reverse(c.Tables) }},
		{name: "wording of an expression", edit: func(c *schema.Catalog) { c.Tables[0].Columns[0].Default = "NOW()" }},
		{name: "version", edit: func(c *schema.Catalog) { c.Version = "9" }},
		{name: "type", edit: func(c *schema.Catalog) { c.Tables[0].Columns[0].Type = "INT" }, want: `/tables/t/columns/a/type: want "int", got "INT"`},
		{name: "order of columns", edit: func(c *schema.Catalog) { slices.Reverse(c.Tables[0].Columns) }, want: `/tables/t/columns/a/position: want "0", got "1"`},
		{name: "further table", edit: func(c *schema.Catalog) { c.Tables = append(c.Tables, &schema.Table{Name: "v"}) }, want: `/tables/v/name: want "", got "v"`},
	}
	for _, test := range tests {
		edited := newCatalog()
		test.edit(edited)
		seen := &recorder{TB: t}
		Agree(seen, newCatalog(), edited, strings.ToLower)

		if got := cmp.Or(seen.failures...); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// dialEcho connects through a proxy to a server that sends back what it gets.
func dialEcho(t *testing.T, proxy *Proxy) net.Conn {
	listener, port, err := listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		if client, err := listener.Accept(); err == nil {
			_, _ = io.Copy(client, client) // until the test hangs up
			client.Close()
		}
	}()

	front, err := proxy.Before(Database{Server: &Server{Port: port}})
	if err != nil {
		t.Fatal(err)
	}
	connection, err := net.Dial("tcp", loopback(front.Port))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	return connection
}

func TestProxyDelays(t *testing.T) {
	const latency = 40 * time.Millisecond
	connection := dialEcho(t, &Proxy{Latency: latency})

	start := time.Now()
	fmt.Fprint(connection, "ping")
	reply, err := io.ReadAll(io.LimitReader(connection, 4))
	if took := time.Since(start); err != nil || string(reply) != "ping" || took < latency {
		t.Errorf("got %q after %s: %v", reply, took, err)
	}
}

func TestProxyCuts(t *testing.T) {
	connection := dialEcho(t, &Proxy{Fault: func() bool { return true }})

	fmt.Fprint(connection, "ping")
	if reply, _ := io.ReadAll(io.LimitReader(connection, 4)); len(reply) > 0 {
		t.Errorf("got %q through a cut link", reply)
	}
}
