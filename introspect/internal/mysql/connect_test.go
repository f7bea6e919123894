package mysql

import (
	"errors"
	"net/url"
	"testing"

	driver "github.com/go-sql-driver/mysql"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func TestTheURLComesBeforeTheOptionFile(t *testing.T) {
	const saved = "[client]\nuser=saved\npassword=filed\nhost=there\nport=1\n"
	tests := []struct{ location, file, want string }{
		{location: "mysql://h/db?", want: ":variable@tcp(h:3306)"},
		{location: "doris://h/db?", want: ":variable@tcp(h:9030)"},
		{location: "mysql:///db?", file: saved, want: "saved:filed@tcp(there:1)"},
		{location: "mysql://u:p@h:2/db?", file: saved, want: "u:p@tcp(h:2)"},
		{location: "mysql://u@/db?socket=/s&", file: saved, want: "u:filed@unix(/s)"},
	}
	t.Setenv("MYSQL_PWD", "variable")
	for _, test := range tests {
		address, err := live.ParseAddress(test.location + "defaults-file=" + url.QueryEscape(writeOptionFile(t, test.file)))
		if err != nil {
			t.Fatal(err)
		}
		config, err := newConfig(address)
		if err != nil {
			t.Fatal(err)
		}
		if got := config.User + ":" + config.Passwd + "@" + config.Net + "(" + config.Addr + ")"; got != test.want {
			t.Errorf("%s: got %s, want %s", test.location, got, test.want)
		}
	}
}

func TestSSLMode(t *testing.T) {
	tests := map[string]string{
		"":                           sslPreferred,
		"ssl-ca=a.pem":               sslVerifyCA,
		"ssl-mode=required&tls=true": sslRequired,
		"tls=true":                   sslVerifyIdentity,
		"tls=skip-verify":            sslRequired,
		"tls=false&ssl-ca=a.pem":     sslDisabled,
		"tls=preferred":              sslPreferred,
	}
	for query, want := range tests {
		options, err := url.ParseQuery(query)
		if got := sslMode(options); err != nil || got != want {
			t.Errorf("%q: got %s, %v", query, got, err)
		}
	}
}

func TestExplainLoginFailure(t *testing.T) {
	const tooManyConnections = 1040
	tests := []struct {
		number                 uint16
		hasPassword            bool
		refused, needsPassword bool
	}{
		{number: accessDenied, refused: true, needsPassword: true},
		{number: accessDenied, hasPassword: true, refused: true},
		{number: accountLocked, refused: true},
		{number: tooManyConnections},
	}
	for _, test := range tests {
		err := explainLoginFailure(&driver.MySQLError{Number: test.number}, test.hasPassword)
		if errors.Is(err, live.ErrLoginRefused) != test.refused || errors.Is(err, live.ErrNeedsPassword) != test.needsPassword {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
