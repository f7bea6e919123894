package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// LoggingFaultKind is how the log falls short of what the pipeline needs of one table.
type LoggingFaultKind uint8

// The kinds.
const (
	LogsEnough    LoggingFaultKind = iota // or nothing is known
	LogBypassed                           // some writes leave no trace
	LogsNoKey                             // nothing that identifies a row is logged
	LogsTooFew                            // some columns are logged, but not all that are needed
	LogOmitsLarge                         // an update leaves out the large values that it does not change
)

// LoggingFault is the one thing that is wrong with a table's logging.
type LoggingFault struct {
	Kind LoggingFaultKind
	// Columns are those that the log lacks.
	Columns []string
}

func (t *Table) findLogged() dialect.Logged {
	source := t.comparison.Source
	var fromCatalog dialect.Logged
	if source.Dialect.Log != nil {
		fromCatalog = source.Dialect.Log.Table(source.Catalog, t.Source)
	}
	return t.comparison.Pipeline.Logged(t.Source, fromCatalog)
}

// judgeLogging is given the columns by which the targets find a row.
func (t *Table) judgeLogging(lookupColumns []string) LoggingFault {
	if t.Logged.Bypass != "" {
		return LoggingFault{Kind: LogBypassed}
	}

	missing := t.unloggedColumns(lookupColumns)
	logsSome := len(t.Logged.Columns) > 0
	switch {
	case len(missing) > 0 && logsSome:
		return LoggingFault{Kind: LogsTooFew, Columns: missing}
	case len(missing) > 0:
		return LoggingFault{Kind: LogsNoKey, Columns: missing}
	case logsSome && t.Logged.OmitsLarge && t.comparison.Pipeline.WritesPlaceholders:
		large := t.SentColumns(func(d *value.Domain) bool { return d.Large })
		if omitted := list.Without(large, t.Logged.Columns); len(omitted) > 0 {
			return LoggingFault{Kind: LogOmitsLarge, Columns: omitted}
		}
	}
	return LoggingFault{}
}

// NeedsWholeRow reports whether every column has to be logged.
func (t *Table) NeedsWholeRow() bool {
	return !t.Key.Exists() || t.comparison.Pipeline.FullRows
}

// unloggedColumns lists the columns that the pipeline needs in the log and does not get.
func (t *Table) unloggedColumns(lookupColumns []string) []string {
	c := t.comparison
	log := c.Source.Dialect.Log
	isServerWide := log != nil && log.Ensure == nil
	if !t.Logged.Known || t.Logged.All || isServerWide {
		return nil
	}
	if c.Pipeline.TakesAnyLoggedKey && !t.Key.IsConfigured() && t.logsSomeKey() {
		return nil
	}

	needed := t.Key.Columns
	if t.NeedsWholeRow() {
		needed = c.loggableColumns(c.Source, t.Source)
	}
	if len(t.Route.Needs) > 0 || len(lookupColumns) > 0 {
		further := resolveColumns(t.Source, slices.Concat(t.Route.Needs, lookupColumns))
		needed = slices.Concat(needed, list.Without(further, needed))
	}
	return slices.Compact(list.Without(needed, t.Logged.Columns))
}

// logsSomeKey reports whether the log holds the whole of any key that identifies rows.
func (t *Table) logsSomeKey() bool {
	if len(t.Logged.Columns) == 0 {
		return false
	}
	c := t.comparison
	return slices.ContainsFunc(UniqueKeys(t.Source), func(key UniqueKey) bool {
		return c.identifiesRows(c.Source, t.Source, key) && list.HasAll(t.Logged.Columns, key.PlainColumns())
	})
}

// loggableColumns lists the columns, of either side, whose old values the source's log can hold.
func (c *Comparison) loggableColumns(side *Side, t *schema.Table) []string {
	var names []string
	for i := range t.Columns {
		column := &t.Columns[i]
		if column.Generated != "" {
			continue
		}
		isUnloggedLOB := c.Source.Dialect.LargeIsUnlogged && side.Domain(column).Large
		if !isUnloggedLOB {
			names = append(names, column.Name)
		}
	}
	return names
}
