package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// rehearsal runs a change on the source's draft, and lets the pipeline do to the target's what it would.
type rehearsal struct {
	input  Input
	source *draft
	target *draft
	// pipeline is loaded again when a publication changes.
	pipeline *pipeline.Pipeline
	// start is the comparison before the change, whose scope and partner schemas hold throughout.
	start *match.Comparison
	// schemasBefore are the source's.
	schemasBefore []string
	// merged holds the target tables that several source tables go into.
	merged map[schema.Name]bool

	events *byTable[*event]
	// newTables holds the names that the change gives to tables that are meant to be replicated.
	newTables map[schema.Name]bool
	// fittedTables holds those that had a verdict with FitsRows.
	fittedTables map[schema.Name]bool
	// extendedTables holds those that have got partitions.
	extendedTables map[schema.Name]bool
	notChecked     finding.Caveats
}

func newRehearsal(input Input) (*rehearsal, error) {
	start, err := match.Build(input.Source, input.Target, input.Match)
	if err != nil {
		return nil, err
	}
	r := &rehearsal{
		input:          input,
		source:         newDraft(start.Source),
		target:         newDraft(start.Target),
		pipeline:       start.Pipeline,
		start:          start,
		schemasBefore:  start.Source.Schemas(),
		merged:         map[schema.Name]bool{},
		events:         newByTable[*event](keysOf(start.Source)),
		newTables:      map[schema.Name]bool{},
		fittedTables:   map[schema.Name]bool{},
		extendedTables: map[schema.Name]bool{},
	}
	for _, t := range start.Target.Catalog.Tables {
		if len(start.Feeders(t)) > 1 {
			r.merged[t.ID()] = true
		}
	}
	return r, nil
}

// now is the comparison of the two drafts as they stand.
func (r *rehearsal) now() *match.Comparison {
	return r.start.At(r.source.side, r.target.side, r.pipeline)
}

// writer writes statements for the two drafts as they stand.
func (r *rehearsal) writer() *fix.Writer {
	return fix.NewWriter(r.now(), fix.Options{})
}

// stepWriter is writer for the steps of a runbook.
func (r *rehearsal) stepWriter() *fix.Writer {
	return fix.NewWriter(r.now(), fix.Options{InRunbook: true})
}

// runRules runs the rules on the two drafts as they stand.
func (r *rehearsal) runRules() (*rule.Result, error) {
	return r.runRulesWith(r.input.Match, rule.Options{Off: r.input.RulesOff})
}

// findingsOfAllRules is given the result of runRules, and returns the findings that it would have with no rule off.
func (r *rehearsal) findingsOfAllRules(result *rule.Result) ([]*finding.Finding, error) {
	if len(r.input.RulesOff) == 0 {
		return result.Findings, nil
	}
	all, err := r.runRulesWith(r.input.Match, rule.Options{})
	if err != nil {
		return nil, err
	}
	return all.Findings, nil
}

// runRulesForRunbook is runRules for the fixes that a runbook needs. Those of the findings that skip picks are left out.
func (r *rehearsal) runRulesForRunbook(skip func(*finding.Finding) bool) (*rule.Result, error) {
	// A runbook lets its new tables through, so the target must be ready for them.
	options := r.input.Match
	options.RouteNewTables = true
	options.ExtendedTables = maps.Clone(r.extendedTables)
	return r.runRulesWith(options, rule.Options{Off: r.input.RulesOff, Fix: fix.Options{InRunbook: true, Skip: skip}})
}

func (r *rehearsal) runRulesWith(matchOptions match.Options, ruleOptions rule.Options) (*rule.Result, error) {
	matchOptions.NewTables = maps.Clone(r.newTables)
	matchOptions.FittedTables = maps.Clone(r.fittedTables)
	c, err := match.Build(r.source.snapshot(), r.target.snapshot(), matchOptions)
	if err != nil {
		return nil, err
	}
	return rule.Run(c, ruleOptions), nil
}

// runRulesOnTables is runRulesForRunbook for only the tables of some events, at a cost that does not grow with the catalogs.
func (r *rehearsal) runRulesOnTables(events []*event, skip func(*finding.Finding) bool) *rule.Result {
	var tables []*schema.Table
	seen := map[schema.Name]bool{}
	for _, e := range events {
		if e.after == nil || seen[e.after.ID()] {
			continue
		}
		seen[e.after.ID()] = true
		if t := r.source.table(e.after.ID()); t != nil {
			tables = append(tables, t)
		}
	}

	// Every other table of the target would be an extra one.
	off := map[string]bool{rule.TableExtra.ID: true}
	maps.Copy(off, r.input.RulesOff)
	options := rule.Options{Off: off, Fix: fix.Options{InRunbook: true, Skip: skip}}
	planned := match.Options{NewTables: r.newTables, FittedTables: r.fittedTables, ExtendedTables: r.extendedTables}
	return rule.Run(r.now().Only(tables, planned), options)
}

func (r *rehearsal) record(e *event) {
	r.events.add(e, e.edit)
	if e.after != nil && e.verdict.FitsRows {
		r.fittedTables[e.after.ID()] = true
	}
	if e.after != nil && e.kind == pipeline.AddPartition {
		r.extendedTables[e.after.ID()] = true
	}
	renamesReplicated := e.kind == pipeline.RenameTable && len(e.pairs) > 0
	if e.after != nil && (e.kind == pipeline.CreateTable || renamesReplicated) {
		r.newTables[e.after.ID()] = true
	}
}

// play runs one statement on the source. It calls each, which may be nil, for every event once the pipeline has dealt with it.
func (r *rehearsal) play(statement *proposal.Statement, each func(*event)) ([]edit, error) {
	first := len(r.events.all)
	var reloadErr error
	edits, err := r.source.run(statement, func(e edit) {
		r.follow(e, statement, each)
		if mayChangePublication(e.change.Op) && reloadErr == nil {
			reloadErr = r.reloadPipeline()
		}
	})
	if err != nil {
		return nil, err
	}

	if len(edits) > 0 {
		// An online tool copies rows by a key, which the finished table must still have.
		for _, e := range r.events.all[first:] {
			r.askOnlineTool(e, edits[len(edits)-1].after)
		}
	} else if statement.IsDDL() {
		// The pipeline has an answer even for what the model does not hold, such as a routine.
		r.follow(edit{}, statement, each)
	}
	return edits, reloadErr
}

func mayChangePublication(op change.Op) bool {
	_, publishes := op.(change.Publish)
	drop, _ := op.(change.DropColumn)
	return publishes || drop.Cascade
}

// follow lets the pipeline deal with each event of an edit.
func (r *rehearsal) follow(ed edit, statement *proposal.Statement, each func(*event)) {
	replayed := false
	for _, e := range ed.events() {
		e.statement = statement
		r.decide(e)
		// A target that runs the statement itself makes all of the edit at once.
		if e.isCarried() && !replayed {
			r.carry(e)
			replayed = e.verdict.Verbatim
		}
		r.record(e)
		if each != nil {
			each(e)
		}
	}
}

func (r *rehearsal) reloadPipeline() error {
	// The pipeline keeps the catalogs, so it gets ones that no later edit alters.
	source := r.source.side.WithCatalog(r.source.snapshot())
	target := r.target.side.WithCatalog(r.target.snapshot())
	loaded, source, err := r.input.Match.Pipeline.Load(source, target)
	if err != nil {
		return err
	}
	r.pipeline = loaded
	r.source.side = source.Draft(source.Catalog)
	return nil
}

// decide gives an event its pairs and its verdict.
func (r *rehearsal) decide(e *event) {
	if t := e.table(); t != nil {
		c := r.now()
		if !c.InScope(t.ID()) {
			r.notChecked.Add("the change to "+t.Name, "the table is outside the scope that was asked for")
			e.verdict = pipeline.Ignore(t.Name + " is out of scope")
			return
		}
		matched := c.Match(t)
		if !matched.Flows() {
			e.verdict = r.verdictOnLeftOut(e)
			return
		}
		e.pairs = matched.Pairs()
	}

	e.verdict = r.pipeline.Handle(r.describeToPipeline(e))
	if e.statement.Unlogged && e.isCarried() {
		e.verdict = pipeline.Ignore("the script has switched its session's logging off, so the pipeline never sees it")
	}
	r.askOnlineTool(e, r.tableBeforeStatement(e))
}

// verdictOnLeftOut is for a table that is not replicated. Renaming it into the place of one that is can still break the pipeline.
func (r *rehearsal) verdictOnLeftOut(e *event) pipeline.Verdict {
	if e.kind == pipeline.RenameTable && r.now().Match(e.after).Flows() {
		if verdict := r.pipeline.Handle(r.describeToPipeline(e)); verdict.Handling == pipeline.Breaks {
			return verdict
		}
	}
	return pipeline.Ignore("the pipeline leaves " + e.table().Name + " out")
}

// describeToPipeline is the event as a product sees it.
func (r *rehearsal) describeToPipeline(e *event) pipeline.Event {
	described := pipeline.Event{
		Kind:      e.kind,
		Op:        e.op(),
		Table:     e.table(),
		Old:       e.oldColumn,
		New:       e.newColumn,
		Statement: e.statement.Text,
		Shadow:    r.shadowOf(e),
		Unlogged:  e.statement.Unlogged,
	}
	if described.Table == nil {
		named := e.edit.change.Table
		described.Table = &schema.Table{Schema: named.Schema, Name: named.Name}
	}
	if e.kind == pipeline.Retype {
		described.Op = e.asRetype()
	}
	if len(e.pairs) > 0 && e.pairs[0].Target != nil {
		described.Target = e.pairs[0].Target
		described.Merged = r.merged[described.Target.ID()]
	}
	return described
}

// asRetype is a Retype event's change without the rest of its edit.
func (e *event) asRetype() change.AlterColumn {
	return change.AlterColumn{Name: e.oldColumn.Name, Type: new(match.TypeOf(e.newColumn))}
}

// tableBeforeStatement returns the event's table as it is before the whole statement.
func (r *rehearsal) tableBeforeStatement(e *event) *schema.Table {
	before := e.before
	for _, earlier := range slices.Backward(r.events.all) {
		if earlier.statement != e.statement {
			break
		}
		before = earlier.before
	}
	return before
}

// shadowOf names the copy that an online tool would make the change on, or returns "".
func (r *rehearsal) shadowOf(e *event) string {
	altersTable := e.statement.Verb == "ALTER" && e.before != nil
	needsNoCopy := e.kind == pipeline.RenameTable || e.kind == pipeline.DropPartition
	if r.pipeline.Online == nil || !altersTable || needsNoCopy {
		return ""
	}
	return fmt.Sprintf(r.pipeline.Online.Shadow, e.before.Name)
}

// askOnlineTool turns the verdict if the tool that makes the change cannot work on a table.
func (r *rehearsal) askOnlineTool(e *event, t *schema.Table) {
	if t == nil || r.shadowOf(e) == "" {
		return
	}
	tool := r.pipeline.Online
	if why := tool.Refuses(t); why != "" {
		e.refuser = byOnlineTool
		e.verdict = pipeline.Verdict{
			Handling: pipeline.Breaks,
			Why:      tool.Name + " refuses " + t.Name + ": " + why,
			Cure:     "make the change to " + t.Name + " with a plain ALTER TABLE",
		}
	}
}

// formerName follows renames back, for a source table and perhaps one of its columns.
func (r *rehearsal) formerName(table schema.Name, column string) (schema.Name, string) {
	for e := range r.events.backwards(&table) {
		// A table that named no schema gets the default one once another table names one.
		isTable := e.leaves(table.Name) && (e.after.Schema == table.Schema || e.after.Schema == "")
		switch {
		case !isTable:
		case e.kind == pipeline.RenameTable:
			table = e.before.ID()
		case e.kind == pipeline.RenameColumn && strings.EqualFold(e.newColumn.Name, column):
			column = e.oldColumn.Name
		}
	}
	return table, column
}
