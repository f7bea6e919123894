// Package all lists the dialects, and tells which one a script was written for.
package all

import (
	"fmt"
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

// All is every dialect. Within a family, the usual engine comes first.
var All = shareCharsetNames([]*dialect.Dialect{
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
})

// For returns an engine's dialect.
func For(engine schema.Engine) (*dialect.Dialect, error) {
	for _, d := range All {
		if d.Engine == engine {
			return d, nil
		}
	}

	known := Names()
	hint := suggest.Hint(string(engine), known)
	return nil, fmt.Errorf("unknown engine %q (known: %s)%s", engine, strings.Join(known, ", "), hint)
}

// Names lists the engines.
func Names() []string {
	names := make([]string, len(All))
	for i, d := range All {
		names[i] = string(d.Engine)
	}
	return names
}
