// Package schema is the normalized model of a database. It is plain data, in
// the same shape as a snapshot file.
//
// A [Catalog] holds all that was read from one side: its [Table] values, the
// server's [Logging], and each [Gap] in the reading. Names are as the engine
// stores them, and types and expressions are in the engine's own SQL.
//
// What was not read stays at its zero value, which means unknown and never "off".
package schema
