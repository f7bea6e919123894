package oracle

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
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
	// isCollected is set when db holds a script's output, which is asked by the label of each query.
	isCollected bool
	// skipsSpace is set on request, since DBA_FREE_SPACE is slow where the recycle bin is full.
	skipsSpace bool
	// takesReadOnly is set for godror, which would otherwise begin a transaction that writes.
	takesReadOnly bool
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
	opened.skipsSpace = address.Options.Get("space") == "false"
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

	if account.user == "" {
		return nil, errors.New("without Oracle's client library, the URL has to name the user, even if a wallet has the password")
	}

	options := url.Values{"connStr": {withPlainAddresses(account.descriptor)}, "PREFETCH_ROWS": {goOraPrefetchRows}}
	// The descriptor turns TLS on too, but only this makes go-ora load the wallet's certificates.
	if usesTLS.MatchString(account.descriptor) {
		options.Set("SSL", "true")
	}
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
		Host:     ":0",      // connStr has the real one
		Path:     "/unused", // go-ora opens no wallet without a service, which a descriptor with a SID lacks
		RawQuery: options.Encode(),
	}

	db, err := ping(ctx, sql.OpenDB(goora.NewConnector(address.String())))
	if hasCode(err, "cannot find credentials") {
		return nil, fmt.Errorf("%w, and the wallet stores none for this user and descriptor", live.ErrNeedsPassword)
	}
	if hasCode(err, "charset with id") {
		return nil, fmt.Errorf("%w; go-ora lacks this character set, so use `driftcheck collect oracle`, or a build with cgo", err)
	}
	if err != nil {
		return nil, err
	}
	return &server{db: db, fetchArguments: noFetchArguments}, nil
}

var (
	usesTLS        = regexp.MustCompile(`(?i)PROTOCOL\s*=\s*TCPS`)
	addressClause  = regexp.MustCompile(`(?i)\(\s*ADDRESS\s*=(\s*\([^()]*\))+\s*\)`)
	addressesBasis = regexp.MustCompile(`(?i)\(\s*(PROTOCOL|HOST|PORT)\s*=[^()]*\)`)
)

// withPlainAddresses leaves out the further keys of each address, for which go-ora would drop all of it.
func withPlainAddresses(descriptor string) string {
	return addressClause.ReplaceAllStringFunc(descriptor, func(address string) string {
		return "(ADDRESS=" + strings.Join(addressesBasis.FindAllString(address, -1), "") + ")"
	})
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
