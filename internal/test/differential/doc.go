// Package differential holds the DDL reader to real servers.
//
// A seeded generator writes a history of DDL, and the vendor's client runs it. The statements that the server
// accepts make a file. The reading of that file, the reading of the server's dump and the live reading must agree
// in all that the model holds, unless the file has a statement that is reported as unreadable.
//
// An engine supplies a driver; see harness_test.go. For a long run, keep the servers' files in memory:
//
//	TMPDIR=/dev/shm go test ./internal/test/differential -v -timeout 60m -args -histories 5000
package differential
