package datasail

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

func (t *task) handle(e pipeline.Event) pipeline.Verdict {
	verdict := t.byPolicy(e)
	if verdict.Handling == pipeline.Carried {
		verdict = t.byTarget(e, verdict)
	}
	if e.Shadow != "" {
		verdict.Doubt = "DataSail follows a table swap only for the workflows that it was adapted to; rehearse this one, with " + e.Shadow + " in the task's selection"
	}
	return verdict
}

func (t *task) byPolicy(e pipeline.Event) pipeline.Verdict {
	key, hasPolicy := policyKeys[e.Kind]
	policy := fmt.Sprintf("the policy for %s is %s", key, t.policies[e.Kind]) + dialect.When(t.Settings[key] == "", ", by default")
	switch {
	case !hasPolicy:
		return pipeline.Ignore("DataSail never carries " + string(e.Kind) +
			dialect.When(e.Kind == pipeline.Index || e.Kind == pipeline.AddPartition || e.Kind == pipeline.Other, ", and syntax that it does not know can interrupt the sync"))
	case t.policies[e.Kind] == "fail":
		return pipeline.Verdict{Handling: pipeline.Breaks, Why: policy + ", so the task fails", Cure: "set the task's policy for " + key + " to ignore, until this change is done"}
	case t.link.target == "":
		return pipeline.Ignore("DataSail carries no schema change from " + t.pair() + " in " + t.mode + " sync")
	case t.link.supports(e.Kind) == no:
		return pipeline.Ignore(t.mode + " sync from " + t.pair() + " does not support " + string(e.Kind))
	case t.policies[e.Kind] != "apply":
		return pipeline.Ignore(policy)
	}
	return pipeline.Verdict{Handling: pipeline.Carried, Why: policy, Nullable: true, NoBackfill: true, Last: t.to != starRocks}
}

// byTarget applies the limits that hold for a change which the policy lets through.
func (t *task) byTarget(e pipeline.Event, verdict pipeline.Verdict) pipeline.Verdict {
	switch op := e.Op.(type) {
	case change.CreateTable:
		if e.Target != nil {
			return pipeline.Ignore("the target has such a table already, and DataSail does not repair its differences")
		}
	case change.AddColumn:
		last := e.Table.Columns[len(e.Table.Columns)-1].Name
		switch {
		case op.Column.Generated != "":
			return pipeline.Ignore("DataSail does not carry generated columns")
		case t.fixedColumns:
			return pipeline.Ignore("the task has a fixed column list")
		case t.to == paimon && (op.Position.First || op.Position.After != "" && op.Position.After != last):
			return pipeline.Verdict{Handling: pipeline.Breaks, Why: "into Paimon a column can only be added last, and any other position fails the task",
				Cure: "take FIRST or AFTER out of the statement"}
		}
	case change.AlterColumn:
		from := t.Source.Domain(t.Source.Catalog, e.Table.Column(op.Name))
		to := t.Source.Domain(t.Source.Catalog, new(op.Applied(*e.Table.Column(op.Name))))
		if verdict.Skips = t.to == iceberg; from.Family != to.Family || from.Zone != to.Zone || from.Fraction != to.Fraction || !value.Holds(from, to) {
			verdict.Doubt = "this is no plain widening, and DataSail counts it as high risk: it can truncate values or fail the task"
		}
	}
	return verdict
}

func (t *task) procedure(touched []pipeline.Touched) (p pipeline.Procedure) {
	p.CatchUp = []pipeline.Step{{On: pipeline.ByOperator, Run: "wait until the task has caught up", Why: "rows in the old shape may still be on their way",
		Verify: "the task is running, and its position is past the time of the change"}}
	for _, table := range touched {
		switch {
		case table.Before == nil:
			p.Adjust = append(p.Adjust, pipeline.Step{On: pipeline.ByOperator, Run: "make sure that the task selects " + table.After.ID().String(),
				Why: "a new table is synced only if it matches the selection and discovery rules", Verify: "the task lists it", Undo: "take it out of the selection"})
		case table.Reshaped && t.fixedColumns:
			p.Adjust = append(p.Adjust, pipeline.Step{On: pipeline.ByOperator, Run: "update the task's column list, mappings, expressions and filters for " + table.Before.Name,
				Why: "a fixed column list does not follow DDL", Verify: "the list has the table's present columns", Undo: "put the old list back"})
		}
	}
	return p
}
