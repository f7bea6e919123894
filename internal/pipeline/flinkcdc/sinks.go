package flinkcdc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The sinks that behave in their own ways, by their type in the file.
const (
	starRocksSink = "starrocks"
	dorisSink     = "doris"
	icebergSink   = "iceberg"
	paimonSink    = "paimon"
)

var sinkTitles = map[string]string{starRocksSink: "StarRocks", dorisSink: "Doris", icebergSink: "Iceberg", paimonSink: "Paimon"}

// writesByPosition reports whether the sink fills a row in the source's order, and writes it by the table's own fields.
func (j *job) writesByPosition() bool {
	return j.sink == icebergSink || j.sink == paimonSink && j.release.Before(paimonFitsRows)
}

// fitsRows reports whether the sink looks each of the table's columns up in a row, and converts its value.
func (j *job) fitsRows() bool {
	return j.sink == paimonSink && !j.writesByPosition()
}

// deliver gives a delivery the ways of the job's sink.
func (j *job) deliver(delivery *pipeline.Delivery, projected []string) {
	delivery.CreatesTable = sinkTitles[j.sink] != "" && j.accepts(createTable)
	switch {
	case j.writesByPosition():
		delivery.Convert = j.convertExactly
		delivery.RefusesExtra = true
		delivery.Binding = pipeline.ByPosition
		if projected != nil {
			// The projection has the order, so the source's does not count.
			delivery.Binding = pipeline.ByName
			delivery.Inspect = func(target *schema.Table) []pipeline.Problem { return misplaced(projected, target) }
		}
	case j.fitsRows():
		delivery.Convert = j.coerce
		delivery.Spelling = &pipeline.Spelling{Column: func(name string) string { return name }}
	case j.sink == dorisSink:
		delivery.Convert = j.convertToJSON
	case j.sink == starRocksSink:
		delivery.Inspect = needsPrimaryModel
	}
}

func misplaced(projected []string, target *schema.Table) []pipeline.Problem {
	for i, name := range projected[:min(len(projected), len(target.Columns))] {
		landsIn := target.Columns[i].Name
		if strings.EqualFold(name, landsIn) {
			continue
		}
		return []pipeline.Problem{{
			Kind:    pipeline.MisplacesValues,
			Variant: variantProjectedOrder,
			Object:  objectProjection,
			Source:  strings.Join(projected, ", "),
			Target:  strings.Join(catalog.ColumnNames(target), ", "),
			Message: fmt.Sprintf("Values go by their position in the projection, so %s lands in %s.", name, landsIn),
			Fix:     pipeline.Tell("list the projection in the order of the target's columns"),
		}}
	}
	return nil
}

// needsPrimaryModel reports a UNIQUE KEY table.
// The other models that cannot delete do not even replace, which is a finding already.
func needsPrimaryModel(target *schema.Table) []pipeline.Problem {
	if target.Storage != "unique" {
		return nil
	}
	return []pipeline.Problem{{
		Kind:    pipeline.MismatchesKey,
		Variant: variantSinkKey,
		Source:  factPrimaryModel,
		Target:  target.Storage,
		Message: target.Name + " is a UNIQUE KEY table, and only a load into a PRIMARY KEY table can delete. Deleted rows stay.",
		Fix:     pipeline.Tell("rebuild %s as a PRIMARY KEY table", target.Name),
	}}
}

// react gives what the lakes' sinks do with a faulty write, where they and not the table decide that.
func (j *job) react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	switch {
	case fault == dialect.NoColumn && (j.fitsRows() || j.writesByPosition()):
		return dialect.Reaction{Silently: "is dropped"}
	case !j.fitsRows():
		return usual
	case fault == dialect.NullRefused:
		return dialect.Reaction{Silently: "becomes zero"}
	case fault == dialect.OutOfRange, fault == dialect.BadValue:
		return dialect.Reaction{Silently: "becomes NULL"}
	case fault == dialect.BadDate:
		return dialect.Reaction{Silently: "is stored as a value that readers fail on"}
	default:
		return usual
	}
}

// sinkLimits lists the columns that the sink cannot take.
func (j *job) sinkLimits(table *schema.Table, route *pipeline.Route) []pipeline.Problem {
	title := sinkTitles[j.sink]
	var problems []pipeline.Problem
	for i := range table.Columns {
		column := &table.Columns[i]
		domain := j.source.DomainOf(column)
		problem := pipeline.Problem{Kind: pipeline.CannotCapture, Stops: true, Column: column.Name, Source: column.Type}
		switch {
		case title == "" || route.Omitted(column.Name):
			continue
		case !j.sinkHasType(domain):
			problem.Variant = variantSinkType
			problem.Message = fmt.Sprintf("%s is %s, which the %s sink cannot write, so the job fails.", column.Name, column.Type, title)
			problem.Fix = pipeline.Tell("cast %s to another type in a transform, or leave it out", column.Name)
		case j.refusesInKey(table, column):
			problem.Variant = variantSinkKey
			problem.Message = column.Name + " is sent as a DECIMAL, which StarRocks refuses in a key, so the sink cannot create the table."
			problem.Fix = pipeline.Tell("create the table beforehand, or run Flink CDC %s or later", starRocksTakesDecimalKeys)
		case domain.Family == value.Time && domain.Hours > 0:
			problem = j.duration(column)
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

func (j *job) sinkHasType(domain value.Domain) bool {
	switch domain.Family {
	case value.Set:
		return false
	case value.Array:
		return j.sink == paimonSink
	case value.Timestamp:
		return !j.sendsOffset(domain) || j.sink == dorisSink
	case value.Time:
		return !j.lacksUntil(starRocksSink, starRocksTakesAllScalars) && !j.lacksUntil(dorisSink, dorisTakesTimes)
	case value.Binary:
		return !j.lacksUntil(starRocksSink, starRocksTakesAllScalars)
	default:
		return true
	}
}

// sendsOffset reports whether a timestamp is sent with an offset, as the PostgreSQL source does even for timestamptz.
func (j *job) sendsOffset(domain value.Domain) bool {
	return domain.Zone == value.Offset || domain.Zone == value.Instant && j.source.Family == schema.Postgres
}

// lacksUntil reports whether the job has that sink, from before a release.
func (j *job) lacksUntil(sink string, release pipeline.Release) bool {
	return j.sink == sink && j.release.Before(release)
}

func (j *job) refusesInKey(table *schema.Table, column *schema.Column) bool {
	key := table.PrimaryKey()
	if !j.lacksUntil(starRocksSink, starRocksTakesDecimalKeys) || key == nil || !slices.Contains(key.Columns, column.Name) {
		return false
	}
	sent := j.sentAs(pipeline.Column{Column: column, Domain: j.source.DomainOf(column)})
	return sent.Family == value.Number && !sent.Integer
}

// duration is the problem of MySQL's TIME, which Flink CDC takes for a time of day.
func (j *job) duration(column *schema.Column) pipeline.Problem {
	stops := j.sink == starRocksSink || j.sink == dorisSink
	consequence := "Such a value is stored as one that readers fail on."
	if stops {
		consequence = "Such a value stops the job."
	}
	return pipeline.Problem{
		Kind:     pipeline.LosesValues,
		Variant:  variantDuration,
		Doubtful: true,
		Stops:    stops,
		Column:   column.Name,
		Source:   column.Type,
		Target:   factDuration,
		Message:  column.Name + " can be negative, or longer than a day, and Flink CDC takes it for a time of day. " + consequence,
		Fix:      pipeline.Tell("if %s is always a time of day, accept the finding in a baseline", column.Name),
	}
}
