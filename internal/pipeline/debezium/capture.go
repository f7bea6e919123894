package debezium

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// capture is whether one connector reads a table.
type capture struct {
	isExcluded bool
	stage      pipeline.Stage
}

func (c capture) passes() bool { return !c.isExcluded && c.stage.Passes }

func (c *connector) capture(table *schema.Table) capture {
	names := c.qualifier.Names(table)
	hasSchema := table.Schema != ""
	if hasSchema && c.schemas.exclude.Match(table.Schema) || c.tables.exclude.Match(names...) {
		return capture{isExcluded: true}
	}
	if hasSchema && !c.schemas.includes(table.Schema) {
		return c.captureOutsideSchemas(table, names)
	}

	stage := pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     objectTableList,
		Passes:   c.tables.includes(names...),
		Location: c.Location(),
		Fix:      pipeline.Tell("add %s to table.include.list, and take an incremental snapshot of it", asPattern(table.ID())),
	}
	if leaves := c.streamingPartitions(table); len(leaves) > 0 {
		stage = c.stageOfPartitions(leaves, stage)
	}
	if ofPublication, blocks := c.publication.Blocks(table); blocks && stage.Passes {
		return capture{stage: ofPublication}
	}
	return capture{stage: stage}
}

func asPattern(name schema.Name) string { return strings.ReplaceAll(name.String(), ".", `\.`) }

// captureOutsideSchemas takes another schema's table to be out of scope, unless something expects it.
func (c *connector) captureOutsideSchemas(table *schema.Table, names []string) capture {
	expected := c.tables.include.HasLiteral(names...) || c.targetTables.Has(table.ID())
	if !expected {
		return capture{isExcluded: true}
	}
	list := fmt.Sprintf(objectIncludeList, c.schemaLevel())
	return capture{stage: pipeline.Stage{
		Role:     pipeline.Captures,
		Name:     list,
		Location: c.Location(),
		Fix:      pipeline.Tell("add %s to %s", table.Schema, list),
	}}
}

// streamingPartitions returns a table's partitions, if its changes are sent under their names.
func (c *connector) streamingPartitions(table *schema.Table) []schema.Name {
	viaRoot := c.Settings.Is("publish.via.partition.root", "true")
	if found := c.publication.found; found != nil {
		viaRoot = found.ViaRoot
	}
	if c.reader.source.Family != schema.Postgres || viaRoot {
		return nil
	}
	return catalog.Leaves(table)
}

// stageOfPartitions lets a table through if each of its partitions is listed, or is excluded by name.
func (c *connector) stageOfPartitions(leaves []schema.Name, ofTable pipeline.Stage) pipeline.Stage {
	unlisted := slices.DeleteFunc(slices.Clone(leaves), func(leaf schema.Name) bool {
		return c.tables.includes(c.qualifier.Names(&schema.Table{Schema: leaf.Schema, Name: leaf.Name})...)
	})
	if len(unlisted) == len(leaves) && !ofTable.Passes {
		return ofTable
	}
	stage := ofTable
	stage.Passes = len(unlisted) == 0
	if !stage.Passes {
		stage.Name = fmt.Sprintf(objectPartitionList, unlisted[0].Name)
		stage.Fix = pipeline.Tell("add a pattern for all the partitions, such as %s, to table.include.list; "+
			"or publish them under their root, with publish_via_partition_root", asPattern(unlisted[0]))
	}
	return stage
}

// origins returns the names under which a captured table's changes are sent: its own, or its partitions'.
// Of a table that names no schema, it returns the likely names of one, to choose from.
func (c *connector) origins(table *schema.Table) [][]schema.Name {
	names := c.streamingPartitions(table)
	if len(names) == 0 {
		names = []schema.Name{table.ID()}
	}
	var origins [][]schema.Name
	for _, name := range names {
		var likely []schema.Name
		for _, qualified := range c.qualifier.Names(&schema.Table{Schema: name.Schema, Name: name.Name}) {
			if c.tables.admits(qualified) {
				likely = append(likely, schema.Name{Schema: strings.TrimSuffix(qualified, "."+name.Name), Name: name.Name})
			}
		}
		if len(likely) > 0 {
			origins = append(origins, likely)
		}
	}
	return origins
}

// signalsBy reports whether a table is the one that the connector takes signals from. It is captured whatever the lists say.
func (c *connector) signalsBy(table *schema.Table) bool {
	return slices.ContainsFunc(c.Settings.List("signal.data.collection"), func(name string) bool {
		return strings.HasSuffix("."+name, strings.ToLower("."+table.ID().String()))
	})
}
