// Package fix turns what rules find into steps: statements where a script can do the work, and instructions where a
// person has to. It writes no SQL itself. It decides on changes, and the side's dialect renders them.
//
// A rule hands a [Writer] a finding and says what is wanted. Most wishes become steps at once. Three things have to wait:
//
//   - One statement alters a column, however many rules want something of it, and it may have to move the column too.
//     So wishes about columns are gathered, and [Writer.FinishPair] writes them once all rules have seen the pair.
//   - A new key may need those columns, so it comes after them.
//   - A foreign key or a view can stand in the way of a new type. [Writer.Finish] lifts and restores those at the end.
//
// The Writer applies each change to a copy of its table, so every statement is written for the table as the earlier
// ones leave it. Each step gets a phase and a number, by which finding.Script later merges the fixes into one script.
package fix
