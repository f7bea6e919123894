// Package live is what the readers of running servers have in common.
//
// A reader is a folder beside this one. Its Connect takes an [Address] and returns a [Server],
// whose Read answers a [Request] with a catalog. A server that can also count rows is a [Querier].
// Each folder uses the same file names for the same jobs:
//
//	connect.go     the URL's options, the login, and why it failed
//	read.go        Read, and the order of its steps
//	query.go       running a statement
//	columns.go, keys.go, partitions.go, grants.go
//	sql/           the catalog queries
//
// There are two ways to read. Where the system catalog can be trusted, a fixed number of
// queries fetches all tables at once. Elsewhere the reader asks for the CREATE statements,
// and gives them to [FromDefinitions].
//
// DDL may run during a read. A reader that notices returns [ErrChanged], and is called again.
// What it cannot understand becomes a gap in the catalog, so that the other tables are still checked.
package live
