// Package proof holds the tests that follow a finding all the way: from
// schemas through diff and report to a server, and back. It has no other code.
package proof
