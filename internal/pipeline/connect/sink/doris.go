package sink

import (
	"regexp"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

var doris = class{
	names: regexp.MustCompile(`(^|\.)DorisSink(Connector)?$`),
	// From DorisSinkConnectorConfig.
	settings: connect.SettingList(`
		[judged]
		doris.database doris.topic2table.map doris.user converter.mode enable.delete debezium.schema.evolution
		[no bearing]
		doris.urls doris.query.port doris.http.port doris.password buffer.count.records buffer.size.bytes buffer.flush.time
		label.prefix request.read.timeout.ms request.connect.timeout.ms load.model auto.redirect delivery.guarantee
		enable.combine.flush enable.2pc max.retries retry.interval.ms jmx behavior.on.null.values
		sink.properties.format sink.properties.read_json_by_line sink.properties.timeout sink.properties.group_commit
		[not judged]
		record.tablename.field database.time_zone sink.properties.*`),
	read: readDoris,
}

func readDoris(k *Sink) error {
	mode, err := k.choice("converter.mode", "debezium_ingestion", "normal", "debezium_ingestion")
	readsEnvelopes := mode == "debezium_ingestion"
	k.Family = schema.Doris
	k.Login = connect.Literal(k.Settings["doris.user"])
	k.needsSchemas = readsEnvelopes
	if readsEnvelopes && k.Settings.Is("debezium.schema.evolution", "basic") {
		k.AddsColumns = "debezium.schema.evolution=basic"
	}
	k.nameTables = k.tablesByTopic("doris.topic2table.map", ":", k.Settings["doris.database"])
	k.receive = func(s *connect.Stream, delivery *pipeline.Delivery) {
		ignoreAddedFields(delivery)
		if !readsEnvelopes {
			k.requireFlatRows(s)
			delivery.Convert = func(source, target pipeline.Column) pipeline.Conversion { return k.countedTime(s, source, target) }
		}
		isSigned := readsEnvelopes || s.HasField("__DORIS_DELETE_SIGN__")
		if !isSigned || !k.Settings.Is("enable.delete", "true") {
			k.noteKeptDeletes("enable.delete", "The sink deletes only with enable.delete, and only if it reads Debezium's envelope.",
				"set enable.delete=true and converter.mode=debezium_ingestion")
		}
	}
	return err
}
