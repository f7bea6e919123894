// Package exact says whether two copies of a schema, on one engine, are the same, and writes the script that makes them so.
//
// The source is first moved into the target's schemas, so that from there on a name means one thing (copy.go).
// Each side is then a list of items: tables, columns, keys, partitions, types and definitions. An item has a key and
// some attributes. Two items with one key are compared attribute by attribute, and each difference is one finding.
//
// The script is made in three parts:
//
//   - Each difference is decided: its item is created, dropped, changed in place, or dropped and made anew.
//   - What stands in the way is lifted: dropped before, and made anew after. A view that reads a column whose type changes
//     is lifted, and so is a view that reads that view. What is lifted only for a statement that destroys data is
//     held back with that statement.
//   - The drops are written, each after those of its users, and then the rest, each after what it needs.
package exact
