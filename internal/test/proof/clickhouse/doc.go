// Package clickhouse holds tests that check driftcheck's readings, predictions and fixes against a real ClickHouse engine.
package clickhouse
