package debezium

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

// Attachment says how the connector uses its source.
// Its login and its server ids go by other names in each product that embeds it.
func (r Reader) Attachment(login, serverIDs string) pipeline.Attachment {
	attachment := pipeline.Attachment{CaptureUser: connect.Literal(login)}
	if r.usesLogMiner() {
		attachment.Miner = pipeline.LogMiner
	} else if r.settings.Is("database.connection.adapter", "xstream") {
		attachment.Miner = pipeline.CaptureProcess
	}

	// What is no number leaves the ids unknown.
	first, last, _ := strings.Cut(serverIDs, "-")
	attachment.FirstReplicaID, _ = strconv.ParseInt(strings.TrimSpace(first), 10, 64)
	attachment.LastReplicaID, _ = strconv.ParseInt(strings.TrimSpace(cmp.Or(last, first)), 10, 64)
	return attachment
}

// attachment knows the defaults only from a connector's file. Without one, any slot could be its own.
func (d *deployment) attachment() pipeline.Attachment {
	first := d.connectors[0]
	settings := first.Settings
	attachment := first.reader.Attachment(settings["database.user"], settings["database.server.id"])
	attachment.ApplyUser = d.sinks[0].Login
	attachment.OrdersPerTable = true
	attachment.IsStreaming = first.Runs()
	if first.File == "" || first.reader.source.Family != schema.Postgres {
		return attachment
	}

	for _, c := range d.connectors {
		if slot := connect.Literal(cmp.Or(c.Settings["slot.name"], "debezium")); slot != "" {
			attachment.Slots = append(attachment.Slots, slot)
		}
	}
	attachment.Plugin = connect.Literal(cmp.Or(settings["plugin.name"], "decoderbufs"))
	if publication := first.publication; publication.isMade {
		attachment.Publication = connect.Literal(publication.name)
		attachment.PublishesAll = !publication.isKeptUp
	}
	return attachment
}
