package goldengate

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// handle says what GoldenGate does by itself with a change on the source.
func (d *deployment) handle(event pipeline.Event) pipeline.Verdict {
	table := event.Table.ID()
	carried, whyNot := d.carriesDDL(classifyDDL(table, event.Statement))
	if carried {
		return pipeline.Verdict{
			Handling:    pipeline.Carried,
			Verbatim:    true,
			Reevaluates: true,
			Why:         "DDL replication is on, and Replicat runs the statement",
		}
	}
	if _, isTruncate := event.Op.(change.Truncate); isTruncate && d.carriesTruncates(table) {
		return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "GETTRUNCATES is set on both sides"}
	}

	if event.Shadow != "" && d.reachesTarget(&schema.Table{Schema: table.Schema, Name: event.Shadow}) {
		shadowTables := d.folding.quoteTable(schema.Name{Schema: table.Schema, Name: "_*"})
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      "a wildcard captures the rows that are copied into " + event.Shadow + ", which the target lacks (OGG-00199)",
			Cure:     "add TABLEEXCLUDE " + shadowTables + " to the Extract, and restart it",
		}
	}

	verdict := pipeline.Ignore(whyNot)
	if event.Kind.Reshapes() {
		d.addDrain(&verdict, event.Table)
		verdict.StaleOnSource = d.keepersOfSource(table)
		verdict.StaleOnTarget = d.keepersOfTarget(table)
	}
	return verdict
}

// carriesDDL follows a statement through the processes.
func (d *deployment) carriesDDL(ddl ddlStatement) (carried bool, whyNot string) {
	extractHasDDL := slices.ContainsFunc(d.processes[pipeline.Captures], func(p *process) bool { return p.ddl != nil })
	isOn := !d.settings.ddlOff && (d.settings.ddlOn || extractHasDDL)
	if !isOn {
		return false, "DDL replication is off"
	}

	for _, role := range roles {
		if d.hasRole(role) && !d.rolePassesDDL(role, ddl) {
			return false, "the DDL parameter of " + d.processes[role][0].title() + " filters it out"
		}
	}
	if d.target.Dialect != nil && d.source.Family != d.target.Family {
		return false, "GoldenGate replicates DDL only between databases of one kind"
	}
	return true, ""
}

// rolePassesDDL reports whether some process of a role lets a statement through.
func (d *deployment) rolePassesDDL(role pipeline.Role, ddl ddlStatement) bool {
	selections := d.selections(role, ddl.table, nil)
	return slices.ContainsFunc(d.processes[role], func(p *process) bool {
		// Only an Extract needs the parameter.
		if p.ddl == nil {
			return role != pipeline.Captures || d.settings.ddlOn
		}
		if slices.ContainsFunc(selections, func(selected selection) bool { return selected.process == p }) {
			return p.ddl.passes(ddl, mappedScope)
		}
		return p.ddl.passes(ddl, unmappedScope)
	})
}

// carriesTruncates reports whether GETTRUNCATES holds for a table at both ends.
func (d *deployment) carriesTruncates(table schema.Name) bool {
	getsTruncates := func(role pipeline.Role) bool {
		selections := d.selections(role, table, nil)
		return len(selections) > 0 && selections[0].statement.options.getTruncates
	}
	return d.settings.getTruncates || getsTruncates(pipeline.Captures) && getsTruncates(pipeline.Applies)
}

// reachesTarget reports whether the parameter files are known to let a table through.
func (d *deployment) reachesTarget(table *schema.Table) bool {
	route := d.route(table)
	return len(route.Stages) > 0 && !isBlocked(route)
}

// addDrain asks for a drain before a table's layout changes, unless the trail describes each record as it was written.
func (d *deployment) addDrain(verdict *pipeline.Verdict, table *schema.Table) {
	deliveries := d.route(table).Deliveries
	if len(deliveries) == 0 {
		return
	}

	binding := deliveries[0].Binding
	usesSourceDefs := slices.ContainsFunc(d.processes[pipeline.Applies], func(replicat *process) bool {
		return d.mayUseSourceDefs(replicat, table.ID())
	})
	if binding != pipeline.ByName || usesSourceDefs {
		verdict.Drain = "records that are still in the redo or a trail are read with the wrong column layout (OGG-01161, OGG-01163)"
		verdict.DrainDoubtful = binding == pipeline.BindingUnknown
	}
}
