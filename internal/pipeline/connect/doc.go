// Package connect models Kafka Connect: its connectors' files, and what its runtime does to a record.
//
// A table's changes are a [Stream]: a topic, the fields of the key and the value, and the form that
// a delete takes. A source connector starts one. Each connector then passes it through its
// transforms, which [Connector.Transform] follows, and its converters, which [Connector.Write] and [Connector.Read] do.
// The package sink says what each sink makes of the stream that reaches it.
package connect
