package datasail

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func (t *task) handle(event pipeline.Event) pipeline.Verdict {
	verdict := t.policyVerdict(event.Kind)
	if verdict.Handling == pipeline.Carried {
		verdict = t.applyLimits(event, verdict)
	}
	if event.Shadow != "" {
		verdict.Doubt = "DataSail follows a table swap only for the workflows that it was adapted to; " +
			"rehearse this one, with " + event.Shadow + " in the task's selection"
	}
	return verdict
}

func (t *task) policyVerdict(kind pipeline.ChangeKind) pipeline.Verdict {
	p, hasPolicy := t.policies[kind]
	switch {
	case !hasPolicy:
		return neverCarried(kind)
	case p.action == failPolicy:
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      p.clause() + ", so the task fails",
			Cure:     "set the task's policy for " + p.key + " to ignore, until this change is done",
		}
	case t.offer == nil:
		return pipeline.Ignore("DataSail carries no schema change from " + t.pair() + " in " + t.mode + " sync")
	case t.offer.changes.supportFor(kind) == no:
		return pipeline.Ignore(t.mode + " sync from " + t.pair() + " does not support " + string(kind))
	case p.action != applyPolicy:
		return pipeline.Ignore(p.clause())
	default:
		return pipeline.Verdict{
			Handling:   pipeline.Carried,
			Why:        p.clause(),
			Last:       t.targetName != starRocks,
			Nullable:   true,
			NoBackfill: true,
		}
	}
}

func (p policy) clause() string {
	clause := "the policy for " + p.key + " is " + p.action
	if p.isDefault {
		clause += ", by default"
	}
	return clause
}

func neverCarried(kind pipeline.ChangeKind) pipeline.Verdict {
	why := "DataSail never carries " + string(kind)
	if kind == pipeline.Index || kind == pipeline.AddPartition || kind == pipeline.DropPartition || kind == pipeline.Other {
		why += ", and syntax that it does not know can interrupt the sync"
	}
	return pipeline.Ignore(why)
}

// applyLimits amends the verdict on a change that the policy lets through.
func (t *task) applyLimits(event pipeline.Event, carried pipeline.Verdict) pipeline.Verdict {
	switch op := event.Op.(type) {
	case change.CreateTable:
		if event.Target != nil {
			return pipeline.Ignore("the target has such a table already, and DataSail does not repair its differences")
		}

	case change.AddColumn:
		switch {
		case op.Column.Generated != "":
			return pipeline.Ignore("DataSail does not carry generated columns, and one can interrupt the sync")
		case t.fixedColumns:
			return pipeline.Ignore("the task has a fixed column list")
		case t.targetName == paimon && !addsLast(op, event.Table):
			return pipeline.Verdict{
				Handling: pipeline.Breaks,
				Why:      "into Paimon a column can only be added last, and any other position fails the task",
				Cure:     "take FIRST or AFTER out of the statement",
			}
		}

	case change.AlterColumn:
		carried.Skips = t.targetName == iceberg
		if !t.onlyWidens(op, event.Table) {
			carried.Doubt = "this is no plain widening, and DataSail counts it as high risk: it can truncate values or fail the task"
		}
	}
	return carried
}

func addsLast(op change.AddColumn, table *schema.Table) bool {
	if op.Position.First {
		return false
	}
	return op.Position.After == "" || op.Position.After == table.Columns[len(table.Columns)-1].Name
}

func (t *task) onlyWidens(op change.AlterColumn, table *schema.Table) bool {
	before := table.Column(op.Name)
	after := op.Applied(*before)
	from := t.source.DomainOf(before)
	to := t.source.DomainOf(&after)

	sameKind := from.Family == to.Family && from.Zone == to.Zone && from.Fraction == to.Fraction
	return sameKind && value.Holds(from, to)
}

func (t *task) procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := pipeline.Procedure{
		CatchUp: pipeline.WaitFor("wait until the task has caught up",
			"the task is running, and its position is past the time of the change"),
	}

	for _, table := range touched {
		switch {
		case table.Before == nil:
			procedure.Adjust = append(procedure.Adjust, pipeline.Step{
				On:     pipeline.ByOperator,
				Run:    "make sure that the task selects " + table.After.ID().String(),
				Why:    "a new table is synced only if it matches the selection and discovery rules",
				Verify: "the task lists it",
				Undo:   "take it out of the selection",
			})
		case table.Reshaped && t.fixedColumns:
			procedure.Adjust = append(procedure.Adjust, pipeline.Step{
				On:     pipeline.ByOperator,
				Run:    "update the task's column list, mappings, expressions and filters for " + table.Before.Name,
				Why:    "a fixed column list does not follow DDL",
				Verify: "the list has the table's present columns",
				Undo:   "put the old list back",
			})
		}
	}
	return procedure
}
