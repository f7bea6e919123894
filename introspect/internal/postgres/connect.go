package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// The SQLSTATE codes that are told apart.
const (
	invalidAuthorization  = "28000"
	invalidPassword       = "28P01"
	insufficientPrivilege = "42501"
	undefinedTable        = "42P01"
	lockNotAvailable      = "55P03"
	internalError         = "XX000"
)

// goodbyeTimeout is how long the server gets to cancel a query, or to close the connection.
const goodbyeTimeout = time.Second

// server is a connection to PostgreSQL.
type server struct{ conn *pgx.Conn }

// Connect honours what libpq does: sslmode and its files, PG* variables, .pgpass and services.
func Connect(ctx context.Context, address live.Address) (live.Server, error) {
	config, err := newConfig(address)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, live.HideSecrets(explainLoginFailure(err, config.Password != ""), config.Password)
	}
	return &server{conn: conn}, nil
}

func newConfig(address live.Address) (*pgx.ConnConfig, error) {
	// The password stays out of the URL, which pgx repeats in its errors.
	login := ""
	if address.User != "" {
		login = url.User(address.User).String() + "@"
	}
	location := "postgres://" + login + address.Host + "/" + url.PathEscape(address.Path) + "?" + address.Options.Encode()
	noteDriverFiles(address.Options)
	config, err := pgx.ParseConfig(location)
	if err != nil {
		return nil, err
	}

	config.Password = cmp.Or(address.Password, config.Password)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "driftcheck")
	config.RuntimeParams["client_encoding"] = "UTF8"
	// No prepared statements: that saves round trips and suits connection poolers.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	// By default pgx only hangs up on a cancelled query, which the server would run to its end.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: goodbyeTimeout}
	}
	return config, nil
}

func explainLoginFailure(err error, hasPassword bool) error {
	code := sqlState(err)
	switch {
	case code == invalidPassword && !hasPassword:
		return live.Mark(fmt.Errorf("%w; put it in the URL, PGPASSWORD or ~/.pgpass", live.ErrNeedsPassword), err)
	case code == invalidPassword || code == invalidAuthorization:
		return live.Mark(err, live.ErrLoginRefused)
	}
	return err
}

// sqlState returns "" for an error that is not the server's.
func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// Close implements live.Server.
func (s *server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
	defer cancel()
	_ = s.conn.Close(ctx) // nothing was written, so nothing can be lost
}
