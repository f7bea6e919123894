package change

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// Subscribe creates, alters or drops a subscription. What is nil stays as it is.
type Subscribe struct {
	Name         string
	Create, Drop bool
	// To renames it.
	To string

	// Publications replaces its list, to which AddPublications are added and from which DropPublications are taken.
	Publications, AddPublications, DropPublications []string
	Owner, Slot                                     *string
	Binary, TwoPhase, RunAsOwner, LocalOnly         *bool
}

func (Subscribe) op() {}

func (op Subscribe) apply(e *Editor, _ schema.Name) error {
	all := slices.Clone(e.catalog.Subscriptions)
	at := slices.IndexFunc(all, func(subscription schema.Subscription) bool { return subscription.Name == op.Name })
	switch {
	case op.Create && at >= 0:
		return present("subscription", op.Name)
	case op.Create:
		all = append(all, op.applied(schema.Subscription{Name: op.Name, Slot: op.Name}))
	case at < 0:
		return nil // a schema's files often leave out the statement that made it, which holds a password
	case op.Drop:
		all = slices.Delete(all, at, at+1)
	default:
		all[at] = op.applied(all[at])
	}
	e.catalog.Subscriptions = all
	return nil
}

func (op Subscribe) applied(s schema.Subscription) schema.Subscription {
	s.Name = cmp.Or(op.To, s.Name)
	if op.Publications != nil {
		s.Publications = op.Publications
	}
	s.Publications = slices.DeleteFunc(slices.Concat(s.Publications, op.AddPublications), func(name string) bool {
		return slices.Contains(op.DropPublications, name)
	})
	setIfGiven(&s.Owner, op.Owner)
	setIfGiven(&s.Slot, op.Slot)
	setIfGiven(&s.Binary, op.Binary)
	setIfGiven(&s.TwoPhase, op.TwoPhase)
	setIfGiven(&s.RunAsOwner, op.RunAsOwner)
	setIfGiven(&s.LocalOnly, op.LocalOnly)
	return s
}
