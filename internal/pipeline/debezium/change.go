package debezium

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func (d *deployment) handle(e pipeline.Event) pipeline.Verdict {
	if verdict, misses := MissedDDL(e); misses {
		return verdict
	}
	c := d.connectors[0]
	verdict := d.sinkVerdict(c, e)
	verdict.Drain = c.Drain(e)
	shadow := c.route(&schema.Table{Schema: e.Table.Schema, Name: e.Shadow})
	if e.Shadow != "" && c.Is("schema.history.internal.store.only.captured.tables.ddl", "true") && (shadow.Excluded || !shadow.Stages[0].Passes) {
		return pipeline.Verdict{Handling: pipeline.Breaks, Cure: "add " + e.Shadow + " to table.include.list, and restart the connector",
			Why: "the schema history keeps only captured tables, so the connector never learns the shadow table's columns and stops after the swap"}
	}
	return verdict
}

// MissedDDL judges a change of columns that never reaches the schema history, by which rows are decoded.
func MissedDDL(e pipeline.Event) (verdict pipeline.Verdict, misses bool) {
	return pipeline.Verdict{Handling: pipeline.Breaks, Cure: "take SET sql_log_bin out of the script",
		Why: "the statement is kept out of the binlog, so the connector decodes new rows by the old definition"}, e.Unlogged && e.Kind.Reshapes()
}

func (d *deployment) sinkVerdict(c *connector, e pipeline.Event) pipeline.Verdict {
	carried := pipeline.Verdict{Handling: pipeline.Carried, Last: true, NoBackfill: true}
	if skipped := c.List("skipped.operations"); e.Kind == pipeline.Truncate {
		if carried.Why = "truncates are not skipped, and the sink has truncate.enabled"; len(skipped) > 0 && !slices.Contains(skipped, "t") && d.sink.Is("truncate.enabled", "true") {
			return carried
		}
		return pipeline.Ignore("the connector skips truncates by default, and the sink needs truncate.enabled")
	}
	if !d.sink.Is("schema.evolution", "basic") && !d.sink.Is("auto.evolve", "true") {
		return pipeline.Ignore("the sink does not alter tables, since schema.evolution is not basic")
	}
	switch added, _ := e.Op.(change.AddColumn); e.Kind {
	case pipeline.CreateTable:
		carried.Why = "with schema.evolution=basic the sink creates a table at its first row"
	case pipeline.AddColumn:
		there := e.Target != nil && slices.ContainsFunc(e.Target.Columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, added.Column.Name) })
		if carried.Why = "with schema.evolution=basic the sink adds a column at the first row that has it"; added.Column.NotNull && added.Column.Default == "" && !there {
			return pipeline.Verdict{Handling: pipeline.Breaks, Why: "the sink adds only columns that are optional or have a default",
				Cure: "make sure that the target gets " + added.Column.Name + " before the source does, so that the sink has nothing to add"}
		}
	case pipeline.RenameColumn:
		carried.KeepsOld, carried.Why = true, "the sink takes a rename for a new column"
	default:
		return pipeline.Ignore("schema.evolution=basic only creates tables and adds columns")
	}
	return carried
}

func (d *deployment) procedure(touched []pipeline.Touched) pipeline.Procedure {
	p := DrainProcedure(d.connectors[0].Drain(pipeline.Event{Kind: pipeline.AddColumn}) != "", touched)
	for _, t := range touched {
		if t.After == nil {
			continue
		}
		for _, stage := range d.route(t.After).Stages {
			if !stage.Passes {
				p.Adjust = append(p.Adjust, stage.Fix...)
			}
		}
	}
	return p
}
