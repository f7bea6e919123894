package live

import (
	"errors"
	"net/url"
	"reflect"
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	tests := map[string]Address{
		"MySQL://u:p@h:1/db":                  {Scheme: "mysql", User: "u", Password: "p", Host: "h:1", Path: "db"},
		"mysql://u:a@b%2F@h/my%20db":          {Scheme: "mysql", User: "u", Password: "a@b/", Host: "h", Path: "my db"},
		"postgres://a:1,[::1]:2/db":           {Scheme: "postgres", Host: "a:1,[::1]:2", Path: "db"},
		"postgres://x@h/db?user=u&password=p": {Scheme: "postgres", User: "u", Password: "p", Host: "h", Path: "db"},
		"oracle://u@(DESCRIPTION=(A=/b:c))":   {Scheme: "oracle", User: "u", Host: "(DESCRIPTION=(A=/b:c))"},
		"iceberg+http://h/api?token=a@b":      {Scheme: "iceberg+http", Host: "h", Path: "api", Options: url.Values{"token": {"a@b"}}},
	}
	for text, want := range tests {
		if want.Options == nil {
			want.Options = url.Values{}
		}
		if got, err := ParseAddress(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

func TestAMalformedAddressIsNotShown(t *testing.T) {
	for _, text := range []string{
		"mysql://u:100%@h/db",
		"mysql://u:12?34@h/db",
		"mysql://u:12/3?4@h/db",
		"mysql://u/secret@h/db",
		"mysql://u:secret/db",
		"my sql://h/db",
	} {
		if got, err := ParseAddress(text); !errors.Is(err, errMalformed) {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

func TestStringLeavesOutSecrets(t *testing.T) {
	address := Address{Scheme: "mysql", User: "u", Password: "p", Host: "h", Options: url.Values{"token": {"t"}}}
	if got := address.String(); got != "mysql://u@h" {
		t.Errorf("got %s", got)
	}
}

func TestHostPort(t *testing.T) {
	for host, want := range map[string]string{"": "localhost:9", "h": "h:9", "h:1": "h:1", "[::1]": "[::1]:9"} {
		if got := (Address{Host: host}).HostPort("9"); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
}

func TestAllow(t *testing.T) {
	address := Address{Options: url.Values{"sslmode": {"x"}}}
	if err := address.Allow("sslmode"); err != nil {
		t.Error(err)
	}
	if err := address.Allow("ssl-mode"); err == nil || !strings.Contains(err.Error(), `unknown URL option "sslmode"`) {
		t.Errorf("got %v", err)
	}
}
