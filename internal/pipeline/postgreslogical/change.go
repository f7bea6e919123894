package postgreslogical

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func (s *subscription) handle(event pipeline.Event) pipeline.Verdict {
	listed := s.listing(event.Table)
	if dropped, isDrop := event.Op.(change.DropColumn); isDrop && listed.dependsOn(dropped.Name) {
		return pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      "the source refuses to drop a column that publication " + listed.publication + " names",
			Cure: fmt.Sprintf("with ALTER PUBLICATION %s SET TABLE, take %s out of its column list and row filter",
				listed.publication, dropped.Name),
		}
	}
	if event.Kind == pipeline.Truncate && listed.sends("truncate") {
		return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "the publication sends truncates"}
	}
	return pipeline.Ignore("logical replication carries no DDL")
}

func (l listing) dependsOn(column string) bool {
	return slices.Contains(l.columns, column) || catalog.Mentions(l.rowFilter, column)
}

func (s *subscription) procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := pipeline.Procedure{
		CatchUp: pipeline.WaitFor("wait until the subscription has caught up",
			"on the source, confirmed_flush_lsn in pg_replication_slots has passed what pg_current_wal_lsn() gave at the start of this step"),
	}

	for _, table := range touched {
		if table.After == nil {
			continue
		}
		listed := s.listing(table.After)
		if table.Before == nil && !listed.published {
			procedure.Adjust = append(procedure.Adjust, s.publish(table.After))
		}
		if sendsUnderNewName(table, listed) {
			procedure.Loads = true
		}
	}

	if procedure.Loads {
		procedure.Adjust = append(procedure.Adjust, s.refresh())
	}
	return procedure
}

// sendsUnderNewName reports whether rows will come under a name that the subscription does not know yet.
func sendsUnderNewName(table pipeline.Touched, listed listing) bool {
	if table.Before == nil || table.Before.ID() != table.After.ID() {
		return true
	}
	return !listed.viaRoot && len(leavesOf(table.After)) > len(leavesOf(table.Before))
}

func (s *subscription) refresh() pipeline.Step {
	name := "<subscription>"
	if s.name != "" {
		name = s.source.Quote(s.name)
	}
	return pipeline.Step{
		On:         pipeline.OnTarget,
		Run:        "ALTER SUBSCRIPTION " + name + " REFRESH PUBLICATION",
		Incomplete: s.name == "",
		Why:        "a subscription learns of a new table or partition only then, and copies its rows",
		Verify:     "srsubstate in pg_subscription_rel is r for every table",
	}
}
