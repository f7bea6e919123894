package lake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Limits on a catalog that never stops answering.
const (
	maxPages          = 10_000
	maxNamespaces     = 10_000
	maxNamespaceDepth = 10
	parallel          = 8
)

// restCatalog is Iceberg's REST catalog. Its replies can hold storage
// credentials, so only the fields below are decoded and no reply is ever quoted.
type restCatalog struct {
	*live.Web
	base, separator string
}

type restConfig struct {
	Prefix    string `json:"prefix"`
	Separator string `json:"namespace-separator"`
}

type page struct {
	Next        string `json:"next-page-token"`
	Namespaces  [][]string
	Identifiers []struct{ Name string }
}

var errGone = errors.New("the catalog does not have it (HTTP 404)")

// ConnectREST takes the bearer token from the URL's password or token option, or from ICEBERG_TOKEN.
func ConnectREST(ctx context.Context, a live.Address) (live.Server, error) {
	if err := a.Allow("warehouse", "token", "ssl-ca", "ssl-cert", "ssl-key"); err != nil {
		return nil, err
	}
	web, err := live.NewWeb(a)
	if err != nil {
		return nil, err
	}
	if token := cmp.Or(a.Options.Get("token"), a.Password, os.Getenv("ICEBERG_TOKEN")); token != "" {
		web.Header.Set("Authorization", "Bearer "+token)
	}
	c := &restCatalog{Web: web, base: strings.TrimPrefix(a.Scheme, "iceberg+") + "://" + strings.TrimSuffix(strings.TrimRight(a.Host+"/"+a.Path, "/"), "/v1") + "/v1/"}
	query := url.Values{}
	if warehouse := a.Options.Get("warehouse"); warehouse != "" {
		query.Set("warehouse", warehouse)
	}
	var config struct{ Defaults, Overrides restConfig }
	if err := get(ctx, c, "config", query, &config); err != nil {
		return nil, err
	}
	if prefix := cmp.Or(config.Overrides.Prefix, config.Defaults.Prefix); prefix != "" {
		c.base += strings.Trim(prefix, "/") + "/"
	}
	c.separator, err = url.PathUnescape(cmp.Or(config.Overrides.Separator, config.Defaults.Separator, "%1F"))
	return c, err
}

func get[T any](ctx context.Context, c *restCatalog, path string, query url.Values, into *T) error {
	status, reply, err := c.Do(ctx, strings.TrimSuffix(c.base+path+"?"+query.Encode(), "?"), "")
	switch {
	case err != nil:
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("the catalog refused the request (HTTP %d); give a token that may read it, in ICEBERG_TOKEN", status)
		if status == http.StatusUnauthorized || path == "config" {
			err = live.Mark(err, live.ErrLoginRefused)
		}
	case status == http.StatusNotFound:
		err = errGone
	case status != http.StatusOK:
		err = fmt.Errorf("the catalog answered with HTTP %d", status)
	default:
		err = decode(bytes.NewReader(reply), into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (c *restCatalog) list(ctx context.Context, path string, query url.Values) (all page, err error) {
	for seen := map[string]bool{}; ; {
		var p struct {
			page
			Error *struct{}
		}
		query.Set("pageToken", all.Next)
		if err := get(ctx, c, path, query, &p); err != nil || p.Error != nil {
			return all, cmp.Or(err, errors.New(path+": the catalog answered with an error"))
		}
		all = page{p.Next, append(all.Namespaces, p.Namespaces...), append(all.Identifiers, p.Identifiers...)}
		if p.Next == "" {
			return all, nil
		}
		if seen[p.Next] || len(seen) == maxPages {
			return all, fmt.Errorf("%s: the catalog's pages never end: a token came twice, or there were more than %d", path, maxPages)
		}
		seen[p.Next] = true
	}
}

// namespaces walks all levels, and returns each namespace's path by its dotted name.
func (c *restCatalog) namespaces(ctx context.Context) (map[string]string, error) {
	paths := map[string]string{}
	for queue := [][]string{nil}; len(queue) > 0; queue = queue[1:] {
		query := url.Values{}
		if queue[0] != nil {
			query.Set("parent", strings.Join(queue[0], c.separator))
		}
		listed, err := c.list(ctx, "namespaces", query)
		if err != nil && (queue[0] == nil || !errors.Is(err, errGone)) {
			return nil, err
		}
		for _, levels := range listed.Namespaces {
			if name := strings.Join(levels, "."); paths[name] == "" && name != "" {
				if len(paths) == maxNamespaces || len(levels) > maxNamespaceDepth {
					return nil, fmt.Errorf("the catalog has more than %d namespaces, or %d levels of them", maxNamespaces, maxNamespaceDepth)
				}
				paths[name], queue = "namespaces/"+url.PathEscape(strings.Join(levels, c.separator))+"/tables", append(queue, levels)
			}
		}
	}
	return paths, nil
}

func (c *restCatalog) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	paths, err := c.namespaces(ctx)
	if err != nil {
		return nil, err
	}
	all := slices.Sorted(maps.Keys(paths))
	chosen, err := request.Pick(all, all)
	if err != nil {
		return nil, err
	}
	catalog, wanted := &schema.Catalog{Engine: schema.Iceberg}, glob.NewTables(request.Tables)
	var names []schema.Name
	for _, namespace := range chosen {
		listed, err := c.list(ctx, paths[namespace], url.Values{})
		if err != nil {
			return nil, err
		}
		for _, id := range listed.Identifiers {
			if wanted.Empty() || wanted.Has("", id.Name) {
				names = append(names, schema.Name{Schema: namespace, Name: id.Name})
			}
		}
		if len(listed.Identifiers) > 0 || len(chosen) == 1 {
			catalog.Schemas = append(catalog.Schemas, namespace)
		}
	}
	tables, problems := make([]*schema.Table, len(names)), make([]error, len(names))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i, name := range names {
		group.Go(func() error {
			request.Progress(fmt.Sprintf("table %d of %d", i+1, len(names)))
			var reply struct{ Metadata icebergMetadata }
			if problems[i] = get(groupCtx, c, paths[name.Schema]+"/"+url.PathEscape(name.Name), url.Values{"snapshots": {"refs"}}, &reply); problems[i] == nil {
				tables[i], problems[i] = reply.Metadata.table(name)
			} else if !errors.Is(problems[i], errGone) {
				return problems[i]
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, name := range names {
		if problems[i] != nil {
			catalog.Gaps = append(catalog.Gaps, schema.Gap{Kind: schema.Unreadable, Table: name, Reason: problems[i].Error()})
		} else {
			catalog.Tables = append(catalog.Tables, tables[i])
		}
	}
	return catalog, nil
}
