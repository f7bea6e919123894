package goldengate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// inspection holds one MAP against the table that it writes to.
type inspection struct {
	*router
	selection
	columnMaps []pipeline.ColumnMap
	target     *schema.Table
}

func (i inspection) problems() []pipeline.Problem {
	problems := slices.Concat(i.repeatedKey(), i.partialRows(), i.keyOutsideTrail(), i.invisibleColumns(), i.conflictColumns(),
		i.unusedColumns(), i.roundedNumerics())
	for n := range problems {
		problems[n].Location = i.statement.at
	}
	return problems
}

func findColumn(t *schema.Table, name string) *schema.Column {
	return t.Column(storedColumnName(t, name))
}

func (i inspection) isInColumnMap(target string) bool {
	return slices.ContainsFunc(i.columnMaps, func(m pipeline.ColumnMap) bool { return strings.EqualFold(m.Target, target) })
}

// sourceOf returns the source column that is copied into one of the target's, or nil.
func (i inspection) sourceOf(target string) *schema.Column {
	for _, m := range i.columnMaps {
		if strings.EqualFold(m.Target, target) {
			return findColumn(i.table, m.Source)
		}
	}
	if i.statement.onlyMapped || i.route.Omitted(target) {
		return nil
	}
	return findColumn(i.table, target)
}

// repeatedKey finds a key that a row's second record meets again.
func (i inspection) repeatedKey() []pipeline.Problem {
	parameter := i.statement.options.operations.insertsAgain()
	if parameter == "" {
		return nil
	}
	for _, key := range uniqueColumnLists(i.target) {
		if slices.ContainsFunc(key, func(name string) bool { return i.sourceOf(name) == nil }) {
			continue
		}
		listed := strings.Join(key, factSeparator)
		return []pipeline.Problem{{
			Kind:    pipeline.MismatchesKey,
			Variant: variantRepeatedKey,
			Stops:   !i.statement.options.errors.hidesDuplicates(),
			Source:  parameter,
			Target:  listed,
			Message: fmt.Sprintf("Under %s a row that changes is inserted again, and the target's key on %s refuses that.",
				parameter, listed),
			Fix: pipeline.Tell("if %s is a history, take that key off it; otherwise remove %s", i.target.Name, parameter),
		}}
	}
	return nil
}

func (i inspection) logged() dialect.Logged {
	d := i.deployment
	if d.source.Log == nil {
		return dialect.Logged{}
	}
	logged := d.source.Log.Table(d.source.Catalog, i.table)
	if d.trandata.isEmpty() {
		return logged
	}
	return d.logged(i.table, logged)
}

func (i inspection) isFetched(column string) bool {
	return slices.ContainsFunc(i.senders, func(sender selection) bool { return sender.statement.fetches(column) })
}

// partialRows finds the NOT NULL columns that an update lacks when it is made into an insert.
func (i inspection) partialRows() []pipeline.Problem {
	parameter := i.statement.options.operations.insertsPartialRows()
	if parameter == "" {
		return nil
	}
	logged := i.logged()
	if !logged.Known || logged.All || len(logged.Columns) == 0 {
		return nil
	}
	var missing []string
	for _, column := range i.target.Columns {
		source := i.sourceOf(column.Name)
		isRequired := column.NotNull && source != nil
		if isRequired && !slices.Contains(logged.Columns, source.Name) && !i.isFetched(source.Name) {
			missing = append(missing, source.Name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	listed := strings.Join(missing, factSeparator)
	return []pipeline.Problem{{
		Kind:     pipeline.BreaksIdentity,
		Variant:  variantPartialRow,
		Doubtful: logged.Doubtful,
		Stops:    true,
		Source:   logged.State,
		Target:   parameter,
		Message: fmt.Sprintf("%s makes an insert of a record that has only what is logged. That leaves out %s, which the target needs.",
			parameter, listed),
		Fix: []pipeline.Step{{
			On:    pipeline.OnConsole,
			Where: i.deployment.placeOfCapture(),
			Run:   "ADD TRANDATA " + i.deployment.capturedName(i.table.ID()) + ", ALLCOLS",
			Why:   "after DBLOGIN",
		}},
	}}
}

// keyOutsideTrail finds a target's key that the source may log, and that Extract does not write.
func (i inspection) keyOutsideTrail() []pipeline.Problem {
	at := slices.IndexFunc(i.senders, func(sender selection) bool { return sender.process.switches.onlyKeyInTrail })
	sourceKey := keyColumns(i.table, i.route.Key)
	if at < 0 || len(sourceKey) == 0 || i.statement.options.operations.appendsAll() {
		return nil
	}
	for _, name := range keyColumns(i.target, i.statement.keyColumns) {
		source := i.sourceOf(name)
		if source == nil || containsFold(sourceKey, source.Name) || i.isFetched(source.Name) {
			continue
		}
		extract := i.senders[at].process
		return []pipeline.Problem{{
			Kind:    pipeline.BreaksIdentity,
			Variant: variantNotInTrail,
			Column:  source.Name,
			Source:  factNoLogAllSupCols,
			Message: fmt.Sprintf("%s is in the target's key. Under NOLOGALLSUPCOLS, %s leaves it out of the trail however it is "+
				"logged, so an update or a delete misses its row.", source.Name, extract.title()),
			Fix: pipeline.Tell("replace NOLOGALLSUPCOLS by LOGALLSUPCOLS in %s, and restart %s", extract.at.File, extract.title()),
		}}
	}
	return nil
}

func (i inspection) invisibleColumns() []pipeline.Problem {
	maps := i.statement.options.mapsInvisible
	isIntegrated := i.deployment.isIntegrated(i.process)
	if maps == schema.On || maps == "" && isIntegrated == schema.On {
		return nil
	}
	var problems []pipeline.Problem
	for _, column := range i.target.Columns {
		if !column.Invisible || column.Generated != "" || i.isInColumnMap(column.Name) || i.sourceOf(column.Name) == nil {
			continue
		}
		isDoubtful := maps == "" && isIntegrated == ""
		message := column.Name + " is invisible on the target, so default mapping skips it, and its values never arrive."
		if isDoubtful {
			message += " Only an integrated Replicat maps it without MAPINVISIBLECOLUMNS."
		}
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.DropsColumn,
			Variant:  variantInvisibleColumn,
			Doubtful: isDoubtful,
			Column:   i.sourceOf(column.Name).Name,
			Target:   factInvisible,
			Message:  message,
			Fix:      pipeline.Tell("put MAPINVISIBLECOLUMNS above the MAP at %s, and backfill %s", i.statement.at, column.Name),
		})
	}
	return problems
}

func (i inspection) conflictColumns() []pipeline.Problem {
	var problems []pipeline.Problem
	for _, name := range i.statement.conflictColumns {
		if findColumn(i.target, name) != nil {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.NamesNothing,
			Variant: variantConflictColumn,
			Stops:   true,
			Column:  name,
			Object:  i.process.title(),
			Target:  factAbsent,
			Message: fmt.Sprintf("The MAP settles conflicts by %s, which the target's %s does not have.", name, i.target.Name),
			Fix:     pipeline.Tell("correct or remove %s at %s", name, i.statement.at),
		})
	}
	return problems
}

func (i inspection) unusedColumns() []pipeline.Problem {
	if !i.process.switches.bulkLoad || len(i.target.Unused) == 0 {
		return nil
	}
	return []pipeline.Problem{{
		Kind:     pipeline.MisplacesValues,
		Variant:  variantUnusedColumn,
		Doubtful: true,
		Source:   factBulkLoad,
		Message:  i.target.Name + " has an unused column on the target. BULKLOAD can then put each later value one column off.",
		Fix:      pipeline.Tell("run DROP UNUSED COLUMNS on the target's %s before the load, or load without BULKLOAD", i.target.Name),
	}}
}

// roundedNumerics finds the columns to which the ODBC driver for PostgreSQL gives a scale of its own.
func (i inspection) roundedNumerics() []pipeline.Problem {
	const driversScale = 6
	d := i.deployment
	if d.targetFamily() != schema.Postgres {
		return nil
	}
	var problems []pipeline.Problem
	for _, column := range i.target.Columns {
		source := i.sourceOf(column.Name)
		if column.Type != "numeric" || source == nil {
			continue
		}
		sent := d.source.DomainOf(source)
		if sent.Family != value.Number || sent.Integer || strings.Contains(source.Type, "(") && sent.Scale <= driversScale {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.LosesValues,
			Variant:  variantDriversScale,
			Doubtful: true,
			Column:   source.Name,
			Source:   source.Type,
			Target:   column.Type,
			Message:  column.Name + " is a numeric with no scale, which GoldenGate's ODBC driver rounds to six decimals by default.",
			Fix:      pipeline.Tell("give %s a precision and a scale, or raise UnboundedNumericScale in odbc.ini", column.Name),
		})
	}
	return problems
}

// keyColumns returns the configured key, or else the first that a table has.
func keyColumns(t *schema.Table, configured []string) []string {
	if keys := uniqueColumnLists(t); len(configured) == 0 && len(keys) > 0 {
		return keys[0]
	}
	return configured
}

// uniqueColumnLists has the primary key first, and leaves out the keys on expressions.
func uniqueColumnLists(t *schema.Table) [][]string {
	var keys [][]string
	for _, k := range t.Constraints {
		switch {
		case k.Disabled:
		case k.Kind == schema.PrimaryKey:
			keys = slices.Insert(keys, 0, k.Columns)
		case k.Kind == schema.Unique:
			keys = append(keys, k.Columns)
		}
	}
	for _, index := range t.Indexes {
		if columns := catalog.PlainColumns(index.Parts); index.Unique && columns != nil {
			keys = append(keys, columns)
		}
	}
	return keys
}
