package lake

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Limits on a catalog that never stops answering.
const (
	maxNamespaces     = 10_000
	maxNamespaceDepth = 10
)

// tablesAtOnce is how many tables are asked for at the same time.
const tablesAtOnce = 8

// listedTable is a table that the catalog has named. Once it has been fetched, it has a table or a problem.
type listedTable struct {
	name schema.Name
	path string

	table   *schema.Table
	problem error
}

// Read implements live.Server.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	catalog := &schema.Catalog{Engine: schema.Iceberg}
	tables, err := s.listTables(ctx, request, catalog)
	if err != nil {
		return nil, err
	}
	if err := s.fetchAll(ctx, tables, request.Progress); err != nil {
		return nil, err
	}

	for _, listed := range tables {
		if listed.problem != nil {
			catalog.Gaps = append(catalog.Gaps, schema.Gap{Kind: schema.Unreadable, Table: listed.name, Reason: listed.problem.Error()})
		} else {
			catalog.Tables = append(catalog.Tables, listed.table)
		}
	}
	return catalog, nil
}

// listTables returns the wanted tables, and sets the catalog's schemas.
func (s *server) listTables(ctx context.Context, request live.Request, catalog *schema.Catalog) ([]listedTable, error) {
	tablesPaths, err := s.listNamespaces(ctx, request, catalog)
	if err != nil {
		return nil, err
	}
	existing := slices.Sorted(maps.Keys(tablesPaths))
	namespaces, err := request.Pick(existing, existing)
	if err != nil {
		return nil, err
	}

	var tables []listedTable
	wanted := glob.NewTables(request.Tables)
	for _, namespace := range namespaces {
		found, err := s.list(ctx, tablesPaths[namespace], url.Values{})
		if errors.Is(err, errForbidden) && len(request.Schemas) == 0 && len(namespaces) > 1 {
			catalog.Caveats = append(catalog.Caveats, schema.Caveat{What: "the tables of " + namespace, Why: refusedListing})
			continue
		}
		if err != nil {
			return nil, err
		}
		// Of several namespaces, one without tables is usually just the parent of others.
		if len(found.tables) > 0 || len(namespaces) == 1 {
			catalog.Schemas = append(catalog.Schemas, namespace)
		}

		for _, name := range found.tables {
			if wanted.Empty() || wanted.Has("", name) {
				tables = append(tables, listedTable{
					name: schema.Name{Schema: namespace, Name: name},
					path: tablesPaths[namespace] + "/" + escape(name),
				})
			}
		}
	}
	return tables, nil
}

// listNamespaces walks all levels. For each namespace's dotted name, it returns the path that lists its tables.
func (s *server) listNamespaces(ctx context.Context, request live.Request, catalog *schema.Catalog) (map[string]string, error) {
	tablesPaths := map[string]string{}
	parents := [][]string{nil} // the top has no levels
	for len(parents) > 0 {
		children, err := s.listChildren(ctx, parents[0])
		isRefused := errors.Is(err, errForbidden)
		switch {
		case isRefused && len(request.Schemas) > 0:
			// A login may read a namespace that it may not list.
			for _, name := range request.Schemas {
				children = append(children, strings.Split(name, "."))
			}
		case isRefused && parents[0] != nil:
			what := "the namespaces in " + strings.Join(parents[0], ".")
			catalog.Caveats = append(catalog.Caveats, schema.Caveat{What: what, Why: refusedListing})
		case err != nil:
			return nil, err
		}
		parents = parents[1:]

		for _, levels := range children {
			// A catalog that has only one level ignores the parent, and lists the same namespaces again.
			name := strings.Join(levels, ".")
			if _, seen := tablesPaths[name]; seen || name == "" {
				continue
			}
			if len(tablesPaths) == maxNamespaces || len(levels) > maxNamespaceDepth {
				return nil, fmt.Errorf("the catalog has more than %d namespaces, or %d levels of them", maxNamespaces, maxNamespaceDepth)
			}
			tablesPaths[name] = "namespaces/" + escape(strings.Join(levels, s.separator)) + "/tables"
			parents = append(parents, levels)
		}
	}
	return tablesPaths, nil
}

const refusedListing = "the catalog refused to list them (HTTP 403)"

// escape also escapes a plus, which Iceberg's own server takes for a space.
func escape(name string) string { return strings.ReplaceAll(url.PathEscape(name), "+", "%2B") }

func (s *server) listChildren(ctx context.Context, parent []string) ([][]string, error) {
	isTop := parent == nil
	query := url.Values{}
	if !isTop {
		query.Set("parent", strings.Join(parent, s.separator))
	}

	found, err := s.list(ctx, "namespaces", query)
	// A catalog that has only one level may say so with either.
	if !isTop && (errors.Is(err, errNotFound) || errors.Is(err, errBadRequest)) {
		return found.namespaces, nil
	}
	return found.namespaces, err
}

func (s *server) fetchAll(ctx context.Context, tables []listedTable, progress func(string)) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(tablesAtOnce)
	for i := range tables {
		progress(fmt.Sprintf("table %d of %d", i+1, len(tables)))
		group.Go(func() error { return s.fetchTable(groupCtx, &tables[i]) })
	}
	return group.Wait()
}

// fetchTable returns no error for a table that has been dropped, is refused or is not understood. That is the table's problem.
func (s *server) fetchTable(ctx context.Context, listed *listedTable) error {
	// Only the snapshots that a branch or a tag points to, as the whole list can be huge.
	query := url.Values{"snapshots": {"refs"}}
	var reply struct{ Metadata icebergMetadata }
	err := get(ctx, s, listed.path, query, &reply)
	if errors.Is(err, errNotFound) || errors.Is(err, errForbidden) {
		listed.problem = err
		return nil
	}
	if err != nil {
		return err
	}

	listed.table, listed.problem = reply.Metadata.table(listed.name)
	return nil
}
