// Package plan says what a change to the source will do to a pipeline, and writes the runbook that makes it safe.
//
// It touches no database. It keeps a draft of each side: a copy of the catalog that changes are applied to, with
// the list of those edits. A rehearsal runs the change's statements on the source's draft, one at a time. Each edit
// is split into events of the kinds that pipelines tell apart, such as a new column or a change of type. The pipeline
// gives its verdict on each event, and those that it carries are applied to the target's draft.
//
// A plan runs the rules on today's catalogs, and then rehearses twice.
//
// The first rehearsal is the change alone, with no further steps but the user's own script for the target. The rules
// run on its drafts, and the findings that today's catalogs do not have are the change's. Some harm does not show in
// the end state, such as a truncate that is not carried. That is found by holding each event against the edits that
// the target's draft got (the harm files).
//
// The second rehearsal writes the runbook. The statements are cut into stages, wherever the target has to follow
// before the source goes on. For each stage, the statements are played and the rules are run, and the fixes of the new
// findings become steps. What lets the target take more goes ahead of the source's statements; what makes it take
// less goes behind them, once the pipeline has caught up. Each step is applied to the target's draft, so the next
// stage starts from what the runbook has done so far. Where no order is safe while rows are written, as for a rename,
// the writes stop first. The pipeline's own procedure, such as draining and restarting processes, wraps the whole.
//
// A change may name thousands of tables, so nothing in a rehearsal walks all tables or all events for one statement:
// events and edits are indexed by table, and a draft takes in only what its editor has touched. With more than a few
// stages, each but the last runs the rules on its own tables alone.
//
// Each statement's Verify and Undo are worked out from its edits: the table before, and the table after.
package plan
