package sink

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed jdbc_confluent.txt
var confluentJDBCSettings string

var confluentJDBC = class{
	names:    regexp.MustCompile(`^io\.(confluent|aiven)\.connect\.jdbc\.JdbcSinkConnector$`),
	settings: connect.SettingList(confluentJDBCSettings),
	read:     readConfluentJDBC,
}

// confluentSink is Confluent's JDBC sink, which takes only flat rows.
type confluentSink struct{ *jdbc }

func readConfluentJDBC(k *Sink) error {
	common, err := readJDBC(k, jdbcNames{keyMode: "pk.mode", keyFields: "pk.fields"})
	if err != nil {
		return err
	}
	c := confluentSink{jdbc: common}
	k.Login = connect.Literal(k.Settings["connection.user"])
	if k.Settings.Is("auto.evolve", "true") {
		k.AddsColumns = "auto.evolve=true"
	}
	if k.Settings.Is("auto.create", "true") {
		k.CreatesTables = "auto.create=true"
	}
	k.choose = c.chooseFields
	k.nameTables = c.nameTables
	k.receive = c.receive
	return nil
}

func (c confluentSink) chooseFields(s *connect.Stream) {
	c.chooseKey(s)
	listed := c.Settings.Items("fields.whitelist")
	s.Value = slices.DeleteFunc(s.Value, func(field connect.Field) bool {
		return len(listed) > 0 && !slices.Contains(listed, field.Name) && !slices.Contains(s.Key, field)
	})
}

// nameTables keeps a topic's dots, which then separate the parts of the table's name.
func (c confluentSink) nameTables(s *connect.Stream) []schema.Name {
	written := cmp.Or(c.Settings["table.name.format"], "${topic}")
	if s.Topic != "" {
		written = strings.ReplaceAll(written, "${topic}", s.Topic)
	}
	if connect.HasPlaceholder(written) {
		return unknownTable
	}
	return c.table(written)
}

func (c confluentSink) receive(s *connect.Stream, delivery *pipeline.Delivery) {
	c.requireFlatRows(s)
	c.receiveRows(s, delivery)
	c.ReplaceNull(s)
	if !c.Settings.Is("quote.sql.identifiers", "never") && !c.writesTo(schema.MySQL) {
		delivery.Spelling = &pipeline.Spelling{Column: func(field string) string { return field }}
	}
	delivery.Convert = func(source, target pipeline.Column) pipeline.Conversion { return c.countedTime(s, source, target) }
}

// requireFlatRows is for a sink that knows nothing of Debezium's envelope.
func (k *Sink) requireFlatRows(s *connect.Stream) {
	if s.IsFlat || s.IsDoubtful {
		return
	}
	k.NoteHarm(connect.Harm{
		Variant: variantEnvelope,
		Setting: "transforms",
		Message: "The sink gets each change in Debezium's envelope, and takes before, after and op for the row's columns.",
		Cure:    "add the transform io.debezium.transforms.ExtractNewRecordState",
		Stops:   k.needsSchemas,
	})
}

// countedTime is for a sink that does not know Debezium's own temporal types, and so sees the numbers that they are.
func (k *Sink) countedTime(s *connect.Stream, source, target pipeline.Column) pipeline.Conversion {
	isTemporal := func(family value.Family) bool { return family == value.Timestamp || family == value.Time }
	wire := s.WireOf(source)
	isCounted := isTemporal(wire.Family) && source.Domain.Zone == value.Naive && !wire.IsStandard
	if !isCounted || !isTemporal(target.Domain.Family) || s.IsDoubtful {
		return pipeline.Conversion{}
	}
	return pipeline.Conversion{
		Altered:  "is sent as a count since 1970, which this sink hands on as a number, so it is refused or misread",
		Doubtful: true,
		Fix: pipeline.Tell("have %s converted, by time.precision.mode or a transform, and check the values that have arrived",
			source.Name),
	}
}
