// Package proof holds the tests that follow a finding all the way: from
// schemas through diff and report to a server, and back. It has no other code.
//
// They prove three things:
//
//   - A script closes its findings. Each seed draws a source and a drifted target (draw_test.go). The test
//     compares them, applies the script, and compares again (loop_test.go). Without a server, applying a
//     script means parsing it after the target's DDL. script_test.go has the drifts that no seed draws.
//   - A verdict on two types is right. Boundary values (types_test.go) go from each type into each other
//     type on real servers, and just those that the findings name must be lost (matrix_test.go).
//   - A probe counts the right rows, and does the source no harm (probe_test.go).
//
// A subtest is named after its seed. What a seed stands for depends on the order of the draws and of the
// lists that they pick from, so a change to either gives every seed another pair of schemas.
package proof
