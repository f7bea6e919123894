// Package expression reads the SQL expressions of defaults, generated columns, checks and index keys.
//
// A server does not keep an expression as its author wrote it. It adds parentheses and casts, turns IN and BETWEEN
// into comparisons, moves NOT inwards, and names its own function for an operator. [Parse] builds a tree and makes
// those rewritings itself, so both spellings end as one tree. [Tree.String] writes it, and [Same] compares two.
//
// [Conditions] cuts a check into the conditions that must all hold, and [Condition.Limit] turns one that is about a
// single column into limits on that column's values.
//
// The package names no engine. Text that it cannot parse is compared word by word, and limits nothing.
package expression
