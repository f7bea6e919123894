package clickhouse

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

type server struct {
	*live.Web
	url, database string
	engine        schema.Engine
	version       string
	// secrets are hidden in whatever the server says.
	secrets []string
}

// Connect logs in over HTTP or HTTPS.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	if err := a.Allow("secure", "ssl-ca", "ssl-cert", "ssl-key", "token"); err != nil {
		return nil, err
	}
	url, err := endpoint(a)
	if err != nil {
		return nil, err
	}
	web, err := live.NewWeb(a)
	if err != nil {
		return nil, err
	}
	password, token := cmp.Or(a.Password, os.Getenv("CLICKHOUSE_PASSWORD")), a.Options.Get("token")
	basic := base64.StdEncoding.EncodeToString([]byte(cmp.Or(a.User, "default") + ":" + password))
	s := &server{Web: web, url: url, database: cmp.Or(a.Path, "default"), engine: schema.Engine(a.Scheme), secrets: []string{basic, password, token}}
	if token != "" {
		s.Header.Set("Authorization", "Bearer "+token)
	} else if a.User != "" || password != "" {
		s.Header.Set("Authorization", "Basic "+basic)
	}
	rows, err := s.query(ctx, "SELECT version() AS name")
	switch {
	case err == nil && len(rows) == 1:
		s.version = rows[0].Name
		return s, nil
	case errors.Is(err, errLogin) && password+token == "":
		err = fmt.Errorf("%w; put it in the URL or CLICKHOUSE_PASSWORD", live.ErrNeedsPassword)
	case err == nil || errors.Is(err, errGarbled):
		err = errors.New("the server does not answer as ClickHouse does; use its HTTP port, 8123 or 8443")
	}
	s.Close()
	return nil, err
}

// endpoint picks HTTPS on ports 443 and 8443, with a certificate option, or with ?secure=true.
func endpoint(a live.Address) (string, error) {
	certificates := a.Options.Has("ssl-ca") || a.Options.Has("ssl-cert")
	secure := certificates || strings.HasSuffix(a.Host, ":443") || strings.HasSuffix(a.Host, ":8443")
	if a.Options.Has("secure") {
		// A mistyped value must not send the password in the clear.
		var err error
		if secure, err = strconv.ParseBool(a.Options.Get("secure")); err != nil {
			return "", errors.New("the URL option secure must be true or false")
		}
	}
	switch {
	case secure:
		return "https://" + a.HostPort("8443") + "/", nil
	case certificates:
		return "", errors.New("ssl-ca and ssl-cert need HTTPS; remove secure=false")
	}
	return "http://" + a.HostPort("8123") + "/", nil
}

type row struct {
	Database, Name string
	Statement      string `json:"create_table_query"`
	// Total is a number or, in older releases, a string.
	Total     json.Number
	Exception string
}

var (
	errLogin   = live.ErrLoginRefused
	errGarbled = errors.New("the server's answer is garbled")
	exception  = regexp.MustCompile(`Code: \d+[^\pC]{0,300}`)
	loginCode  = regexp.MustCompile(`Code: (19[2-4]|516)\b`)
)

// query also catches the error that follows a 200 in the middle of a result.
func (s *server) query(ctx context.Context, text string) (rows []row, err error) {
	status, reply, err := s.Do(ctx, s.url, text+" FORMAT JSONEachRow")
	switch {
	case status == 0:
		return nil, err
	case status == http.StatusUnauthorized || status != http.StatusOK && loginCode.Match(reply):
		return nil, errLogin
	case status == http.StatusBadRequest && bytes.Contains(reply, []byte("HTTPS")):
		return nil, errors.New("this port wants HTTPS; add ?secure=true to the URL")
	case status != http.StatusOK:
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("the server answered with HTTP %d %s", status, s.complaint(reply))))
	}
	rest := reply
	for line := range bytes.Lines(reply) {
		if len(bytes.TrimSpace(line)) > 0 {
			var r row
			if json.Unmarshal(line, &r) != nil || r.Exception != "" || r.Name == "" && r.Total == "" {
				if said := s.complaint(rest); said != "" {
					return nil, errors.New("the server failed in the middle of its answer: " + said)
				}
				return nil, cmp.Or(err, errGarbled)
			}
			rows = append(rows, r)
		}
		rest = rest[len(line):]
	}
	return rows, err
}

// complaint is the server's own error. The rest of a reply is never shown, as a table's definition can hold credentials.
func (s *server) complaint(reply []byte) string {
	at := exception.FindIndex(reply)
	if at == nil {
		return ""
	}
	// Secrets are hidden before the text is cut, or half of one could be left.
	return exception.FindString(secret.Hide(string(reply[at[0]:min(at[0]+1<<16, len(reply))]), s.secrets...))
}
