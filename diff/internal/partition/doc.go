// Package partition works out which keys a partitioned table accepts, so that two tables are
// compared by the rows that they take and not by the names or shapes of their partitions.
//
// # Keys as sets
//
// The values of a partition key lie on a line, from MINVALUE to MAXVALUE. A [Point] is a place on
// that line, a [Span] runs from one point up to another, and a [Set] is a sorted list of spans, with
// or without NULL. A range partition is one span. A value in a list is the span from that value to
// just past it, so lists and ranges compare with each other. Numbers are exact, and a date is its
// number of seconds, also where MySQL partitions by TO_DAYS or YEAR of it.
//
// # Reading a table
//
// [Read] turns a table's Partitioning into a tree. A [Level] has a [Part] for each partition, with
// the set that it accepts and the level that divides it further. A default partition gets what the
// others leave. A hash partition gets everything. The partitions that the engine will add by itself
// are one more part. A bound that cannot be evaluated marks its level as Unknown.
//
// # Finding gaps
//
// [Gaps] walks down the target's tree. At each level the gap is
//
//	(what the source accepts) ∩ (what the column's type allows) − (what the target accepts)
//
// A source that is not partitioned on the level's key, at any depth, accepts every key. For the
// level below a target partition, the source is narrowed to those of its partitions that overlap
// that one. They are found by binary search, which keeps thousands of partitions cheap.
//
// # Closing gaps
//
// [Gap.Pieces] cuts a gap where the source's partitions end, and [Level.Bound] writes a point as a
// bound again, so that a fix can give the target the partitions that the source has.
package partition
