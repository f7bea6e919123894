// Package definition follows the objects that the model of tables does not hold: views, sequences, routines, triggers,
// policies and the like, and the clauses of tables and keys that have no bearing on rows.
//
// A [Keeper] reads each statement of a script a second time, after the grammar has. A live reader gives it the statements
// that its server prints. So a file, a dump and a server go one way, and end as a list of schema.Definition.
//
// A definition keeps its CREATE statement as text. The rest is worked out from that text when it is needed:
//
//   - [Describe] cuts it into attributes, each in a normal form, for an exact comparison;
//   - [Reads] finds the tables and columns that a view needs;
//   - [Cut] takes it apart, so that a dialect can write it under another name.
package definition
