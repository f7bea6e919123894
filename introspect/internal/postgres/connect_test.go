package postgres

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func TestNewConfig(t *testing.T) {
	t.Setenv("PGPASSWORD", "variable")
	t.Setenv("PGAPPNAME", "")
	tests := []struct{ location, user, password, database, application string }{
		{location: "postgres://a%40b:p%2F@h/my%20db", user: "a@b", password: "p/", database: "my db", application: "driftcheck"},
		{location: "postgres://u@h/db?application_name=mine", user: "u", password: "variable", database: "db", application: "mine"},
	}
	for _, test := range tests {
		address, err := live.ParseAddress(test.location)
		if err != nil {
			t.Fatal(err)
		}
		config, err := newConfig(address)
		if err != nil {
			t.Fatal(err)
		}

		got := test
		got.user = config.User
		got.password = config.Password
		got.database = config.Database
		got.application = config.RuntimeParams["application_name"]
		if got != test {
			t.Errorf("got %+v, want %+v", got, test)
		}
	}
}

func TestExplainLoginFailure(t *testing.T) {
	const noSuchDatabase = "3D000"
	tests := []struct {
		code                   string
		hasPassword            bool
		refused, needsPassword bool
	}{
		{code: invalidPassword, refused: true, needsPassword: true},
		{code: invalidPassword, hasPassword: true, refused: true},
		{code: invalidAuthorization, refused: true},
		{code: noSuchDatabase},
	}
	for _, test := range tests {
		err := explainLoginFailure(&pgconn.PgError{Code: test.code}, test.hasPassword)
		if errors.Is(err, live.ErrLoginRefused) != test.refused || errors.Is(err, live.ErrNeedsPassword) != test.needsPassword {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
