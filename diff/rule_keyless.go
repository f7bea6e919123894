package diff

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var keylessTable = &rule{
	Rule: Rule{ID: "keyless-table", Default: "warning; error if the pipeline refuses it, or cannot match rows on its LOB-like columns",
		Summary: "No enabled primary key, no unique key on NOT NULL columns, and no configured key",
		Problem: "Each update and delete has to find its row by all columns, which means a scan. LOBs are left out of that match, so rows that differ only in a LOB are confused.",
		Cure:    "Promote a unique key, add a column that the database numbers, or log all columns. Name a key in the pipeline only if it is unique.",
		Errors:  []string{"OGG-01387", "OGG-06439", "OGG-06441", "SQLSTATE 42883"}},
	table: func(c *capture) {
		if len(c.key.columns) > 0 || c.route.InsertsOnly {
			return
		}
		f := Finding{Severity: Warning, Effect: Slow, Source: "no key"}
		harm := "Each update and delete scans the target for its row."
		switch c.flow.Keyless {
		case pipeline.MatchesLogged:
			if large := c.columnsThat(func(d *value.Domain) bool { return d.Large && c.src.LargeIsUnlogged }); len(large) > 0 {
				f.Severity, f.Effect, f.Source = Error, Silent, "no key, and LOBs"
				harm = fmt.Sprintf("Rows that differ only in %s cannot be told apart, so an update can change the wrong one.", someOf(large))
			}
		case pipeline.MatchesEqual:
			keyed := slices.ContainsFunc(c.arrivals, func(a arrival) bool { return a.table != nil && len(c.naturalKey(c.tgt, a.table).columns) > 0 })
			if odd := c.columnsThat(func(d *value.Domain) bool { return d.NoEquality }); len(odd) > 0 && !keyed {
				f.Severity, f.Effect, f.Source = Error, Stops, "no key, and no equality"
				harm = fmt.Sprintf("Rows are matched on all columns, and %s cannot be compared. The first update or delete %s.", someOf(odd), c.stops(""))
			}
		case pipeline.Unmatched:
			f.Effect, harm = Silent, "Updates and deletes cannot find their row, so the target keeps old versions or loses their order."
		case pipeline.Refused:
			f.Severity, f.Effect, harm = Error, Stops, "Such a table "+c.stops("")+"."
		}
		if f.Effect == Slow && slices.ContainsFunc(c.arrivals, func(a arrival) bool { return a.table != nil && a.table.Layout != nil }) {
			f.Effect, harm = Silent, "The target cannot find a row without a key, so updates and deletes do not arrive as such."
		}
		f.Message = fmt.Sprintf("%s has %s. %s", c.table.Name, c.whyKeyless(), harm)
		c.offerKeys(c.about(f))
	},
}

func (c *capture) columnsThat(test func(*value.Domain) bool) (names []string) {
	for i := range c.table.Columns {
		if column := &c.table.Columns[i]; c.isSent(column) && test(c.src.domain(column)) && (c.route.Omits == nil || !c.route.Omits(column.Name)) {
			names = append(names, column.Name)
		}
	}
	return names
}

func (c *capture) whyKeyless() string {
	switch key, usable := c.table.PrimaryKey(), uniqueKeys(c.table); {
	case key != nil && key.Disabled:
		return "a primary key that is disabled"
	case key != nil && key.NotValidated:
		return "a primary key that is not validated, which the pipeline ignores"
	case len(usable) > 0:
		return "no key that identifies every row: " + usable[0].String() + " does not qualify"
	}
	return "no key"
}

// offerKeys gives a keyless table its choices. Which is right depends on the data, so none runs by itself.
func (c *capture) offerKeys(f *Finding) {
	if c.src.Probes == nil {
		return
	}
	candidate := c.columnsThat(func(d *value.Domain) bool { return !d.NoEquality && (!d.Large || !c.src.LargeIsUnlogged) })
	promoted := false
	for _, k := range append(uniqueKeys(c.table), uniqueKey{parts: catalog.Parts(primaryColumns(c.table), nil)}) {
		if columns := catalog.PlainColumns(k.parts); len(columns) > 0 && !promoted {
			candidate, promoted = columns, true
		}
	}
	if probe := c.duplicates(candidate, false); probe != nil {
		f.Fix = append(f.Fix, c.fixes.number(Step{On: string(pipeline.OnSource), Manual: true, phase: onKeys, Run: c.src.CountQuery(*probe, 0),
			Why: "counts the rows that repeat in " + someOf(candidate)}))
	}
	if key := c.table.PrimaryKey(); key != nil && key.Name != "" && (key.Disabled || key.NotValidated) {
		c.suggest(f, c.src, c.table, "choice: enable and validate the primary key, if that count is 0", change.AlterKey{Key: change.Key{Name: key.Name}, Disabled: new(false)})
	} else if promoted && key == nil {
		c.suggest(f, c.src, c.table, "choice: promote the unique key, if that count is 0 and it has no NULL",
			change.AddConstraint{Constraint: schema.Constraint{Kind: schema.PrimaryKey, Columns: candidate}})
	}
	if c.table.PrimaryKey() == nil {
		add := c.src.On(c.src.catalog, c.table).AddSurrogate()
		f.Fix = append(f.Fix, c.fixes.number(Step{On: string(pipeline.OnSource), Manual: true, phase: onKeys,
			Run: add.SQL, Hazard: add.Hazard, Why: "choice: add a key that the database fills"}))
	}
	if c.src.Log.Ensure != nil && !c.logged.All {
		c.suggest(f, c.src, c.table, "choice: log all columns, and accept the scans", c.src.Log.Ensure(c.table, nil)...)
	}
}

func primaryColumns(t *schema.Table) []string {
	if key := t.PrimaryKey(); key != nil {
		return key.Columns
	}
	return nil
}

var keyNotUnique = &rule{
	Rule: Rule{ID: "key-not-unique", Default: "warning",
		Summary: "A configured key that no constraint backs",
		Problem: "Nobody checks that a key named in the pipeline is unique. Where its values repeat, an update changes whichever row comes first.",
		Cure:    "Run the probe, then back the key with a unique constraint."},
	table: func(c *capture) {
		backed := func(k uniqueKey) bool {
			columns := catalog.PlainColumns(k.parts)
			return k.where == "" && len(columns) > 0 && len(without(columns, c.key.columns)) == 0
		}
		if c.key.setting == "" || slices.ContainsFunc(uniqueKeys(c.table), backed) {
			return
		}
		f := c.about(Finding{Severity: Warning, Effect: Silent, Object: c.key.setting, Source: c.key.String(), probe: c.duplicates(c.key.columns, false),
			Message: fmt.Sprintf("%s names %s as the key, and no constraint makes that unique. Where values repeat, an update changes the wrong row.", c.key.setting, c.key)})
		c.suggest(f, c.src, c.table, "if the probe counts 0", change.AddConstraint{Constraint: schema.Constraint{Kind: schema.Unique, Columns: c.key.columns}})
	},
}
