package sink

import (
	"regexp"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

var iceberg = class{
	names: regexp.MustCompile(`^(org\.apache\.iceberg\.connect\.)?IcebergSink(Connector)?$`),
	// From IcebergSinkConfig of Apache Iceberg's own connector.
	settings: connect.SettingList(`
		[judged]
		iceberg.tables iceberg.tables.route-field iceberg.tables.dynamic-enabled
		iceberg.tables.auto-create-enabled iceberg.tables.evolve-schema-enabled
		[no bearing]
		iceberg.catalog iceberg.catalog.* iceberg.hadoop.* iceberg.hadoop-conf-dir iceberg.kafka.* iceberg.control.*
		iceberg.connect.group-id iceberg.coordinator* iceberg.tables.auto-create-props.* iceberg.tables.write-props.*
		iceberg.tables.default-partition-by iceberg.tables.schema-force-optional iceberg.tables.schema-case-insensitive
		iceberg.tables.default-id-columns iceberg.table.*.id-columns iceberg.table.*.partition-by iceberg.table.*.route-regex
		[not judged]
		iceberg.tables.default-commit-branch iceberg.table.*.commit-branch`),
	read: readIceberg,
}

func readIceberg(k *Sink) error {
	k.Family = schema.Iceberg
	if k.Settings.Is("iceberg.tables.evolve-schema-enabled", "true") {
		k.AddsColumns = "iceberg.tables.evolve-schema-enabled=true"
		k.AddsRequired = true
	}
	if k.Settings.Is("iceberg.tables.auto-create-enabled", "true") {
		k.CreatesTables = "iceberg.tables.auto-create-enabled=true"
	}
	k.nameTables = k.icebergTables
	k.receive = func(s *connect.Stream, delivery *pipeline.Delivery) {
		ignoreAddedFields(delivery)
		k.requireFlatRows(s)
		k.NoteHarm(connect.Harm{
			Variant: variantAppends,
			Setting: "connector.class",
			Message: "This sink only appends, whatever the table's identifier fields. Each update adds a row, and no delete removes one.",
			Cure:    "merge its table into another by the key, and compare the source with that one",
			// With the operation in each row, the table is a log of changes.
			IsDeliberate: s.MarksDeletes || s.IsDoubtful,
		})
	}
	return nil
}

// icebergTables gives every table of the sink, since without a field to route by each gets every record.
func (k *Sink) icebergTables(*connect.Stream) []schema.Name {
	listed := k.Settings.Items("iceberg.tables")
	if k.Settings.Has("iceberg.tables.route-field") || len(listed) == 0 || connect.HasPlaceholder(k.Settings["iceberg.tables"]) {
		k.NoteDoubt(variantTableUnknown, "name of the sink's table", "is not known beforehand, so it is taken to be the source's")
		return unknownTable
	}
	var names []schema.Name
	for _, written := range listed {
		names = append(names, parseName(written))
	}
	return names
}
