package goldengate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// deliver adds the delivery of a MAP.
func (r *router) deliver(selected selection) {
	d := r.deployment
	s := selected.statement
	delivery := pipeline.Delivery{
		Target:      s.targetFor(r.name, d.folding),
		Binding:     d.binding(selected.process, r.format),
		Key:         s.keyColumns,
		OnlyListed:  s.onlyMapped,
		Appends:     s.options.operations.appendsAll(),
		HidesErrors: s.options.errors.discardsAll,
		HiddenCodes: s.options.errors.discardedCodes,
		Location:    s.at,
	}
	// Of two MAPs into one table the first counts; those that split the rows by a filter are one delivery.
	if slices.ContainsFunc(r.route.Deliveries, func(known pipeline.Delivery) bool { return known.Target == delivery.Target }) {
		return
	}

	if s.options.errors.handleCollisions || d.settings.handleCollisions {
		delivery.HidesDuplicates = factHandleCollisions
	}
	for _, written := range s.columnMaps {
		delivery.Columns = append(delivery.Columns, r.mapColumn(selected, written))
	}
	if target := d.targetTable(delivery.Target); target != nil {
		if matches := s.options.columnMatches; len(matches) > 0 {
			delivery.Rename = func(column string) string { return matchColumn(matches, target, column) }
		}
		r.checkUnlistedColumns(target, delivery.Columns)
	}

	delivery.Inspect = func(target *schema.Table) []pipeline.Problem {
		return inspection{router: r, selection: selected, columnMaps: delivery.Columns, target: target}.problems()
	}
	if s.resolvesConflicts {
		d.caveat("which row wins a conflict", "that depends on the values")
	}
	r.reportOpaque(selected, s.opaqueClauses)
	r.checkSourceDefs(selected.process)
	r.route.Deliveries = append(r.route.Deliveries, delivery)
}

// deliverByDefault adds the delivery of a table that no MAP selects, into the table of the same name.
func (r *router) deliverByDefault() {
	d := r.deployment
	delivery := pipeline.Delivery{Binding: d.binding(nil, r.format)}
	if d.settings.handleCollisions {
		delivery.HidesDuplicates = factHandleCollisions
	}
	r.route.Deliveries = []pipeline.Delivery{delivery}

	if !d.hasRole(pipeline.Applies) {
		r.checkAnyDefinitions()
	}
}

// mapColumn resolves one item of COLMAP against the source table.
func (r *router) mapColumn(selected selection, written pipeline.ColumnMap) pipeline.ColumnMap {
	resolved := pipeline.ColumnMap{
		Target: written.Target,
		Source: unquote(written.Source),
		Uses:   resolveColumns(r.table, written.Uses),
	}
	hasOldQuotes := r.deployment.settings.oldQuotes || r.format.isBefore(firstWithANSIQuotes)
	if hasOldQuotes && mayBeOldString(r.table, written.Source) {
		resolved.Source = ""
	}
	r.route.Names = append(r.route.Names, resolved.Uses...)

	if len(resolved.Uses) > 0 {
		used := strings.Join(resolved.Uses, factSeparator)
		r.report(pipeline.Problem{
			Kind:     pipeline.CannotEvaluate,
			Variant:  variantComputedColumn,
			Doubtful: true,
			Column:   resolved.Target,
			Object:   selected.process.title(),
			Source:   used,
			Location: selected.statement.at,
			Message:  fmt.Sprintf("%s is computed by COLMAP from %s. driftcheck cannot tell whether the result fits.", resolved.Target, used),
		})
	} else if resolved.Source == "" {
		r.deployment.caveat("the values that COLMAP fills in by itself", "they are not in the source")
	}
	return resolved
}

// checkUnlistedColumns finds the columns that both sides have and COLS does not list, as after ADD COLUMN.
func (r *router) checkUnlistedColumns(target *schema.Table, columnMaps []pipeline.ColumnMap) {
	if r.route.Omits == nil {
		return
	}
	for i := range r.table.Columns {
		name := r.table.Columns[i].Name
		// Names has the columns of COLSEXCEPT, which are left out on purpose.
		isUnlisted := r.route.Omits(name) && !containsFold(r.route.Names, name)
		if !isUnlisted || r.table.Columns[i].Generated != "" || !staysNull(target, columnMaps, name) {
			continue
		}
		r.report(pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantUnlistedColumn,
			Doubtful: true,
			Column:   name,
			Object:   objectColumnList,
			Source:   factNotListed,
			Location: r.route.Location,
			Message:  name + " is on both sides, but COLS does not list it, so its values never arrive.",
			Fix:      pipeline.Tell("add %s to COLS at %s", name, r.route.Location),
		})
	}
}

// staysNull reports whether the target has a nullable column of this name that COLMAP does not fill.
func staysNull(target *schema.Table, columnMaps []pipeline.ColumnMap, name string) bool {
	isNullable := slices.ContainsFunc(target.Columns, func(column schema.Column) bool {
		return !column.NotNull && strings.EqualFold(column.Name, name)
	})
	isFilled := slices.ContainsFunc(columnMaps, func(m pipeline.ColumnMap) bool { return strings.EqualFold(m.Target, name) })
	return isNullable && !isFilled
}

// checkMappedTwice finds a MAP that an earlier one into the same table overrides.
func (r *router) checkMappedTwice(selected selection, earlier []selection) {
	if selected.statement.source.isWildcard() || selected.process.switches.allowDuplicateMap {
		return
	}
	targetOf := func(s selection) schema.Name { return s.statement.targetFor(r.name, r.deployment.folding) }
	first := slices.IndexFunc(earlier, func(other selection) bool {
		return other.process == selected.process && !other.statement.hasFilter && targetOf(other) == targetOf(selected)
	})
	if first < 0 {
		return
	}

	title := selected.process.title()
	r.report(pipeline.Problem{
		Kind:     pipeline.CannotEvaluate,
		Variant:  variantMappedTwice,
		Doubtful: true,
		Object:   title,
		Source:   factMappedTwice,
		Location: selected.statement.at,
		Message: fmt.Sprintf("%s is mapped twice into one table by %s, which then abends or follows only the MAP at %s.",
			r.table.Name, title, earlier[first].statement.at),
		Fix: pipeline.Tell("keep one of the two MAP statements"),
	})
}

// nameKey gives the MAP that makes some columns a table's key.
func (d *deployment) nameKey(source, target schema.Name, columns []string) []pipeline.Step {
	return []pipeline.Step{{
		On: pipeline.ByOperator,
		Run: fmt.Sprintf("if the target is to stay without that key, put in Replicat's file: %s, KEYCOLS (%s);",
			d.mapLine(source, target), d.folding.quoteColumns(columns)),
		Why: "only if these columns are unique, and with the same KEYCOLS on Extract's TABLE",
	}}
}
