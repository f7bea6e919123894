package diff

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// runbook rehearses the change once more, this time with the steps that the target needs.
type runbook struct {
	*planner
	*rehearsal
	procedure pipeline.Procedure
	// catchUp is empty when the pipeline is stopped, or nothing can be on its way.
	catchUp []Step
	// adjustments are for the pipeline and the source, once the statements have run.
	steps, adjustments []Step
	// cures come before everything else, and drained names the tables that nothing is on its way for.
	cures   []Step
	drained []string
	// remaining has the identities of the findings that the target's own script leaves.
	remaining map[string]bool
}

// stage is some statements of the source, and the target's steps around them.
type stage struct{ ahead, onSource, behind []Step }

func (pl *planner) runbook(after *run, recheck string) ([]Step, error) {
	h, err := newRehearsal(pl.source, pl.target, pl.options)
	if err != nil {
		return nil, err
	}
	b := &runbook{planner: pl, rehearsal: h, remaining: map[string]bool{}}
	for _, f := range after.found {
		b.remaining[pl.alone.identity(f)] = true
	}
	touched, paused := pl.touched(after)
	pause, resume := b.prepare(after.flow, touched, paused)
	for _, statements := range pl.stages() {
		if err := b.addStage(statements); err != nil {
			return nil, err
		}
	}
	end, err := h.examineDrafts(nil)
	if err != nil {
		return nil, err
	}
	var loads []Step
	for _, harm := range append(h.harms(), pl.scriptHarms(h, end)...) {
		for _, step := range harm.Fix {
			if step.Why = cmp.Or(step.Why, harm.Message); step.phase == onServer {
				b.cures = append(b.cures, step)
			} else if !b.procedure.Loads || !strings.HasPrefix(step.Run, "load ") || !end.created[schema.Name{Schema: harm.Schema, Name: harm.Table}] {
				loads = append(loads, step)
			}
		}
	}
	// Rows are copied while the writes are stopped, if they are.
	steps := slices.Concat(b.unique(b.cures), pause, b.steps, b.unique(slices.Concat(b.convert(b.procedure.Adjust), b.adjustments)), loads, b.firstLoads(), resume, b.proof(touched, recheck))
	for i := range steps {
		step := &steps[i]
		step.Why, step.Verify, step.Undo = cmp.Or(step.Why, "the change needs it"), cmp.Or(step.Verify, "it reports no error"), cmp.Or(step.Undo, nothingToUndo)
	}
	return steps, nil
}

const nothingToUndo = "nothing to undo"

// prepare asks the pipeline for its procedure, and adds a pause where the change needs one that it lacks.
func (b *runbook) prepare(flow *pipeline.Pipeline, touched []pipeline.Touched, paused []string) (pause, resume []Step) {
	b.procedure.CatchUp = []pipeline.Step{{On: pipeline.ByOperator, Run: "wait until the target has caught up",
		Why: "rows in the old shape may still be on their way", Verify: "a row written on the source now has arrived"}}
	if flow.Procedure != nil {
		b.procedure = flow.Procedure(touched)
	}
	b.catchUp, pause, resume = b.convert(b.procedure.CatchUp), b.convert(b.procedure.Pause), b.convert(b.procedure.Resume)
	if b.procedure.Stopped {
		b.catchUp = nil
	}
	// The pipeline's own pause begins by stopping the writes, though perhaps to other tables.
	stop := Step{On: string(pipeline.ByOperator), Why: "both sides have to change at the same point in the log", Verify: "no session holds a lock on it", Undo: "let the writes resume"}
	others := slices.DeleteFunc(slices.Clone(paused), func(name string) bool { return len(pause) > 0 && catalog.Mentions(pause[0].Run, name) })
	stop.Run = "stop all writes to " + strings.Join(others, ", ")
	for _, t := range touched {
		if t.Before != nil && len(pause) > 0 && catalog.Mentions(pause[0].Run, t.Before.Name) {
			paused = append(paused, t.Before.Name)
		}
	}
	if b.drained = paused; len(others) > 0 && len(pause) > 0 {
		pause = slices.Concat([]Step{stop}, pause, b.catchUp)
	} else if len(others) > 0 {
		pause = append([]Step{stop}, b.catchUp...)
		resume = append(resume, Step{On: string(pipeline.ByOperator), Run: "let the writes resume", Why: "both sides agree again", Verify: "the application reports no error"})
	}
	return pause, resume
}

var placeholder = regexp.MustCompile(`<[a-z. ]+>`)

func (b *runbook) convert(steps []pipeline.Step) (converted []Step) {
	for _, step := range steps {
		if step.Op == nil {
			converted = append(converted, Step{On: string(step.On), Run: step.Run, Why: step.Why, Verify: step.Verify, Undo: step.Undo,
				Manual: (step.On == pipeline.OnSource || step.On == pipeline.OnTarget) && placeholder.MatchString(step.Run)})
			continue
		}
		for _, rendered := range b.render(b.src, nil, onLogging, step.Op) {
			rendered.Why, rendered.Undo = step.Why, b.src.undo([]edit{{Change: change.Change{Op: step.Op}}})
			converted = append(converted, rendered)
		}
	}
	return converted
}

// unique drops the steps that the pipeline's procedure and a finding's fix both ask for.
func (b *runbook) unique(steps []Step) []Step {
	seen := map[string]bool{}
	return slices.DeleteFunc(steps, func(step Step) bool {
		repeated := seen[step.On+step.Run]
		seen[step.On+step.Run] = true
		return repeated
	})
}

func (b *runbook) addStage(statements []*proposal.Statement) (err error) {
	var s stage
	var removals []*event
	first := len(b.events)
	if s.ahead, err = b.ownScript(b.early, "the target must take the new rows before the source writes one"); err != nil {
		return err
	}
	for _, statement := range statements {
		edits, err := b.play(statement, func(e *event) {
			switch {
			case e.carried() || b.scripted:
			case e.kind == pipeline.RenameColumn || e.kind == pipeline.RenameTable || e.reusesName():
				s.ahead = append(s.ahead, b.mirror(e)...)
			case e.removes():
				removals = append(removals, e)
			}
		})
		if err != nil {
			return err
		}
		s.onSource = append(s.onSource, b.sourceStep(statement, edits))
	}
	if err := b.addFixes(&s, b.events[first:], removals); err != nil {
		return err
	}
	for _, e := range removals {
		s.behind = append(s.behind, b.mirror(e)...)
	}
	own, err := b.ownScript(b.late, "the source no longer writes what this would refuse")
	if s.behind = append(s.behind, own...); len(s.behind) > 0 && !b.isQuiet(b.events[first:]) {
		s.behind = slices.Concat(b.catchUp, s.behind)
	}
	// An earlier stage's rows must be in before the target changes again.
	if len(b.steps) > 0 && len(s.ahead) > 0 && len(b.rehearsal.source.rowChanges) > 0 && b.steps[len(b.steps)-1].On == string(pipeline.OnSource) {
		s.ahead = slices.Concat(b.catchUp, s.ahead)
	}
	b.steps = slices.Concat(b.steps, s.ahead, s.onSource, s.behind)
	return err
}

func (b *runbook) ownScript(statements []*proposal.Statement, why string) (steps []Step, err error) {
	for _, statement := range statements {
		edits, err := b.rehearsal.target.run(statement, nil)
		if err != nil {
			return nil, err
		}
		steps = append(steps, b.tgt.describeOwn(statement, why, edits))
	}
	return steps, nil
}

var alterActions = regexp.MustCompile("(?is)^ALTER\\s+(?:\\w+\\s+)?TABLE\\s+(?:`[^`]*`|[^\\s`])+\\s+(.*)$")

func (b *runbook) sourceStep(s *proposal.Statement, edits []edit) Step {
	step := b.src.describeOwn(s, "this is the change, from "+s.Location.String(), edits)
	if actions := alterActions.FindStringSubmatch(s.Text); actions != nil && len(edits) > 0 {
		if e := b.events[len(b.events)-1]; b.shadowOf(e) != "" && !e.toolRefuses {
			step.On, step.Run = string(pipeline.ByOperator), b.flow.Online.Command(e.before.ID(), actions[1])
		}
	}
	return step
}

// addFixes adds the fixes of the findings that a stage causes.
func (b *runbook) addFixes(s *stage, events, removals []*event) error {
	predates := func(f *Finding) bool {
		id := b.identity(f)
		// With a script of its own, the target needs only what that leaves open, and what its late drops need meanwhile.
		return b.known[id] || settledBy(removals, f) || b.scripted && !b.remaining[id] && f.Rule != columnExtra.ID
	}
	r, err := b.examineDrafts(predates)
	if err != nil {
		return err
	}
	for _, f := range r.found {
		advice := Step{On: string(pipeline.ByOperator), Why: strings.TrimSuffix(f.Message, ".")}
		switch {
		case predates(f):
		case rebuildsForOrder(f):
			f.Fix = nil
			advice.Run = "only if the pipeline binds by position, rebuild " + f.Table + " on the target in the source's column order"
			b.cures = append(b.cures, advice)
		case f.Rule == keylessTable.ID && (f.Severity == Error || f.Effect == Silent):
			advice.Run = choose(f.Severity == Error, "", "unless rows are only ever inserted, ") + "give " + f.Table + " a primary key in the change; then plan again"
			b.cures = append(b.cures, advice)
		}
	}
	for _, fix := range scriptOf(slices.DeleteFunc(r.found, predates)) {
		step, f := fix.Step, fix.Findings[0]
		step.Why = strings.TrimSuffix(f.Message, ".") + choose(step.Manual && step.Why != "", " ("+step.Why+")", "")
		// What the pipeline makes on the target can be mended only once it is there.
		follows := slices.ContainsFunc(events, func(e *event) bool {
			return e.carried() && e.after != nil && e.after.Name == f.Table && (e.kind == pipeline.CreateTable || e.column() == f.Column || f.Rule == columnOrder.ID)
		})
		switch {
		case step.phase == onLoading, f.Rule == keylessTable.ID && step.On != string(pipeline.OnTarget):
		case step.On == string(pipeline.OnTarget) || step.phase < onLogging && step.On == string(pipeline.ByOperator):
			// Whether to drop a constraint is no longer a choice once the source has dropped it.
			step.Manual = step.Manual && (step.phase != onKeys || !slices.ContainsFunc(events, func(e *event) bool {
				_, drops := e.Op.(change.DropKey)
				return drops && e.after != nil && e.after.Name == f.Table
			}))
			place := choose(follows, &s.behind, &s.ahead)
			*place = append(*place, b.onTarget(step))
		case step.On == string(pipeline.OnSource) && b.flow.Relog != nil: // the pipeline's own commands do it
		case step.On != string(pipeline.OnSource) || step.Manual:
			b.adjustments = append(b.adjustments, step)
		default:
			s.onSource = append(s.onSource, b.src.describe(step, b.rehearsal.source.runOwn(step.Run)))
		}
	}
	return nil
}

// rebuildsForOrder reports whether a finding's fix copies a whole table for an order that may not matter.
func rebuildsForOrder(f *Finding) bool {
	return f.Rule == columnOrder.ID && f.Severity == Warning && slices.ContainsFunc(f.Fix, func(step Step) bool { return step.Manual })
}

// isQuiet reports whether no row and no statement can be on its way to the target after these events.
func (b *runbook) isQuiet(events []*event) bool {
	return len(events) > 0 && len(b.rehearsal.source.rowChanges) == 0 && !slices.ContainsFunc(events, func(e *event) bool {
		return e.carried() || e.table() == nil || !slices.Contains(b.drained, e.table().Name)
	})
}

// onTarget takes a step as done.
func (b *runbook) onTarget(step Step) Step {
	if step.Manual || step.On != string(pipeline.OnTarget) {
		step.Undo = "put the old definition back"
		return step
	}
	return b.tgt.describe(step, b.rehearsal.target.runOwn(step.Run))
}

// firstLoads covers the rows that a table has before the pipeline takes it.
func (b *runbook) firstLoads() (steps []Step) {
	for _, e := range b.events {
		if e.kind != pipeline.CreateTable || e.carried() && e.verdict.Verbatim || b.procedure.Loads || !b.inScope(e.after.ID()) {
			continue
		}
		c := b.capture(e.after)
		for _, p := range b.pairsOf(c) {
			if p.target() != nil && !c.route.Excluded {
				step := p.loading(p.target().ID(), nil, "")
				step.Run, step.Why, step.Undo = "if "+e.after.Name+" has rows by now, "+step.Run, "rows from before the pipeline took the table never arrive", "empty the target's table"
				steps = append(steps, step)
			}
		}
	}
	return steps
}

func (b *runbook) proof(touched []pipeline.Touched, recheck string) (steps []Step) {
	var names []string
	for _, t := range touched {
		if t.After != nil && (t.Before == nil || t.Reshaped || t.Rekeyed || t.Before.ID() != t.After.ID()) && !b.capture(t.After).route.Excluded {
			names = append(names, t.After.Name)
		}
	}
	if len(names) > 0 {
		steps = append(steps, Step{On: string(pipeline.ByOperator), Run: "insert a test row into " + someOf(names) + " with a value in every column, update one old column, and read the row on the target",
			Why: "only a row shows that the pipeline has the new definition", Verify: "every value is there, and the pipeline is still running", Undo: "delete the row on the source"})
	}
	return append(steps, Step{On: string(pipeline.ByOperator), Run: recheck, Why: "the two sides must agree again",
		Verify: "it comes back clean" + choose(slices.ContainsFunc(slices.Collect(maps.Keys(b.known)), isAlarm), ", but for the findings that it has today", "")})
}

func isAlarm(identity string) bool { return !strings.HasSuffix(identity, string(Info)) }
