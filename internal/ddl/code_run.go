package ddl

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// This file follows the control flow of procedural code. Where a condition
// cannot be decided both ways are taken, and what they do to tables is judged.

const (
	// maxWork is how many tokens one statement's code may go through, and workPerToken what each of its own adds.
	maxWork      = 4 << 20
	workPerToken = 16
	// workPerChange stands for the time and memory that a draft takes.
	workPerChange = 64
	// maxIdleWork is how far code is followed closely while it runs no DDL. From there on, the rest
	// of a loop is run as if its rounds were not known, and each routine once with unknown arguments.
	maxIdleWork = 200_000
	// maxRounds is the longest range of numbers that a loop is followed through.
	maxRounds = 10_000
)

// run is the following of one statement's code.
type run struct {
	p *Parser
	// editor is nil where the tables that exist are not known.
	editor *change.Editor

	globals *frame
	frame   *frame
	trail   []assignment
	scope   *queryScope
	// jump is set while code is being left.
	jump *jump

	// active holds the routines that are running, and surveyed those that have run with unknown arguments.
	active   map[*routine]bool
	surveyed map[*routine]bool
	// inCode is set inside a block or a routine.
	inCode bool
	// line, if set, is given to all that is run, since a routine may stand in another file.
	line int32
	// idle is the work since the last DDL.
	idle int

	// doubts counts the undecided guards around the current code.
	doubts   int
	handling handling
	// failed is set after an error that nothing handles.
	failed bool
	// unsettled counts the statements that may have failed.
	unsettled int

	effects []effect
	// drafts holds the states that the effects have given each table, the latest last.
	drafts map[schema.Name][]draft
	// touched and temporary hold the names of the tables with a draft, and of those made as temporary.
	touched   map[string]bool
	temporary map[string]bool
	faults    []fault
}

// jump is a RETURN, or a way out of a loop or a block.
type jump struct {
	// label is empty for the innermost loop, and returnedName for the routine.
	label string
	// continues is set if the loop goes on with its next round.
	continues bool
	// guard has a doubt if the jump may not be taken.
	guard codeValue
}

// spend ends code that would take too long to follow.
func (r *run) spend(tokens int) {
	memory := &r.p.Session.code
	memory.workLeft -= tokens + 1
	r.idle += tokens + 1
	if memory.workLeft < 0 {
		r.p.Fail("its code runs too long to be followed; write its DDL out, or read the database live")
	}
}

func (r *run) steps(steps []step) {
	for i := range steps {
		r.step(&steps[i])
		taken := r.jump
		if taken == nil {
			continue
		}
		if taken.guard.doubt != noDoubt {
			r.jump = nil
			r.either(taken.guard, func() { r.jump = &jump{label: taken.label, continues: taken.continues} },
				func() { r.steps(steps[i+1:]) })
		}
		return
	}
}

func (r *run) step(s *step) {
	r.spend(len(s.tokens))
	switch s.kind {
	case simpleStep:
		r.simple(s.tokens)
	case declarationStep:
		r.declare(s.tokens)
	case routineStep:
		r.frame.define(s)
	case handlerStep:
		r.continueHandler(s)
	case exitHandlerStep: // its block has it among its arms
	case blockStep:
		r.block(s)
	case choiceStep:
		r.choose(s.tokens, s.arms)
	case loopStep:
		r.loop(s)
	}
}

// enter makes a frame the current one, and returns what undoes that.
func (r *run) enter(inner *frame) (leave func()) {
	outer := r.frame
	r.frame = inner
	return func() { r.frame = outer }
}

func (r *run) choose(subject []Token, arms []arm) {
	switch {
	case len(arms) == 0:
	case len(arms[0].condition) == 0:
		r.steps(arms[0].body)
	default:
		r.branch(r.matches(subject, arms[0].condition),
			func() { r.steps(arms[0].body) },
			func() { r.choose(subject, arms[1:]) })
	}
}

// branch runs one of two pieces of code, or both if the guard cannot be decided. The second may be nil.
func (r *run) branch(guard codeValue, then, otherwise func()) {
	switch holds, known := guard.truth(); {
	case !known:
		r.either(unknownFrom(guard), then, otherwise)
	case holds:
		then()
	case otherwise != nil:
		otherwise()
	}
}

// outcome is what one branch did.
type outcome struct {
	variables map[*variable]codeValue
	effects   []effect
	faults    []fault
	jump      *jump
	failed    bool
}

// either runs two pieces of code, of which the server runs one. The script is taken to succeed, so one that fails did not run.
func (r *run) either(guard codeValue, first, second func()) {
	pending := r.jump
	a := r.attempt(first)
	b := r.attempt(second)
	if a.failed {
		r.failed = r.failed || b.failed
		a = b
	} else if b.failed {
		b = a
	} else {
		r.faults = append(r.faults, b.faults...)
	}

	r.faults = append(r.faults, a.faults...)
	r.merge(guard, a.variables, b.variables)
	r.replay(a.effects)
	if !sameStatements(a.effects, b.effects) {
		r.replay(b.effects)
		r.judge(guard, a.effects, b.effects)
	}
	r.jump = cmp.Or(pending, mergeJumps(guard, a.jump, b.jump))
}

// attempt runs code, and takes back all that it did.
func (r *run) attempt(code func()) outcome {
	if code == nil {
		return outcome{}
	}
	assignments := len(r.trail)
	effects := len(r.effects)
	faults := r.faults
	failed := r.failed

	r.faults = nil
	r.failed = false
	r.jump = nil
	r.doubts++
	code()
	r.doubts--

	done := outcome{variables: r.undo(assignments), effects: r.rewind(effects), faults: r.faults, jump: r.jump, failed: r.failed}
	r.faults = faults
	r.failed = failed
	r.jump = nil
	return done
}

// mergeJumps gives the farther of two branches' jumps, which is in doubt unless both take it.
func mergeJumps(guard codeValue, a, b *jump) *jump {
	if a == nil && b == nil {
		return nil
	}
	if a == nil || b != nil && b.label == returnedName && a.label != returnedName {
		return mergeJumps(guard, b, a)
	}

	merged := *a
	if b != nil {
		merged.guard = merged.guard.doubting(b.guard)
	}
	if b == nil || b.label != a.label || b.continues != a.continues {
		merged.guard = merged.guard.doubting(guard)
	}
	return &merged
}

func (r *run) loop(s *step) {
	defer r.enter(newFrame(r.frame))()

	rounds := r.rounds(s.tokens)
	if _, known := rounds.count.number(); !known {
		r.either(unknownFrom(rounds.count), func() { r.unknownRounds(s, rounds) }, nil)
		return
	}
	for i, row := range rounds.rows {
		r.round(s, rounds.names, row)
		taken := r.jump
		isLast := i+1 == len(rounds.rows)
		if isLast || taken != nil && taken.guard.doubt == noDoubt {
			break
		}
		if taken != nil || r.idle > maxIdleWork {
			r.either(unknown(dataDoubt), func() { r.unknownRounds(s, result{count: unknown(dataDoubt), names: rounds.names}) }, nil)
			break
		}
	}
	r.endLoop(s)
}

// unknownRounds runs a body and forgets what it assigns, since a further round may assign more.
// Unless that was DDL already, the body then runs again, since a further round may take another way.
func (r *run) unknownRounds(s *step, rounds result) {
	var row []codeValue
	if len(rounds.rows) > 0 {
		row = rounds.rows[0]
	}
	before := len(r.effects) + len(r.faults)
	for range 2 {
		assignments := len(r.trail)
		r.round(s, rounds.names, row)
		r.endLoop(s)

		assigned := r.undo(assignments)
		for held, v := range assigned {
			r.store(held, joined(v, unknownFrom(rounds.count)))
		}
		if len(assigned) == 0 || r.jump != nil || len(r.effects)+len(r.faults) > before {
			return
		}
	}
}

func (r *run) endLoop(s *step) {
	if r.jump.isFor(s) {
		r.jump = nil
	}
}

func (j *jump) isFor(loop *step) bool { return j != nil && (j.label == "" || j.label == loop.label) }

// round runs a loop's body for one row, which goes into the loop's variables, or into the fields of its record.
func (r *run) round(s *step, names []string, row []codeValue) {
	if head, _ := cutAt(s.tokens, "IN"); startsWith(head, "FOR", "FOREACH") {
		for i, target := range splitAt(head[1:], ",") {
			r.frame.declare(variableName(target), result{rows: [][]codeValue{row}}.first(i))
		}
		record := variableName(head[1:]) + "."
		for i, name := range names {
			r.frame.declare(record+name, result{rows: [][]codeValue{row}}.first(i))
		}
	}

	r.steps(s.body)
	if r.jump.isFor(s) && r.jump.continues {
		r.jump = nil
	}
}

// numberRange matches two numbers or variables with two dots between them.
var numberRange = regexp.MustCompile(`^(\w+) ?\.\. ?(\w+)$`)

// rounds gives the rows that a loop goes through.
func (r *run) rounds(head []Token) result {
	_, source := cutAt(head, "IN")
	if !startsWith(head, "FOR", "FOREACH") || startsWith(source, "EXECUTE") {
		r.opaque(head)
		return result{count: unknown(dataDoubt)}
	}

	if startsWith(head, "FOREACH") && len(source) > 1 {
		if array := r.evaluate(source[1:]); array.items != nil {
			return listed(nil, array.items)
		}
	}
	if numbers, known := r.numbersIn(source); known {
		return listed(nil, numbers)
	}
	return r.query(source)
}

func (r *run) numbersIn(source []Token) (numbers []codeValue, known bool) {
	bounds := numberRange.FindStringSubmatch(Join(source))
	if bounds == nil || r.idle > maxIdleWork {
		return nil, false
	}
	low, lowKnown := r.evaluate(Tokenize(r.p.Syntax, bounds[1])).number()
	high, highKnown := r.evaluate(Tokenize(r.p.Syntax, bounds[2])).number()
	tooMany := high >= low && high-low >= maxRounds
	if !lowKnown || !highKnown || low < 0 || tooMany {
		return nil, false
	}

	for i := range max(high, -1) - low + 1 {
		numbers = append(numbers, constant(strconv.Itoa(low+i)))
	}
	r.spend(len(numbers))
	return numbers, true
}

// leave follows EXIT, CONTINUE and their like.
func (r *run) leave(tokens []Token) {
	head, condition := cutAt(tokens, "WHEN")
	taken := &jump{label: variableName(head[1:]), continues: startsWith(head, "CONTINUE", "ITERATE")}
	guard := truthValue(true)
	if len(condition) > 0 {
		guard = r.evaluate(condition)
	}
	r.branch(guard, func() { r.jump = taken }, nil)
}
