package serverstate

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// SlotOf returns the logical slot of a name in the server's own database, or nil.
func SlotOf(server *schema.PostgresServer, name string) *schema.Slot {
	at := slices.IndexFunc(server.Slots, func(slot schema.Slot) bool { return slot.Name == name && slot.Database == server.Database })
	if at < 0 {
		return nil
	}
	return &server.Slots[at]
}

// SubscriptionsTo returns the target's subscriptions that read from the source.
// Their connection strings are never read, so it goes by their slots, and failing that by their publications.
func SubscriptionsTo(source, target *schema.Catalog) []*schema.Subscription {
	var bySlot, byPublication []*schema.Subscription
	server := Postgres(source)
	showsSlots := server != nil && !server.InRecovery
	for i := range target.Subscriptions {
		subscription := &target.Subscriptions[i]
		isRunning := subscription.State != nil && subscription.State.Running && subscription.State.SilentSeconds != nil
		switch {
		case server != nil && SlotOf(server, subscription.Slot) != nil:
			bySlot = append(bySlot, subscription)
		case showsSlots && isRunning:
			// It runs without a slot here, so it reads from another server.
		case mayPublish(source, subscription):
			byPublication = append(byPublication, subscription)
		}
	}
	if len(bySlot) > 0 {
		return bySlot
	}
	return byPublication
}

// mayPublish reports whether a source has any of a subscription's publications.
// A DDL file that has none at all may leave them out.
func mayPublish(source *schema.Catalog, subscription *schema.Subscription) bool {
	if len(source.Publications) == 0 {
		return source.Server == nil
	}
	return slices.ContainsFunc(source.Publications, func(publication schema.Publication) bool {
		return slices.Contains(subscription.Publications, publication.Name)
	})
}

// ChannelsFrom returns the target's channels that read from the source. Where the source's server was not read, that may be any.
func ChannelsFrom(source *schema.Catalog, target *schema.MySQLServer) []*schema.Channel {
	server := MySQL(source)
	var channels []*schema.Channel
	for i := range target.Channels {
		if channel := &target.Channels[i]; server == nil || readsFrom(channel, server) {
			channels = append(channels, channel)
		}
	}
	return channels
}

func readsFrom(channel *schema.Channel, source *schema.MySQLServer) bool {
	switch {
	case channel.SourceUUID != "" && source.UUID != "":
		return channel.SourceUUID == source.UUID
	case channel.SourceID != 0:
		return channel.SourceID == source.ServerID
	}
	// It has not connected since the replica started, and the same server can go by many host names.
	return channel.SourcePort == source.Port
}

// Runs reports whether both threads of a channel are up.
func Runs(channel *schema.Channel) bool {
	return channel.Receiver.State == "Yes" && channel.Applier.State == "Yes"
}

// HasName reports whether a list has the name of a database or a table, as a MySQL server compares them.
func HasName(server *schema.Catalog, list []string, name string) bool {
	return slices.ContainsFunc(list, func(item string) bool {
		return item == name || server.CaseBlindTables && strings.EqualFold(item, name)
	})
}
