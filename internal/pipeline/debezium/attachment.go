package debezium

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Attachment says how the connector uses its source.
// Its login and its server ids go by other names in each product that embeds it.
func (r Reader) Attachment(login, serverIDs string) pipeline.Attachment {
	attachment := pipeline.Attachment{CaptureUser: Literal(login)}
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

// Literal returns "" for a setting that is filled in when the connector starts.
func Literal(setting string) string {
	if hasPlaceholder(setting) {
		return ""
	}
	return strings.TrimSpace(setting)
}

// attachment knows the defaults only from a connector's file. Without one, any slot could be its own.
func (d *deployment) attachment() pipeline.Attachment {
	settings := d.reader().settings
	attachment := d.reader().Attachment(settings["database.user"], settings["database.server.id"])
	attachment.ApplyUser = Literal(cmp.Or(d.sink["connection.username"], d.sink["connection.user"]))
	attachment.OrdersPerTable = true
	if d.connectors[0].location.File == "" || d.reader().source.Family != schema.Postgres {
		return attachment
	}

	for _, c := range d.connectors {
		if slot := Literal(cmp.Or(c.reader.settings["slot.name"], "debezium")); slot != "" {
			attachment.Slots = append(attachment.Slots, slot)
		}
	}
	attachment.Plugin = Literal(cmp.Or(settings["plugin.name"], "decoderbufs"))
	mode := strings.ToLower(cmp.Or(settings["publication.autocreate.mode"], "all_tables"))
	if attachment.Plugin == "pgoutput" && (mode == "all_tables" || mode == "filtered") {
		attachment.Publication = Literal(cmp.Or(settings["publication.name"], "dbz_publication"))
		attachment.PublishesAll = mode == "all_tables"
	}
	return attachment
}
