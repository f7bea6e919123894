package postgreslogical

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// Fingerprints hash these texts, so they are frozen.
const (
	factDisabled      = "disabled"
	factNotRunning    = "not running"
	factNotSubscribed = "not subscribed"
	factCopying       = "copying"
)

func subscriptionObject(found *schema.Subscription) string { return "subscription " + found.Name }

// findSubscriptions returns the target's subscription that the settings name, or else those that carry the source's tables.
func findSubscriptions(in pipeline.Input, publications []schema.Publication) []*schema.Subscription {
	target := in.Target.Catalog
	if target == nil {
		return nil
	}
	if name := in.Settings["subscription"]; name != "" {
		at := slices.IndexFunc(target.Subscriptions, func(subscription schema.Subscription) bool { return subscription.Name == name })
		if at < 0 {
			return nil
		}
		return []*schema.Subscription{&target.Subscriptions[at]}
	}

	// One that carries only other schemas' tables is another pipeline.
	all := serverstate.SubscriptionsTo(in.Source.Catalog, target)
	carrying := slices.DeleteFunc(slices.Clone(all), func(found *schema.Subscription) bool {
		return !slices.ContainsFunc(subscribedPublications(publications, found), func(definition schema.Publication) bool {
			return slices.ContainsFunc(in.Source.Catalog.Tables, newPublication(definition).covers)
		})
	})
	if len(carrying) == 0 {
		return all
	}
	return carrying
}

// attach says how the subscriptions that were found use the two servers.
func (s *subscription) attach(in pipeline.Input) pipeline.Attachment {
	attachment := pipeline.Attachment{IsNative: true, WillCopy: s.willCopy, IsStreaming: len(s.found) > 0}
	// From release 16 on, that is the default. A file does not tell its release.
	attachment.ActsAsTableOwner = in.Target.Catalog != nil && !serverstate.ReleaseOf(in.Target.Catalog.Version).Before(16)
	for _, found := range s.found {
		attachment.ApplyUser = cmp.Or(attachment.ApplyUser, found.Owner)
		attachment.ActsAsTableOwner = attachment.ActsAsTableOwner && !found.RunAsOwner
		attachment.IsStreaming = attachment.IsStreaming && found.State != nil && found.State.Running
		if found.Slot != "" {
			attachment.Slots = append(attachment.Slots, found.Slot)
		}
		if slot := s.slotOf(found); slot != nil {
			attachment.CaptureUser = cmp.Or(attachment.CaptureUser, slot.Login)
		}
	}
	return attachment
}

// slotOf returns nil unless the source's server was read, and has the slot.
func (s *subscription) slotOf(found *schema.Subscription) *schema.Slot {
	server := serverstate.Postgres(s.source.Catalog)
	if server == nil {
		return nil
	}
	return serverstate.SlotOf(server, found.Slot)
}

// judgeState adds what the target's subscriptions show.
func (s *subscription) judgeState(in pipeline.Input, built *pipeline.Pipeline) {
	for _, found := range s.found {
		built.Problems = slices.Concat(built.Problems, s.absentPublications(found), s.harmfulOptions(in, found))
	}
	if serverstate.Postgres(in.Target.Catalog) == nil {
		return
	}

	built.KnowsState = true
	if refusal := serverstate.RefusalOf(in.Target.Catalog.Server, serverstate.Subscriptions); refusal != nil {
		built.Caveats = append(built.Caveats, schema.Caveat{What: "the pipeline's state", Why: serverstate.WhyRefused(refusal)})
		return
	}
	if len(s.found) == 0 {
		built.Problems = append(built.Problems, notSubscribed(in))
		return
	}
	if serverstate.Postgres(s.source.Catalog) == nil {
		built.Caveats = append(built.Caveats, schema.Caveat{What: "slots and lag", Why: "the source's server was not read"})
	}
	for _, found := range s.found {
		if found.State != nil {
			lag := s.lagOf(found)
			built.Problems = append(built.Problems, s.stateProblems(in, found, lag)...)
			built.Processes = append(built.Processes, pipeline.Process{
				Name:       found.Name,
				Kind:       "subscription",
				Running:    found.State.Running,
				LagSeconds: lag.Seconds,
				LagBytes:   lag.Bytes,
			})
		}
	}
}

func notSubscribed(in pipeline.Input) pipeline.Problem {
	var names []string
	for _, other := range in.Target.Catalog.Subscriptions {
		names = append(names, other.Name)
	}
	message := "The target has no subscription, so nothing arrives. The tables were judged as for a new one."
	switch wanted := in.Settings["subscription"]; {
	case len(names) == 0:
	case wanted != "":
		message = fmt.Sprintf("The target has no subscription %s; it has %s.", wanted, strings.Join(names, ", "))
	default:
		message = fmt.Sprintf("No subscription of the target (%s) has its slot on this source, so nothing arrives from it.",
			strings.Join(names, ", "))
	}
	return pipeline.NotFed(len(names) > 0, in.Wishes, message, "create the subscription on the target, or name the right source")
}

// lagOf takes the longer of what the source has measured and the worker's silence, since one that waits for
// a lock reports nothing.
func (s *subscription) lagOf(found *schema.Subscription) pipeline.Lag {
	lag := pipeline.Lag{Object: subscriptionObject(found)}
	slot := s.slotOf(found)
	if slot == nil || slot.LagBytes == nil {
		return lag
	}
	lag.Bytes = slot.LagBytes
	lag.MuchLog = serverstate.Postgres(s.source.Catalog).MaxWALSizeBytes
	switch silence := found.State.SilentSeconds; {
	case *slot.LagBytes == 0:
		lag.Seconds = new(int64(0))
	case slot.LagSeconds != nil && (silence == nil || *silence < *slot.LagSeconds):
		lag.Seconds = slot.LagSeconds
	case silence != nil && *silence > 0:
		lag.Seconds = silence
	}
	return lag
}

func (s *subscription) stateProblems(in pipeline.Input, found *schema.Subscription, lag pipeline.Lag) []pipeline.Problem {
	state := found.State
	source := serverstate.Postgres(s.source.Catalog)
	slot := s.slotOf(found)
	down := pipeline.Problem{Kind: pipeline.IsDown, Stops: true, Object: subscriptionObject(found), Target: factNotRunning}
	switch {
	case source != nil && !source.InRecovery && slot == nil:
		return []pipeline.Problem{slotIsGone(found)}
	case slot != nil && slot.WALStatus == "lost":
		return nil // the check of the source's slots tells that
	case !state.Enabled:
		down.Variant = "disabled"
		down.Target = factDisabled
		down.Message = fmt.Sprintf("Subscription %s is disabled, so nothing arrives.%s", found.Name, errorsOf(state))
		down.Fix = pipeline.Offer(pipeline.OnTarget, "first find out why it was disabled; the target's log has any error",
			"ALTER SUBSCRIPTION "+s.source.Quote(found.Name)+" ENABLE")
	case !state.Running || state.SilentSeconds == nil && slot != nil && !slot.Active:
		down.Variant = "failing"
		down.Message = fmt.Sprintf("Subscription %s is enabled, but no worker of it stays up and connected, so nothing arrives.%s",
			found.Name, errorsOf(state))
		down.Fix = pipeline.Tell("find the error of subscription %s in the target's log, and mend its cause; it then goes on by itself",
			found.Name)
	default:
		return lag.Judge(in.Wishes)
	}
	return []pipeline.Problem{down}
}

func errorsOf(state *schema.SubscriptionState) string {
	if state.ApplyErrors == 0 {
		return ""
	}
	return fmt.Sprintf(" Its count of errors stands at %d.", state.ApplyErrors)
}

func slotIsGone(found *schema.Subscription) pipeline.Problem {
	message := fmt.Sprintf("Subscription %s reads slot %s, which the source does not have.", found.Name, found.Slot)
	if found.Slot == "" {
		message = fmt.Sprintf("Subscription %s has no slot.", found.Name)
	}
	return pipeline.Problem{
		Kind:    pipeline.LosesLog,
		Variant: "slot-absent",
		Stops:   true,
		Object:  subscriptionObject(found),
		Source:  "no slot",
		Message: message + " No change is kept for it, as after a failover.",
		Fix:     pipeline.Tell("drop subscription %s, empty its tables, and create it again so that they are copied", found.Name),
	}
}
