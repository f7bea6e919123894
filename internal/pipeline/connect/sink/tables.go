package sink

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

// targetTables finds the target's tables by the names that sinks make up.
type targetTables struct {
	// roots gives the table of each name in lower case: the table itself, or the one that a partition belongs to.
	roots   map[string]*schema.Table
	schemas map[string]bool
	// anyHasKey is set when some table has a unique key.
	anyHasKey bool
}

func indexTables(target pipeline.Side) *targetTables {
	index := &targetTables{roots: map[string]*schema.Table{}, schemas: map[string]bool{}}
	if target.Catalog == nil {
		return index
	}
	for _, table := range target.Catalog.Tables {
		// Only there is a partition a table that can be written by its own name.
		if target.Family == schema.Postgres {
			for _, leaf := range catalog.Leaves(table) {
				index.roots[strings.ToLower(leaf.Name)] = table
			}
		}
	}
	for _, table := range target.Catalog.Tables {
		index.roots[strings.ToLower(table.Name)] = table
		index.schemas[table.Schema] = true
		index.anyHasKey = index.anyHasKey || len(catalog.UniqueKeys(table)) > 0
	}
	return index
}

func (x *targetTables) has(name schema.Name) bool {
	return x.roots[strings.ToLower(name.Name)] != nil
}

// rootOf gives the partitioned table for the name of a partition, and any other name as it is.
func (x *targetTables) rootOf(name schema.Name) schema.Name {
	if root := x.roots[strings.ToLower(name.Name)]; root != nil && !strings.EqualFold(root.Name, name.Name) {
		return root.ID()
	}
	return name
}

// parseName reads table, schema.table or database.schema.table.
func parseName(text string) schema.Name {
	parts := strings.Split(text, ".")
	for i, part := range parts {
		parts[i] = strings.Trim(part, "\"`")
	}
	last := len(parts) - 1
	if last == 0 {
		return schema.Name{Name: parts[0]}
	}
	return schema.Name{Schema: parts[last-1], Name: parts[last]}
}

// unknownTable stands for a table whose name cannot be worked out. It is looked for under the source's.
var unknownTable = []schema.Name{{}}

// tablesByTopic names tables by a setting's pairs of topic and table, or else after the topic.
func (k *Sink) tablesByTopic(pairsSetting, separator, database string) func(*connect.Stream) []schema.Name {
	tables := map[string]string{}
	for _, pair := range k.Settings.Items(pairsSetting) {
		topic, table, _ := strings.Cut(pair, separator)
		tables[strings.TrimSpace(topic)] = strings.TrimSpace(table)
	}
	return func(s *connect.Stream) []schema.Name {
		if s.Topic == "" || connect.HasPlaceholder(k.Settings[pairsSetting]) {
			return unknownTable
		}
		return []schema.Name{{Schema: connect.Literal(database), Name: cmp.Or(tables[s.Topic], s.Topic)}}
	}
}
