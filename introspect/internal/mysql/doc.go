// Package mysql reads a live MySQL or MariaDB catalog, and makes every connection of their protocol.
//
// StarRocks and Doris speak that protocol too, and a URL's scheme may not name what answers.
// So [Connect] asks the server, and hands the connection to package starrocks if it is one of those.
//
// A read takes one database at a time. It lists the tables, then runs one query on information_schema
// for each kind of detail, however many tables there are. The rows of those queries are the hot path:
// they are scanned into reused buffers, and only what is kept is copied.
//
// Two traits of information_schema shape the rest. It hides what the login has no privilege on,
// without a word, so access.go works out from SHOW GRANTS what may be missing. And its queries
// share no snapshot, so the tables are listed again at the end, to notice DDL in between.
//
// MariaDB and MySQL 5.7 open each table to describe it, and so wait for metadata locks; see locks.go.
package mysql
