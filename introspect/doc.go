// Package introspect reads a [schema.Catalog] from a live database, DDL files, lake metadata,
// a snapshot or a history. It is the only package that connects to anything.
//
// It never writes to a database. [Load] and [LoadPair] read a server's catalog, [Probe] counts rows,
// and [ReadCheckpoints] reads one table. [Record] and [ImportHistory] write files, in a history's folder.
//
// A source is read in two steps. Opening it works out what kind it is, and for DDL which engines
// its text allows. Loading it does the work. In between, the two sides of a pair can learn
// each other's engine, for DDL that does not tell its own.
package introspect
