// Package cases runs the end-to-end cases in fixtures/cases. fixtures/README.md gives their format.
//
// Each folder there is a subject, and belongs to the package that implements it:
//
//	func TestCases(t *testing.T) { cases.Run(t, "goldengate") }
//
// A case is a set of files and a list of runs of the program, each with its checks.
// [Run] writes the files to an empty folder and starts the real program in it, so cases
// run in parallel, and this package imports none of the code that they test. The program
// is linked once and kept in go's build cache, where the tests of all packages find it.
//
// A check that could never fail, such as one that denies a misspelt rule, fails its case.
//
// [All] gives the parsed cases to tests that use them as a corpus of inputs.
package cases
