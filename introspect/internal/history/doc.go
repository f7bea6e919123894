// Package history keeps a schema's history in a folder.
//
// Each file is an entry. It names an earlier entry as its base, and holds only the tables that differ
// from the schema there. Its name is its time and the checksum of its content, and no entry is ever
// written twice. So recorders cannot spoil each other's work, and two clones merge without conflict.
//
// Bases form a tree, not a line: an observation may be older than the latest entry, and clones may
// build on the same one. The schema at an entry always comes from its own chain of bases.
// [Store.History] then puts the entries in order of time, and compares each with the one before.
//
// An observation that finds no change writes no entry. It only updates the file .last-seen,
// from which the next change learns how recent it is.
package history
