package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect/internal/clickhouse"
	"github.com/driftcheck/driftcheck/introspect/internal/lake"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/oracle"
	"github.com/driftcheck/driftcheck/introspect/internal/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/starrocks"
	"github.com/driftcheck/driftcheck/schema"
)

type scheme struct {
	engine  schema.Engine
	connect func(context.Context, live.Address) (live.Server, error)
}

var schemes = map[string]scheme{
	"oracle":        {schema.Oracle, oracle.Connect},
	"mysql":         {schema.MySQL, starrocks.Connect},
	"mariadb":       {schema.MariaDB, starrocks.Connect},
	"postgres":      {schema.Postgres, postgres.Connect},
	"postgresql":    {schema.Postgres, postgres.Connect},
	"clickhouse":    {schema.ClickHouse, clickhouse.Connect},
	"bytehouse":     {schema.ByteHouse, clickhouse.Connect},
	"starrocks":     {schema.StarRocks, starrocks.Connect},
	"doris":         {schema.Doris, starrocks.Connect},
	"iceberg+http":  {schema.Iceberg, lake.ConnectREST},
	"iceberg+https": {schema.Iceberg, lake.ConnectREST},
}

// remote is a server that has not been connected to yet.
type remote struct {
	Source
	scheme
	address live.Address
}

func parseURL(source Source) (*remote, error) {
	address, err := live.ParseAddress(source.Location)
	if err != nil {
		return nil, err
	}
	known, found := schemes[address.Scheme]
	if names := slices.Sorted(maps.Keys(schemes)); !found {
		return nil, fmt.Errorf("unknown kind of URL %q (known: %s)%s", address.Scheme, strings.Join(names, ", "), suggest.Hint(address.Scheme, names))
	}
	source.Name, address.Password = cmp.Or(source.Name, address.String()), cmp.Or(address.Password, source.Password)
	return &remote{source, known, address}, nil
}

func openURL(source Source) (*input, error) {
	r, err := parseURL(source)
	if err != nil {
		return nil, err
	}
	return &input{Source: r.Source, engine: r.engine, read: r.read}, nil
}

func (r *remote) read(ctx context.Context) (*schema.Catalog, error) {
	return use(ctx, r, func(server live.Server) (catalog *schema.Catalog, err error) {
		request := live.Request{Schemas: r.Schemas, OtherSchemas: r.OtherSchemas, Tables: r.Tables, Progress: r.step}
		// DDL that lands between two catalog queries makes them disagree; a fresh start usually settles it.
		for try := range 3 {
			request.LastTry = try == 2
			started := time.Now().UTC().Truncate(time.Second)
			if catalog, err = server.Read(ctx, request); err == nil {
				catalog.ReadAt = started
			}
			if !errors.Is(err, live.ErrChanged) {
				break
			}
		}
		return catalog, err
	})
}

// use connects, works and disconnects. It returns when the context ends, even if
// a driver does not, and its error never holds the password.
func use[T any](ctx context.Context, r *remote, work func(live.Server) (T, error)) (T, error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		defer func() {
			if failure := recover(); failure != nil {
				out.err = fmt.Errorf("the driver failed on what the server sent: %v", failure)
			}
			if out.err != nil {
				out.err = fmt.Errorf("%s: %w", r.Name, live.HideSecrets(out.err, r.address.Password, r.address.Options.Get("token")))
			}
			done <- out
		}()
		server, err := r.login(ctx)
		if out.err = err; err == nil {
			defer server.Close()
			out.result, out.err = work(server)
		}
	}()
	var out outcome
	select {
	case out = <-done:
	case <-ctx.Done():
		select {
		case out = <-done:
		case <-time.After(2 * time.Second): // time for the driver to cancel its query
			out.err = ctx.Err()
		}
	}
	if out.err != nil && ctx.Err() != nil {
		out.err = fmt.Errorf("%s: %w", r.Name, context.Cause(ctx))
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			out.err = live.Mark(out.err, ErrTimeout)
		}
	}
	return out.result, out.err
}

func (r *remote) login(ctx context.Context) (live.Server, error) {
	server, err := r.connect(ctx, r.address)
	if errors.Is(err, live.ErrNeedsPassword) && r.AskPassword != nil {
		if r.address.Password, err = r.AskPassword(r.Name); err == nil {
			server, err = r.connect(ctx, r.address)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect: %w", live.MarkNetwork(err))
	}
	return server, nil
}
