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
var sqlFiles embed.FS

// How many rows are fetched at a time. The client library sets aside 64 KiB a row for a LONG.
const (
	rowsPerFetch     = 2000
	longRowsPerFetch = 200
)

var (
	commentLine = regexp.MustCompile(`(?m)^--.*\n`)
	// laterColumn is the mark in sql/ for a column and the release that added it, as in "c.collation /* 12.2 */".
	laterColumn = regexp.MustCompile(`(?:\w\.)?(\w+) /\* ([\d.]+) \*/`)

	wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)
	// fieldMapper maps the field TableName to the column TABLE_NAME.
	fieldMapper = reflectx.NewMapperFunc("db", func(field string) string {
		return strings.ToUpper(wordBoundary.ReplaceAllString(field, "${1}_$2"))
	})

	errViewRefused = errors.New("the login may not read it")
)

// eachRow runs a query, on the ALL_ views if the DBA_ views are refused.
func eachRow[Row any](r *reader, q query, visit func(Row)) error {
	r.request.Progress(strings.TrimSpace(r.owner + " " + q.name))
	text := q.text(r.request.Likes())

	err := scanRows(r, q, text, visit)
	if q.fallback != noFallback && hasCode(err, viewRefusedCodes...) {
		if q.fallback == allViews && r.owner != r.user {
			r.noteRefusal(q, hiddenObjects)
		}
		err = scanRows(r, q.onAllViews(), toAllViews(text), visit)
	}

	if hasCode(err, viewRefusedCodes...) {
		err = live.Mark(errViewRefused, err)
	}
	if err != nil {
		return fmt.Errorf("reading %s: %w", strings.ToUpper(q.view), err)
	}
	return nil
}

// tableFilter is the mark in sql/ for a table's name, where the rows of other tables are worth leaving on the server.
var tableFilter = regexp.MustCompile(` /\* ([a-z_.]+) \*/`)

// text takes LIKE patterns for the tables that are wanted, or nil for all.
func (q query) text(likes []string) string {
	text := commentLine.ReplaceAllString(live.QueryText(sqlFiles, q.name), "")
	return tableFilter.ReplaceAllStringFunc(text, func(mark string) string {
		if likes == nil {
			return ""
		}
		var tests []string
		for _, like := range likes {
			tests = append(tests, "LOWER("+strings.Trim(mark, " /*")+") LIKE "+oracleDialect.Literal(like))
		}
		return " AND (" + strings.Join(tests, " OR ") + ")"
	})
}

func (q query) onAllViews() query {
	q.view = toAllViews(q.view)
	return q
}

func toAllViews(text string) string {
	return strings.ReplaceAll(text, "dba_", "all_")
}

// eachOptionalRow is eachRow for what the rules can do without: a refusal becomes a gap.
func eachOptionalRow[Row any](r *reader, q query, whenRefused refusal, visit func(Row)) (wasRead bool, err error) {
	err = eachRow(r, q, visit)
	if errors.Is(err, errViewRefused) {
		r.noteRefusal(q, whenRefused)
		return false, nil
	}
	return err == nil, err
}

// tableRow is a row that belongs to a table.
type tableRow interface {
	table() live.Value
}

// eachTableRow is eachRow for the tables that are read. The views also list other things.
func eachTableRow[Row tableRow](r *reader, q query, visit func(*schema.Table, Row)) error {
	return eachRow(r, q, func(row Row) {
		if table := r.tables[row.table()]; table != nil {
			visit(table, row)
		}
	})
}

func scanRows[Row any](r *reader, q query, text string, visit func(Row)) error {
	if r.server.isCollected {
		text = q.label()
	} else if q.hasLaterColumns {
		present, err := r.columnsOfView(q.view)
		if err != nil {
			return err
		}
		text = withoutAbsentColumns(text, present)
	}

	rows, err := r.server.db.QueryxContext(r.ctx, text, r.arguments(q)...)
	if err != nil {
		return err
	}
	defer rows.Close()

	rows.Mapper = fieldMapper
	for rows.Next() {
		var row Row
		if err := rows.StructScan(&row); err != nil {
			return err
		}
		visit(row)
	}
	return rows.Err()
}

func (r *reader) arguments(q query) []any {
	fetchSize := rowsPerFetch
	if q.selectsLong {
		fetchSize = longRowsPerFetch
	}
	arguments := r.server.fetchArguments(fetchSize)
	if q.bindsOwner {
		arguments = append(arguments, r.owner)
	}
	return arguments
}

// columnsOfView asks a view which columns it has, which is surer than going by the version.
func (r *reader) columnsOfView(view string) ([]string, error) {
	rows, err := r.server.db.QueryContext(r.ctx, "SELECT * FROM "+view+" WHERE 1 = 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	columns, err := rows.Columns()
	return columns, errors.Join(err, rows.Err())
}

// withoutAbsentColumns selects NULL in place of each marked column that is not present.
func withoutAbsentColumns(text string, present []string) string {
	return laterColumn.ReplaceAllStringFunc(text, func(marked string) string {
		name := laterColumn.FindStringSubmatch(marked)[1]
		if slices.Contains(present, strings.ToUpper(name)) {
			return marked
		}
		return "NULL AS " + name
	})
}

// refusal is what it means for the catalog that a view was refused.
type refusal struct {
	kind        schema.GapKind
	consequence string
}

var (
	hiddenObjects = refusal{
		kind:        schema.Hidden,
		consequence: "the ALL_ views were read, and they hide what the login has no privilege on",
	}
	unknownLogging = refusal{kind: schema.LoggingRefused, consequence: "the database's logging is unknown"}
	unknownSpace   = refusal{kind: schema.SpaceRefused, consequence: "the room left in tablespaces is unknown"}
)

// noteRefusal records one gap of each kind, since one grant cures them all.
func (r *reader) noteRefusal(q query, refused refusal) {
	if slices.ContainsFunc(r.catalog.Gaps, func(gap schema.Gap) bool { return gap.Kind == refused.kind }) {
		return
	}
	view := strings.ToUpper(q.view)
	r.catalog.Gaps = append(r.catalog.Gaps, schema.Gap{
		Kind:   refused.kind,
		Object: view,
		Reason: view + " was refused, so " + refused.consequence,
		Grant:  "GRANT SELECT_CATALOG_ROLE TO " + oracleDialect.Quote(r.user),
	})
}
