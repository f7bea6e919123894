package fix

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Options says what the fixes are for.
type Options struct {
	// KeepOrder has a new column put where the source has it, even if that moves other columns.
	KeepOrder bool
	// InRunbook is set when the steps run before the source has rows of the new shape, so that none are missing yet.
	InRunbook bool
	// Skip recognises findings that a statement on a column is not to serve along with the others. It may be nil.
	Skip func(*finding.Finding) bool
}

// Writer writes the fixes of one comparison.
type Writer struct {
	match   *match.Comparison
	source  *match.Side
	target  *match.Side
	options Options

	lastOrder int
	// editors hold the tables as the fixes so far leave them.
	editors map[*schema.Table]*change.Editor
	// shared holds the steps that several findings have in common.
	shared map[sharedKey][]finding.Step
	// pending is what is wanted of the pair in hand.
	pending *pairFix
	// retypes wait for all tables, because foreign keys and views tie them together.
	retypes []retype
	// pinnedKeys names the target tables whose keys a foreign key depends on. It is built on first use.
	pinnedKeys map[string]bool
	// columnIndex is kept for the source table that was last asked about, which is indexed.
	indexed     *schema.Table
	columnIndex *match.ColumnIndex
}

// NewWriter starts the fixes of a comparison.
func NewWriter(c *match.Comparison, options Options) *Writer {
	return &Writer{
		match:   c,
		source:  c.Source,
		target:  c.Target,
		options: options,
		editors: map[*schema.Table]*change.Editor{},
		shared:  map[sharedKey][]finding.Step{},
	}
}

// Change adds changes that a script runs. From the first that the engine would refuse, it only says why.
// The table is nil for a change to the server.
func (w *Writer) Change(f *finding.Finding, side *match.Side, t *schema.Table, phase finding.Phase, ops ...change.Op) {
	for _, op := range ops {
		if why := w.refusal(side, t, op); why != "" {
			w.Advise(f, fmt.Sprintf("change %s on the %s by hand: %s", t.Name, side.Place, why))
			return
		}
		steps := w.carryOut(side, t, phase, op)
		if alter, _ := op.(change.AlterColumn); alter.Invisible != nil && *alter.Invisible {
			steps[0].Undo = w.undoBy(t, change.AlterColumn{Name: alter.Name, Invisible: new(false)})
		}
		f.AddFix(steps...)
	}
}

// Suggest adds changes that a person has to decide on. A script shows them with the keys, once the columns are in place.
func (w *Writer) Suggest(f *finding.Finding, side *match.Side, t *schema.Table, why string, ops ...change.Op) {
	for _, op := range ops {
		for _, step := range w.Render(side, t, finding.PhaseKeys, op) {
			step.Manual = true
			step.Why = why
			f.AddFix(step)
		}
	}
}

// Advise adds an instruction that is no statement.
func (w *Writer) Advise(f *finding.Finding, instruction string) {
	f.AddFix(w.instruction(finding.PhasePipeline, instruction))
}

// Grant adds a GRANT, which is for an administrator to run.
func (w *Writer) Grant(f *finding.Finding, side *match.Side, statement string) {
	f.AddFix(w.number(finding.Step{
		On:      side.Place,
		Kind:    finding.Statement,
		Run:     statement,
		Hazards: []string{"for an administrator to run"},
		Manual:  true,
		Phase:   finding.PhaseServer,
	}))
}

// Follow adds a pipeline's own steps about a source table, which may be nil.
func (w *Writer) Follow(f *finding.Finding, source *schema.Table, steps []pipeline.Step) {
	for _, step := range steps {
		switch {
		case step.Op == nil:
			own := finding.Step{On: step.On, Kind: finding.KindOf(step), Run: step.Run, Why: step.Why, Phase: finding.PhasePipeline}
			own.Manual = step.IsChoice
			own.IsChoice = step.IsChoice
			own.Where = step.Where
			own.AddHazards(step.Hazard)
			f.AddFix(w.shareStep(own)...)
		case step.On == pipeline.OnSource:
			f.AddFix(w.Render(w.source, source, finding.PhaseLogging, step.Op)...)
		}
	}
}

// Render writes the statements that make a change, without taking it as made. The table may be nil.
func (w *Writer) Render(side *match.Side, t *schema.Table, phase finding.Phase, op change.Op) []finding.Step {
	return w.stepsOf(side, phase, side.Writer(w.current(t)).Render(op))
}

// stepsOf numbers the statements of one change, which belong together.
func (w *Writer) stepsOf(side *match.Side, phase finding.Phase, statements []dialect.Statement) []finding.Step {
	var steps []finding.Step
	for _, statement := range statements {
		steps = append(steps, w.statement(side, phase, statement))
	}
	if len(steps) > 1 {
		joinInTransaction(side, steps)
	}
	return steps
}

// joinInTransaction has some steps take effect together, where the engine can do that.
func joinInTransaction(side *match.Side, steps []finding.Step) {
	if side.Dialect.Begin == "" {
		return
	}
	for i := range steps {
		steps[i].Transaction = steps[0].Order
	}
}

// undoBy writes the statements that take a step back. It is "" where a transaction does that.
func (w *Writer) undoBy(t *schema.Table, op change.Op) string {
	if w.target.Dialect.Begin != "" {
		return ""
	}
	return dialect.JoinEach(w.target.Writer(w.current(t)).Render(op), "\n", func(statement dialect.Statement) string {
		return statement.SQL + ";"
	})
}

func (w *Writer) statement(side *match.Side, phase finding.Phase, statement dialect.Statement) finding.Step {
	return w.number(finding.StepOf(side.Place, phase, statement))
}

func (w *Writer) instruction(phase finding.Phase, text string) finding.Step {
	return w.number(finding.Tell(phase, text))
}

// number gives a step its place among those of its phase.
func (w *Writer) number(step finding.Step) finding.Step {
	w.lastOrder++
	step.Order = w.lastOrder
	return step
}

// carryOut renders a change and takes it as made.
func (w *Writer) carryOut(side *match.Side, t *schema.Table, phase finding.Phase, op change.Op) []finding.Step {
	steps := w.Render(side, t, phase, op)
	// Renames run last, so the other statements go on using the old names.
	isRename := phase == finding.PhaseColumnNames || phase == finding.PhaseTableNames
	if t != nil && !isRename {
		w.assume(side, t, op)
	}
	return steps
}

// assume takes a change as made.
func (w *Writer) assume(side *match.Side, t *schema.Table, op change.Op) {
	editor := w.editors[t]
	if editor == nil {
		// A fix names a partition through its root, which saves unfolding them all.
		behavior := side.Dialect.Syntax.Behavior
		behavior.PartitionsAreTables = false
		editor = change.NewEditor(&schema.Catalog{Tables: []*schema.Table{t}}, behavior)
		editor.Forgiving = true
		w.editors[t] = editor
	}
	// A change that the model cannot follow only leaves the later statements as they would have been.
	_ = editor.Apply(change.Change{Table: t.ID(), Op: op})
}

// current returns a table as the fixes so far leave it.
func (w *Writer) current(t *schema.Table) *schema.Table {
	editor := w.editors[t]
	if editor == nil {
		return t
	}
	return cmp.Or(editor.Subject(change.Change{Table: t.ID()}), t)
}

// refusal says why the engine will not make a change, or "".
func (w *Writer) refusal(side *match.Side, t *schema.Table, op change.Op) string {
	if t == nil {
		return ""
	}
	return side.Dialect.Refuses(side.Writer(w.current(t)), op)
}

func attach(findings []*finding.Finding, steps ...finding.Step) {
	for _, f := range findings {
		f.AddFix(steps...)
	}
}
