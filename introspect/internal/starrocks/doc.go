// Package starrocks reads a live StarRocks or Doris catalog.
//
// Both speak the MySQL protocol. Package mysql makes the connection, and calls [Detect] to learn what answers.
// information_schema.columns misleads on both engines, so a read asks for each table's
// own CREATE statement, a few at a time, and gives those to the DDL reader.
package starrocks
