package lake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// maxPages is a limit on a catalog that never stops answering.
const maxPages = 10_000

var (
	errUnauthorized = live.Mark(refusal(http.StatusUnauthorized), live.ErrLoginRefused)
	errForbidden    = refusal(http.StatusForbidden)
	errNotFound     = errors.New("the catalog does not have it (HTTP 404)")
	errBadRequest   = errors.New("the catalog answered with HTTP 400")
	errExpired      = live.Mark(errors.New("the token has expired (HTTP 419); give a new one"), live.ErrLoginRefused)
)

// statusExpired is the protocol's own status for a token that has expired.
const statusExpired = 419

func refusal(status int) error {
	return fmt.Errorf("the catalog refused the request (HTTP %d); give a token that may read it, in ICEBERG_TOKEN", status)
}

// get decodes the catalog's reply for a path.
func get[T any](ctx context.Context, s *server, path string, query url.Values, into *T) error {
	body, err := s.fetch(ctx, path, query)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := decode(bytes.NewReader(body), into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s *server) fetch(ctx context.Context, path string, query url.Values) ([]byte, error) {
	location := s.base + path
	if len(query) > 0 {
		location += "?" + query.Encode()
	}
	reply, err := s.web.GetPatiently(ctx, location)
	isStale := reply.Status == statusExpired || reply.Status == http.StatusUnauthorized
	if isStale && s.oauth != nil {
		if err := s.logIn(ctx); err != nil {
			return nil, err
		}
		reply, err = s.web.GetPatiently(ctx, location)
	}
	if err != nil {
		return nil, err
	}

	switch reply.Status {
	case http.StatusOK:
		return reply.Body, nil
	case http.StatusUnauthorized:
		return nil, errUnauthorized
	case http.StatusForbidden:
		return nil, errForbidden
	case http.StatusNotFound:
		return nil, errNotFound
	case http.StatusBadRequest:
		return nil, errBadRequest
	case statusExpired:
		return nil, errExpired
	}
	return nil, fmt.Errorf("the catalog answered with HTTP %d", reply.Status)
}

// page is one reply to a request for namespaces or tables.
type page struct {
	NextToken   string `json:"next-page-token"`
	Namespaces  [][]string
	Identifiers []struct{ Name string }
	// Error can come with a status of 200.
	Error *struct{}
}

// listing is what all the pages hold.
type listing struct {
	// namespaces are each a list of levels.
	namespaces [][]string
	tables     []string
}

// list follows the pages of a path to their end. With an error, it returns what came before.
func (s *server) list(ctx context.Context, path string, query url.Values) (listing, error) {
	var all listing
	seenTokens := map[string]bool{}
	token := "" // even an empty one tells the catalog that pages are understood
	for {
		query.Set("pageToken", token)
		var next page
		if err := get(ctx, s, path, query, &next); err != nil {
			return all, err
		}
		if next.Error != nil {
			return all, fmt.Errorf("%s: the catalog answered with an error", path)
		}

		all.namespaces = append(all.namespaces, next.Namespaces...)
		for _, table := range next.Identifiers {
			all.tables = append(all.tables, table.Name)
		}

		token = next.NextToken
		if token == "" {
			return all, nil
		}
		if seenTokens[token] || len(seenTokens) == maxPages {
			return all, fmt.Errorf("%s: the catalog's pages never end: a token came twice, or there were more than %d", path, maxPages)
		}
		seenTokens[token] = true
	}
}
