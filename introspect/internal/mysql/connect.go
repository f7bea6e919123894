// Package mysql reads a live catalog over the MySQL protocol.
package mysql

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	driver "github.com/go-sql-driver/mysql"
	"github.com/jmoiron/sqlx"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

type server struct {
	db      *sqlx.DB
	address live.Address
}

const accessDenied = 1045

// Connect takes what the URL leaves out from the option files and MYSQL_PWD, as the mysql client does.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	if err := a.Allow("ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", "tls", "socket", "login-path", "defaults-file"); err != nil {
		return nil, err
	}
	saved, err := readOptions(a.Options.Get("defaults-file"), a.Options.Get("login-path"))
	if err != nil {
		return nil, err
	}
	config := driver.NewConfig()
	config.User, config.DBName = cmp.Or(a.User, saved.user), a.Path
	config.Passwd = cmp.Or(a.Password, saved.password, os.Getenv("MYSQL_PWD"))
	a.Host = cmp.Or(a.Host, saved.host)
	config.Net, config.Addr = "tcp", a.HostPort(cmp.Or(saved.port, map[bool]string{true: "3306", false: "9030"}[strings.HasPrefix(a.Scheme, "m")]))
	if socket := a.Options.Get("socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	// Plain text queries need one round trip, and are all that some servers of this protocol take.
	config.InterpolateParams, config.Logger = true, &driver.NopLogger{}
	if err := secure(config, a); err != nil {
		return nil, err
	}
	connector, err := driver.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sqlx.NewDb(sql.OpenDB(connector), "mysql")
	db.SetMaxIdleConns(8)
	if err = db.PingContext(ctx); err == nil {
		return server{db, a}, nil
	}
	db.Close()
	switch refusal, refused := errors.AsType[*driver.MySQLError](err); {
	case refused && refusal.Number == accessDenied && config.Passwd == "":
		err = live.Mark(fmt.Errorf("%w; put it in the URL, MYSQL_PWD or ~/.my.cnf", live.ErrNeedsPassword), err)
	case refused && refusal.Number == accessDenied:
		err = live.Mark(err, live.ErrLoginRefused)
	case errors.Is(err, driver.ErrInvalidConn) || strings.Contains(err.Error(), "bad connection"):
		err = live.Mark(errors.New("the server closed the connection; check the host, the port and ssl-mode"), err, live.ErrUnreachable)
	}
	return nil, err
}

func secure(config *driver.Config, a live.Address) (err error) {
	mode := map[string]string{"true": "VERIFY_IDENTITY", "skip-verify": "REQUIRED", "false": "DISABLED"}[a.Options.Get("tls")]
	mode = strings.ToUpper(cmp.Or(a.Options.Get("ssl-mode"), mode, a.Options.Get("tls"), map[bool]string{true: "VERIFY_CA", false: "PREFERRED"}[a.Options.Has("ssl-ca")]))
	if config.TLS, err = a.TLS(); err != nil {
		return err
	}
	config.TLS.ServerName, _, _ = net.SplitHostPort(config.Addr) // a socket has no name to check
	switch mode {
	case "DISABLED":
		config.TLS = nil
	case "PREFERRED", "REQUIRED":
		config.TLS.InsecureSkipVerify, config.AllowFallbackToPlaintext = true, mode == "PREFERRED"
	case "VERIFY_CA":
		roots := config.TLS.RootCAs
		config.TLS.InsecureSkipVerify = true // the chain is checked below; only the host name is not
		config.TLS.VerifyConnection = func(state tls.ConnectionState) error {
			others := x509.NewCertPool()
			for _, certificate := range state.PeerCertificates[1:] {
				others.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: others})
			return err
		}
	case "VERIFY_IDENTITY":
	default:
		return fmt.Errorf("unknown ssl-mode %q; use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", mode)
	}
	return nil
}

func (s server) Close() { s.db.Close() }

// Query implements live.Querier. The driver only hangs up on a cancelled query,
// which the server would run to its end, so it is killed as well.
func (s server) Query(ctx context.Context, query string) ([][]string, error) {
	tx, err := s.db.BeginTxx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	var session int64
	if err := tx.GetContext(ctx, &session, "SELECT CONNECTION_ID()"); err != nil {
		return nil, err
	}
	rows, err := live.Strings(tx.QueryContext(ctx, query))
	if ctx.Err() != nil {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = s.db.ExecContext(grace, fmt.Sprint("KILL QUERY ", session)) // it may have ended by itself
	}
	return rows, err
}
