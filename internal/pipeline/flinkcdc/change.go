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

// The events that the code has to tell apart.
const (
	createTable     = "create.table"
	alterColumnType = "alter.column.type"
)

// eventNames names the changes that Flink CDC has an event for.
var eventNames = map[pipeline.ChangeKind]string{
	pipeline.CreateTable:  createTable,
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
	case removesRows(event.Kind) && j.source.Family != schema.MySQL:
		return pipeline.Ignore("Flink CDC's source for " + j.source.Title + " has no event for " + string(event.Kind))
	case event.Shadow != "" && !j.settings.Is("scan.parse.online.schema.changes.enabled", "true"):
		return pipeline.Ignore("the ALTER runs on a shadow table, " +
			"which Flink CDC follows only with scan.parse.online.schema.changes.enabled")
	case event.Kind == pipeline.CreateTable:
		return j.newTableVerdict()
	case j.sendsSchemaChanges():
		return j.behaviorVerdict(event, name)
	case event.Kind == pipeline.AddColumn && j.source.Family == schema.Postgres:
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      "without schema-change.enabled the source keeps the old definition, and fails on a row with one more value",
			Cure:     "restart the job from a savepoint with schema-change.enabled: true",
		}
	default:
		return pipeline.Ignore("the source sends schema changes only with schema-change.enabled")
	}
}

func (j *job) newTableVerdict() pipeline.Verdict {
	switch {
	case !j.accepts(createTable):
		return pipeline.Ignore(leftOutBySink + createTable)
	case j.missesNewTables():
		return pipeline.Verdict{
			Handling: pipeline.Carried,
			Why:      "the sink creates the table, but without scan.binlog.newly-added-table.enabled only after a restart",
		}
	default:
		return pipeline.Verdict{Handling: pipeline.Carried, Why: "the sink creates the table once the job captures it"}
	}
}

// sendsSchemaChanges is true by default, but for the PostgreSQL source.
func (j *job) sendsSchemaChanges() bool {
	if j.source.Family == schema.Postgres {
		return j.settings.Is("schema-change.enabled", "true")
	}
	return !j.settings.Is("schema-change.enabled", "false")
}

const leftOutBySink = "the sink's include.schema.changes and exclude.schema.changes leave out "

const restartEvolving = "restart the job from a savepoint with schema.change.behavior: evolve, until this change is done; " +
	"then plan again"

// passOver is the verdict on an event that the sink does not get. The job's state then keeps the table's old columns.
func passOver(event pipeline.Event, why, cure string) pipeline.Verdict {
	verdict := pipeline.Ignore(why)
	if event.Kind == pipeline.AddColumn || event.Kind == pipeline.RenameColumn {
		verdict.Withholds = true
		verdict.Cure = cure
	}
	return verdict
}

// behaviorVerdict follows an event through the settings that decide whether the sink gets it.
func (j *job) behaviorVerdict(event pipeline.Event, name string) pipeline.Verdict {
	switch {
	case j.behavior == ignore:
		return passOver(event, j.behaviorClause(), restartEvolving)
	case j.excludesByDefault(name):
		return pipeline.Ignore(j.behaviorClause() + ", which skips " + name + " unless exclude.schema.changes is given")
	case !j.accepts(name):
		return passOver(event, leftOutBySink+name, "restart the job from a savepoint with "+name+" let through; then plan again")
	case j.behavior == exception:
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      j.behaviorClause() + ", so the job fails",
			Cure:     restartEvolving,
		}
	}
	return j.sinkVerdict(event, name)
}

func (j *job) sinkVerdict(event pipeline.Event, name string) pipeline.Verdict {
	// Lenient keeps a column that is dropped or renamed, and has to let it be NULL.
	keepsRequired := j.behavior == lenient && event.Kind != pipeline.AddColumn && event.Old != nil && event.Old.NotNull
	altersType := name == alterColumnType || keepsRequired
	switch {
	case j.sink == icebergSink && removesRows(event.Kind):
		return j.refusedVerdict(name)
	case j.sink == icebergSink && event.Kind == pipeline.Nullability:
		return pipeline.Ignore("the Iceberg sink changes only a field's type")
	case j.lacksUntil(starRocksSink, starRocksAltersColumns) && altersType:
		return j.refusedVerdict(alterColumnType)
	case j.lacksUntil(starRocksSink, starRocksAltersColumns) && event.Kind == pipeline.RenameColumn && j.behavior != lenient:
		return j.refusedVerdict(name)
	case j.sink == starRocksSink && altersType && targetHasDefault(event):
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      "the StarRocks sink restates the column without its default, which the engine refuses, so the job fails",
			Cure:     "restart the job from a savepoint with " + alterColumnType + " in exclude.schema.changes",
		}
	default:
		return j.carriedVerdict(event)
	}
}

func targetHasDefault(event pipeline.Event) bool {
	return event.Target != nil && event.Old != nil && slices.ContainsFunc(event.Target.Columns, func(column schema.Column) bool {
		return strings.EqualFold(column.Name, event.Old.Name) && column.Default != ""
	})
}

func (j *job) behaviorClause() string { return "schema.change.behavior is " + j.behavior }

func removesRows(kind pipeline.ChangeKind) bool {
	return kind == pipeline.Truncate || kind == pipeline.DropTable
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

// carriedVerdict leaves Skips out: try_evolve passes over an event that the sink lacks, but not one that the target refuses.
func (j *job) carriedVerdict(event pipeline.Event) pipeline.Verdict {
	isLenient := j.behavior == lenient
	isWarehouse := j.sink == starRocksSink || j.sink == dorisSink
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
		Last:       isLenient || isWarehouse,
		Nullable:   isLenient || j.sink == icebergSink,
		KeepsOld:   isLenient || event.Merged,
		FitsRows:   isLenient || event.Merged,
		NoBackfill: !isWarehouse,
	}
}

func (j *job) procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := j.reader.Procedure(touched)
	procedure.Adjust = pipeline.StepsToAdmit(touched, j.route)
	// The restart that admits a table also takes its snapshot.
	procedure.Loads = len(procedure.Adjust) > 0
	return procedure
}
