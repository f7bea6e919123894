// Package clickhouse reads a live ClickHouse or ByteHouse catalog over HTTP.
package clickhouse

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/clickhouse"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

type server struct {
	*live.Web
	url, database string
	engine        schema.Engine
	version       string
}

// Connect uses HTTPS on ports 443 and 8443, or with ?secure=true.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	if err := a.Allow("secure", "ssl-ca", "ssl-cert", "ssl-key", "token"); err != nil {
		return nil, err
	}
	web, err := live.NewWeb(a)
	if err != nil {
		return nil, err
	}
	s := &server{Web: web, database: cmp.Or(a.Path, "default"), engine: schema.Engine(a.Scheme), url: "http://" + a.HostPort("8123") + "/"}
	if secure := a.Options.Get("secure"); secure == "true" || secure == "" && (strings.HasSuffix(a.Host, "443") || a.Options.Has("ssl-ca")) {
		s.url = "https://" + a.HostPort("8443") + "/"
	}
	password := cmp.Or(a.Password, os.Getenv("CLICKHOUSE_PASSWORD"))
	if token := a.Options.Get("token"); token != "" {
		s.Header.Set("Authorization", "Bearer "+token)
	} else if a.User != "" || password != "" {
		s.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(cmp.Or(a.User, "default")+":"+password)))
	}
	rows, err := s.query(ctx, "SELECT version() AS name")
	if errors.Is(err, errLogin) && password == "" {
		return nil, fmt.Errorf("%w; put it in the URL or CLICKHOUSE_PASSWORD", live.ErrNeedsPassword)
	} else if err != nil || len(rows) != 1 {
		return nil, cmp.Or(err, errors.New("the server does not answer as ClickHouse does; use its HTTP port, 8123 or 8443"))
	}
	s.version = rows[0].Name
	return s, nil
}

type row struct {
	Database, Name string
	Statement      string `json:"create_table_query"`
	// Total is a number or, in older releases, a string.
	Total     json.RawMessage
	Exception string
}

var (
	errLogin  = errors.New("the server refused the login")
	exception = regexp.MustCompile(`Code: \d+[^\n]{0,300}`)
)

// query also catches the error that follows a 200 in the middle of a result.
func (s *server) query(ctx context.Context, text string) (rows []row, err error) {
	status, reply, err := s.Do(ctx, s.url, text+" FORMAT JSONEachRow")
	switch {
	case err != nil:
		return nil, err
	case status == http.StatusUnauthorized || status == http.StatusForbidden && bytes.Contains(reply, []byte("Code: 516")):
		return nil, errLogin
	case status != http.StatusOK:
		return nil, fmt.Errorf("the server answered with HTTP %d %s", status, exception.Find(reply))
	}
	for line := range bytes.Lines(reply) {
		var r row
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if json.Unmarshal(line, &r) != nil || r.Exception != "" {
			return nil, fmt.Errorf("the server failed in the middle of its answer %s", exception.Find(reply[bytes.Index(reply, line):]))
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// Read parses the CREATE statements, since only they have ByteHouse's UNIQUE KEY.
func (s *server) Read(ctx context.Context, request live.Request) (catalog *schema.Catalog, err error) {
	catalog = &schema.Catalog{Engine: s.engine, Version: s.version}
	databases, err := s.query(ctx, "SELECT name FROM system.databases")
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, r := range databases {
		existing = append(existing, r.Name)
	}
	usual, missing := live.Request{Schemas: []string{s.database}}.Pick(existing, nil)
	if catalog.Schemas, err = request.Pick(existing, usual); err != nil || len(catalog.Schemas) == 0 {
		return nil, cmp.Or(err, missing)
	}
	request.Progress("tables")
	from := " FROM system.tables WHERE database IN (" + dialect.JoinEach(catalog.Schemas, ", ", clickhouse.Dialect.Literal) +
		") AND engine NOT LIKE '%View' AND engine NOT IN ('Dictionary') AND name NOT LIKE '.inner%'"
	tables, err := s.query(ctx, "SELECT database, name, create_table_query"+from)
	if err != nil {
		return nil, err
	}
	// A proxy can cut a reply at a line's end, and a table can be dropped meanwhile.
	count, err := s.query(ctx, "SELECT count() AS total"+from)
	if err != nil || len(count) != 1 || strings.Trim(string(count[0].Total), `"`) != fmt.Sprint(len(tables)) {
		return nil, cmp.Or(err, live.ErrChanged)
	}
	var definitions []live.Definition
	for _, r := range tables {
		definitions = append(definitions, live.Definition{Table: schema.Name{Schema: r.Database, Name: r.Name}, Statement: r.Statement})
	}
	s.checkGrants(ctx, catalog)
	return live.FromDefinitions(clickhouse.Syntax, catalog, definitions)
}

// checkGrants looks for a right on each whole database, since system.tables hides the rest in silence.
func (s *server) checkGrants(ctx context.Context, catalog *schema.Catalog) {
	status, reply, err := s.Do(ctx, s.url, "SHOW GRANTS FORMAT TabSeparatedRaw")
	grants := strings.Split(strings.ReplaceAll(strings.TrimSpace(string(reply)), "`", ""), "\n")
	for _, database := range catalog.Schemas {
		covers := func(line string) bool {
			return strings.Contains(line, " ON *.* ") || strings.Contains(line, " ON "+database+".* ")
		}
		switch viaRole := slices.ContainsFunc(grants, func(line string) bool { return !strings.Contains(line, " ON ") }); {
		case slices.ContainsFunc(grants, covers):
		case err != nil || status != http.StatusOK || viaRole:
			catalog.Caveats = append(catalog.Caveats, schema.Caveat{What: "whether all of " + database + " is visible", Why: "SHOW GRANTS does not tell"})
		default:
			catalog.Gaps = append(catalog.Gaps, schema.Gap{Kind: schema.Hidden, Object: database, Grant: "GRANT SHOW ON " + clickhouse.Dialect.Quote(database) + ".* TO <the login>",
				Reason: "the login has no right on the whole database, so tables may be hidden from it"})
		}
	}
}
