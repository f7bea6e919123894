// Package all lists the dialects.
package all

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/clickhouse"
	"github.com/driftcheck/driftcheck/internal/dialect/lake"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/dialect/starrocks"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// All is every dialect.
var All = []*dialect.Dialect{
	oracle.Dialect,
	mysql.Dialect,
	mysql.MariaDB,
	postgres.Dialect,
	clickhouse.Dialect,
	clickhouse.ByteHouse,
	starrocks.StarRocks,
	starrocks.Doris,
	lake.Iceberg,
	lake.Paimon,
}

// For returns an engine's dialect.
func For(engine schema.Engine) (*dialect.Dialect, error) {
	if at := slices.IndexFunc(All, func(d *dialect.Dialect) bool { return d.Engine == engine }); at >= 0 {
		return All[at], nil
	}
	return nil, fmt.Errorf("unknown engine %q (known: %s)%s", engine, strings.Join(Names(), ", "), suggest.Hint(string(engine), Names()))
}

// Names lists the engines.
func Names() (names []string) {
	for _, d := range All {
		names = append(names, string(d.Engine))
	}
	return names
}
