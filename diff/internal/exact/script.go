package exact

import (
	"cmp"
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// cause is why some statements are in the script.
type cause struct {
	findings []*finding.Finding
	// destroys is set if all that they serve destroys data, so that they are held back with it.
	destroys bool
}

func because(f *finding.Finding) cause { return cause{findings: []*finding.Finding{f}} }

func (c cause) destroying() cause { return cause{findings: c.findings, destroys: true} }

// work is what the script does with one item, or with the columns of one table.
type work struct {
	item *item
	cause
	isWritten bool
}

// script decides on the statements, and gives them to the findings.
type script struct {
	*comparison
	exact *dialect.Exact

	// drops has items of the target, and creates items of the source. Both are also in the lists, in their order.
	drops, creates       map[*item]*work
	dropList, createList []*work
	// changes holds the differences of each item of the source that is changed in place.
	changes map[*item]*difference
	tables  map[schema.Name]*tableWork
	// retired are the target's types that give their names to new ones.
	retired []*work
	// providers finds what creates has by its name.
	providers map[string][]*work
	users     *users

	lastOrder int
	// prelude is written with the first statement.
	prelude []finding.Step
}

func newScript(c *comparison) *script {
	s := &script{
		comparison: c,
		exact:      c.target.engine.Exact,
		drops:      map[*item]*work{},
		creates:    map[*item]*work{},
		changes:    map[*item]*difference{},
		tables:     map[schema.Name]*tableWork{},
		providers:  map[string][]*work{},
	}
	s.users = newUsers(c)
	return s
}

func (s *script) write() {
	if len(s.differences) == 0 {
		return
	}
	for _, d := range s.differences {
		if !d.isNote {
			s.decide(d)
		}
	}
	// A key that is dropped in its table's statement needs that statement, even if nothing else changes.
	for _, drop := range s.dropList {
		if drop.item.isKey() {
			s.joiningWork(drop.item)
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(s.tables), compareNames) {
		s.decideTable(s.tables[name])
	}

	s.writePrelude()
	s.releaseSequences()
	s.dropReplacedSequences()
	for _, drop := range byRank(s.dropList, -1) {
		if !s.dropsLate(drop.item) {
			s.writeDrop(drop)
		}
	}
	for _, create := range byRank(s.createList, 1) {
		s.writeCreate(create)
	}
	s.finishTables()
	s.writeLateDrops()
	s.writeNotes()
}

func compareNames(a, b schema.Name) int {
	return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
}

// creationOrder has what others usually need first.
var creationOrder = []schema.DefinitionKind{
	definition.Schema, definition.Extension, definition.Type, definition.TypeBody, definition.Sequence,
	definition.Function, definition.Procedure, definition.Aggregate, definition.Package,
	definition.Table, definition.Constraint, definition.Index, foreignKeyRank, definition.View, definition.MaterializedView,
}

const foreignKeyRank schema.DefinitionKind = "foreign key"

func rankOf(it *item) int {
	kind := it.kind
	if it.isForeignKey() {
		kind = foreignKeyRank
	}
	if at := slices.Index(creationOrder, kind); at >= 0 {
		return at
	}
	return len(creationOrder)
}

// byRank sorts for creating with a direction of 1, and for dropping with -1.
func byRank(works []*work, direction int) []*work {
	byRank := func(a, b *work) int { return direction * (rankOf(a.item) - rankOf(b.item)) }
	return slices.SortedStableFunc(slices.Values(works), byRank)
}

func (s *script) writePrelude() {
	if s.exact.Prelude == nil {
		return
	}
	for _, statement := range s.exact.Prelude(s.writer(nil), slices.Sorted(maps.Keys(s.sourceSchemas))) {
		step := s.stepOf(statement)
		step.Phase = finding.PhaseServer
		step.Transaction = 0
		s.prelude = append(s.prelude, step)
	}
}

// wholeScript is the transaction of every statement that can be in one.
const wholeScript = 1

func (s *script) stepOf(statement dialect.Statement) finding.Step {
	step := finding.StepOf(pipeline.OnTarget, finding.PhaseTables, statement)
	s.lastOrder++
	step.Order = s.lastOrder
	step.Head = ""
	step.Transaction = wholeScript
	if statement.Alone {
		step.Phase = finding.PhaseTypes
		step.Transaction = 0
	}
	return step
}

// run adds statements to the script. Where a failure does not roll them back, the first says how to undo them.
func (s *script) run(why cause, statements []dialect.Statement, undo ...dialect.Statement) {
	for i, statement := range statements {
		step := s.stepOf(statement)
		step.Destructive = step.Destructive || why.destroys
		if i == 0 && len(undo) > 0 && s.target.engine.Begin == "" {
			step.Undo = dialect.JoinEach(undo, "\n", func(each dialect.Statement) string { return s.target.engine.Terminated(each.SQL) })
		}
		s.attach(why, step)
	}
}

func (s *script) attach(why cause, step finding.Step) {
	for _, f := range why.findings {
		if len(f.Fix) == 0 && step.Kind == finding.Statement {
			f.AddFix(s.prelude...)
		}
		f.AddFix(step)
	}
}

func (s *script) advise(why cause, advice string) {
	step := finding.Tell(finding.PhaseLoading, advice)
	s.lastOrder++
	step.Order = s.lastOrder
	s.attach(why, step)
}
