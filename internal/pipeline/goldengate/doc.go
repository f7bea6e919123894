// Package goldengate reads Oracle GoldenGate's parameter files, definitions files and GGSCI output, and describes
// them as a pipeline. No message repeats a line of them, since they hold passwords.
//
// # From files to a deployment
//
// Each file is told by its text (files.go). A parameter file goes through three passes:
//
//  1. lexer.go cuts it into tokens, and marks those that start a line.
//  2. macro.go splices in OBEY and INCLUDE files, and expands macros.
//  3. parameter.go cuts the tokens into parameters, and applies each to a process. Order matters: an exclusion binds
//     to the trail above it, and a TABLE or MAP (statement.go) inherits the settings above it.
//
// parameters.txt lists every parameter, and whether it is judged. Reports and pastes (paste.go), and the replies of
// Microservices (package rest), hold parameter files too.
//
// The processes are then sorted into Extracts, pumps and Replicats, and topology.go keeps those that feed the target.
// Together with GLOBALS and the given settings
// (settings.go), the DEFGEN files (defgen.go) and the transcripts, they make a deployment.
//
// # From a deployment to a table's route
//
// route.go follows one source table through the three roles. For each role it finds the statements that select the
// table and that no exclusion removes (selection.go), and adds a stage, which passes the table or does not. A role
// for which no file was given has no stage.
//
// An Extract's or a pump's statement can rename the table, leave out columns and name a key (capture.go). Each MAP of a
// Replicat makes a delivery into a target table (delivery.go). Whether a delivery binds columns by name or by position
// depends on the oldest trail format on the way, so the route keeps track of that too (binding.go).
//
// What is wrong with the files themselves becomes a problem of the route, or of the pipeline if it belongs to no
// source table. facts.go lists the texts of those that must never change.
//
// # Evidence from transcripts
//
// INFO TRANDATA adds to what the catalog says is logged (trandata.go). The other INFO commands are read by package ggsci,
// and show the processes that are down or that started before a table changed (running.go). logdump shows the records
// that are in a trail (logdump.go).
//
// # Planned changes
//
// verdict.go says what GoldenGate does by itself with a statement on the source, and procedure.go gives the drain,
// the stop and the restart that a change takes otherwise.
package goldengate
