package postgreslogical

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// subscribedPublications returns those of the source's publications that some subscriptions take.
func subscribedPublications(all []schema.Publication, found ...*schema.Subscription) []schema.Publication {
	return slices.DeleteFunc(slices.Clone(all), func(definition schema.Publication) bool {
		return !slices.ContainsFunc(found, func(one *schema.Subscription) bool {
			return slices.Contains(one.Publications, definition.Name)
		})
	})
}

func (s *subscription) takeBinaryOption(publications []schema.Publication) {
	inBinary := slices.DeleteFunc(slices.Clone(s.found), func(found *schema.Subscription) bool { return !found.Binary })
	s.binary = len(inBinary) == len(s.found)
	if s.binary {
		return
	}
	s.binaryColumns = map[*schema.Column]bool{}
	for _, definition := range subscribedPublications(publications, inBinary...) {
		taken := newPublication(definition)
		for _, table := range s.source.Catalog.Tables {
			if !taken.covers(table) {
				continue
			}
			for i := range table.Columns {
				s.binaryColumns[&table.Columns[i]] = true
			}
		}
	}
}

// absentPublications reports those that a subscription names and the source lacks. A DDL file that has none may leave them out.
func (s *subscription) absentPublications(found *schema.Subscription) []pipeline.Problem {
	source := s.source.Catalog
	if len(source.Publications) == 0 && source.Server == nil {
		return nil
	}
	var problems []pipeline.Problem
	for _, name := range found.Publications {
		if slices.ContainsFunc(source.Publications, func(definition schema.Publication) bool { return definition.Name == name }) {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.NamesNothing,
			Variant: "publication-absent",
			// From release 18 on, the source passes over it with a warning in its log.
			Stops:   !serverstate.ReleaseOf(source.Version).From(18),
			Object:  publicationObject(name),
			Source:  factAbsent,
			Message: fmt.Sprintf("Subscription %s takes publication %s, which the source does not have.", found.Name, name),
			Fix:     pipeline.Tell("create publication %s on the source, or take it out of subscription %s", name, found.Name),
		})
	}
	return problems
}

func (s *subscription) harmfulOptions(in pipeline.Input, found *schema.Subscription) []pipeline.Problem {
	var problems []pipeline.Problem
	alter := "ALTER SUBSCRIPTION " + s.source.Quote(found.Name)

	// Two servers that subscribe to each other need the option, to keep rows from going round.
	isTwoWay := len(in.Target.Catalog.Publications) > 0 && len(serverstate.SubscriptionsTo(in.Target.Catalog, s.source.Catalog)) > 0
	if found.LocalOnly && len(s.source.Catalog.Subscriptions) > 0 && !isTwoWay {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  "origin-none",
			Doubtful: true,
			Object:   subscriptionObject(found),
			Target:   "origin = none",
			Message: fmt.Sprintf("Subscription %s has origin = none, and the source is itself a subscriber. "+
				"The rows that are replicated into the source never arrive.", found.Name),
			Fix: pipeline.Offer(pipeline.OnTarget, "the rows that were passed over do not come again", alter+" SET (origin = any)"),
		})
	}

	target := serverstate.Postgres(in.Target.Catalog)
	if found.TwoPhase && target != nil && target.MaxPreparedTransactions == 0 {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "two-phase",
			Doubtful: true,
			Stops:    true,
			Object:   "max_prepared_transactions",
			Target:   "0",
			Message: fmt.Sprintf("Subscription %s has two_phase = on, and max_prepared_transactions is 0 on the target. "+
				"The first PREPARE TRANSACTION stops it.", found.Name),
			Fix: pipeline.Offer(pipeline.OnTarget, "takes effect when the server restarts",
				"ALTER SYSTEM SET max_prepared_transactions = 100"),
		})
	}

	if found.State != nil && found.State.SkipLSN != "" {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HidesErrors,
			Variant:  "skip",
			Doubtful: true,
			Object:   subscriptionObject(found),
			Target:   "SKIP",
			Message:  fmt.Sprintf("Subscription %s is told to skip the whole transaction at %s.", found.Name, found.State.SkipLSN),
			Fix:      pipeline.Offer(pipeline.OnTarget, "", alter+" SKIP (lsn = NONE)"),
		})
	}
	return problems
}
