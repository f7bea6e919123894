package starrocks_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestTheServerDecidesTheEngine(t *testing.T) {
	tests := []struct {
		scheme, comment, version, currentVersion string
		want                                     schema.Engine
	}{
		{scheme: "mysql", version: "5.1.0", currentVersion: "2.5.4 0a1b2c", want: schema.StarRocks},
		{scheme: "mysql", comment: "StarRocks version 5.1.0", version: "5.1.0", want: schema.StarRocks},
		{scheme: "mysql", comment: "Doris version doris-3.0.1", version: "5.7.99", want: schema.Doris},
		{scheme: "mysql", comment: "a vendor's build 4.0", version: "5.7.99", want: schema.Doris},
		{scheme: "starrocks", comment: "Doris version doris-3.0.1", version: "5.7.99", want: schema.Doris},
		{scheme: "doris", version: "8.0.33", currentVersion: "3.3.9", want: schema.StarRocks},
		{scheme: "starrocks", version: "8.0.40", currentVersion: "4.0.0", want: schema.StarRocks},
		{scheme: "mysql", comment: "Source distribution", version: "8.0.33", want: schema.MySQL},
		{scheme: "starrocks", comment: "MySQL Community Server - GPL", version: "8.0.33", want: schema.MySQL},
	}
	for _, test := range tests {
		s := playing(schema.Doris, 1)
		s.comment = test.comment
		s.version = test.version
		s.currentVersion = test.currentVersion

		catalog, err := introspect.Load(t.Context(), s.start(t, test.scheme))
		if test.want == schema.MySQL {
			// The stand-in cannot answer MySQL's reader, so its refusal shows which reader ran.
			expectError(t, err, "does not know this query")
		} else if err != nil || catalog.Engine != test.want {
			t.Errorf("%+v: got %+v, %v", test, catalog, err)
		}
	}
}

func TestAnEchoOfThePasswordIsHidden(t *testing.T) {
	s := playing(schema.StarRocks, 1)
	s.loginError = "Access denied for " + password
	inURL := s.start(t, "starrocks")
	inVariable := introspect.Source{Location: strings.Replace(inURL.Location, ":"+password, "", 1)}
	t.Setenv("MYSQL_PWD", password)

	for _, source := range []introspect.Source{inURL, inVariable} {
		_, err := introspect.Load(t.Context(), source)
		expectError(t, err, "Access denied for ***")
		if !errors.Is(err, introspect.ErrLoginRefused) {
			t.Errorf("%v is not a refused login", err)
		}
	}
}
