package lake

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// server is a connection to Iceberg's REST catalog.
type server struct {
	web *live.Web
	// base is the URL that the paths of requests follow. It ends in a slash.
	base string
	// separator joins the levels of a namespace.
	separator string
}

// defaultSeparator is the unit separator, escaped as a catalog would send it.
const defaultSeparator = "%1F"

// catalogProperties are those of the catalog's configuration that bear on URLs.
type catalogProperties struct {
	Prefix    string `json:"prefix"`
	Separator string `json:"namespace-separator"`
}

// Connect takes the bearer token from the URL's token option or password, or from ICEBERG_TOKEN.
func Connect(ctx context.Context, address live.Address) (live.Server, error) {
	if err := address.Allow("warehouse", "token", "ssl-ca", "ssl-cert", "ssl-key"); err != nil {
		return nil, err
	}

	authorization := ""
	if token := cmp.Or(address.Options.Get("token"), address.Password, os.Getenv("ICEBERG_TOKEN")); token != "" {
		authorization = "Bearer " + token
	}
	web, err := live.NewWeb(address, authorization)
	if err != nil {
		return nil, err
	}

	s := &server{web: web, base: baseURL(address)}
	if err := s.configure(ctx, address.Options.Get("warehouse")); err != nil {
		s.Close()
		// This is the first request, so even a 403 is about the login, and not about one table.
		if errors.Is(err, errForbidden) {
			return nil, live.Mark(err, live.ErrLoginRefused)
		}
		return nil, err
	}
	return s, nil
}

// baseURL takes an address with or without the /v1 of the protocol.
func baseURL(address live.Address) string {
	protocol := strings.TrimPrefix(address.Scheme, "iceberg+")
	location := strings.TrimRight(address.Host+"/"+address.Path, "/")
	return protocol + "://" + strings.TrimSuffix(location, "/v1") + "/v1/"
}

// configure asks the catalog how the URLs of a warehouse are made. The warehouse may be "".
func (s *server) configure(ctx context.Context, warehouse string) error {
	query := url.Values{}
	if warehouse != "" {
		query.Set("warehouse", warehouse)
	}
	var config struct{ Defaults, Overrides catalogProperties }
	if err := get(ctx, s, "config", query, &config); err != nil {
		return err
	}

	if prefix := cmp.Or(config.Overrides.Prefix, config.Defaults.Prefix); prefix != "" {
		s.base += strings.Trim(prefix, "/") + "/"
	}
	var err error
	s.separator, err = url.PathUnescape(cmp.Or(config.Overrides.Separator, config.Defaults.Separator, defaultSeparator))
	return err
}

// Close implements live.Server.
func (s *server) Close() { s.web.Close() }
