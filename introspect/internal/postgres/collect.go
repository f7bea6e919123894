package postgres

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
)

// collectedQuery is a file in sql/, as the script runs it.
type collectedQuery struct {
	name string
	// arguments stand for $1 and so on. Those that start with a colon are psql's variables.
	arguments []string
	// since and before are the releases that it is for, or 0.
	since, before int
	// then sets the variables that later queries need. Its %s is the query.
	then string
}

const (
	schemasVariable    = ":'dc_schemas'"
	tablesVariable     = ":'dc_tables'"
	partitionsVariable = ":'dc_partitions'"
	noTables           = "'{}'"
	typeKeys           = "type_keys"
)

// typeKeysQuery lists the types that the columns have. Live, the reader works them out.
const typeKeysQuery = `SELECT DISTINCT atttypid, atttypmod, attcollation FROM pg_attribute
WHERE attrelid = ANY ($1::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY 1, 2, 3`

var collected = []collectedQuery{
	{name: "server", then: "SELECT position AS dc_position FROM (%s) AS q (version, number, charset, level, position)"},
	{name: "schemas"},
	{
		name:      "tables",
		arguments: []string{schemasVariable, "NULL", noTables},
		then:      "SELECT coalesce(array_agg(id), '{}') AS dc_tables FROM (%s) AS q (id)",
	},
	{name: "columns", arguments: []string{tablesVariable}},
	{
		name:      typeKeys,
		arguments: []string{tablesVariable},
		then: "SELECT coalesce(array_agg(atttypid), '{}') AS dc_types, coalesce(array_agg(atttypmod), '{}') AS dc_modifiers,\n" +
			"coalesce(array_agg(attcollation), '{}') AS dc_collations FROM (%s) AS q",
	},
	{name: "type_names", arguments: []string{":'dc_types'", ":'dc_modifiers'", ":'dc_collations'"}},
	{name: "defaults", arguments: []string{tablesVariable}},
	{name: "comments", arguments: []string{tablesVariable}},
	{name: "constraints", arguments: []string{tablesVariable}},
	{name: "indexes", arguments: []string{tablesVariable}},
	{name: "triggers", arguments: []string{tablesVariable}},
	{
		name:      "partitions",
		arguments: []string{"ARRAY(SELECT partrelid FROM pg_partitioned_table WHERE partrelid = ANY (" + tablesVariable + "::oid[]))"},
		then:      "SELECT coalesce(array_agg(id), '{}') AS dc_partitions FROM (%s) AS q (id)",
	},
	{name: "partition_rules", arguments: []string{partitionsVariable}},
	{name: "views", arguments: []string{tablesVariable, noTables}},
	{name: "types"},
	{name: "collations"},
	{name: "publications"},
	{name: "published_12", before: version15},
	{name: "published_15", arguments: []string{noTables}, since: version15},

	{name: "settings"},
	{name: "sessions"},
	{name: "slots", arguments: []string{":'dc_position'"}},
	{name: "spills", since: version14},
	{name: "oldest_transaction"},
	{name: "prepared"},
	{name: "subscriptions"},
	{name: "subscription_counts"},
	{name: "subscribed_tables"},
	{name: "workers"},
	{name: "subscription_errors", since: version15},
	{name: "roles"},
	{name: "grants", arguments: []string{"(" + tablesVariable + "::oid[] || " + partitionsVariable + "::oid[])", schemasVariable}},
	{name: "unreplicated", arguments: []string{schemasVariable}},
	{name: "diversions", arguments: []string{schemasVariable}},
	{name: "contents"},
}

func (q collectedQuery) source() string {
	if q.name == typeKeys {
		return typeKeysQuery
	}
	return live.QueryText(queries, q.name)
}

// text has the arguments in their places, and a variable for each column that some releases lack.
func (q collectedQuery) text(laterColumns map[string]string) string {
	text := commentLine.ReplaceAllString(q.source(), "")
	for i, argument := range q.arguments {
		text = strings.ReplaceAll(text, fmt.Sprint("$", i+1), argument)
	}
	return laterColumn.ReplaceAllStringFunc(text, func(marked string) string {
		column, _, _ := strings.Cut(marked, " ")
		variable := "dc_" + strings.ReplaceAll(column, ".", "_")
		laterColumns[variable] = fmt.Sprintf("CASE WHEN :SERVER_VERSION_NUM >= %s0000 THEN '%s' ELSE 'NULL' END",
			laterColumn.FindStringSubmatch(marked)[1], column)
		return ":" + variable
	})
}

var commentLine = regexp.MustCompile(`(?m)^ *--.*\n`)

const collectHead = `-- ` + recording.ScriptMark + ` the catalog. driftcheck takes its output as a source.
-- Run it as:  psql -X -f collect.sql -o driftcheck.lst DATABASE
\set QUIET on
\set ON_ERROR_STOP off
\set ON_ERROR_ROLLBACK on
\set ECHO none
\pset format unaligned
\pset tuples_only on
\pset expanded off
\pset pager off
\encoding UTF8
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
%s
SET LOCAL lock_timeout = '1min';
SELECT 'dc:begin postgres ` + recording.Version + ` ' || to_char(now(), 'YYYY-MM-DD"T"HH24:MI:SS"Z";');
`

// CollectScript returns the script for psql.
func CollectScript(schemas []string) string {
	laterColumns := map[string]string{}
	var body strings.Builder
	chosen := chosenSchemas(schemas)
	writeCollected(&body, recording.SchemasKey, "name", "SELECT name FROM ("+chosen+") AS q (name)")
	fmt.Fprintf(&body, "SELECT coalesce(array_agg(name::text), '{}') AS dc_schemas FROM (%s) AS q (name) \\gset\n", chosen)
	for _, q := range collected {
		q.write(&body, q.text(laterColumns))
	}

	var script strings.Builder
	fmt.Fprintf(&script, collectHead, readSettings)
	for _, variable := range slices.Sorted(maps.Keys(laterColumns)) {
		fmt.Fprintf(&script, "SELECT %s AS %s \\gset\n", laterColumns[variable], variable)
	}
	script.WriteString(body.String())
	fmt.Fprintf(&script, "\n\\qecho 'dc:end %d;'\nROLLBACK;\n", len(collected)+1)
	return script.String()
}

// chosenSchemas selects the named ones in any case, or else those that hold a table, and public.
func chosenSchemas(schemas []string) string {
	condition := "has_tables OR name = 'public'"
	if len(schemas) > 0 {
		var names []string
		for _, name := range schemas {
			names = append(names, "lower("+dialect.Dialect.Literal(name)+")")
		}
		condition = "lower(name) IN (" + strings.Join(names, ", ") + ")"
	}
	return "SELECT name FROM (" + collectedQuery{name: "schemas"}.text(nil) + ") AS s (name, has_tables) WHERE " + condition
}

func (q collectedQuery) write(script *strings.Builder, text string) {
	if q.since == 0 && q.before == 0 {
		writeCollected(script, q.name, "q::text", text)
	} else {
		fmt.Fprintf(script, "\nSELECT :SERVER_VERSION_NUM >= %d AND (%d = 0 OR :SERVER_VERSION_NUM < %[2]d) AS dc_applies \\gset\n",
			q.since, q.before)
		script.WriteString(`\if :dc_applies`)
		writeCollected(script, q.name, "q::text", text)
		fmt.Fprintf(script, "\\else\n\\qecho 'dc:query %s;'\n\\qecho 'dc:done 0 00000;'\n\\endif\n", q.name)
	}
	if q.then != "" {
		fmt.Fprintf(script, q.then+" \\gset\n", text)
	}
}

// writeCollected prints one value of each row, which for most queries is the whole row.
func writeCollected(script *strings.Builder, key, value, text string) {
	fmt.Fprintf(script, `
\qecho 'dc:query %s;'
SELECT 'dc:row ' || encode(convert_to(%s, 'UTF8'), 'hex') || ';' FROM (%s) AS q;
\qecho dc:done :ROW_COUNT :SQLSTATE';'
`, key, value, text)
}
