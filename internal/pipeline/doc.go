// Package pipeline describes, in neutral terms, how rows get from a source to a target.
// Each product's folder turns its files and settings into one [Pipeline]. Rules and the
// planner ask only that, and never which product it is.
//
// A Pipeline has three parts:
//
//   - [Traits] are facts that hold for every table, such as how a value finds its column.
//   - Functions answer for one table ([Route]), one column ([Conversion], [Narrowing]) or one
//     planned change ([Verdict], [Procedure]).
//   - A [Problem] is a fault that only the product's own configuration shows.
//
// # Adding a product
//
//  1. Make a folder here that exports a [Product]: its name, the settings that it takes and,
//     if it has files, how to recognise them. The smallest to start from is mysqlreplication.
//     For reading a properties file, see debezium/config.go.
//  2. In its Build, refuse what it cannot work with, and return a Pipeline with an Applier and
//     Traits. Lay Input.Settings over what its files say. Every function may be left out; see
//     [Pipeline.FillDefaults]. A list of captured tables is a [Stage] of each table's Route.
//     The zero Traits are a sink that upserts by key, and not those of [Neutral], so go through them all.
//  3. Add it to the list in all/products.go.
//  4. Test it beside its code, with the package pipelinetest, and describe it in docs/pipelines.md.
//
// If a rule has to treat the product differently, add a trait that says how it behaves.
//
// Three packages help with files: configfile reports a decoder's error without the text, which
// holds passwords; javaregexp matches Java's patterns; and tablelist holds lists of them
// against a catalog.
package pipeline
