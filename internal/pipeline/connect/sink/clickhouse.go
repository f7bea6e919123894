package sink

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

var clickHouse = class{
	names: regexp.MustCompile(`(^|\.)ClickHouseSink(Connector)?$`),
	// From ClickHouseSinkConfig of ClickHouse's own connector.
	settings: connect.SettingList(`
		[judged]
		database username topic2TableMap debeziumCDCEnabled auto.evolve
		[no bearing]
		hostname port password ssl ssl_socket_sni jdbcConnectionProperties timeoutSeconds retryCount client_version
		exactlyOnce zkPath zkDatabase keeperOnCluster clusterName tableRefreshInterval proxyType proxyHost proxyPort
		ignorePartitionsWhenBatching bufferCount bufferFlushTime clickhouseClientInsertTimeoutMs reportInsertedOffsets
		auto.evolve.ddl.refresh.retries auto.evolve.struct.to.json bypassRowBinary bypassFieldCleanup dbTopicSplitChar
		[not judged]
		suppressTableExistenceException tolerateStateMismatch bypassSchemaValidation enableDbTopicSplit
		clickhouseSettings customInsertFormat insertFormat dateTimeFormats`),
	read: readClickHouse,
}

const settingEnvelopes = "debeziumCDCEnabled"

func readClickHouse(k *Sink) error {
	k.Family = schema.ClickHouse
	k.Login = connect.Literal(k.Settings["username"])
	if k.Settings.Is("auto.evolve", "true") {
		k.AddsColumns = "auto.evolve=true"
		k.AddsRequired = true
	}
	k.nameTables = k.tablesByTopic("topic2tablemap", "=", k.Settings["database"])
	k.receive = func(s *connect.Stream, delivery *pipeline.Delivery) {
		ignoreAddedFields(delivery)
		if k.Settings.Is(strings.ToLower(settingEnvelopes), "true") && !s.IsFlat {
			delivery.Columns = append(delivery.Columns,
				pipeline.ColumnMap{Target: "_version", Optional: true}, pipeline.ColumnMap{Target: "is_deleted", Optional: true})
			return
		}
		k.requireFlatRows(s)
		if s.IsFlat && !s.MarksDeletes && !s.LosesDeletes() {
			k.noteKeptDeletes(settingEnvelopes, "The sink only inserts, and no delete reaches it as a row with a flag.",
				"set "+settingEnvelopes+"=true and do not unwrap, or unwrap with delete.tombstone.handling.mode=rewrite")
		}
	}
	return nil
}

// noteKeptDeletes takes a sentence that says why the sink applies no delete.
func (k *Sink) noteKeptDeletes(setting, why, cure string) {
	k.NoteHarm(connect.Harm{
		Variant:      variantKeepsDeleted,
		Setting:      setting,
		Message:      why + " Deleted rows stay on the target.",
		Cure:         cure,
		IsDeliberate: k.Settings.Is(strings.ToLower(setting), "false"),
	})
}
