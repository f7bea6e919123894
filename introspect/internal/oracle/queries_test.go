package oracle

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func TestQueriesDescribeTheirText(t *testing.T) {
	// So the collect script has every query but those that are asked for.
	queries := []query{
		supportModeQuery, viewTextsQuery, materializedViewTextsQuery, sequenceOptionsQuery, sourceQuery, synonymsQuery,
		privilegesQuery, deferredQuery, indexOrdersQuery,
	}
	for _, q := range collected {
		if !slices.Contains(queries, q) {
			queries = append(queries, q)
		}
	}
	if files, err := fs.ReadDir(sqlFiles, "sql"); err != nil || len(files) != len(queries) {
		t.Errorf("%d queries are listed here for %d files (%v)", len(queries), len(files), err)
	}

	firstView := regexp.MustCompile(`FROM ([a-z_$]+)`)
	longColumn := regexp.MustCompile(`\b(data_default|search_condition|column_expression|high_value)\b|-- \w+ is a LONG`)
	views := readFile(t, "testdata/views.txt")
	for _, q := range queries {
		text := live.QueryText(sqlFiles, q.name)
		want := query{
			name:            q.name,
			view:            firstView.FindStringSubmatch(text)[1],
			bindsOwner:      strings.Contains(text, ":1"),
			selectsLong:     longColumn.MatchString(text),
			hasLaterColumns: laterColumn.MatchString(text),
			fallback:        q.fallback,
		}
		if q != want {
			t.Errorf("got %+v, want %+v", q, want)
		}

		hasAllView := strings.HasPrefix(q.view, "dba_") && strings.Contains(views, "\n"+toAllViews(q.view)+" ")
		// The ALL_ views would show only some accounts, and have no tablespaces.
		isOnlyOfUseInFull := q == accountsQuery || q == objectsQuery
		if !isOnlyOfUseInFull && hasAllView == (q.fallback == noFallback) {
			t.Errorf("%s has the wrong fallback", q.name)
		}
	}
}

func TestWithoutAbsentColumns(t *testing.T) {
	got := withoutAbsentColumns("SELECT a, b /* 12.1 */, c.d /* 12.2 */ FROM v c", []string{"A", "B"})
	if want := "SELECT a, b /* 12.1 */, NULL AS d FROM v c"; got != want {
		t.Errorf("got %s", got)
	}
}
