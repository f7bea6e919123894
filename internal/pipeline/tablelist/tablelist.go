// Package tablelist holds a connector's lists of schema.table patterns against a catalog.
package tablelist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/schema"
)

// Fingerprints hash this text, so it is frozen.
const factAbsent = "absent"

const variantTableAbsent = "table-absent"

// mostSchemas bounds the names that are tried for one table.
const mostSchemas = 20

var leadingSchema = regexp.MustCompile(`^[(^]*(\w+)`)

// Qualifier gives the names under which patterns are to look for a table.
type Qualifier struct {
	schemas []string
}

// NewQualifier notes the schemas that the patterns seem to mean, after the source's default one.
func NewQualifier(source pipeline.Side, lists ...javaregexp.List) Qualifier {
	schemas := []string{cmp.Or(source.Syntax.Behavior.DefaultSchema, "db")}
	for _, list := range lists {
		for _, pattern := range list.Patterns() {
			match := leadingSchema.FindStringSubmatch(pattern.String())
			if match != nil && len(schemas) < mostSchemas && !slices.Contains(schemas, match[1]) {
				schemas = append(schemas, match[1])
			}
		}
	}
	return Qualifier{schemas: schemas}
}

// Names returns a table's schema.table. A table from a file that names no schema gets one for each likely schema.
func (q Qualifier) Names(table *schema.Table) []string {
	if table.Schema != "" {
		return []string{table.ID().String()}
	}

	names := make([]string, len(q.schemas))
	for i, schemaName := range q.schemas {
		names[i] = schemaName + "." + table.Name
	}
	return names
}

// Stale reports the tables that a setting lists by name and the source lacks.
func Stale(list javaregexp.List, source pipeline.Tables, setting string, where schema.Location) []pipeline.Problem {
	var problems []pipeline.Problem
	for _, pattern := range list.Patterns() {
		schemaName, tableName, qualified := strings.Cut(pattern.Literal(), ".")
		name := schema.Name{Schema: schemaName, Name: tableName}
		if !qualified || !pattern.IsExact() || !source.Lacks(name) {
			continue
		}

		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.NamesNothing,
			Variant: variantTableAbsent,
			Table:   name,
			Object:  setting,
			Source:  factAbsent,
			Message: fmt.Sprintf("%s names %s, which is not on the source. If it was renamed, the setting no longer covers it.",
				setting, name),
			Location: where,
			Fix:      pipeline.Tell("correct or remove %s in %s", name, setting),
		})
	}
	return problems
}
