// Package sink says what Kafka Connect's sinks do with a stream of changes: which topics they read,
// which table they write, and whether updates and deletes arrive as such.
//
// A file here reads one class of sink into a [Sink]. Beside it is the list of its settings.
package sink

import (
	"errors"
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

// Sink is a sink connector, as it is configured.
type Sink struct {
	*connect.Connector
	// Family is that of the engines that it writes to, or "" if its settings do not tell.
	Family schema.Engine
	// Login is its user on the target, or "".
	Login string
	// NeedsKey is set when a record without a key stops it.
	NeedsKey bool
	// WritesEveryField is set when it writes a field even into a column that the target computes.
	WritesEveryField bool

	// AddsColumns, CreatesTables and Truncates name the settings by which it does that, and are "" if it does not.
	AddsColumns   string
	CreatesTables string
	Truncates     string
	// AddsRequired is set when it adds a column even for a field that can be neither NULL nor defaulted.
	AddsRequired bool

	target pipeline.Side
	tables *targetTables
	// topics is nil when the sink lists them.
	topics *javaregexp.Pattern
	// readsKey is set when it takes columns from a record's key.
	readsKey bool
	// needsSchemas is set when it cannot work with bare JSON.
	needsSchemas bool

	// choose takes the fields that it ignores out of a stream, and gives that the key that it writes by. It may be nil.
	choose func(s *connect.Stream)
	// nameTables gives the tables that a stream goes into. A name's empty parts are not known.
	nameTables func(s *connect.Stream) []schema.Name
	// receive judges a stream, and completes its delivery.
	receive func(s *connect.Stream, delivery *pipeline.Delivery)
}

// class is a class of sink.
type class struct {
	// names matches connector.class.
	names    *regexp.Regexp
	settings func() *settinglist.List
	read     func(k *Sink) error
}

var classes = []class{debeziumJDBC, confluentJDBC, clickHouse, starRocks, doris, iceberg}

func classOf(name string) *class {
	for i := range classes {
		if classes[i].names.MatchString(name) {
			return &classes[i]
		}
	}
	return nil
}

// Settings returns the list of a class of sink, or nil if that is not known.
func Settings(className string) *settinglist.List {
	if known := classOf(className); known != nil {
		return known.settings()
	}
	return nil
}

// New reads a connector whose class Settings knows. The target is zero when only the source is checked.
func New(c *connect.Connector, target pipeline.Side, release pipeline.Release) (*Sink, error) {
	known := classOf(c.Class())
	k := &Sink{Connector: c, target: target, tables: indexTables(target)}
	if err := errors.Join(c.Prepare(known.settings(), release), k.readTopics(), known.read(k)); err != nil {
		return nil, err
	}
	return k, nil
}

// Mirror stands in where no sink is known. It upserts and deletes by the key, in the table of the source's name.
// With a setting's name, it evolves the target by that.
func Mirror(target pipeline.Side, evolution string) *Sink {
	k := &Sink{
		Connector:     &connect.Connector{Settings: pipeline.Settings{}},
		AddsColumns:   evolution,
		CreatesTables: evolution,
		target:        target,
		tables:        indexTables(target),
	}
	k.nameTables = k.mirroredTable
	k.receive = func(_ *connect.Stream, delivery *pipeline.Delivery) { ignoreAddedFields(delivery) }
	return k
}

// mirroredTable follows a router only as far as the target has a table by the topic's last part.
func (k *Sink) mirroredTable(s *connect.Stream) []schema.Name {
	routed := schema.Name{Name: connect.SimpleName(s.Topic)}
	if s.IsRerouted && k.tables.has(routed) {
		return []schema.Name{routed}
	}
	return []schema.Name{{}}
}

func (k *Sink) readTopics() (err error) {
	switch {
	case k.Settings.Has("topics") && k.Settings.Has("topics.regex"):
		k.NoteRefusal("topics.regex", "it has both topics and topics.regex", "remove one of topics and topics.regex")
	case connect.HasPlaceholder(k.Settings["topics"] + k.Settings["topics.regex"]):
		k.NoteDoubt(variantTopicsPlaceholder, objectTopics, "has a placeholder, so the sink is taken to read every topic")
	case k.Settings.Has("topics.regex"):
		k.topics, err = k.Pattern("topics.regex")
	}
	return err
}

// TopicSetting is the setting that chooses its topics.
func (k *Sink) TopicSetting() string {
	if k.topics != nil {
		return "topics.regex"
	}
	return "topics"
}

// Reads reports whether the sink subscribes to a stream. Where that cannot be told, it is taken to.
func (k *Sink) Reads(s *connect.Stream) bool {
	switch {
	case s.Topic == "":
		return true
	case k.topics != nil:
		return k.topics.Match(s.Topic)
	default:
		listed := k.Settings.Items("topics")
		return len(listed) == 0 || slices.Contains(listed, s.Topic) || connect.HasPlaceholder(k.Settings["topics"])
	}
}

// Accept passes a copy of a source connector's stream through the sink's converters and transforms.
func (k *Sink) Accept(source *connect.Connector, sent *connect.Stream) *connect.Stream {
	s := sent.Clone()
	if k.Class() == "" {
		return s
	}
	if k.needsSchemas {
		k.RequireSchemas(source, k.readsKey)
	}
	k.Read(s)
	k.Transform(s)
	if k.choose != nil {
		k.choose(s)
	}
	return s
}

// Deliver returns the ways of an accepted stream into the target's tables. It may add to the stream's problems.
func (k *Sink) Deliver(s *connect.Stream) []pipeline.Delivery {
	delivery := pipeline.Delivery{Location: k.Location(), CreatesTable: k.CreatesTables != ""}
	if k.AddsColumns != "" {
		delivery.AddsColumn = k.CanAdd
	}
	k.mapFields(s, &delivery)
	k.receive(s, &delivery)

	var deliveries []pipeline.Delivery
	for _, name := range k.nameTables(s) {
		delivery.Target = k.tables.rootOf(name)
		deliveries = append(deliveries, delivery)
	}
	return deliveries
}

// CanAdd reports whether a sink that adds columns can add this one.
func (k *Sink) CanAdd(column *schema.Column) bool {
	return k.AddsRequired || !column.NotNull || column.Default != ""
}

// Fields returns all that the sink takes from a record.
func (k *Sink) Fields(s *connect.Stream) []connect.Field {
	fields := slices.Clone(s.Value)
	for _, field := range s.Key {
		if (k.readsKey || k.Class() == "") && !s.HasField(field.Name) {
			fields = append(fields, field)
		}
	}
	return fields
}

// mapFields maps the fields that do not simply go by their column's name.
func (k *Sink) mapFields(s *connect.Stream, delivery *pipeline.Delivery) {
	for _, field := range k.Fields(s) {
		// A column is under two names when only the value's field was renamed.
		isMapped := func(m pipeline.ColumnMap) bool { return m.Source != "" && m.Source == field.Column }
		switch {
		case slices.ContainsFunc(delivery.Columns, isMapped):
			delivery.Columns = append(delivery.Columns, pipeline.ColumnMap{Target: field.Name})
		case field.Name != field.Column:
			isAdded := k.AddsColumns != "" && (k.AddsRequired || !field.IsRequired)
			delivery.Columns = append(delivery.Columns, pipeline.ColumnMap{Target: field.Name, Source: field.Column, Optional: isAdded})
		}
	}
}

// ignoreAddedFields is for a sink that passes over a field for which the target has no column.
func ignoreAddedFields(delivery *pipeline.Delivery) {
	for i := range delivery.Columns {
		if delivery.Columns[i].Source == "" {
			delivery.Columns[i].Optional = true
		}
	}
}
