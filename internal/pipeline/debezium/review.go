package debezium

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/tablelist"
)

// reviewNames notes the tables that the settings name and the source lacks.
func (c *connector) reviewNames(source pipeline.Tables) {
	for _, key := range c.keys {
		c.Problems = append(c.Problems, tablelist.Stale(key.tables, source, objectKeyColumns, c.Location())...)
	}
	c.Problems = append(c.Problems, tablelist.Stale(c.tables.include, source, objectTableList, c.Location())...)
}

// errorModes lists the settings that can pass over a failure, with the values by which they do.
var errorModes = []struct {
	setting     string
	values      []string
	consequence string
}{
	{"event.processing.failure.handling.mode", []string{"warn", "skip", "ignore"}, "a change that cannot be processed is dropped"},
	{"event.deserialization.failure.handling.mode", []string{"warn", "skip", "ignore"}, "an event that cannot be read is dropped"},
	{"event.converting.failure.handling.mode", []string{"skip"}, "a value that cannot be converted becomes NULL with no warning"},
	{"inconsistent.schema.handling.mode", []string{"warn", "skip"}, "the changes of a table that the history lacks are dropped"},
	{"schema.history.internal.skip.unparseable.ddl", []string{"true"}, "a table's rows may be decoded by an old definition"},
	{"database.history.skip.unparseable.ddl", []string{"true"}, "a table's rows may be decoded by an old definition"},
}

// reviewSettings notes the settings that change or drop events.
func (c *connector) reviewSettings() {
	for _, problem := range c.reader.Problems() {
		c.Note(problem)
	}
	for _, mode := range errorModes {
		if slices.Contains(mode.values, strings.ToLower(c.Settings[mode.setting])) {
			c.NoteHiddenErrors(mode.setting, mode.consequence)
		}
	}
	if c.Settings.Has("post.processors") && !c.reader.reselects() {
		c.NoteDoubt(variantPostProcessor, objectPostProcessor, "can change any value, and driftcheck does not evaluate it")
	}
}

// Problems reports the settings with which the connector's engine sends less than all changes, or does not start.
func (r Reader) Problems() []pipeline.Problem {
	var problems []pipeline.Problem
	// Truncates are skipped by default, and a plan that has one says so.
	skipped := slices.DeleteFunc(r.settings.List(objectSkippedOperations), func(operation string) bool {
		return operation == truncateOperation || operation == "none"
	})
	if len(skipped) > 0 {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantSkippedOperations,
			Doubtful: true,
			Object:   objectSkippedOperations,
			Source:   strings.Join(skipped, ","),
			Message:  "skipped.operations has " + strings.Join(skipped, ", ") + ", so those changes never reach the target.",
		})
	}
	if r.settings.Is(objectSnapshotMode, factInitialOnly) {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantSnapshotOnly,
			Doubtful: true,
			Object:   objectSnapshotMode,
			Source:   factInitialOnly,
			Message:  "snapshot.mode is initial_only, so no change after the snapshot reaches the target.",
		})
	}
	if r.settings.Is(objectMiningStrategy, factHybrid) && r.settings.Is("lob.enabled", "true") {
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.CannotCapture,
			Variant: variantHybridWithLOBs,
			Stops:   true,
			Object:  objectMiningStrategy,
			Source:  factHybrid,
			Message: "The connector does not start with log.mining.strategy=hybrid and lob.enabled=true.",
		})
	}
	return problems
}

func (c *connector) reviewPublication() {
	c.Problems = append(c.Problems, c.publication.Problems()...)
	if c.publication.name == "" {
		return
	}
	for _, table := range c.reader.source.Catalog.Tables {
		if !c.capture(table).passes() && !c.signalsBy(table) {
			c.Problems = append(c.Problems, c.publication.Uncaptured(c.reader.source, table)...)
		}
	}
}
