package debezium

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// truncateOperation is how skipped.operations names a truncate.
const truncateOperation = "t"

func (d *deployment) handle(event pipeline.Event) pipeline.Verdict {
	if verdict, missed := MissedDDL(event); missed {
		return verdict
	}
	if d.connectors[0].missesShadowTable(event) {
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why: "the schema history keeps only captured tables, " +
				"so the connector never learns the shadow table's columns and stops after the swap",
			Cure: "add " + event.Shadow + " to table.include.list, and restart the connector",
		}
	}

	verdict := d.sinkVerdict(event)
	verdict.Drain = d.reader().Drain(event)
	return verdict
}

// missesShadowTable reports whether an online tool's copy of a table stays out of the schema history.
func (c *connector) missesShadowTable(event pipeline.Event) bool {
	if event.Shadow == "" || !c.reader.settings.Is("schema.history.internal.store.only.captured.tables.ddl", "true") {
		return false
	}
	return !captures(c.route(&schema.Table{Schema: event.Table.Schema, Name: event.Shadow}))
}

// sinkVerdict says what the JDBC sink does. It sees no DDL, only rows that have other fields.
func (d *deployment) sinkVerdict(event pipeline.Event) pipeline.Verdict {
	if event.Kind == pipeline.Truncate {
		return d.truncateVerdict()
	}

	// Confluent's sink calls it auto.evolve.
	evolves := d.sink.Is("schema.evolution", "basic") || d.sink.Is("auto.evolve", "true")
	if !evolves {
		return pipeline.Ignore("the sink does not alter tables, since schema.evolution is not basic")
	}

	switch event.Kind {
	case pipeline.CreateTable:
		return carried("with schema.evolution=basic the sink creates a table at its first row")
	case pipeline.AddColumn:
		return newColumnVerdict(event)
	case pipeline.RenameColumn:
		verdict := carried("the sink takes a rename for a new column")
		verdict.KeepsOld = true
		return verdict
	default:
		return pipeline.Ignore("schema.evolution=basic only creates tables and adds columns")
	}
}

func (d *deployment) truncateVerdict() pipeline.Verdict {
	skipped := d.reader().settings.List(objectSkippedOperations)
	sendsTruncates := len(skipped) > 0 && !slices.Contains(skipped, truncateOperation)
	if sendsTruncates && d.sink.Is("truncate.enabled", "true") {
		return carried("truncates are not skipped, and the sink has truncate.enabled")
	}
	return pipeline.Ignore("the connector skips truncates by default, and the sink needs truncate.enabled")
}

func newColumnVerdict(event pipeline.Event) pipeline.Verdict {
	added, _ := event.Op.(change.AddColumn)
	column := added.Column
	isColumn := func(other schema.Column) bool { return strings.EqualFold(other.Name, column.Name) }
	targetHasIt := event.Target != nil && slices.ContainsFunc(event.Target.Columns, isColumn)

	if column.NotNull && column.Default == "" && !targetHasIt {
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      "the sink adds only columns that are optional or have a default",
			Cure:     "make sure that the target gets " + column.Name + " before the source does, so that the sink has nothing to add",
		}
	}
	return carried("with schema.evolution=basic the sink adds a column at the first row that has it")
}

func carried(why string) pipeline.Verdict {
	return pipeline.Verdict{Handling: pipeline.Carried, Why: why, Last: true, NoBackfill: true}
}

func (d *deployment) procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := d.reader().Procedure(touched)
	procedure.Adjust = pipeline.StepsToAdmit(touched, d.route)
	return procedure
}
