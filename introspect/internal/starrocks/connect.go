package starrocks

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/starrocks"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

const (
	// DefaultPort is the query port of both engines.
	DefaultPort = "9030"
	// Connections is how many definitions are asked for at once.
	Connections = 8
)

// Connection is a pool of connections of the MySQL protocol.
type Connection interface {
	// Text runs a statement outside any transaction, and returns its values as text.
	Text(ctx context.Context, statement string) ([][]string, error)
	Close()
}

// server is a connection to StarRocks or Doris.
type server struct {
	connection Connection
	dialect    *dialect.Dialect
	// version is the engine's own release, or "".
	version string
	// database is the one in the URL, or "".
	database string
}

// IsScheme reports whether a URL's scheme names one of the two engines.
func IsScheme(scheme string) bool { return scheme == "starrocks" || scheme == "doris" }

// Detect returns a reader that takes over the connection, or nil if the server is neither StarRocks nor Doris.
func Detect(ctx context.Context, connection Connection, address live.Address) (live.Server, error) {
	rows, err := connection.Text(ctx, "SELECT @@version_comment, version()")
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || len(rows[0]) < 2 {
		return nil, errors.New("the server does not tell its version")
	}
	comment := strings.ToLower(rows[0][0])
	mysqlVersion := rows[0][1]

	s := &server{connection: connection, database: address.Path}
	s.dialect, s.version = s.identify(ctx, address.Scheme, comment, mysqlVersion)
	if s.dialect == nil {
		return nil, nil
	}
	return s, nil
}

// dorisPosesAs is what Doris gives as version(). No MySQL release has this number.
const dorisPosesAs = "5.7.99"

// starRocksPosesAs is what StarRocks gives as version(). These are also releases of MySQL.
var starRocksPosesAs = []string{"5.1.0", "8.0.33"}

var releaseNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// identify returns no dialect for MySQL and MariaDB.
func (s *server) identify(ctx context.Context, scheme, comment, mysqlVersion string) (engine *dialect.Dialect, release string) {
	switch {
	case strings.Contains(comment, "starrocks"):
		release, _ = s.starRocksRelease(ctx)
		return starrocks.StarRocks, release
	case strings.Contains(comment, "doris"):
		return starrocks.Doris, releaseNumber.FindString(comment)
	case mysqlVersion == dorisPosesAs: // a vendor's build, whose comment has the vendor's own release
		return starrocks.Doris, ""
	case strings.Contains(comment, "mysql") || strings.Contains(mysqlVersion, "MariaDB"):
		return nil, ""
	}

	// StarRocks may have no comment at all.
	if IsScheme(scheme) || slices.Contains(starRocksPosesAs, mysqlVersion) {
		if release, answered := s.starRocksRelease(ctx); answered {
			return starrocks.StarRocks, release
		}
	}
	return nil, ""
}

// starRocksRelease calls a function that only StarRocks has.
func (s *server) starRocksRelease(ctx context.Context) (release string, answered bool) {
	rows, err := s.connection.Text(ctx, "SELECT current_version()")
	if err != nil || len(rows) == 0 {
		return "", false
	}
	return releaseNumber.FindString(rows[0][0]), true
}

// Close implements live.Server.
func (s *server) Close() { s.connection.Close() }
