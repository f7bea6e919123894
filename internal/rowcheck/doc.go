// Package rowcheck is what the two halves of verify share. Package diff says which rows to read, as a [Table];
// package introspect reads and compares them, and answers with a [Result] for each source table.
//
// A value is held as the text that its server printed, or nil for NULL. [Column.Normal] turns that into the one text
// that all engines' values of the same meaning have. Nothing is rounded or cut on the way.
package rowcheck
