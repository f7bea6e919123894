// Package rule holds the rules, one a file, and runs them.
//
// A rule is a value in the list [All]. It describes itself for `driftcheck rules`, and has checks for the things that
// it looks at: the server, a route, a pair of tables, a pair of columns and so on. Each check gets a [Pass], through
// which it reads the comparison, reports findings and asks for fixes.
//
// Rules do not depend on each other. Where one cause could make two findings, package match has already said which
// cause it is, and each rule reports only its own. So switching a rule off changes no other finding, and the order of
// the list decides only the order of findings that rank alike.
//
// Some rules have no check. They report the problems that a pipeline finds in its own files, or they describe
// what a plan, a replay, a baseline or a transcript reports.
package rule
