package oracle

import (
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx/reflectx"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed sql
var queries embed.FS

var (
	commentLine    = regexp.MustCompile(`(?m)^--.*\n`)
	optionalColumn = regexp.MustCompile(`(?:\w\.)?(\w+) /\* [\d.]+ \*/`)
	firstView      = regexp.MustCompile(`FROM (\S+)`)
	longColumn     = regexp.MustCompile(`data_default|search_condition|column_expression|high_value`)
	// withoutTwin are the DBA_ views that have no ALL_ counterpart.
	withoutTwin = regexp.MustCompile(`dba_(data_files|ts_quotas|supplemental_logging|goldengate)`)
	wordStart   = regexp.MustCompile(`([a-z])([A-Z])`)
	// byName maps the field TableName to the column TABLE_NAME.
	byName = reflectx.NewMapperFunc("db", func(field string) string { return strings.ToUpper(wordStart.ReplaceAllString(field, "${1}_$2")) })

	errRefused = errors.New("the login may not read it")
)

func isRefusal(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "ORA-00942") || strings.Contains(err.Error(), "ORA-01031"))
}

// each runs a query for the current owner. It tries the DBA_ views first, since
// the ALL_ views leave out in silence what the login has no privilege on.
func each[Row any](r *reader, name string, visit func(Row)) error {
	r.Progress(strings.TrimSpace(r.owner + " " + name))
	text := commentLine.ReplaceAllString(live.Text(queries, name), "")
	err := run(r, text, visit)
	if isRefusal(err) && strings.Contains(text, "dba_") && !withoutTwin.MatchString(text) {
		// One's own schema shows in full, and so does the list of prepared schemas.
		if r.owner != r.login && name != "schema_logging" {
			r.refused(schema.Hidden, text)
		}
		err = run(r, strings.ReplaceAll(text, "dba_", "all_"), visit)
	}
	if isRefusal(err) {
		err = errRefused
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", strings.ToUpper(firstView.FindStringSubmatch(text)[1]), err)
	}
	return nil
}

// optional is each for what the rules can do without: a refusal becomes a gap of this kind.
func optional[Row any](r *reader, kind schema.GapKind, name string, visit func(Row)) (read bool, err error) {
	if err = each(r, name, visit); errors.Is(err, errRefused) {
		if kind != "" {
			r.refused(kind, live.Text(queries, name))
		}
		return false, nil
	}
	return err == nil, err
}

// ofTables is each for the rows of tables; the views also list other things.
func ofTables[Row interface{ table() string }](r *reader, name string, visit func(*schema.Table, Row)) error {
	return each(r, name, func(row Row) {
		if t := r.tables[row.table()]; t != nil {
			visit(t, row)
		}
	})
}

// OfTable is embedded in the rows that belong to a table. sqlx needs it exported.
type OfTable struct{ TableName live.Value }

func (row OfTable) table() string { return string(row.TableName) }

func run[Row any](r *reader, text string, visit func(Row)) error {
	text, err := r.withoutAbsentColumns(text)
	if err != nil {
		return err
	}
	// The client library sets aside 64 KiB a row for a LONG.
	args := r.fetch(2000)
	if longColumn.MatchString(text) {
		args = r.fetch(200)
	}
	if strings.Contains(text, ":1") {
		args = append(args, r.owner)
	}
	rows, err := r.db.QueryxContext(r.ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Mapper = byName; rows.Next(); {
		var row Row
		if err := rows.StructScan(&row); err != nil {
			return err
		}
		visit(row)
	}
	return rows.Err()
}

// withoutAbsentColumns asks the view which columns it has, which is surer than going by the version.
func (r *reader) withoutAbsentColumns(text string) (string, error) {
	if !optionalColumn.MatchString(text) {
		return text, nil
	}
	rows, err := r.db.QueryContext(r.ctx, "SELECT * FROM "+firstView.FindStringSubmatch(text)[1]+" WHERE 1 = 0")
	if err != nil {
		return "", err
	}
	defer rows.Close()
	present, err := rows.Columns()
	return optionalColumn.ReplaceAllStringFunc(text, func(selected string) string {
		if name := optionalColumn.FindStringSubmatch(selected)[1]; !slices.Contains(present, strings.ToUpper(name)) {
			return "NULL AS " + name
		}
		return selected
	}), errors.Join(err, rows.Err())
}

// refused records one gap of each kind, since one grant cures them all.
func (r *reader) refused(kind schema.GapKind, query string) {
	if slices.ContainsFunc(r.catalog.Gaps, func(g schema.Gap) bool { return g.Kind == kind }) {
		return
	}
	view := strings.ToUpper(regexp.MustCompile(`(dba_|v\$)\w+`).FindString(query))
	reason := map[schema.GapKind]string{
		schema.Hidden:         "the ALL_ views were read, and they hide what the login has no privilege on",
		schema.LoggingRefused: "the database's logging is unknown",
		schema.SpaceRefused:   "the room left in tablespaces is unknown",
	}[kind]
	r.catalog.Gaps = append(r.catalog.Gaps, schema.Gap{Kind: kind, Object: view, Reason: view + " was refused, so " + reason,
		Grant: "GRANT SELECT_CATALOG_ROLE TO " + oracleSQL.Quote(r.login)})
}
