package oracle

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
	goora "github.com/sijms/go-ora/v2"

	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// server is an open connection.
type server struct {
	db *sqlx.DB
	// fetchArguments gives the driver's own arguments for fetching this many rows at a time.
	fetchArguments func(rows int) []any
	// readsSupportMode is set on request, since that view can be slow.
	readsSupportMode bool
}

var errNoClient = errors.New("this build has no cgo, or Oracle's client library is not installed")

// Connect uses Oracle's client library through godror, and go-ora when that is absent.
func Connect(ctx context.Context, address live.Address) (live.Server, error) {
	account, err := newLogin(address)
	if err != nil {
		return nil, err
	}
	opened, err := open(ctx, account)
	if err != nil {
		return nil, markLoginFailure(err, account)
	}
	opened.readsSupportMode = address.Options.Get("support_mode") == "true"
	return opened, nil
}

func open(ctx context.Context, account login) (*server, error) {
	if account.driver == goOraDriver {
		return openGoOra(ctx, account)
	}
	opened, err := openGodror(ctx, account)
	if account.driver == anyDriver && errors.Is(err, errNoClient) {
		return openGoOra(ctx, account)
	}
	return opened, err
}

// goOraPrefetchRows holds for every query, as go-ora takes it only from the URL.
const goOraPrefetchRows = "1000"

func openGoOra(ctx context.Context, account login) (*server, error) {
	if !isDescriptor(account.descriptor) {
		return nil, fmt.Errorf("%s is not in a tnsnames.ora; set TNS_ADMIN, or write the URL as host:port/service", account.descriptor)
	}
	if account.lacksPassword() {
		return nil, live.ErrNeedsPassword
	}

	options := url.Values{"connStr": {account.descriptor}, "PREFETCH_ROWS": {goOraPrefetchRows}}
	if account.wallet != "" {
		options.Set("WALLET", account.wallet)
		opened.Note(filepath.Join(account.wallet, "cwallet.sso"))
		opened.Note(filepath.Join(account.wallet, "ewallet.p12"))
	}
	if account.role != "" {
		options.Set("DBA PRIVILEGE", account.role)
	}
	address := url.URL{
		Scheme:   "oracle",
		User:     url.UserPassword(account.user, account.password),
		Host:     ":0", // connStr has the real one
		Path:     "/",
		RawQuery: options.Encode(),
	}

	db, err := ping(ctx, sql.OpenDB(goora.NewConnector(address.String())))
	if err != nil {
		return nil, err
	}
	return &server{db: db, fetchArguments: noFetchArguments}, nil
}

func noFetchArguments(int) []any {
	return nil
}

// ping opens the one session that all queries use.
func ping(ctx context.Context, db *sql.DB) (*sqlx.DB, error) {
	db.SetMaxOpenConns(1)
	err := db.PingContext(ctx)
	if err == nil {
		return sqlx.NewDb(db, "oracle"), nil
	}

	db.Close()
	// go-ora does not always keep io.EOF in the chain.
	if strings.Contains(err.Error(), "EOF") {
		return nil, fmt.Errorf("the server closed the connection (%w); check the host, the port and ssl", err)
	}
	return nil, err
}

// Close implements live.Server.
func (s *server) Close() {
	s.db.Close()
}

// Query implements live.Querier. go-ora has no read-only option, so the transaction is set by hand.
func (s *server) Query(ctx context.Context, query string) ([][]string, error) {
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
