package lake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// The variables that hold a catalog's secrets.
const (
	tokenVariable      = "ICEBERG_TOKEN"
	credentialVariable = "ICEBERG_CREDENTIAL"
)

// headerPrefix starts an option that is sent as a header, as in Iceberg's own clients.
const headerPrefix = "header."

// oauthClient returns nil unless a client's id and secret are given, as id:secret or as a secret alone.
func oauthClient(address live.Address, base string) *clientcredentials.Config {
	credential := cmp.Or(address.Options.Get("credential"), os.Getenv(credentialVariable))
	if credential == "" || address.Options.Has("token") {
		return nil
	}
	id, secret, hasID := strings.Cut(credential, ":")
	if !hasID {
		id = ""
		secret = credential
	}
	return &clientcredentials.Config{
		ClientID:     id,
		ClientSecret: secret,
		TokenURL:     cmp.Or(address.Options.Get("oauth2-server-uri"), base+"oauth/tokens"),
		Scopes:       []string{cmp.Or(address.Options.Get("scope"), "catalog")},
		AuthStyle:    oauth2.AuthStyleInParams,
	}
}

// logIn exchanges the client's secret for a token. Its error leaves out the server's words, which may repeat the secret.
func (s *server) logIn(ctx context.Context) error {
	token, err := s.oauth.Token(context.WithValue(ctx, oauth2.HTTPClient, s.web.Client()))
	if refused, isRefusal := errors.AsType[*oauth2.RetrieveError](err); isRefusal {
		refusal := fmt.Errorf("the token server refused the credential (HTTP %d); check %s, and the options scope and oauth2-server-uri",
			refused.Response.StatusCode, credentialVariable)
		return live.Mark(refusal, live.ErrLoginRefused)
	}
	if err != nil {
		return live.HideSecrets(err, s.oauth.ClientSecret)
	}
	s.web.SetHeader("Authorization", "Bearer "+token.AccessToken)
	return nil
}
