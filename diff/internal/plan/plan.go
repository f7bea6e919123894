package plan

import (
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// Input is a change that has not been made yet, with the two sides as they are today.
type Input struct {
	Source, Target *schema.Catalog
	// SourceScripts and TargetScripts are paths in Files, or "-" for Stdin.
	SourceScripts []string
	TargetScripts []string
	Files         fs.FS
	Stdin         io.Reader
	// Since is an older copy of the folder in SourceScripts, or "".
	Since string
	// Recheck and Verify, which may be "", are the commands that the runbook ends with.
	Recheck, Verify string

	Match match.Options
	// RulesOff holds the ids of the rules that do not run.
	RulesOff map[string]bool
}

// Result is a plan.
type Result struct {
	// Added has the findings that the change would add, and the tables that it touches.
	Added *rule.Result
	// Today is the comparison before the change, and Existing those of its findings that are on the touched tables.
	Today    *match.Comparison
	Existing []*finding.Finding
	Changes  []Change
	Steps    []finding.Step
	// StoppedTables names those whose writes the steps stop, and PausedProcesses the pipeline's that they stop.
	StoppedTables   []string
	PausedProcesses []string
	// IsComplete is set when the steps deal with every error, and leave nothing to be decided or rewritten.
	IsComplete bool
}

// planner is a plan in progress.
type planner struct {
	input Input
	// statements are the source's.
	statements []*proposal.Statement
	// script is the user's own for the target. It is nil if there is none.
	script *targetScript
	// repeatedWrites are the findings on the statements that were taken out of it.
	repeatedWrites []*finding.Finding

	// today has the findings before the change, and known their identities.
	today *rule.Result
	known map[identity]bool
	// arriving holds the source tables whose rows reach a target table today.
	arriving map[schema.Name]bool
	// alone is the rehearsal of the change with no further steps.
	alone *rehearsal
}

// Run plans a change. A statement that cannot be understood or applied is an error.
func Run(input Input) (*Result, error) {
	if input.Since != "" {
		if err := proposal.CheckSince(input.Files, input.Since, input.SourceScripts); err != nil {
			return nil, err
		}
	}
	input.Match.AllowEmptyScope = true
	pl, err := newPlanner(input)
	if err != nil {
		return nil, err
	}
	if err := pl.readScripts(); err != nil {
		return nil, err
	}
	if err := pl.rehearseAlone(); err != nil {
		return nil, err
	}

	after, err := pl.alone.runRules()
	if err != nil {
		return nil, pl.blame(err)
	}
	if after.Comparison.ScopeError != nil && pl.today.Comparison.ScopeError != nil {
		return nil, pl.today.Comparison.ScopeError
	}

	result, err := pl.findAdded(after)
	if err != nil {
		return nil, err
	}
	result.Changes = summarize(pl.alone.events.all)
	if err := pl.writeRunbook(result); err != nil {
		return nil, err
	}
	return result, nil
}

func newPlanner(input Input) (*planner, error) {
	alone, err := newRehearsal(input)
	if err != nil {
		return nil, err
	}
	today, err := alone.runRules()
	if err != nil {
		return nil, err
	}
	all, err := alone.findingsOfAllRules(today)
	if err != nil {
		return nil, err
	}

	pl := &planner{input: input, alone: alone, today: today, known: map[identity]bool{}, arriving: map[schema.Name]bool{}}
	for _, t := range today.Comparison.Tables {
		pl.arriving[t.Source.ID()] = t.Flows() && t.HasTarget()
	}
	for _, f := range all {
		pl.known[alone.identityOf(f)] = true
	}
	return pl, nil
}

func (pl *planner) readScripts() error {
	given, err := pl.read(pl.alone.source.side.Dialect, pl.input.Source, pl.input.SourceScripts)
	if err != nil {
		return err
	}
	forTarget, err := pl.read(pl.alone.target.side.Dialect, pl.input.Target, pl.input.TargetScripts)
	if err != nil {
		return err
	}
	for _, statement := range given {
		if pl.altersCopy(statement) {
			forTarget = append(forTarget, statement)
		} else {
			pl.statements = append(pl.statements, statement)
		}
	}
	forTarget = pl.withoutRepeatedWrites(forTarget)
	if len(forTarget) > 0 {
		pl.script, err = splitTargetScript(pl.today.Comparison, forTarget)
	}
	return err
}

// altersCopy reports whether a statement of the source's script is for the target, where the two are one database.
func (pl *planner) altersCopy(statement *proposal.Statement) bool {
	if len(statement.Changes) == 0 {
		return false
	}
	t := pl.alone.source.editor.Subject(statement.Changes[0])
	return t != nil && pl.alone.pipeline.Route(t).IsCopy
}

func (pl *planner) read(d *dialect.Dialect, cat *schema.Catalog, names []string) ([]*proposal.Statement, error) {
	reader := proposal.Reader{Dialect: d, Catalog: cat, Files: pl.input.Files, Stdin: pl.input.Stdin}
	if slices.Equal(names, pl.input.SourceScripts) {
		reader.Since = pl.input.Since
	}
	if err := reader.Read(names); err != nil {
		return nil, err
	}
	for _, statement := range reader.Statements {
		if d.Rejects == nil {
			break
		}
		if why := d.Rejects(statement.Statement); why != "" {
			return nil, fmt.Errorf("%s: %s refuses this statement: %s", statement.Location, d.Title, why)
		}
	}
	for _, caveat := range reader.Caveats {
		pl.alone.notChecked.Keep(caveat)
	}
	return reader.Statements, nil
}

func (pl *planner) rehearseAlone() error {
	if err := pl.alone.target.runAll(pl.script.ahead()); err != nil {
		return err
	}
	for _, statement := range pl.statements {
		if _, err := pl.alone.play(statement, nil); err != nil {
			return err
		}
	}
	return pl.alone.target.runAll(pl.script.behind())
}

// blame ties a failure to pair the two sides to a table that the change puts into a new schema.
func (pl *planner) blame(err error) error {
	schemas := pl.alone.schemasBefore
	for _, e := range pl.alone.events.all {
		if e.after != nil && !slices.Contains(schemas, e.after.Schema) {
			return fmt.Errorf("%s: the source has no table in schema %s yet%s (with it, %w)",
				e.statement.Location, e.after.Schema, suggest.Hint(e.after.Schema, schemas), err)
		}
	}
	return err
}

// feedersOf names the source tables that go into a target table.
func feedersOf(c *match.Comparison, target schema.Name) []schema.Name {
	var names []schema.Name
	for _, t := range c.Target.TablesIn(target) {
		if t.ID() != target {
			continue
		}
		for _, feeder := range c.Feeders(t) {
			if feeder.Flows() {
				names = append(names, feeder.Source.ID())
			}
		}
	}
	return names
}
