package lake

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"golang.org/x/oauth2/clientcredentials"
)

// server is a connection to Iceberg's REST catalog.
type server struct {
	web *live.Web
	// base is the URL that the paths of requests follow. It ends in a slash.
	base string
	// separator joins the levels of a namespace.
	separator string
	// oauth is nil unless the token is got in exchange for a secret.
	oauth *clientcredentials.Config
}

// defaultSeparator is the unit separator, escaped as a catalog would send it.
const defaultSeparator = "%1F"

// catalogProperties are those of the catalog's configuration that bear on URLs.
type catalogProperties struct {
	Prefix    string `json:"prefix"`
	Separator string `json:"namespace-separator"`
}

// Connect takes a bearer token from the URL's token option or password, or from a variable; or else gets one by OAuth2.
func Connect(ctx context.Context, address live.Address) (live.Server, error) {
	options := []string{"warehouse", "prefix", "token", "credential", "scope", "oauth2-server-uri", "ssl-ca", "ssl-cert", "ssl-key"}
	headers := slices.DeleteFunc(slices.Collect(maps.Keys(address.Options)), func(name string) bool {
		return !strings.HasPrefix(name, headerPrefix)
	})
	if err := address.Allow(append(options, headers...)...); err != nil {
		return nil, err
	}
	web, err := live.NewWeb(address, "")
	if err != nil {
		return nil, err
	}
	if token := cmp.Or(address.Options.Get("token"), address.Password, os.Getenv(tokenVariable)); token != "" {
		web.SetHeader("Authorization", "Bearer "+token)
	}
	for _, option := range headers {
		web.SetHeader(strings.TrimPrefix(option, headerPrefix), address.Options.Get(option))
	}

	s := &server{web: web, base: baseURL(address)}
	s.oauth = oauthClient(address, s.base)
	if err := s.start(ctx, address); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *server) start(ctx context.Context, address live.Address) error {
	if s.oauth != nil {
		if err := s.logIn(ctx); err != nil {
			return err
		}
	}
	err := s.configure(ctx, address.Options.Get("warehouse"), address.Options.Get("prefix"))
	// This is the first request, so even a 403 is about the login, and not about one table.
	if errors.Is(err, errForbidden) {
		return live.Mark(err, live.ErrLoginRefused)
	}
	return err
}

// baseURL takes an address with or without the /v1 of the protocol.
func baseURL(address live.Address) string {
	protocol := strings.TrimPrefix(address.Scheme, "iceberg+")
	location := strings.TrimRight(address.Host+"/"+address.Path, "/")
	return protocol + "://" + strings.TrimSuffix(location, "/v1") + "/v1/"
}

// configure asks the catalog how the URLs of a warehouse are made. The warehouse and the user's own prefix may be "".
func (s *server) configure(ctx context.Context, warehouse, ownPrefix string) error {
	query := url.Values{}
	if warehouse != "" {
		query.Set("warehouse", warehouse)
	}
	var config struct{ Defaults, Overrides catalogProperties }
	if err := get(ctx, s, "config", query, &config); err != nil {
		return err
	}

	if prefix := cmp.Or(config.Overrides.Prefix, ownPrefix, config.Defaults.Prefix); prefix != "" {
		s.base += strings.Trim(prefix, "/") + "/"
	}
	var err error
	s.separator, err = url.PathUnescape(cmp.Or(config.Overrides.Separator, config.Defaults.Separator, defaultSeparator))
	return err
}

// Close implements live.Server.
func (s *server) Close() { s.web.Close() }
