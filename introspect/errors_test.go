package introspect_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	mysqldriver "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// secretPrefix starts every password in these tests.
const secretPrefix = "s3cr"

// urlForms has a URL for each protocol, with a verb for the host and port.
var urlForms = []string{
	"postgres://u:s3cr@%s/db",
	"mysql://u:s3cr@%s/db",
	"starrocks://u:s3cr@%s/db",
	"clickhouse://u:s3cr@%s/db",
	"iceberg+http://%s?token=s3cr",
}

// expectCause wants an error with that cause, or nil for none, and with no other. No part of it may print a password.
func expectCause(t *testing.T, err, want error) {
	t.Helper()
	if err == nil {
		t.Fatal("there is no error")
	}
	for _, cause := range []error{introspect.ErrLoginRefused, introspect.ErrTimeout, introspect.ErrUnreachable} {
		if got := errors.Is(err, cause); got != errors.Is(want, cause) {
			t.Errorf("errors.Is(%q, %q) = %t", err, cause, got)
		}
	}
	expectNoPassword(t, err)
}

func expectNoPassword(t *testing.T, err error) {
	t.Helper()
	if printed := fmt.Sprintf("%v %+[1]v %#[1]v", err); strings.Contains(printed, secretPrefix) {
		t.Errorf("a password is printed: %s", printed)
	}

	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, cause := range joined.Unwrap() {
			expectNoPassword(t, cause)
		}
	} else if cause := errors.Unwrap(err); cause != nil {
		expectNoPassword(t, cause)
	}
}

// listen opens a port that takes connections and says nothing on them.
func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestRefusedLoginOnServers(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, "")
		user := newLogin(t, db, "SELECT ON "+db.Name+".*")

		for _, login := range []string{user, user + ":s3cr-wrong", "nobody:s3cr"} {
			expectCause(t, loadError(t.Context(), db.URLFor(login)), introspect.ErrLoginRefused)
		}

		err := loadError(t.Context(), db.URLFor(user+":s3cr-wrong"))
		_, fromPostgres := errors.AsType[*pgconn.PgError](err)
		_, fromMySQL := errors.AsType[*mysqldriver.MySQLError](err)
		if !fromPostgres && !fromMySQL {
			t.Errorf("the driver's error is not in the chain of %q", err)
		}

		// The login is right, and the database is not there.
		expectCause(t, loadError(t.Context(), loginURL(db, user)+"_absent"), nil)
	})
}

func TestRefusedLoginOverHTTP(t *testing.T) {
	tests := []struct {
		form   string
		status int
		want   error
	}{
		{form: "clickhouse://u:s3cr@%s/db", status: http.StatusUnauthorized, want: introspect.ErrLoginRefused},
		{form: "clickhouse://u@%s/db", status: http.StatusUnauthorized, want: introspect.ErrLoginRefused},
		{form: "clickhouse://u:s3cr@%s/db", status: http.StatusInternalServerError},
		{form: "iceberg+http://%s?token=s3cr", status: http.StatusUnauthorized, want: introspect.ErrLoginRefused},
		{form: "iceberg+http://%s?token=s3cr", status: http.StatusForbidden, want: introspect.ErrLoginRefused},
		{form: "iceberg+http://%s?token=s3cr", status: http.StatusInternalServerError},
	}
	for _, test := range tests {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "Code: 1. s3cr is wrong", test.status)
		}))
		expectCause(t, loadError(t.Context(), fmt.Sprintf(test.form, server.Listener.Addr())), test.want)
		server.Close()
	}
}

func TestClosedPortIsUnreachable(t *testing.T) {
	listener := listen(t)
	listener.Close()

	for _, form := range urlForms {
		err := loadError(t.Context(), fmt.Sprintf(form, listener.Addr()))
		expectCause(t, err, introspect.ErrUnreachable)
		if _, ok := errors.AsType[*net.OpError](err); !ok {
			t.Errorf("the network's error is not in the chain of %q", err)
		}
	}
}

func TestHangUpIsUnreachable(t *testing.T) {
	listener := listen(t)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			// An HTTP client that has not sent its request yet words the hang-up in its own way.
			time.Sleep(50 * time.Millisecond)
			conn.Close()
		}
	}()

	for _, form := range urlForms {
		expectCause(t, loadError(t.Context(), fmt.Sprintf(form, listener.Addr())), introspect.ErrUnreachable)
	}
}

func TestSilentServerTimesOut(t *testing.T) {
	for _, form := range append([]string{"oracle://u:s3cr@%s/db?driver=go-ora"}, urlForms...) {
		scheme, _, _ := strings.Cut(form, ":")
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()

			started := time.Now()
			err := loadError(ctx, fmt.Sprintf(form, listen(t).Addr()))
			expectCause(t, err, introspect.ErrTimeout)
			if took := time.Since(started); !errors.Is(err, context.DeadlineExceeded) || took > 10*time.Second {
				t.Errorf("got %v after %v", err, took)
			}
		})
	}
}

func TestConnectTimeoutOptionTimesOut(t *testing.T) {
	t.Parallel()
	location := fmt.Sprintf("postgres://u:s3cr@%s/db?connect_timeout=1", listen(t).Addr())
	expectCause(t, loadError(t.Context(), location), introspect.ErrTimeout)
}

func TestCancellingIsNoTimeout(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	err := loadError(ctx, fmt.Sprintf("postgres://u:s3cr@%s/db", listen(t).Addr()))
	expectCause(t, err, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameFieldsAndNoFlags(t *testing.T) {
	server := dbtest.Start(t, schema.MariaDB)
	err := loadError(t.Context(), dbtest.Database{Server: server}.URL())

	expectError(t, err, "or give Options.Schemas")
	if forCommand := option.WithFlags(err); !strings.HasSuffix(forCommand, "or give --schema") {
		t.Errorf("the command would say %q", forCommand)
	}
}
