// Package postgres reads a live PostgreSQL catalog.
//
// A read is one REPEATABLE READ transaction, in which four batches of queries go to the server,
// each in one round trip: the server and its schemas, the tables, the details of those tables,
// and then the names of their columns' types and their partitions' own rules.
// Each queue method adds a query to a batch,
// with the function that takes its rows. Those functions run in the order of the queue.
//
// The server's state comes afterwards: settings and slots, subscriptions, accounts, and other objects. Each is one batch
// and a transaction of its own, so that a refusal costs only that topic.
//
// The functions that print definitions, such as pg_get_expr, look at the catalog as it is now and
// not at the snapshot. For an object that has been dropped meanwhile they give NULL or fail,
// and either is reported as live.ErrChanged. They also wait for an ACCESS EXCLUSIVE lock on their
// table, so locks.go finds out which tables to leave out.
package postgres
