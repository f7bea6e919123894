package connect

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Stream is one table's changes, as they are at some point on their way.
type Stream struct {
	Table *schema.Table
	// Origin is the table or partition that the records name as their source.
	Origin schema.Name
	// Database is the one that they name, or "" if that is not known.
	Database string
	// Topic is "" if it is not known.
	Topic string
	// IsRerouted is set once a transform has changed the topic.
	IsRerouted bool
	// IsDropped is set when a filter lets no row through.
	IsDropped bool
	// IsDoubtful is set after a transform that is not understood.
	IsDoubtful bool

	Key   []Field
	Value []Field
	// KeySetting names the setting that has chosen the key, or is "" for the table's own.
	KeySetting string
	// WireOf says how the source connector encodes a column.
	WireOf func(column pipeline.Column) Wire
	// IsDuration reports whether a column is sent as a time, yet need not be a time of day.
	IsDuration func(column *schema.Column) bool
	// IsFlat is set once the row has been taken out of Debezium's envelope.
	IsFlat bool

	// SendsDelete is set while a delete has a record of its own: an event in an envelope or, once flat, one with no value.
	SendsDelete bool
	// SendsTombstone is set while a record with only a key follows a delete.
	SendsTombstone bool
	// MarksDeletes is set when a delete arrives as a row with a flag.
	MarksDeletes bool
	// DeleteFields are in the schema of a flat delete. Later transforms pass over it, since it has no value.
	DeleteFields []Field
	// DropsTruncates is set when a transform discards them.
	DropsTruncates bool

	// Problems are those of this table alone.
	Problems []pipeline.Problem

	// nullReplacement is the first stage that writes a column's default in place of NULL.
	nullReplacement replacement
}

// Field is a part of a record's key or value.
type Field struct {
	Name string
	// Column is the source column that it holds, or "" for one that a transform adds.
	Column string
	// IsRequired is set for an added field that can be neither NULL nor defaulted.
	IsRequired bool
}

// Wire is how a column's values are encoded in a record.
type Wire struct {
	// Family is the kind of value that a sink sees. It is Opaque where the record names the source's own type.
	Family value.Family
	// Setting, as in decimal.handling.mode=string, is set when that is why the family is not the column's.
	Setting string
	// IsStandard is set for a date or time in one of Kafka Connect's own types, which every sink knows.
	IsStandard bool
}

// Clone returns a copy that one sink's transforms may change.
func (s *Stream) Clone() *Stream {
	clone := *s
	clone.Key = slices.Clone(s.Key)
	clone.Value = slices.Clone(s.Value)
	clone.Problems = slices.Clip(s.Problems)
	return &clone
}

// HasField reports whether the value has a field.
func (s *Stream) HasField(name string) bool {
	return slices.ContainsFunc(s.Value, func(field Field) bool { return field.Name == name })
}

// LosesDeletes reports whether nothing at all tells a sink of a delete. The transform at fault has then said so.
func (s *Stream) LosesDeletes() bool {
	return !s.SendsDelete && !s.SendsTombstone && !s.MarksDeletes
}

func (s *Stream) reroute(topic string) {
	s.IsRerouted = s.IsRerouted || topic != s.Topic
	s.Topic = topic
}
