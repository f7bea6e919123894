package introspect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect/internal/clickhouse"
	"github.com/driftcheck/driftcheck/introspect/internal/lake"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/oracle"
	"github.com/driftcheck/driftcheck/introspect/internal/postgres"
	"github.com/driftcheck/driftcheck/schema"
)

// liveReader says how to reach the servers of one engine.
type liveReader struct {
	engine  schema.Engine
	schemes []string
	connect func(context.Context, live.Address) (live.Server, error)
}

// liveReaders has a line for each engine that can be read live.
// mysql.Connect serves every engine of its protocol, and finds out which of them answers.
var liveReaders = []liveReader{
	{engine: schema.Oracle, schemes: []string{"oracle"}, connect: oracle.Connect},
	{engine: schema.Postgres, schemes: []string{"postgres", "postgresql"}, connect: postgres.Connect},
	{engine: schema.MySQL, schemes: []string{"mysql"}, connect: mysql.Connect},
	{engine: schema.MariaDB, schemes: []string{"mariadb"}, connect: mysql.Connect},
	{engine: schema.StarRocks, schemes: []string{"starrocks"}, connect: mysql.Connect},
	{engine: schema.Doris, schemes: []string{"doris"}, connect: mysql.Connect},
	{engine: schema.ClickHouse, schemes: []string{"clickhouse"}, connect: clickhouse.Connect},
	{engine: schema.ByteHouse, schemes: []string{"bytehouse"}, connect: clickhouse.Connect},
	{engine: schema.Iceberg, schemes: []string{"iceberg+http", "iceberg+https"}, connect: lake.Connect},
}

func readerFor(scheme string) (liveReader, error) {
	var known []string
	for _, reader := range liveReaders {
		if slices.Contains(reader.schemes, scheme) {
			return reader, nil
		}
		known = append(known, reader.schemes...)
	}

	slices.Sort(known)
	return liveReader{}, fmt.Errorf("unknown kind of URL %q (known: %s)%s",
		scheme, strings.Join(known, ", "), suggest.Hint(scheme, known))
}
