// Package clickhouse reads a live ClickHouse or ByteHouse catalog over HTTP.
//
// One query fetches the CREATE statements of all tables for the DDL reader, since only those
// have ByteHouse's UNIQUE KEY. A status of 200 does not mean that a reply is whole: the server
// can fail after it has begun to send rows, and a proxy can cut them short. So each line
// is checked, and the rows are counted against a second query.
package clickhouse
