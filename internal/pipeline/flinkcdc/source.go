package flinkcdc

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// takesSnapshot reports whether the job starts by reading its tables, which it splits by a key.
func (j *job) takesSnapshot() bool {
	return !j.settings.Has(settingStartup) || j.settings.Is(settingStartup, "initial") || j.settings.Is(settingStartup, "snapshot")
}

// needsOwnKey reports whether a table without a key of its own stops the job.
func (j *job) needsOwnKey() bool {
	return j.source.Family == schema.MySQL && j.takesSnapshot() && !j.settings.Has(settingChunkKey)
}

// sourceLimits lists what the job's source cannot read of a table.
func (j *job) sourceLimits(table *schema.Table, route *pipeline.Route) []pipeline.Problem {
	if j.source.Family != schema.Postgres {
		return slices.Concat(j.reader.Limits(table, route.Omitted), j.columnLimits(table), j.missingChunkKey(table, route))
	}
	return slices.Concat(j.publication.Limits(table, route.Omitted), j.columnLimits(table), j.missingOldRow(table))
}

// missingChunkKey is for a table that only a transform gives a key. One with none at all is a keyless table.
func (j *job) missingChunkKey(table *schema.Table, route *pipeline.Route) []pipeline.Problem {
	if len(route.Key) == 0 || len(catalog.UniqueKeys(table)) > 0 || !j.needsOwnKey() {
		return nil
	}
	return []pipeline.Problem{{
		Kind:     pipeline.HarmfulSetting,
		Variant:  variantChunkKey,
		Stops:    true,
		Object:   settingChunkKey,
		Source:   factAbsent,
		Message:  table.Name + " has no key for the snapshot to split it by, since a transform's comes later. The job fails.",
		Location: j.file.locate(j.file.Source),
		Fix:      pipeline.Tell("set %s: %s:%s", settingChunkKey, table.ID(), route.Key[0]),
	}}
}

// missingOldRow reports a PostgreSQL table whose updates are logged without the old row, which the source cannot do without.
func (j *job) missingOldRow(table *schema.Table) []pipeline.Problem {
	logged := j.source.Log.Table(j.source.Catalog, table)
	// A table that logs no key at all has a finding already.
	if !logged.Known || logged.All || len(logged.Columns) == 0 {
		return nil
	}
	var fix []pipeline.Step
	for _, op := range j.source.Log.Ensure(table, nil) {
		fix = append(fix, pipeline.Step{On: pipeline.OnSource, Op: op, Why: "the job needs the old row of each update"})
	}
	return []pipeline.Problem{{
		Kind:    pipeline.BreaksIdentity,
		Variant: variantOldRow,
		Stops:   true,
		Source:  logged.State,
		Target:  factFullIdentity,
		Message: fmt.Sprintf("%s has %s, so an update is logged without its old row. The first one stops the job.",
			table.Name, logged.State),
		Fix: fix,
	}}
}

var (
	// readPostgresType matches the types that are opaque to driftcheck, and that the source reads.
	readPostgresType = regexp.MustCompile(`^(point|inet|cidr|macaddr8?|(int[48]|num|ts|tstz|date)range|ltree|geometry|hstore)$`)
	// readPostgresArray matches the arrays that it reads.
	readPostgresArray = regexp.MustCompile(`^(boolean|bytea|smallint|integer|bigint|interval|real|double precision|numeric|` +
		`char|bpchar|varchar|text|uuid|timestamp|timestamptz|time|date|ltree|geometry)\b.*\[\]$`)
	unreadOracleType = regexp.MustCompile(`^ROWID\b`)
)

// columnLimits lists the columns that stop the source. It reads them even if a transform leaves them out.
func (j *job) columnLimits(table *schema.Table) []pipeline.Problem {
	var problems []pipeline.Problem
	for i := range table.Columns {
		column := pipeline.Column{Column: &table.Columns[i], Domain: j.source.DomainOf(&table.Columns[i])}
		if j.sourceReads(column) {
			continue
		}
		fix := pipeline.Tell("change the type of %s, or leave the table out", column.Name)
		if j.overflowsDecimal(column) {
			fix = j.decimalHop(column).Fix
		}
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.CannotCapture,
			Variant: variantSourceType,
			Stops:   true,
			Column:  column.Name,
			Source:  column.Type,
			Message: column.Name + " is " + column.Type + ", which Flink CDC's source cannot read, so the job fails.",
			Fix:     fix,
		})
	}
	return problems
}

func (j *job) sourceReads(column pipeline.Column) bool {
	domain := column.Domain
	switch {
	case j.source.Family == schema.Oracle:
		return !unreadOracleType.MatchString(column.Type)
	case j.source.Family != schema.Postgres:
		return true
	case domain.Family == value.Array:
		return readPostgresArray.MatchString(column.Type)
	case domain.Family == value.Opaque:
		return readPostgresType.MatchString(domain.Name)
	case j.overflowsDecimal(column):
		return j.connector.Is("decimal.handling.mode", "string") || j.connector.Is("decimal.handling.mode", "double")
	default:
		return domain.Family != value.Time || domain.Zone == value.Naive
	}
}
