package clickhouse

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	httpPort        = "8123"
	httpsPort       = "8443"
	defaultUser     = "default"
	defaultDatabase = "default"
)

// server is a connection to ClickHouse or ByteHouse.
type server struct {
	web      *live.Web
	url      string
	database string
	engine   schema.Engine
	version  string
	// secrets are hidden in whatever the server says.
	secrets []string
}

// Connect logs in over HTTP or HTTPS.
func Connect(ctx context.Context, address live.Address) (live.Server, error) {
	if err := address.Allow("secure", "ssl-ca", "ssl-cert", "ssl-key", "token"); err != nil {
		return nil, err
	}
	url, err := endpoint(address)
	if err != nil {
		return nil, err
	}

	login := credentials{
		user:     address.User,
		password: cmp.Or(address.Password, os.Getenv("CLICKHOUSE_PASSWORD")),
		token:    address.Options.Get("token"),
	}
	web, err := live.NewWeb(address, login.authorization())
	if err != nil {
		return nil, err
	}

	s := &server{
		web:      web,
		url:      url,
		database: cmp.Or(address.Path, defaultDatabase),
		engine:   schema.Engine(address.Scheme),
		secrets:  []string{login.basic(), login.password, login.token},
	}
	s.version, err = s.readVersion(ctx)
	if err != nil {
		s.Close()
		return nil, login.explainFailure(err)
	}
	return s, nil
}

func (s *server) readVersion(ctx context.Context) (string, error) {
	rows, err := s.query(ctx, "SELECT version() AS name")
	if err != nil {
		return "", err
	}
	if len(rows) != 1 {
		return "", errGarbled
	}
	return rows[0].Name, nil
}

// Close implements live.Server.
func (s *server) Close() { s.web.Close() }

type credentials struct {
	user, password, token string
}

func (c credentials) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(cmp.Or(c.user, defaultUser) + ":" + c.password))
}

// authorization returns the value of the HTTP header, or "" for none.
func (c credentials) authorization() string {
	switch {
	case c.token != "":
		return "Bearer " + c.token
	case c.user != "" || c.password != "":
		return "Basic " + c.basic()
	}
	return ""
}

func (c credentials) explainFailure(err error) error {
	hasSecret := c.password != "" || c.token != ""
	switch {
	case errors.Is(err, live.ErrLoginRefused) && !hasSecret:
		return fmt.Errorf("%w; put it in the URL or CLICKHOUSE_PASSWORD", live.ErrNeedsPassword)
	case errors.Is(err, errGarbled):
		return errors.New("the server does not answer as ClickHouse does; use its HTTP port, 8123 or 8443")
	}
	return err
}

// endpoint picks HTTPS on ports 443 and 8443, with a certificate option, or with ?secure=true.
func endpoint(address live.Address) (string, error) {
	hasCertificates := address.Options.Has("ssl-ca") || address.Options.Has("ssl-cert")
	hasSecurePort := strings.HasSuffix(address.Host, ":443") || strings.HasSuffix(address.Host, ":"+httpsPort)
	secure := hasCertificates || hasSecurePort

	if address.Options.Has("secure") {
		var err error
		secure, err = strconv.ParseBool(address.Options.Get("secure"))
		if err != nil {
			// A mistyped value must not send the password in the clear.
			return "", errors.New("the URL option secure must be true or false")
		}
	}

	switch {
	case secure:
		return "https://" + address.HostPort(httpsPort) + "/", nil
	case hasCertificates:
		return "", errors.New("ssl-ca and ssl-cert need HTTPS; remove secure=false")
	}
	return "http://" + address.HostPort(httpPort) + "/", nil
}
