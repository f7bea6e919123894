// Package rows compares the rows of live tables, for verify.
//
// Both sides are read in short stretches of their own key order (walk.go). Each row becomes a 128-bit hash of its values' normal
// forms, and goes into a ledger, where a source row and a target row with the same hash cancel (scan.go, ledger.go). So the two
// sides need not sort alike, and a table needs no key. While they keep in step the ledger is small; otherwise it spills to disk.
//
// What is left are suspects. They are looked up again by their keys, once the target has caught up (examine.go, catch_up.go).
// A suspect that is equal at any look is equal, and one that looks the same every time is different. A table without a key is
// read a second time instead (keyless.go).
//
// On a slow link, the servers first sum the hashes of each stretch, and only those whose sums differ are sent (digest.go).
package rows
