package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

var tableNotCaptured = &rule{
	Rule: Rule{ID: "table-not-captured", Default: "error if the target or a later stage expects the table, or plan creates it; else warning",
		Summary: "The capture side leaves a table out, without an explicit exclusion",
		Problem: "A table, partition or operation that no list names is skipped with no message. The target just stops changing.",
		Cure:    "Add it to the list and load it afresh; or exclude it by name, so that the intent is on record."},
	route: func(c *capture) {
		if stage := c.blockedAt(); stage != nil && stage.Role != pipeline.Applies && !c.route.Excluded {
			c.reportBlocked(stage)
		}
	},
}

var tableNotApplied = &rule{
	Rule: Rule{ID: "table-not-applied", Default: "error",
		Summary: "A table is captured but never mapped",
		Problem: "Its changes travel all the way, and the applying process passes over them with no message.",
		Cure:    "Map it and load it afresh; or exclude it by name."},
	route: func(c *capture) {
		if stage := c.blockedAt(); stage != nil && stage.Role == pipeline.Applies && !c.route.Excluded {
			c.reportBlocked(stage)
		}
	},
}

func (c *capture) reportBlocked(stage *pipeline.Stage) {
	expected := ""
	for _, other := range c.route.Stages {
		if other.Passes && (other.Expects || other.Role < stage.Role) {
			expected = cmp.Or(expected, other.Name+choose(other.Role < stage.Role, " sends it", " names it"))
		}
	}
	if slices.ContainsFunc(c.arrivals, func(a arrival) bool { return a.table != nil }) {
		expected = cmp.Or(expected, "the target has it")
	} else if c.created[c.table.ID()] {
		expected = cmp.Or(expected, "it is new")
	}
	f := c.about(Finding{Severity: choose(expected != "", Error, Warning), Effect: Silent, Object: stage.Name, Source: "left out", Location: stage.Location,
		Message: fmt.Sprintf("%s is left out by %s%s. Its changes never arrive, and nothing reports that.", c.table.Name, stage.Name, dialect.When(expected != "", ", though "+expected))})
	for _, other := range c.route.Stages {
		if !other.Passes {
			c.follow(f, c.table, other.Fix)
		}
	}
}

var mappingStale = &rule{
	Rule: Rule{ID: "mapping-stale", Default: "error; warning if it only cannot be evaluated",
		Summary: "The configuration names a table or column that does not exist, or cannot be evaluated",
		Problem: "A name that is gone stops the process at its next start. An expression that driftcheck cannot evaluate may be fine, but nothing here says so.",
		Cure:    "Correct or remove the name. Check an expression by hand, then accept the finding in a baseline.",
		Errors:  []string{"OGG-00201", "OGG-00423", "OGG-00436", "OGG-00919"}},
	pair: func(p *pair) {
		names := slices.Clone(p.arrival.Key)
		for _, m := range p.arrival.Columns {
			names = append(names, m.Target)
		}
		p.reportAbsent(p.tgt, p.target(), names, p.arrival.Location)
	},
	table: func(c *capture) {
		names := slices.Concat(c.route.Key, c.route.Needs, c.route.Names)
		for _, d := range c.route.Deliveries {
			for _, m := range d.Columns {
				names = append(names, m.Source)
			}
		}
		c.reportAbsent(c.src, c.table, names, c.route.Location)
	},
}

func (c *capture) reportAbsent(s *side, t *schema.Table, names []string, where schema.Location) {
	if len(names) == 0 {
		return
	}
	index := indexColumns(t)
	for _, name := range names {
		if name == "" || len(index.find(t, name)) > 0 || !c.once("absent "+c.table.ID().String()+"."+strings.ToLower(name)) {
			continue
		}
		f := c.about(Finding{Severity: Error, Effect: Stops, Column: name, Location: where,
			Message: fmt.Sprintf("The configuration names %s, which the %s's %s does not have%s", name, s.place, t.Name, cmp.Or(suggest.Hint(name, catalog.ColumnNames(t)), "."))})
		*choose(s == c.src, &f.Source, &f.Target) = "absent"
		c.advise(f, "correct or remove "+name+dialect.When(where.File != "", " at "+where.String()))
	}
}

var definitionsStale = &rule{
	Rule: Rule{ID: "definitions-stale", Default: "error",
		Summary: "A definitions file that is in force differs from the source",
		Problem: "Records carry column numbers. Read with an old definitions file, a new column is out of range and a moved one lands under the wrong name.",
		Cure:    "Drain the pipeline, make the file again, copy it over and restart.",
		Errors:  []string{"OGG-01161", "OGG-01163", "OGG-00423"}},
}

var captureUnsupported = &rule{
	Rule: Rule{ID: "capture-unsupported", Default: "error",
		Summary: "The connector skips this table or column: long names, types, or its support mode",
		Problem: "The first load works, so all looks well. Later changes are skipped, with at most a line in a log.",
		Cure:    "Shorten the name, change the type or turn on the connector's option; or exclude the table or column by name."},
}

var errorsSuppressed = &rule{
	Rule: Rule{ID: "errors-suppressed", Default: "warning",
		Summary: "A setting turns stops into silence",
		Problem: "Settings that handle collisions or discard failed rows are meant for the first load. Left on, they let the two sides part while the process looks healthy.",
		Cure:    "Remove the setting once the first load has caught up, and read the discard file."},
}
