package flinkcdc

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/schema"
)

// The values of schema.change.behavior.
const (
	lenient   = "lenient"
	evolve    = "evolve"
	tryEvolve = "try_evolve"
	ignore    = "ignore"
	exception = "exception"
)

const alterColumnType = "alter.column.type"

// eventNames names the changes that Flink CDC has an event for.
var eventNames = map[pipeline.ChangeKind]string{
	pipeline.CreateTable:  "create.table",
	pipeline.AddColumn:    "add.column",
	pipeline.DropColumn:   "drop.column",
	pipeline.RenameColumn: "rename.column",
	pipeline.Retype:       alterColumnType,
	pipeline.Nullability:  alterColumnType,
	pipeline.Truncate:     "truncate.table",
	pipeline.DropTable:    "drop.table",
}

func (j *job) handle(event pipeline.Event) pipeline.Verdict {
	if verdict, missed := debezium.MissedDDL(event); missed {
		return verdict
	}
	verdict := j.sourceVerdict(event)
	verdict.Drain = j.reader.Drain(event)
	return verdict
}

// sourceVerdict follows a change from the source, which may make no event of it.
func (j *job) sourceVerdict(event pipeline.Event) pipeline.Verdict {
	name, hasEvent := eventNames[event.Kind]
	switch {
	case !hasEvent:
		return pipeline.Ignore("Flink CDC has no event for " + string(event.Kind))
	case event.Shadow != "" && !j.settings.Is("scan.parse.online.schema.changes.enabled", "true"):
		return pipeline.Ignore("the ALTER runs on a shadow table, " +
			"which Flink CDC follows only with scan.parse.online.schema.changes.enabled")
	case event.Kind == pipeline.CreateTable && !j.listsEvent("exclude.schema.changes", name):
		return pipeline.Verdict{Handling: pipeline.Carried, Why: "the sink creates the table once the job captures it"}
	case !j.sendsSchemaChanges():
		return pipeline.Ignore("the source sends schema changes only with schema-change.enabled")
	default:
		return j.behaviorVerdict(event, name)
	}
}

// sendsSchemaChanges is true by default, but for the PostgreSQL source.
func (j *job) sendsSchemaChanges() bool {
	if j.source.Family == schema.Postgres {
		return j.settings.Is("schema-change.enabled", "true")
	}
	return !j.settings.Is("schema-change.enabled", "false")
}

// behaviorVerdict follows an event through the settings that decide whether the sink gets it.
func (j *job) behaviorVerdict(event pipeline.Event, name string) pipeline.Verdict {
	included := j.listsEvent("include.schema.changes", name)
	onlyOthersIncluded := !included && len(j.settings.List("include.schema.changes")) > 0

	switch {
	case j.behavior == exception:
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      j.behaviorClause() + ", so the job fails",
			Cure:     "restart the job from a savepoint with schema.change.behavior: ignore, until this change is done",
		}
	case j.behavior == ignore:
		return pipeline.Ignore(j.behaviorClause())
	case onlyOthersIncluded || j.listsEvent("exclude.schema.changes", name):
		return pipeline.Ignore("the sink's include.schema.changes and exclude.schema.changes leave out " + name)
	case j.behavior == lenient && removesRows(event.Kind) && !included:
		return pipeline.Ignore(j.behaviorClause() + ", which skips " + name)
	case !j.sinkCanApply(event.Kind):
		return j.refusedVerdict(name)
	default:
		return j.carriedVerdict(event)
	}
}

func (j *job) behaviorClause() string { return "schema.change.behavior is " + j.behavior }

// listsEvent reports whether a setting names an event, or a word of its name, such as "column" or "drop".
func (j *job) listsEvent(setting, name string) bool {
	words := strings.Split(name, ".")
	return slices.ContainsFunc(j.settings.List(setting), func(item string) bool {
		return item == name || slices.Contains(words, item)
	})
}

func removesRows(kind pipeline.ChangeKind) bool {
	return kind == pipeline.Truncate || kind == pipeline.DropTable
}

func (j *job) sinkCanApply(kind pipeline.ChangeKind) bool {
	switch {
	case j.sink == icebergSink:
		return !removesRows(kind)
	case j.sink == starRocksSink && j.runsBefore(starRocksAltersColumns):
		// Under lenient, a rename reaches the sink as a new column.
		renames := kind == pipeline.RenameColumn && j.behavior != lenient
		return eventNames[kind] != alterColumnType && !renames
	default:
		return true
	}
}

func (j *job) refusedVerdict(name string) pipeline.Verdict {
	refusal := "the " + j.sink + " sink cannot apply " + name
	if j.behavior == tryEvolve {
		return pipeline.Ignore(refusal + ", and try_evolve carries on without it")
	}
	return pipeline.Verdict{
		Handling: pipeline.Breaks,
		Why:      refusal + ", so the job fails",
		Cure:     "restart the job from a savepoint with " + name + " in exclude.schema.changes",
	}
}

func (j *job) carriedVerdict(event pipeline.Event) pipeline.Verdict {
	isLenient := j.behavior == lenient
	why := j.behaviorClause()
	switch {
	case isLenient && event.Kind == pipeline.RenameColumn:
		why += ", which adds a new column and keeps the old one"
	case isLenient && event.Kind == pipeline.DropColumn:
		why += ", which keeps the column and makes it nullable"
	case event.Merged && event.Kind == pipeline.DropColumn:
		why += ", and a table that several go into keeps the column"
	}

	return pipeline.Verdict{
		Handling:   pipeline.Carried,
		Why:        why,
		Last:       isLenient || j.sink == starRocksSink || j.sink == dorisSink,
		Nullable:   isLenient || j.sink == icebergSink,
		KeepsOld:   isLenient || event.Merged,
		Skips:      j.behavior == tryEvolve,
		NoBackfill: true,
	}
}

func (j *job) procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := j.reader.Procedure(touched)
	procedure.Adjust = pipeline.StepsToAdmit(touched, j.route)
	// The restart that admits a table also takes its snapshot.
	procedure.Loads = len(procedure.Adjust) > 0
	return procedure
}
