// Package dialect describes all that is known of an engine without connecting to it.
//
// Each engine's folder fills in one [Dialect], and package all lists them. Rules ask
// a dialect about its traits, never about its name. A dialect has these parts:
//
//   - Syntax and [Markers]: how its DDL is read, and how a script is recognised as its own.
//   - [Traits]: the ways in which it behaves differently from other engines.
//   - [Types]: the set of values (a value.Domain) that a declared type holds and, in the
//     other direction, the types that might hold a set. Engines are compared only through
//     domains, so there is no table that maps one engine's types to another's.
//   - [SQL]: how statements are written.
//   - [Log]: what its change log holds, if it can be a source.
//   - [Probes]: how to count the rows that a finding puts at risk, if it can be a source.
//
// # Writing SQL
//
// A fix is a change.Op. [Writer.Render] offers it to the engine's [SQL.RenderSpecial], and falls
// back to standard SQL. One operation may take several statements, and a statement may
// say less than the operation did: CREATE TABLE leaves the indexes to CREATE INDEX. So each
// [Statement] lists the Changes that it really makes, and the planner applies those to its
// copy of the catalog. Package dialecttest checks them against what the DDL reader makes of the SQL.
//
// Names, types and expressions may come from a snapshot that anybody could have edited. They
// go into SQL only through Quote, Literal, [Dialect.TypeName] and [Dialect.Expression].
package dialect
