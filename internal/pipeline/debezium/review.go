package debezium

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/tablelist"
)

// reviewNames notes the tables that the settings name and the source lacks.
func (c *connector) reviewNames(source pipeline.Tables) {
	for _, key := range c.keys {
		c.problems = append(c.problems, tablelist.Stale(key.tables, source, objectKeyColumns, c.location)...)
	}
	c.problems = append(c.problems, tablelist.Stale(c.tables.include, source, objectTableList, c.location)...)
}

// reviewSettings notes the settings that change or drop events.
func (c *connector) reviewSettings() {
	settings := c.reader.settings
	for _, name := range settings.List("transforms") {
		onlyUnwraps := strings.HasSuffix(settings["transforms."+name+".type"], "ExtractNewRecordState")
		if !onlyUnwraps {
			c.cannotEvaluate(variantTransform, fmt.Sprintf(objectTransform, name),
				"can rename or drop fields and reroute topics, and driftcheck does not evaluate it")
		}
	}

	// Truncates are skipped by default, and a plan that has one says so.
	skipped := slices.DeleteFunc(settings.List(objectSkippedOperations), func(operation string) bool {
		return operation == truncateOperation || operation == "none"
	})
	if len(skipped) > 0 {
		c.note(pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantSkippedOperations,
			Doubtful: true,
			Object:   objectSkippedOperations,
			Source:   strings.Join(skipped, ","),
			Message:  "skipped.operations has " + strings.Join(skipped, ", ") + ", so those changes never reach the target.",
		})
	}

	if settings.Is(objectSnapshotMode, factInitialOnly) {
		c.note(pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantSnapshotOnly,
			Doubtful: true,
			Object:   objectSnapshotMode,
			Source:   factInitialOnly,
			Message:  "snapshot.mode is initial_only, so no change after the snapshot reaches the target.",
		})
	}

	if settings.Is(objectMiningStrategy, factHybrid) && settings.Is("lob.enabled", "true") {
		c.note(pipeline.Problem{
			Kind:    pipeline.CannotCapture,
			Variant: variantHybridWithLOBs,
			Stops:   true,
			Object:  objectMiningStrategy,
			Source:  factHybrid,
			Message: "The connector does not start with log.mining.strategy=hybrid and lob.enabled=true.",
		})
	}
}

// cannotEvaluate notes a setting whose effect is unknown; why completes "The SETTING ...".
func (c *connector) cannotEvaluate(variant, setting, why string) {
	c.note(pipeline.Problem{
		Kind:     pipeline.CannotEvaluate,
		Variant:  variant,
		Doubtful: true,
		Object:   setting,
		Source:   setting,
		Message:  "The " + setting + " " + why + ".",
	})
}

func (c *connector) note(problem pipeline.Problem) {
	problem.Location = c.location
	c.problems = append(c.problems, problem)
}
