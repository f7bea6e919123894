package diff

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var loggingMissing = &rule{
	Rule: Rule{ID: "logging-missing", Default: "error; warning if a level that could cover it is unknown",
		Summary: "The source does not log what identifies a row",
		Problem: "Capture reads the log. Without supplemental logging, a replica identity or row-based binary logging, an update does not say which row it is for; an unlogged table leaves no trace at all.",
		Cure:    "Turn the logging on, on the source. It covers only later changes, so copy the affected tables again.",
		Errors:  []string{"OGG-01967", "ORA-01403", "SQLSTATE 55000"}},
	server: func(r *run) {
		if r.src.Log == nil {
			return
		}
		wrong, unknown := r.src.Log.Server(r.src.catalog)
		for _, caveat := range unknown {
			if r.flow.Logged == nil || !r.logEvidence(caveat.OfTables) {
				r.report.notChecked(caveat.What, "%s", caveat.Why)
			}
		}
		for _, s := range wrong {
			if s.Shortfall == dialect.NoChanges || s.Shortfall == dialect.NoRows && !r.flow.ReplaysStatements {
				r.reportSetting(s, Error, Stops)
			}
		}
	},
	table: func(c *capture) {
		if logged := c.logged; logged.Bypass != "" {
			c.unlogged = true
			c.fix(c.about(Finding{Severity: choose(logged.BypassDoubtful, Warning, Error), Effect: Silent, Source: "not logged", Message: logged.Bypass}),
				c.src, c.table, onLogging, logged.BypassFix)
		} else if missing := c.unloggedColumns(); len(missing) > 0 && len(logged.Columns) == 0 {
			f := Finding{Severity: choose(logged.Doubtful, Warning, Error), Effect: Stops, Source: logged.State}
			harm := "An update does not say which row it is for."
			if logged.RefusesWrites {
				harm = "Once the table is published, the source refuses every UPDATE and DELETE on it."
			} else if c.flow.FullRows {
				f.Effect, harm = Silent, "An update carries only the columns that changed."
			}
			f.Message = fmt.Sprintf("%s has %s, so no key is logged. %s", c.table.Name, logged.State, harm) +
				dialect.When(logged.Doubtful, " Logging on the schema or database, which is unknown, could cover it.")
			c.relog(c.about(f), missing)
		}
	},
}

// logEvidence reports whether the pipeline's own files answer what the catalog could not.
func (r *run) logEvidence(ofTables bool) bool {
	return ofTables && len(r.captures) > 0 && r.flow.Logged(r.captures[0].table, dialect.Logged{}).Known
}

func (r *run) reportSetting(s dialect.Setting, severity Severity, effect Effect) {
	f := r.add(Finding{Severity: severity, Effect: effect, Object: s.Name, Source: s.Is,
		Message: fmt.Sprintf("%s is %s, and should be %s. %s", s.Name, s.Is, s.Should, s.Consequence)})
	if s.Fix == nil {
		r.advise(f, s.Advice)
	} else {
		r.fix(f, r.src, nil, onServer, s.Fix)
	}
}

// wantsWholeRow reports whether every column has to be logged.
func (c *capture) wantsWholeRow() bool { return len(c.key.columns) == 0 || c.flow.FullRows }

// unloggedColumns lists the columns that the pipeline needs in the log and does not get.
func (c *capture) unloggedColumns() []string {
	if !c.logged.Known || c.logged.All || c.src.Log != nil && c.src.Log.Ensure == nil {
		return nil
	}
	needed := c.key.columns
	if c.wantsWholeRow() {
		needed = c.loggable(c.src, c.table)
	}
	if len(c.route.Needs)+len(c.alsoNeeded) > 0 {
		needed = slices.Concat(needed, without(spelled(c.table, slices.Concat(c.route.Needs, c.alsoNeeded)), needed))
	}
	// Any logged key will do for a pipeline that takes its key from the log.
	if c.flow.Kind == "" && c.key.setting == "" && len(c.logged.Columns) > 0 && slices.ContainsFunc(uniqueKeys(c.table), func(k uniqueKey) bool {
		columns := c.identifies(c.src, c.table, k)
		return len(columns) > 0 && len(without(columns, c.logged.Columns)) == 0
	}) {
		return nil
	}
	return slices.Compact(without(needed, c.logged.Columns))
}

// relog gets the missing columns logged, by the pipeline's own commands where it has them.
func (c *capture) relog(f *Finding, missing []string) {
	c.unlogged = true
	var columns []string
	if !c.wantsWholeRow() {
		columns = slices.Concat(c.key.columns, without(missing, c.key.columns))
	}
	if c.src.Log != nil {
		c.fix(f, c.src, c.table, onLogging, c.src.Log.Ensure(c.table, columns)...)
	}
	if c.flow.Relog != nil {
		c.follow(f, c.table, c.flow.Relog(c.table, c.logged, columns))
	}
}

var loggingIncomplete = &rule{
	Rule: Rule{ID: "logging-incomplete", Default: "error; warning if a level that could cover it is unknown, but error for a stale named group",
		Summary: "The source logs, but not every column that is needed",
		Problem: "A named log group is a frozen list. After ADD COLUMN on a keyless table, an update of any other column sets the new one to NULL on the target. Configured keys, filter columns and large unchanged values can be missing in the same way.",
		Cure:    "Log the missing columns, or all of them.",
		Errors:  []string{"OGG-01968", "OGG-01396", "ORA-01403", "ORA-01400"}},
	server: func(r *run) {
		if r.src.Log == nil || r.flow.TakesPartialRows {
			return
		}
		wrong, _ := r.src.Log.Server(r.src.catalog)
		for _, s := range wrong {
			if s.Shortfall == dialect.PartialRows {
				r.reportSetting(s, choose(r.flow.FullRows, Error, Warning), choose(r.flow.FullRows, Stops, Silent))
			}
		}
	},
	table: func(c *capture) {
		missing := c.unloggedColumns()
		if c.unlogged || len(c.logged.Columns) == 0 {
			return
		}
		if len(missing) == 0 {
			c.reportOmittedLarge()
			return
		}
		harm := "An update that leaves them unchanged does not find its row, or slips past a filter."
		if c.wantsWholeRow() {
			harm = "An update of any other column sets " + choose(len(missing) > 1, "them", "it") + " to NULL on the target."
		}
		c.relog(c.about(Finding{Severity: choose(c.logged.Doubtful, Warning, Error), Effect: Silent, Source: c.logged.State, Target: "needs " + someOf(missing), basis: inParens(missing),
			Message: fmt.Sprintf("%s has %s, which leaves out %s. %s", c.table.Name, c.logged.State, someOf(missing), harm)}), missing)
	},
}

// reportOmittedLarge finds the large values that an update leaves out when they have not changed.
func (c *capture) reportOmittedLarge() {
	if !c.flow.WritesPlaceholders || !c.logged.OmitsLarge {
		return
	}
	large := without(c.columnsThat(func(d *value.Domain) bool { return d.Large }), c.logged.Columns)
	if len(large) == 0 {
		return
	}
	c.unlogged = true
	f := c.about(Finding{Severity: Warning, Effect: Silent, Source: c.logged.State, Target: "needs " + someOf(large), basis: inParens(large),
		Message: fmt.Sprintf("%s has %s, so an update leaves out unchanged values of %s from about 2 KB (TOAST). The connector sends a placeholder, which an upserting sink stores.",
			c.table.Name, c.logged.State, someOf(large))})
	c.fix(f, c.src, c.table, onLogging, c.src.Log.Ensure(c.table, nil)...)
}
