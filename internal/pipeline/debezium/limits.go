package debezium

import (
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// longestMinedName is the longest name that LogMiner mines.
const longestMinedName = 30

var (
	unreadableOracleType = regexp.MustCompile(`^(LONG|UROWID|VECTOR)\b`)
	// textualPostgresType matches the types that are opaque to driftcheck, and that the connector sends as their text.
	textualPostgresType = regexp.MustCompile(`^(inet|cidr|macaddr8?|isbn|(int[48]|num|ts|tstz|date)range)$`)
	// structuredPostgresType matches those for which it has a type of its own.
	structuredPostgresType = regexp.MustCompile(`^(point|geometry|hstore|ltree|tsvector|(half|sparse)?vec(tor)?(\(.*)?)$`)
	// unknownElement matches the built-in types of which it cannot read an array.
	unknownElement = regexp.MustCompile(`^(money|name|interval|varbit|xml|point|tsvector)\b.*\[\]$`)
)

// Limits lists what the connector skips of a table: all of it, or columns that are not omitted anyway.
func (r Reader) Limits(table *schema.Table, omitted func(column string) bool) []pipeline.Problem {
	if r.source.Family == schema.MySQL {
		return nil
	}
	if r.usesLogMiner() {
		if problem, skipped := logMinerLimit(table); skipped {
			return []pipeline.Problem{problem}
		}
	}

	var problems []pipeline.Problem
	for i := range table.Columns {
		column := &table.Columns[i]
		if column.Generated != "" || omitted(column.Name) {
			continue
		}
		if problem, skipped := r.columnLimit(column); skipped {
			problems = append(problems, problem)
		}
	}
	return problems
}

// logMinerLimit finds the first reason for which LogMiner skips a whole table.
func logMinerLimit(table *schema.Table) (problem pipeline.Problem, skipped bool) {
	for i := range table.Columns {
		if column := &table.Columns[i]; column.Type == "BFILE" {
			fix := pipeline.Tell("move %s to a table of its own", column.Name)
			return skippedTable(table, variantBFile, fmt.Sprintf(factBFile, column.Name), fix), true
		}
	}

	for _, name := range append([]string{table.Schema, table.Name}, catalog.ColumnNames(table)...) {
		if utf8.RuneCountInString(name) > longestMinedName {
			fix := pipeline.Tell("shorten %s, then snapshot the table again", name)
			return skippedTable(table, variantLongName, fmt.Sprintf(factLongName, longestMinedName, name), fix), true
		}
	}

	if table.Storage == "index-organized" {
		fix := pipeline.Tell("make %s a heap table", table.Name)
		return skippedTable(table, variantIndexOrganized, factIndexOrganized, fix), true
	}
	return pipeline.Problem{}, false
}

func skippedTable(table *schema.Table, variant, fact string, fix []pipeline.Step) pipeline.Problem {
	return pipeline.Problem{
		Kind:    pipeline.CannotCapture,
		Variant: variant,
		Source:  fact,
		Message: fmt.Sprintf("%s has %s, so LogMiner skips the whole table. The snapshot works, and no later change arrives.",
			table.Name, fact),
		Fix: fix,
	}
}

func (r Reader) columnLimit(column *schema.Column) (problem pipeline.Problem, skipped bool) {
	switch r.source.Family {
	case schema.Oracle:
		return r.oracleColumnLimit(column)
	case schema.Postgres:
		return r.postgresColumnLimit(column)
	default:
		return pipeline.Problem{}, false
	}
}

func (r Reader) oracleColumnLimit(column *schema.Column) (problem pipeline.Problem, skipped bool) {
	domain := r.source.DomainOf(column)
	// DERIVED stands for a type that the DDL leaves to the server to work out.
	isObjectType := domain.Family == value.Opaque && column.Type != "DERIVED"

	switch {
	case unreadableOracleType.MatchString(column.Type):
		return skippedColumn(column), true

	case isObjectType || domain.Family == value.Bool:
		problem = skippedColumn(column)
		problem.Doubtful = true
		return problem, true

	case domain.Large && !r.settings.Is("lob.enabled", "true"):
		problem = skippedColumn(column)
		problem.Variant = variantLOBsDisabled
		problem.Message = fmt.Sprintf("%s is %s, and lob.enabled is off, so its changes are not captured.", column.Name, column.Type)
		problem.Fix = pipeline.Tell("set lob.enabled=true, or put the LOB columns in column.exclude.list")
		return problem, true
	case domain.Large:
		return unchangedLOB(column), !r.reselects()

	default:
		return pipeline.Problem{}, false
	}
}

// unchangedLOB is the problem of a LOB that is captured. Oracle never logs one that an update leaves alone.
func unchangedLOB(column *schema.Column) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.BreaksIdentity,
		Variant:  variantUnchangedLOBs,
		Doubtful: true,
		Column:   column.Name,
		Source:   column.Type,
		Target:   factUnchanged,
		Message: fmt.Sprintf("%s is not logged by an update that leaves it alone. "+
			"The connector sends a placeholder for it, which a sink that writes whole rows stores.", column.Name),
		Fix: pipeline.Tell("have the post processor ReselectColumnsPostProcessor read the LOB columns, or leave them out"),
	}
}

// isUnknownOnPostgres reports whether the connector has no schema for a column.
func isUnknownOnPostgres(column pipeline.Column) bool {
	element := column.Domain
	if element.Family == value.Array {
		element = element.Elements[0].Domain
	}
	isKnownName := textualPostgresType.MatchString(element.Name) || structuredPostgresType.MatchString(element.Name)
	return element.Family == value.Opaque && !isKnownName || unknownElement.MatchString(column.Type)
}

func (r Reader) postgresColumnLimit(column *schema.Column) (problem pipeline.Problem, skipped bool) {
	domain := r.source.DomainOf(column)
	lost := pipeline.Problem{Kind: pipeline.LosesValues, Doubtful: true, Column: column.Name, Source: column.Type}
	switch {
	case isUnknownOnPostgres(pipeline.Column{Column: column, Domain: domain}):
		problem = skippedColumn(column)
		problem.Variant = variantUnknownType
		problem.Doubtful = true
		problem.Fix = pipeline.Tell("set include.unknown.datatypes=true, or put the column in column.exclude.list")
		return problem, !r.settings.Is("include.unknown.datatypes", "true")
	case domain.Months > 0 && !r.settings.Is("interval.handling.mode", "string"):
		lost.Variant = variantMonths
		lost.Target = factMonths
		lost.Message = column.Name + " is sent in microseconds, so a month becomes an average one, of 30 days and 10.5 hours."
		lost.Fix = pipeline.Tell("if %s can hold months or years, set interval.handling.mode=string", column.Name)
		return lost, true
	case domain.Family == value.Time && domain.Zone == value.Offset:
		lost.Variant = variantOffset
		lost.Target = factOffset
		lost.Message = column.Name + " is sent in UTC, so its offset is lost."
		return lost, true
	default:
		return pipeline.Problem{}, false
	}
}

func skippedColumn(column *schema.Column) pipeline.Problem {
	return pipeline.Problem{
		Kind:    pipeline.CannotCapture,
		Variant: variantColumnType,
		Column:  column.Name,
		Source:  column.Type,
		Message: fmt.Sprintf("%s is %s, which the connector does not capture.", column.Name, column.Type),
		Fix:     pipeline.Tell("change the type of %s, or put it in column.exclude.list", column.Name),
	}
}
