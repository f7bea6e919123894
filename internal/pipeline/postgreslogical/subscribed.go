package postgreslogical

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// membership is how a running subscription has one of the target's tables.
type membership struct {
	subscription *schema.Subscription
	isReady      bool
}

// indexMembers returns nil unless the subscriptions were read from a running server.
func indexMembers(found []*schema.Subscription) map[schema.Name]membership {
	if len(found) == 0 || found[0].State == nil {
		return nil
	}
	members := map[schema.Name]membership{}
	for _, one := range found {
		if one.State == nil {
			continue
		}
		for _, name := range one.State.Ready {
			members[name] = membership{subscription: one, isReady: true}
		}
		for _, name := range one.State.Copying {
			members[name] = membership{subscription: one}
		}
	}
	return members
}

// sentAs gives the names under which a table's rows are sent.
func (s *subscription) sentAs(table *schema.Table, listed listing) []schema.Name {
	name := qualify(table.ID())
	if table.Partitioning == nil || listed.viaRoot && s.coversWhole(table) {
		return []schema.Name{name}
	}
	if s.coversWhole(table) {
		return leavesOf(table)
	}
	// Only some partitions are published, by their own names.
	return slices.DeleteFunc(leavesOf(table), func(leaf schema.Name) bool {
		return !slices.ContainsFunc(s.publications, func(p publication) bool { return p.lists(leaf) })
	})
}

func (s *subscription) coversWhole(table *schema.Table) bool {
	return slices.ContainsFunc(s.publications, func(p publication) bool { return p.coversWhole(table) })
}

func (s *subscription) willCopy(table *schema.Table) []schema.Name {
	return slices.DeleteFunc(s.sentAs(table, s.listing(table)), func(name schema.Name) bool { return s.members[name].isReady })
}

// unsubscribed reports a published table, or partitions of it, whose changes the running subscription passes over.
// One that the target lacks has another finding.
func (s *subscription) unsubscribed(table *schema.Table, listed listing) []pipeline.Problem {
	if s.members == nil {
		return nil
	}
	var absent, copying []schema.Name
	for _, name := range s.sentAs(table, listed) {
		member, isMember := s.members[name]
		switch {
		case s.targets[name] == nil:
		case !isMember:
			absent = append(absent, name)
		case !member.isReady:
			copying = append(copying, name)
		}
	}

	var problems []pipeline.Problem
	if len(absent) > 0 {
		found := s.takerOf(listed)
		problems = append(problems, pipeline.Problem{
			Kind:           pipeline.NeverApplied,
			Variant:        "not-refreshed",
			OfRunningState: true,
			Object:         subscriptionObject(found),
			Target:         factNotSubscribed,
			Message: fmt.Sprintf("%s is published, but subscription %s has not been refreshed since. "+
				"Its changes never arrive, and nothing reports that.", firstOf(absent), found.Name),
			Fix: []pipeline.Step{s.offerRefresh(found)},
		})
	}
	if len(copying) > 0 {
		problems = append(problems, s.unfinishedCopy(copying)...)
	}
	return problems
}

func (s *subscription) unfinishedCopy(copying []schema.Name) []pipeline.Problem {
	found := s.members[copying[0]].subscription
	if !found.State.Enabled {
		return nil // that is the cause
	}
	problem := pipeline.Problem{
		Kind:     pipeline.Lags,
		Variant:  "copying",
		Doubtful: !s.isCutover,
		Slows:    true,
		Object:   subscriptionObject(found),
		Target:   factCopying,
		Message:  fmt.Sprintf("Subscription %s has not finished its first copy of %s.", found.Name, firstOf(copying)),
		Fix:      pipeline.Tell("wait for the copy; if it does not end, the target's log says why"),
	}
	if found.State.SyncErrors > 0 {
		problem.Kind = pipeline.IsDown
		problem.Doubtful = false
		problem.Stops = true
		problem.Message += fmt.Sprintf(" Its count of failed copies stands at %d.", found.State.SyncErrors)
		problem.Fix = pipeline.Tell("find the error of the copy in the target's log, such as a row that is there already, and mend it")
	}
	return []pipeline.Problem{problem}
}

// takerOf returns the subscription that takes a table's publication, or else the first. There must be one.
func (s *subscription) takerOf(listed listing) *schema.Subscription {
	at := slices.IndexFunc(s.found, func(found *schema.Subscription) bool {
		return slices.Contains(found.Publications, listed.publication)
	})
	return s.found[max(at, 0)]
}

func (s *subscription) offerRefresh(found *schema.Subscription) pipeline.Step {
	const hazard = "copies the rows of each table that is new to it, so those must be empty on the target"
	return pipeline.Offer(pipeline.OnTarget, hazard, "ALTER SUBSCRIPTION "+s.source.Quote(found.Name)+" REFRESH PUBLICATION")[0]
}

// firstOf names the first of some tables, and counts the others.
func firstOf(names []schema.Name) string {
	if len(names) == 1 {
		return names[0].Name
	}
	return fmt.Sprintf("%s and %d more", names[0].Name, len(names)-1)
}
