package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

// phase orders the steps of a script by what depends on what.
type phase uint8

const (
	onServer phase = iota
	onTypes
	onUnlinking // foreign keys that would block a change of type
	onTables
	onColumns
	onKeys
	onPartitions
	onRelinking
	onNames
	onTableNames
	onLogging
	onPipeline
	onLoading
)

// fixer turns changes into steps. It keeps each table as the fixes so far leave
// it, so that every statement is written for the state in which it will run.
type fixer struct {
	serial  int
	editors map[*schema.Table]*change.Editor
	// shared holds the steps that several findings have in common, by what they do.
	shared map[string][]Step
	// retypes wait for all tables, because foreign keys tie them together.
	retypes []retype
}

func (x *fixer) number(step Step) Step {
	x.serial++
	step.serial = x.serial
	return step
}

// once reports whether this is the first time that something is asked for.
func (r *run) once(what string) bool {
	_, seen := r.fixes.shared[what]
	if !seen {
		r.share(what, func() []Step { return nil })
	}
	return !seen
}

// share makes some steps once, however many findings they fix.
func (r *run) share(what string, build func() []Step) []Step {
	steps, made := r.fixes.shared[what]
	if !made {
		if steps = build(); r.fixes.shared == nil {
			r.fixes.shared = map[string][]Step{}
		}
		r.fixes.shared[what] = steps
	}
	return steps
}

// current returns a table as the fixes so far leave it.
func (r *run) current(t *schema.Table) *schema.Table {
	if editor := r.fixes.editors[t]; editor != nil {
		return cmp.Or(editor.Subject(change.Change{Table: t.ID()}), t)
	}
	return t
}

func (r *run) render(s *side, t *schema.Table, at phase, op change.Op) (steps []Step) {
	for _, statement := range s.On(s.catalog, r.current(t)).Render(op) {
		steps = append(steps, r.fixes.number(Step{On: string(s.place), Run: statement.SQL, Hazard: statement.Hazard,
			Manual: statement.Manual, Destructive: statement.Destructive, phase: at, head: statement.Head}))
	}
	return steps
}

// carryOut renders a change and takes it as made.
func (r *run) carryOut(s *side, t *schema.Table, at phase, op change.Op) []Step {
	steps := r.render(s, t, at, op)
	if t != nil && at != onNames && at != onTableNames {
		r.assume(s, t, op)
	}
	return steps
}

// assume takes a change as made.
func (r *run) assume(s *side, t *schema.Table, op change.Op) {
	if r.fixes.editors[t] == nil {
		if r.fixes.editors == nil {
			r.fixes.editors = map[*schema.Table]*change.Editor{}
		}
		// A fix names a partition through its root, which spares unfolding them all.
		habits := s.Syntax.Habits
		habits.PartitionsAreTables = false
		r.fixes.editors[t] = change.NewEditor(&schema.Catalog{Tables: []*schema.Table{t}}, habits)
		r.fixes.editors[t].Forgiving = true
	}
	// A change that the model cannot follow only leaves the later statements as they would have been.
	_ = r.fixes.editors[t].Apply(change.Change{Table: t.ID(), Op: op})
}

func (r *run) refusal(s *side, t *schema.Table, op change.Op) string {
	if t == nil {
		return ""
	}
	return s.Refuses(s.On(s.catalog, r.current(t)), op)
}

// fix adds changes that a script runs. From the first that the engine would refuse, it only says why.
func (r *run) fix(f *Finding, s *side, t *schema.Table, at phase, ops ...change.Op) {
	for _, op := range ops {
		if why := r.refusal(s, t, op); why != "" {
			r.advise(f, "change "+t.Name+" on the "+string(s.place)+" by hand: "+why)
			return
		}
		f.Fix = append(f.Fix, r.carryOut(s, t, at, op)...)
	}
}

// suggest adds changes that a person has to decide on.
func (r *run) suggest(f *Finding, s *side, t *schema.Table, why string, ops ...change.Op) {
	for _, op := range ops {
		for _, step := range r.render(s, t, onKeys, op) {
			step.Manual, step.Why = true, why
			f.Fix = append(f.Fix, step)
		}
	}
}

// advise adds an instruction that is no statement.
func (r *run) advise(f *Finding, instruction string) {
	f.Fix = append(f.Fix, r.instruction(onPipeline, instruction))
}

func (r *run) instruction(at phase, text string) Step {
	return r.fixes.number(Step{On: string(pipeline.ByOperator), Run: text, phase: at})
}

// follow adds a pipeline's own steps.
func (r *run) follow(f *Finding, t *schema.Table, steps []pipeline.Step) {
	for _, step := range steps {
		switch {
		case step.Op == nil:
			f.Fix = append(f.Fix, r.share(string(step.On)+step.Run, func() []Step {
				return []Step{r.fixes.number(Step{On: string(step.On), Run: step.Run, Why: step.Why, phase: onPipeline})}
			})...)
		case step.On == pipeline.OnSource:
			f.Fix = append(f.Fix, r.render(r.src, t, onLogging, step.Op)...)
		}
	}
}

// newName makes up a name for something that belongs to a table, within the target's limit.
func (r *run) newName(table, suffix string) string {
	name, limit := table+"_"+suffix, 128
	if r.tgt != nil && r.tgt.NameLimit != nil {
		limit = r.tgt.NameLimit(r.tgt.catalog)
	}
	if len(name) > limit {
		name = strings.ToValidUTF8(name[:limit-9], "") + "_" + digest.Strings(name)[:8]
	}
	return choose(table == strings.ToUpper(table) && table != strings.ToLower(table), strings.ToUpper(name), name)
}

// ScriptStep is a step of a script, with the findings that it fixes.
type ScriptStep struct {
	Step
	Findings []*Finding
}

// Script returns the fixes of all errors and warnings, each step once, in the order in which they can run.
// For a plan it returns the runbook.
func (r *Report) Script() (script []ScriptStep) {
	for _, step := range r.Steps {
		script = append(script, ScriptStep{Step: step})
	}
	if script != nil {
		return script
	}
	findings := make([]*Finding, len(r.Findings))
	for i := range findings {
		findings[i] = &r.Findings[i]
	}
	return scriptOf(findings)
}

func scriptOf(findings []*Finding) (script []ScriptStep) {
	places := map[int]int{}
	for _, f := range findings {
		for j := 0; j < len(f.Fix) && (f.Severity != Info || f.RowsAtRisk != nil && *f.RowsAtRisk > 0); j++ {
			at, seen := places[f.Fix[j].serial]
			if !seen || f.Fix[j].serial == 0 {
				at, places[f.Fix[j].serial] = len(script), len(script)
				script = append(script, ScriptStep{Step: f.Fix[j]})
			}
			script[at].Findings = append(script[at].Findings, f)
		}
	}
	slices.SortStableFunc(script, func(a, b ScriptStep) int { return cmp.Or(cmp.Compare(a.phase, b.phase), a.serial-b.serial) })
	return joinHeads(script)
}

// loading says how to fill a new table or column, and how to check the result.
func (p *pair) loading(target schema.Name, column *link, added string) Step {
	what, counted, from := "load "+target.Name, "", ""
	if column != nil {
		what, counted, from = "backfill "+target.Name+"."+added, added, column.source.Name
	}
	step := p.instruction(onLoading, what+": "+cmp.Or(p.src.Load, "copy the rows as of one position in the log, and apply changes from there on"))
	step.Verify = fmt.Sprintf("%s on the source equals %s on the target", p.src.CountValues(p.table.ID(), from), p.tgt.CountValues(target, counted))
	return step
}
