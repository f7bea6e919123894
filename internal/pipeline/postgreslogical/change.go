package postgreslogical

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func (s *subscription) handle(event pipeline.Event) pipeline.Verdict {
	listed := s.listing(event.Table)
	if dropped, isDrop := event.Op.(change.DropColumn); isDrop && listed.dependsOn(dropped.Name) {
		verdict := pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      "the source refuses to drop a column that publication " + listed.publication + " names",
			Cure: fmt.Sprintf("with ALTER PUBLICATION %s SET TABLE, take %s out of its column list and row filter",
				listed.publication, dropped.Name),
		}
		if dropped.Cascade {
			verdict.Handling = pipeline.Ignored
			verdict.Unpublishes = true
			verdict.Why = "CASCADE takes the table out of publication " + listed.publication + ", which names the column"
		}
		return verdict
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

	var refreshed []string
	for _, table := range touched {
		if table.After == nil {
			continue
		}
		listed := s.listing(table.After)
		if table.Before == nil && !listed.published {
			procedure.Adjust = append(procedure.Adjust, s.publish(table.After))
		}
		if sendsUnderNewName(table, listed) {
			refreshed = append(refreshed, s.nameFor(listed))
		}
	}

	slices.Sort(refreshed)
	for _, name := range slices.Compact(refreshed) {
		procedure.Loads = true
		procedure.Adjust = append(procedure.Adjust, s.refresh(name))
	}
	return procedure
}

// nameFor names the subscription that takes a table, or will once that is published. It is "" if that is not known.
func (s *subscription) nameFor(listed listing) string {
	if len(s.found) == 0 {
		return s.name
	}
	listed.publication = cmp.Or(listed.publication, s.publications[0].definition.Name)
	return s.takerOf(listed).Name
}

// sendsUnderNewName reports whether rows will come under a name that the subscription does not know yet.
func sendsUnderNewName(table pipeline.Touched, listed listing) bool {
	if table.Before == nil || table.Before.ID() != table.After.ID() {
		return true
	}
	return !listed.viaRoot && len(leavesOf(table.After)) > len(leavesOf(table.Before))
}

func (s *subscription) refresh(name string) pipeline.Step {
	written := "<subscription>"
	if name != "" {
		written = s.source.Quote(name)
	}
	return pipeline.Step{
		On:         pipeline.OnTarget,
		Run:        "ALTER SUBSCRIPTION " + written + " REFRESH PUBLICATION",
		Incomplete: name == "",
		Why:        "a subscription learns of a new table or partition only then, and copies its rows",
		Verify:     "srsubstate in pg_subscription_rel is r for every table",
	}
}
