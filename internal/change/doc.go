// Package change is the vocabulary of schema changes, and an editor that applies them.
//
// Reading DDL applies changes to an empty catalog, a plan applies them to a real one, and a fix is
// a list of changes that a dialect renders. A [Change] is an [Op] and the table that it is about.
// The [Editor] does what the engine would do, or says why the engine would refuse. It knows no
// engine by name: what differs between them is in [Behavior].
//
// # Entries
//
// The editor keeps an entry for each table. An entry outlives renames and copies of its table, so
// tables refer to each other (as partitions, or by inheritance) through their entries. A dropped
// table's entry stays in the list and is only marked, which keeps the order and makes a drop cheap.
// Entries are found by the table's name or, for a statement such as DROP INDEX, by the name of an
// index or trigger.
//
// # Copy on write
//
// The editor shares its tables with the catalog that it started from, and with each catalog that it
// has returned. Editor.writable copies a shared table before its first change, and every change to
// a table must go through it. [Editor.Catalog] normalizes the tables that were copied, and makes
// them shared again. So a table that no change touched is the same pointer before and after.
//
// # Partitions that are tables
//
// In the model, a partition stands inside its root's Partitioning. In PostgreSQL's DDL it is a table
// that can be altered, renamed, attached and dropped by its own name. Where
// Behavior.PartitionsAreTables is set, the editor therefore unfolds each partition into an entry below
// its parent's, and folds them back in when it hands out a table. In between, the parent's own list
// of partitions is out of date, and its entry's children are what counts.
//
// # Refusals
//
// An operation that fails may have been applied in part. That a thing is absent, or already present,
// is an error of its own type, since IF EXISTS, IF NOT EXISTS and [Editor.Forgiving] excuse just those.
//
// # Adding an operation
//
// Declare its type in ops.go, with the method op. If it changes one table that exists, give it an
// applyTo method, which gets that table ready for writing. Otherwise give it an apply method.
package change
