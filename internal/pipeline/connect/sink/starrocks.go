package sink

import (
	"regexp"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

var starRocks = class{
	names: regexp.MustCompile(`(^|\.)StarRocksSink(Connector)?$`),
	// From StarRocksSinkConnectorConfig.
	settings: connect.SettingList(`
		[judged]
		starrocks.database.name starrocks.topic2table.map starrocks.username
		[no bearing]
		starrocks.http.url starrocks.password bufferflush.maxbytes bufferflush.intervalms connect.timeoutms sink.maxretries
		sink.properties.format sink.properties.strip_outer_array sink.properties.row_delimiter sink.properties.column_separator
		sink.properties.timeout sink.properties.compression
		[not judged]
		sink.properties.*`),
	read: readStarRocks,
}

func readStarRocks(k *Sink) error {
	k.Family = schema.StarRocks
	k.Login = connect.Literal(k.Settings["starrocks.username"])
	k.nameTables = k.tablesByTopic("starrocks.topic2table.map", ":", k.Settings["starrocks.database.name"])
	k.receive = func(s *connect.Stream, delivery *pipeline.Delivery) {
		ignoreAddedFields(delivery)
		k.requireFlatRows(s)
		if !s.MarksDeletes || !s.HasField(connect.OperationField) {
			k.noteKeptDeletes("transforms", "StarRocks deletes a row only if it is loaded with the field __op, and none is.",
				"use the transform AddOpFieldForDebeziumRecord, and then unwrap with delete.tombstone.handling.mode=rewrite")
		}
		delivery.Convert = func(source, target pipeline.Column) pipeline.Conversion { return k.countedTime(s, source, target) }
	}
	return nil
}
