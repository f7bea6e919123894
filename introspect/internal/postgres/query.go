package postgres

import (
	"context"
	"embed"
	"iter"
	"regexp"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

//go:embed sql
var queries embed.FS

// beginProbe makes a query on a table with row security fail, rather than count too few rows.
const beginProbe = "BEGIN READ ONLY; SET LOCAL row_security = off"

// Query implements live.Querier.
func (s *server) Query(ctx context.Context, query string) ([][]string, error) {
	var all [][]string
	collect := func(tx pgx.Tx) error {
		rows, err := tx.Query(ctx, query)
		if err != nil {
			return err
		}
		all, err = pgx.CollectRows(rows, textValues)
		return err
	}

	err := pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{BeginQuery: beginProbe}, collect)
	return all, err
}

func textValues(row pgx.CollectableRow) ([]string, error) {
	var values []string
	for _, raw := range row.RawValues() {
		values = append(values, string(raw))
	}
	return values, nil
}

// queue adds a query of the folder sql to a batch. Each row is scanned into the targets, and then visited.
func (r *reader) queue(batch *pgx.Batch, query string, targets []any, visit func() error, args ...any) {
	batch.Queue(r.withoutLaterColumns(live.QueryText(queries, query)), args...).Query(func(rows pgx.Rows) error {
		r.request.Progress(query)
		_, err := pgx.ForEachRow(rows, targets, visit)
		return err
	})
}

// laterColumn is the mark in sql/ for a column and the release that added it, as in "s.subbinary /* 14 */".
var laterColumn = regexp.MustCompile(`\w+\.\w+ /\* (\d+) \*/`)

// withoutLaterColumns selects NULL in place of each column that the server's release lacks.
func (r *reader) withoutLaterColumns(query string) string {
	const perRelease = 10000
	return laterColumn.ReplaceAllStringFunc(query, func(marked string) string {
		if release := live.Value(laterColumn.FindStringSubmatch(marked)[1]).Int(); r.version < release*perRelease {
			return "NULL"
		}
		return marked
	})
}

// oidList is an array of oids as the server reads it. That of the tables goes into many queries, and is written once.
type oidList = string

func listOIDs(oids iter.Seq[uint32]) oidList {
	text := []byte("{")
	for i, oid := range slices.Sorted(oids) {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendUint(text, uint64(oid), 10)
	}
	return string(text) + "}"
}
