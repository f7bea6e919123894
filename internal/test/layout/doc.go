// Package layout has the tests that hold the code to its architecture: which way imports run, and what the neutral
// packages may say.
package layout
