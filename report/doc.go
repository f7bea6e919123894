// Package report writes a [diff.Report] for people and for programs.
//
// [Write] takes one report and [WriteFleet] those of several pairs. Each format has a file of its
// own and an entry in the list in report.go. There are three families:
//
//   - Table, markdown and jira are for reading. They leave out info findings unless asked, and fold
//     findings with one cause into one row (fold.go). Markdown and jira share a layout, which is cut
//     to the size of a comment (ticket.go).
//   - JSON, csv, junit, sarif, prometheus and html never fold, since a program or the page's own
//     filter does the choosing.
//   - The sql format is the script of fixes for one side, and diff shows the tables' definitions.
//
// What several formats say alike is worded once: the verdict and the heading in summary.go, the
// small tables in rows.go, and steps in step.go.
//
// Names, messages and SQL come from users' databases and files, so each format escapes all such
// text for whatever will read it: a terminal, a spreadsheet, a browser or a SQL client.
//
// A report that was decoded from JSON has no catalogs. Every format takes one; html then has no
// columns side by side, and diff has only its first line.
package report
