// Package postgres reads a live PostgreSQL catalog.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

type server struct{ conn *pgx.Conn }

// Connect honours what libpq does: sslmode and its files, PG* variables, .pgpass and services.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	login := ""
	if a.User != "" {
		login = url.User(a.User).String() + "@"
	}
	config, err := pgx.ParseConfig("postgres://" + login + a.Host + "/" + url.PathEscape(a.Path) + "?" + a.Options.Encode())
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(a.Password, config.Password)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "driftcheck")
	config.RuntimeParams["client_encoding"] = "UTF8"
	// No prepared statements: that saves round trips and suits connection poolers.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: time.Second}
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == "28P01" && config.Password == "" {
		return nil, fmt.Errorf("%w; put it in the URL, PGPASSWORD or ~/.pgpass", live.ErrNeedsPassword)
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Code, "28") {
		return nil, live.Mark(err, live.ErrLoginRefused)
	}
	if err != nil {
		return nil, err
	}
	return server{conn}, nil
}

func (s server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.conn.Close(ctx) // nothing was written, so nothing can be lost
}

// Query implements live.Querier. With row security on, it fails rather than count too few rows.
func (s server) Query(ctx context.Context, query string) (all [][]string, err error) {
	options := pgx.TxOptions{BeginQuery: "BEGIN READ ONLY; SET LOCAL row_security = off"}
	err = pgx.BeginTxFunc(context.WithoutCancel(ctx), s.conn, options, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, query) // the error comes back through rows
		all, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (texts []string, _ error) {
			for _, raw := range row.RawValues() {
				texts = append(texts, string(raw))
			}
			return texts, nil
		})
		return err
	})
	return all, err
}
