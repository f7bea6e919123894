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
	// knownPostgresType matches the types that are opaque to driftcheck, and that the connector has a mapping for.
	knownPostgresType = regexp.MustCompile(
		`^(inet|cidr|macaddr8?|point|geometry|hstore|ltree|\w+range|(half|sparse)?vec(tor)?(\(.*)?)$`)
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

	default:
		return pipeline.Problem{}, false
	}
}

func (r Reader) postgresColumnLimit(column *schema.Column) (problem pipeline.Problem, skipped bool) {
	domain := r.source.DomainOf(column)
	isUnknown := domain.Family == value.Opaque && !knownPostgresType.MatchString(domain.Name)
	if !isUnknown || r.settings.Is("include.unknown.datatypes", "true") {
		return pipeline.Problem{}, false
	}

	problem = skippedColumn(column)
	problem.Variant = variantUnknownType
	problem.Doubtful = true
	problem.Fix = pipeline.Tell("set include.unknown.datatypes=true, or put the column in column.exclude.list")
	return problem, true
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
