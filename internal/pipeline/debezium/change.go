package debezium

import (
	"cmp"
	"fmt"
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
	j := d.follow(event.Table)
	if len(j.arrivals) == 0 {
		j = d.followAdmitted(event.Table)
	}
	for _, c := range d.connectors {
		if verdict, breaks := c.breaksOn(event, d.release); breaks {
			return verdict
		}
	}

	verdict := pipeline.Ignore("no sink reads its topic")
	for i, a := range j.arrivals {
		if own := a.verdict(event); i == 0 || worseHandling(own.Handling, verdict.Handling) {
			verdict = own
		}
	}
	for _, c := range j.sources {
		verdict.Drain = cmp.Or(verdict.Drain, c.reader.Drain(event))
	}
	return verdict
}

func worseHandling(a, b pipeline.Handling) bool {
	order := []pipeline.Handling{pipeline.Carried, pipeline.Ignored, pipeline.Breaks}
	return slices.Index(order, a) > slices.Index(order, b)
}

// refusesVirtualColumns is the release from which the Oracle connector's parser throws on a new virtual column.
var refusesVirtualColumns = pipeline.Release{Major: 3, Minor: 6}

// breaksOn finds the statements that stop the source connector itself.
func (c *connector) breaksOn(event pipeline.Event, release pipeline.Release) (verdict pipeline.Verdict, breaks bool) {
	const forgets = "the schema history keeps only captured tables, so the connector never learns "
	captures := func(name schema.Name) bool {
		return c.capture(&schema.Table{Schema: cmp.Or(name.Schema, event.Table.Schema), Name: name.Name}).passes()
	}
	isCaptured := c.capture(event.Table).passes()
	keepsOnlyCaptured := c.historySetting("store.only.captured.tables.ddl")
	renamed, renames := event.Op.(change.RenameTable)
	addsVirtual := c.reader.source.Family == schema.Oracle && event.Kind == pipeline.AddColumn && event.New.Generated != ""

	verdict.Handling = pipeline.Breaks
	switch {
	case keepsOnlyCaptured && isCaptured && event.Shadow != "" && !captures(schema.Name{Name: event.Shadow}):
		verdict.Why = forgets + "the shadow table's columns and stops after the swap"
		verdict.Cure = "add " + event.Shadow + " to table.include.list, and restart the connector"
	case keepsOnlyCaptured && !isCaptured && renames && captures(renamed.To):
		verdict.Why = forgets + "the columns of " + event.Table.Name + " and stops after the swap"
		verdict.Cure = "add " + event.Table.Name + " to table.include.list, and restart the connector, before that table is made"
	case isCaptured && addsVirtual && !release.Before(refusesVirtualColumns) && !c.historySetting("skip.unparseable.ddl"):
		verdict.Why = fmt.Sprintf("from release %s, the connector's parser fails on a new virtual column", refusesVirtualColumns)
		verdict.Cure = "set schema.history.internal.skip.unparseable.ddl=true until the connector has passed the statement"
	default:
		return pipeline.Verdict{}, false
	}
	return verdict, true
}

// historySetting reads a switch of the schema history, whose prefix was another before 2.0.
func (c *connector) historySetting(name string) bool {
	return c.Settings.Is("schema.history.internal."+name, "true") || c.Settings.Is("database.history."+name, "true")
}

// verdict says what a sink does. It sees no DDL, only rows that have other fields.
func (a arrival) verdict(event pipeline.Event) pipeline.Verdict {
	k := a.sink
	switch {
	case event.Kind == pipeline.Truncate:
		return a.truncateVerdict()
	case event.Kind == pipeline.CreateTable && k.CreatesTables != "":
		return carried("with " + k.CreatesTables + " the sink creates a table at its first row")
	case k.AddsColumns == "" && k.CreatesTables == "":
		return pipeline.Ignore("the sink is not set to alter tables")
	case k.AddsColumns == "":
		return pipeline.Ignore(k.CreatesTables + " only creates tables")
	case event.Kind == pipeline.AddColumn:
		return a.newColumnVerdict(event, "with "+k.AddsColumns+" the sink adds a column at the first row that has it")
	case event.Kind == pipeline.RenameColumn:
		verdict := a.newColumnVerdict(event, "the sink takes a rename for a new column")
		verdict.KeepsOld = true
		return verdict
	default:
		return pipeline.Ignore("with " + k.AddsColumns + " the sink only adds what it misses")
	}
}

func (a arrival) truncateVerdict() pipeline.Verdict {
	skipped := a.source.Settings.List(objectSkippedOperations)
	sendsTruncates := len(skipped) > 0 && !slices.Contains(skipped, truncateOperation)
	switch {
	case !sendsTruncates || a.sink.Truncates == "":
		return pipeline.Ignore("the connector skips truncates by default, and the sink needs truncate.enabled")
	case a.stream.DropsTruncates:
		return pipeline.Ignore("ExtractNewRecordState drops every truncate")
	default:
		return carried("truncates are not skipped, and the sink has " + a.sink.Truncates)
	}
}

func (a arrival) newColumnVerdict(event pipeline.Event, why string) pipeline.Verdict {
	column := event.New
	isColumn := func(other schema.Column) bool { return strings.EqualFold(other.Name, column.Name) }
	targetHasIt := event.Target != nil && slices.ContainsFunc(event.Target.Columns, isColumn)
	if targetHasIt || a.sink.CanAdd(column) {
		return carried(why)
	}
	return pipeline.Verdict{
		Handling: pipeline.Breaks,
		Why:      "the sink adds only columns that are optional or have a default",
		Cure:     "make sure that the target gets " + column.Name + " before the source does, so that the sink has nothing to add",
	}
}

// carried leaves NoBackfill out, since the sink gives a new column its field's default.
func carried(why string) pipeline.Verdict {
	return pipeline.Verdict{Handling: pipeline.Carried, Why: why, Last: true}
}

func (d *deployment) procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := d.connectors[0].reader.Procedure(touched)
	for _, c := range d.connectors[1:] {
		if len(procedure.Pause) == 0 {
			procedure = c.reader.Procedure(touched)
		}
	}
	procedure.Adjust = pipeline.StepsToAdmit(touched, d.route)
	return procedure
}
