// Package oracle reads a live Oracle dictionary.
package oracle

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
	goora "github.com/sijms/go-ora/v2"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

type server struct {
	db *sqlx.DB
	// fetch gives the driver's own arguments for fetching this many rows at a time.
	fetch       func(rows int) []any
	supportMode bool
}

// login is what both drivers need.
type login struct {
	user, password string
	// descriptor is (DESCRIPTION=...), or an alias that only Oracle's client can resolve.
	descriptor        string
	configDir, wallet string
	role              string
}

var errNoClient = errors.New("this build has no cgo, or Oracle's client library is not installed")

// Connect uses Oracle's client library through godror, and go-ora when that is absent.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	l, err := newLogin(a)
	if err != nil {
		return nil, err
	}
	s, driver := server{supportMode: a.Options.Get("support_mode") == "true"}, a.Options.Get("driver")
	if err = errNoClient; driver != "go-ora" {
		s.db, s.fetch, err = openGodror(ctx, l)
	}
	if errors.Is(err, errNoClient) && driver != "godror" {
		s.db, err = openGoOra(ctx, l)
		s.fetch = func(int) []any { return nil }
	}
	if err != nil && l.password == "" && l.wallet == "" && (strings.Contains(err.Error(), "ORA-010") || errors.Is(err, live.ErrNeedsPassword)) {
		return nil, fmt.Errorf("%w; put it in the URL or the configuration, or use a wallet", live.ErrNeedsPassword)
	}
	return s, err
}

func newLogin(a live.Address) (login, error) {
	if err := a.Allow("sid", "ssl", "wallet", "tns_admin", "as", "driver", "support_mode"); err != nil {
		return login{}, err
	}
	l := login{user: a.User, password: a.Password, wallet: a.Options.Get("wallet"), role: strings.ToUpper(a.Options.Get("as"))}
	l.configDir = cmp.Or(a.Options.Get("tns_admin"), l.wallet, os.Getenv("TNS_ADMIN"))
	if driver := a.Options.Get("driver"); driver != "" && driver != "godror" && driver != "go-ora" {
		return l, fmt.Errorf("unknown driver %q; use godror or go-ora", driver)
	}
	if ssl := a.Options.Get("ssl"); ssl != "" && ssl != "true" && ssl != "false" {
		return l, fmt.Errorf("ssl is true or false, not %q", ssl)
	}
	switch sid := a.Options.Get("sid"); {
	case strings.HasPrefix(a.Host, "("):
		l.descriptor = a.Host
	case a.Path == "" && sid == "" && !strings.Contains(a.Host, ":"):
		folder := cmp.Or(l.configDir, filepath.Join(os.Getenv("ORACLE_HOME"), "network", "admin"))
		l.descriptor = cmp.Or(lookUpAlias(filepath.Join(folder, "tnsnames.ora"), a.Host, 0), a.Host)
	case a.Path == "" && sid == "":
		return l, errors.New("the URL names no service; end it with /SERVICE or ?sid=SID")
	default:
		host, port, _ := net.SplitHostPort(a.HostPort("1521")) // HostPort always has both
		protocol, service := "TCP", "SERVICE_NAME="+a.Path
		if a.Options.Get("ssl") == "true" {
			protocol = "TCPS"
		}
		if sid != "" {
			service = "SID=" + sid
		}
		l.descriptor = fmt.Sprintf("(DESCRIPTION=(ADDRESS=(PROTOCOL=%s)(HOST=%s)(PORT=%s))(CONNECT_DATA=(%s)))", protocol, host, port, service)
	}
	return l, nil
}

func openGoOra(ctx context.Context, l login) (*sqlx.DB, error) {
	switch {
	case !strings.HasPrefix(l.descriptor, "("):
		return nil, fmt.Errorf("%s is not in a tnsnames.ora; set TNS_ADMIN, or write the URL as host:port/service", l.descriptor)
	case l.password == "" && l.wallet == "":
		return nil, live.ErrNeedsPassword
	}
	options := url.Values{"connStr": {l.descriptor}, "PREFETCH_ROWS": {"1000"}}
	for key, setting := range map[string]string{"WALLET": l.wallet, "DBA PRIVILEGE": l.role} {
		if setting != "" {
			options.Set(key, setting)
		}
	}
	address := url.URL{Scheme: "oracle", User: url.UserPassword(l.user, l.password), Host: ":0", Path: "/", RawQuery: options.Encode()}
	return ping(ctx, sql.OpenDB(goora.NewConnector(address.String())))
}

func ping(ctx context.Context, db *sql.DB) (*sqlx.DB, error) {
	db.SetMaxOpenConns(1)
	if err := db.PingContext(ctx); err != nil {
		db.Close()
		if strings.Contains(err.Error(), "EOF") {
			err = fmt.Errorf("the server closed the connection (%w); check the host, the port and ssl", err)
		}
		return nil, err
	}
	return sqlx.NewDb(db, "oracle"), nil
}

func (s server) Close() { s.db.Close() }

// Query implements live.Querier. go-ora has no read-only option, so the transaction is set by hand.
func (s server) Query(ctx context.Context, query string) ([][]string, error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	if _, err := tx.ExecContext(ctx, "SET TRANSACTION READ ONLY"); err != nil {
		return nil, err
	}
	return live.Strings(tx.QueryContext(ctx, query))
}
