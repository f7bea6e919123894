package flinkcdc

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/schema"
)

// events names the changes that Flink CDC has an event for.
var events = map[pipeline.Kind]string{
	pipeline.CreateTable: "create.table", pipeline.AddColumn: "add.column", pipeline.DropColumn: "drop.column", pipeline.RenameColumn: "rename.column",
	pipeline.Retype: "alter.column.type", pipeline.Nullability: "alter.column.type", pipeline.Truncate: "truncate.table", pipeline.DropTable: "drop.table",
}

// listed reports whether a setting names an event, or a part of its name.
func (j *job) listed(setting, event string) bool {
	return slices.ContainsFunc(j.List(setting), func(tag string) bool { return tag == event || slices.Contains(strings.Split(event, "."), tag) })
}

func (j *job) handle(e pipeline.Event) pipeline.Verdict {
	if verdict, misses := debezium.MissedDDL(e); misses {
		return verdict
	}
	verdict := j.evolve(e)
	verdict.Drain = j.reader.Drain(e)
	return verdict
}

func (j *job) evolve(e pipeline.Event) pipeline.Verdict {
	event, mode := events[e.Kind], "schema.change.behavior is "+j.behavior
	removesRows := e.Kind == pipeline.Truncate || e.Kind == pipeline.DropTable
	switch {
	case event == "":
		return pipeline.Ignore("Flink CDC has no event for " + string(e.Kind))
	case e.Shadow != "" && !j.Is("scan.parse.online.schema.changes.enabled", "true"):
		return pipeline.Ignore("the ALTER runs on a shadow table, which Flink CDC follows only with scan.parse.online.schema.changes.enabled")
	case e.Kind == pipeline.CreateTable && !j.listed("exclude.schema.changes", event):
		return pipeline.Verdict{Handling: pipeline.Carried, Why: "the sink creates the table once the job captures it"}
	case j.Is("schema-change.enabled", "false") || j.reader.Kin == schema.Postgres && !j.Is("schema-change.enabled", "true"):
		return pipeline.Ignore("the source sends schema changes only with schema-change.enabled")
	case j.behavior == "exception":
		return pipeline.Verdict{Handling: pipeline.Breaks, Why: mode + ", so the job fails",
			Cure: "restart the job from a savepoint with schema.change.behavior: ignore, until this change is done"}
	case j.behavior == "ignore":
		return pipeline.Ignore(mode)
	case j.listed("exclude.schema.changes", event) || len(j.List("include.schema.changes")) > 0 && !j.listed("include.schema.changes", event):
		return pipeline.Ignore("the sink's include.schema.changes and exclude.schema.changes leave out " + event)
	case j.behavior == "lenient" && removesRows && !j.listed("include.schema.changes", event):
		return pipeline.Ignore(mode + ", which skips " + event)
	}
	lenient := j.behavior == "lenient"
	verdict := pipeline.Verdict{Handling: pipeline.Carried, Why: mode, Skips: j.behavior == "try_evolve", KeepsOld: lenient || e.Merged, NoBackfill: true,
		Last: lenient || j.sink == "starrocks" || j.sink == "doris", Nullable: lenient || j.sink == "iceberg"}
	unable := j.sink == "iceberg" && removesRows ||
		j.sink == "starrocks" && j.before("3.6") && (event == "alter.column.type" || e.Kind == pipeline.RenameColumn && !lenient)
	switch {
	case unable && verdict.Skips:
		return pipeline.Ignore("the " + j.sink + " sink cannot apply " + event + ", and try_evolve carries on without it")
	case unable:
		return pipeline.Verdict{Handling: pipeline.Breaks, Why: "the " + j.sink + " sink cannot apply " + event + ", so the job fails",
			Cure: "restart the job from a savepoint with " + event + " in exclude.schema.changes"}
	case lenient && e.Kind == pipeline.RenameColumn:
		verdict.Why += ", which adds a new column and keeps the old one"
	case lenient && e.Kind == pipeline.DropColumn:
		verdict.Why += ", which keeps the column and makes it nullable"
	case e.Merged && e.Kind == pipeline.DropColumn:
		verdict.Why += ", and a table that several go into keeps the column"
	}
	return verdict
}

func (j *job) procedure(touched []pipeline.Touched) pipeline.Procedure {
	p := debezium.DrainProcedure(j.reader.Drain(pipeline.Event{Kind: pipeline.AddColumn}) != "", touched)
	for _, t := range touched {
		if t.After == nil {
			continue
		}
		for _, stage := range j.route(t.After).Stages {
			if !stage.Passes {
				p.Adjust, p.Loads = append(p.Adjust, stage.Fix...), true
			}
		}
	}
	return p
}
