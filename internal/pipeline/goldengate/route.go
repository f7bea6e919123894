package goldengate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// router follows one source table through the processes.
type router struct {
	deployment *deployment
	table      *schema.Table
	route      pipeline.Route

	// name is the table's name in the trail so far, and format the oldest trail format on its way.
	name   schema.Name
	format release
	// senders are the selections of the first role that has any.
	senders []selection
	// writers are those of the last role before the Replicats.
	writers []selection
}

// route gives a table's way through the parameter files.
func (d *deployment) route(table *schema.Table) pipeline.Route {
	r := &router{
		deployment: d,
		table:      table,
		route:      pipeline.Route{KeySetting: "KEYCOLS"},
		name:       table.ID(),
		format:     d.settings.format,
	}
	for _, role := range roles {
		if !d.hasRole(role) {
			continue
		}

		selections := r.selections(role)
		switch {
		case len(selections) > 0:
			r.pass(role, selections)
		case role == pipeline.Relays && slices.ContainsFunc(r.senders, selection.bypassesPumps):
			// It needs no pump.
		case d.isCopy(table.ID()):
			return pipeline.Route{Excluded: true, IsCopy: true}
		case r.isExcludedBy(role):
			return pipeline.Route{Excluded: true}
		default:
			r.route.Stages = append(r.route.Stages, d.blockedStage(role, r.name))
		}
	}

	if len(r.route.Deliveries) == 0 {
		r.deliverByDefault()
	}
	r.route.InsertsOnly = !slices.ContainsFunc(r.route.Deliveries, func(delivery pipeline.Delivery) bool { return !delivery.Appends })
	r.checkSupportMode()
	return r.route
}

// selections leaves out the MAPs of a Replicat that is shown to read a trail without the table.
func (r *router) selections(role pipeline.Role) []selection {
	d := r.deployment
	return slices.DeleteFunc(d.selections(role, r.name, r.senders), func(selected selection) bool {
		return role == pipeline.Applies && d.readsOtherTrail(selected.process, r.writers)
	})
}

// checkSpelling finds a name that matches its table only if case is ignored.
func (r *router) checkSpelling(selected selection) {
	written := selected.statement.source
	isFolded := r.deployment.folding == foldsToUpper && !written.table.quoted && !written.isWildcard()
	if !isFolded || r.name.Name == strings.ToUpper(r.name.Name) {
		return
	}
	r.report(pipeline.Problem{
		Kind:     pipeline.NamesNothing,
		Variant:  variantUnquoted,
		Doubtful: true,
		Stops:    true,
		Object:   selected.process.title(),
		Source:   factUnquoted,
		Location: selected.statement.at,
		Message: fmt.Sprintf("%s names %s without quotes, which means upper case, and so not this table.",
			selected.process.title(), r.name.Name),
		Fix: pipeline.Tell("write %s at %s", r.deployment.folding.quoteTable(r.name), selected.statement.at),
	})
}

// isExcludedBy reports whether a role leaves the table out on purpose.
// A pump's exclusion does not excuse an Extract that lacks the table, but a Replicat's does.
func (r *router) isExcludedBy(role pipeline.Role) bool {
	if role != pipeline.Applies && isBlocked(r.route) {
		return false
	}
	return r.deployment.excludes(role, r.name, r.senders)
}

// isBlocked reports whether some stage of a route does not pass its table.
func isBlocked(route pipeline.Route) bool {
	return slices.ContainsFunc(route.Stages, func(stage pipeline.Stage) bool { return !stage.Passes })
}

// pass takes the table through the statements of one role that select it.
func (r *router) pass(role pipeline.Role, selections []selection) {
	first := selections[0]
	r.route.Location = cmp.Or(r.route.Location, first.statement.at)
	r.route.Stages = append(r.route.Stages, pipeline.Stage{
		Role:    role,
		Name:    first.process.title(),
		Passes:  true,
		Expects: !first.statement.source.isWildcard(),
	})

	r.checkSpelling(first)
	if role == pipeline.Applies {
		r.checkReplicats(selections)
	} else {
		r.checkShares(selections)
		r.writers = selections
		r.route.Filters = append(r.route.Filters, rowFilters(selections)...)
	}
	for i, selected := range selections {
		if role == pipeline.Applies {
			r.addFilter(selected.statement)
			r.deliver(selected)
			r.checkMappedTwice(selected, selections[:i])
		} else if i == 0 && !selected.process.switches.passThrough {
			r.addFilter(selected.statement)
			r.selectColumns(selected)
		}
		if i == 0 {
			r.checkPartitionRules(selected.process)
		}
		if r.deployment.settings.format == unknownRelease {
			r.format = olderRelease(r.format, selected.statement.trailFormat())
		}
	}
	if role == pipeline.Applies {
		r.filterDeliveries(selections)
	}

	if role != pipeline.Applies && first.statement.hasTarget() {
		r.name = first.statement.targetFor(r.name, r.deployment.folding)
	}
	if len(r.senders) == 0 {
		r.senders = selections
	}
}

// blockedStage is the stage of a role that does not select a table, with the line that it lacks.
func (d *deployment) blockedStage(role pipeline.Role, table schema.Name) pipeline.Stage {
	p := d.likeliestProcess(role, table)
	line := "TABLE " + d.capturedName(table) + ";"
	if role == pipeline.Applies {
		target := table
		if sibling := p.statementForSchema(table.Schema); sibling != nil {
			target.Schema = sibling.targetFor(table, d.folding).Schema
		}
		line = d.mapLine(table, target) + ";"
	}

	return pipeline.Stage{
		Role:     role,
		Name:     p.title(),
		Location: p.at,
		Fix: []pipeline.Step{{
			On:   pipeline.ByOperator,
			Run:  "add to " + p.at.File + ": " + line,
			Why:  "it takes effect when " + p.title() + " next starts",
			Undo: "remove the line",
		}},
	}
}

// addFilter notes the columns of FILTER and WHERE. They must be logged, unless they are fetched or tested for being there.
func (r *router) addFilter(s *statement) {
	for _, column := range resolveColumns(r.table, s.filterColumns) {
		senderFetches := slices.ContainsFunc(r.senders, func(sender selection) bool { return sender.statement.fetches(column) })
		isFetched := senderFetches || s.fetchBeforeFilter && s.fetches(column)
		if isFetched || containsFold(s.guardedColumns, column) {
			r.route.Names = append(r.route.Names, column)
		} else {
			r.route.Needs = append(r.route.Needs, column)
		}
		r.deployment.caveat("which rows FILTER and WHERE let through", "that depends on the values")
	}
}

// reportOpaque reports the clauses of a statement whose effect cannot be worked out.
func (r *router) reportOpaque(selected selection, clauses []string) {
	if len(clauses) == 0 {
		return
	}
	title := selected.process.title()
	listed := strings.Join(slices.Compact(slices.Clone(clauses)), " and ")
	r.report(pipeline.Problem{
		Kind:     pipeline.CannotEvaluate,
		Variant:  variantOpaqueClause,
		Doubtful: true,
		Object:   title,
		Source:   clauses[0],
		Location: selected.statement.at,
		Message: fmt.Sprintf("%s has %s in %s, which driftcheck cannot evaluate. Check by hand what it does to the rows.",
			r.table.Name, listed, title),
	})
}

func (r *router) report(problem pipeline.Problem) {
	r.route.Problems = append(r.route.Problems, problem)
}
