package oracle

import (
	"context"
	_ "embed" // for the script
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed collect.sql
var collectTemplate string

// collected lists the queries of a read. The times of DDL come before the others on tables, and again after them.
var collected = []query{
	versionQuery, sessionQuery, usersQuery, charsetsQuery, stringSizeQuery, databaseQuery, pdbLoggingQuery, forcedPDBQuery,
	forcedTablespacesQuery, tablespacesQuery, roleQuery, parametersQuery, containerQuery, streamsPoolQuery, archivedLogsQuery,
	starvedCapturesQuery, applyErrorsQuery, transactionsQuery, accountsQuery, roleGrantsQuery, systemGrantsQuery,
	goldenGateGrantsQuery,

	tablesQuery, objectTablesQuery, materializedViewsQuery, ddlTimesQuery, columnsQuery, defaultsQuery, identitiesQuery,
	tableCommentsQuery, columnCommentsQuery, keysQuery, checksQuery, indexesQuery, indexExpressionsQuery, partitionedQuery,
	partitionKeysQuery, subpartitionKeysQuery, partitionsQuery, subpartitionsQuery, hashSubpartitionsQuery, templatesQuery,
	triggersQuery, logGroupsQuery, ddlTimesQuery, schemaLoggingQuery, quotasQuery, tableGrantsQuery, schemaGrantsQuery,
	objectsQuery, sequencesQuery, identitySequencesQuery,
}

// attempt is one text of a query. It is tried if the one before it has failed with one of some codes.
type attempt struct {
	label string
	text  string
	after []string
}

// noSuchColumn is the code, without ORA-, of a column that the release lacks.
const noSuchColumn = "00904"

// attempts goes from the newest release's columns to the oldest's, on the DBA_ views and then on the ALL_ views.
func (q query) attempts() []attempt {
	var all []attempt
	add := func(label, text string, after []string) {
		all = append(all, attempt{label: label, text: text, after: after})
		for _, release := range releasesIn(text) {
			text = withoutColumnsOf(text, release)
			all = append(all, attempt{label: label, text: text, after: []string{noSuchColumn}})
		}
	}
	add(q.label(), q.text(nil), nil)
	if q.fallback != noFallback {
		add(q.onAllViews().label(), toAllViews(q.text(nil)), []string{"00942", "01031"})
	}
	return all
}

func (q query) label() string { return q.name + "@" + q.view }

// releasesIn returns those that a text's marks name, the newest first.
func releasesIn(text string) []float64 {
	releases := map[float64]bool{}
	for _, mark := range laterColumn.FindAllStringSubmatch(text, -1) {
		releases[releaseOf(mark)] = true
	}
	sorted := slices.Sorted(maps.Keys(releases))
	slices.Reverse(sorted)
	return sorted
}

func releaseOf(mark []string) float64 {
	release, _ := strconv.ParseFloat(mark[2], 64) // the pattern has only digits there
	return release
}

func withoutColumnsOf(text string, release float64) string {
	return laterColumn.ReplaceAllStringFunc(text, func(marked string) string {
		if mark := laterColumn.FindStringSubmatch(marked); releaseOf(mark) == release {
			return "NULL AS " + mark[1]
		}
		return marked
	})
}

// schemasQuery selects the named schemas, exactly or in upper case, or else the session's own.
func schemasQuery(schemas []string) string {
	names := []string{"SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')"}
	if len(schemas) > 0 {
		names = nil
	}
	for _, name := range schemas {
		names = append(names, oracleDialect.Literal(name), oracleDialect.Literal(strings.ToUpper(name)))
	}
	list := strings.Join(slices.Compact(names), ",\n    ")
	return "SELECT username FROM all_users WHERE username IN (" + list + ") ORDER BY username"
}

// CollectScript returns the script for SQL*Plus.
func CollectScript(schemas []string) string {
	var database, schema strings.Builder
	writeAttempt(&database, attempt{label: recording.SchemasKey, text: schemasQuery(schemas)}, "NULL")
	for _, q := range collected {
		for _, a := range q.attempts() {
			if q.bindsOwner {
				writeAttempt(&schema, a, "chosen.username")
			} else {
				writeAttempt(&database, a, "NULL")
			}
		}
	}
	return strings.NewReplacer(
		"{version}", recording.Version,
		"{schemas}", schemasQuery(schemas),
		"{database}\n", database.String(),
		"{schema}\n", schema.String(),
	).Replace(collectTemplate)
}

func writeAttempt(script *strings.Builder, a attempt, owner string) {
	call := fmt.Sprintf("ask('%s', %s, '%s');", a.label, owner, strings.ReplaceAll(a.text, "'", "''"))
	if a.after != nil {
		call = fmt.Sprintf("IF failure IN ('%s') THEN %s END IF;", strings.Join(a.after, "', '"), call)
	}
	script.WriteString("  " + call + "\n")
}

// ReadCollected reads a catalog from the script's output.
func ReadCollected(ctx context.Context, output *recording.Recording, request live.Request) (*schema.Catalog, error) {
	answer := func(label string, arguments []string) (*recording.Answer, error) {
		key := label
		for _, owner := range arguments {
			key += " " + strings.ToUpper(hex.EncodeToString([]byte(owner)))
		}
		return takeAttempts(output, key)
	}
	db := recording.Answerer(answer).Open()
	s := &server{db: sqlx.NewDb(db, "oracle"), fetchArguments: noFetchArguments, isCollected: true}
	defer s.Close()
	return s.Read(ctx, request)
}

// takeAttempts returns the answer of a query's first text that has the release's columns.
func takeAttempts(output *recording.Recording, key string) (*recording.Answer, error) {
	answer := output.Take(key)
	for answer != nil && answer.Failure == noSuchColumn {
		next := output.Take(key)
		if next == answer {
			break
		}
		answer = next
	}
	switch {
	case answer == nil:
		return nil, errors.New("the output lacks it; collect again with this release's script")
	case answer.Failure != "":
		return nil, fmt.Errorf("the script's query failed with ORA-%s", answer.Failure)
	}
	return answer, nil
}
