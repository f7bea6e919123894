package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/starrocks"
)

const defaultPort = "3306"

// The server's error numbers for a login that it does not accept.
const (
	accessDenied         = 1045
	hostNotAllowed       = 1130
	pluginNotLoaded      = 1524
	deniedByPlugin       = 1698 // such as auth_socket, which takes no password
	passwordExpired      = 1862
	accountLocked        = 3118
	accountLockedMariaDB = 4151
)

// server is a connection to MySQL or MariaDB.
type server struct {
	db *sql.DB
	// database is the one in the URL, or "".
	database string
	// rowSession is the connection on which rows are read, once there is one, and rowSessionID the server's number for it.
	rowSession   *sql.Conn
	rowSessionID int64
}

// Connect logs in, and returns the reader for the engine that answers.
func Connect(ctx context.Context, address live.Address) (live.Server, error) {
	config, err := newConfig(address)
	if err != nil {
		return nil, err
	}
	db, err := logIn(ctx, config)
	if err != nil {
		return nil, live.HideSecrets(err, config.Passwd)
	}
	connection := &server{db: db, database: address.Path}

	warehouse, err := starrocks.Detect(ctx, connection, address)
	if err != nil {
		connection.Close()
		return nil, err
	}
	if warehouse != nil {
		return warehouse, nil
	}
	return connection, nil
}

// newConfig takes what the URL leaves out from the option files and MYSQL_PWD, as the mysql client does.
func newConfig(address live.Address) (*driver.Config, error) {
	err := address.Allow("ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", "tls", "socket", "login-path", "defaults-file")
	if err != nil {
		return nil, err
	}
	saved, err := readClientOptions(address.Options.Get("defaults-file"), address.Options.Get("login-path"))
	if err != nil {
		return nil, err
	}

	config := driver.NewConfig()
	config.User = cmp.Or(address.User, saved.user)
	config.Passwd = cmp.Or(address.Password, saved.password, os.Getenv("MYSQL_PWD"))
	config.DBName = address.Path
	config.Logger = &driver.NopLogger{}
	// Plain text queries need one round trip, and are all that some servers of this protocol take.
	config.InterpolateParams = true

	if socket := address.Options.Get("socket"); socket != "" {
		config.Net = "unix"
		config.Addr = socket
	} else {
		address.Host = cmp.Or(address.Host, saved.host)
		config.Net = "tcp"
		config.Addr = address.HostPort(cmp.Or(saved.port, portFor(address.Scheme)))
	}

	if err := configureTLS(config, address); err != nil {
		return nil, err
	}
	return config, nil
}

func portFor(scheme string) string {
	if starrocks.IsScheme(scheme) {
		return starrocks.DefaultPort
	}
	return defaultPort
}

func logIn(ctx context.Context, config *driver.Config) (*sql.DB, error) {
	connector, err := driver.NewConnector(config)
	if err != nil {
		return nil, err
	}

	db := sql.OpenDB(connector)
	db.SetMaxIdleConns(starrocks.Connections)
	if err := db.PingContext(ctx); err != nil {
		db.Close()
		return nil, explainLoginFailure(err, config.Passwd != "")
	}
	return db, nil
}

func explainLoginFailure(err error, hasPassword bool) error {
	// The driver does not export its error for a write that failed.
	if errors.Is(err, driver.ErrInvalidConn) || strings.Contains(err.Error(), "bad connection") {
		hungUp := errors.New("the server closed the connection; check the host, the port and ssl-mode")
		return live.Mark(hungUp, err, live.ErrUnreachable)
	}

	refusal, isRefusal := errors.AsType[*driver.MySQLError](err)
	if !isRefusal {
		return err
	}
	if refusal.Number == accessDenied && !hasPassword {
		return live.Mark(fmt.Errorf("%w; put it in the URL, MYSQL_PWD or ~/.my.cnf", live.ErrNeedsPassword), err)
	}
	switch refusal.Number {
	case pluginNotLoaded:
		// MySQL 8.4 gives an unknown user a plugin at random, to hide which accounts exist.
		explained := fmt.Errorf("%w; the account does not exist, or logs in with a plugin that the server has turned off", err)
		return live.Mark(explained, live.ErrLoginRefused)
	case accessDenied, hostNotAllowed, deniedByPlugin, passwordExpired, accountLocked, accountLockedMariaDB:
		return live.Mark(err, live.ErrLoginRefused)
	}
	return err
}

// Close implements live.Server.
func (s *server) Close() {
	if s.rowSession != nil {
		s.rowSession.Close()
	}
	s.db.Close()
}
