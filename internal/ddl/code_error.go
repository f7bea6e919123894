package ddl

import "slices"

// This file follows errors: the statements that the server would refuse, those that raise one, and their handlers.

// handling is what the enclosing code does at an error. With the zero value, the statement fails.
type handling struct {
	leavesBlock bool
	goesOn      bool
	// catchesNoRows is set if a handler takes the error of a query that finds no row.
	catchesNoRows bool
}

// raisedName labels the jump to a block's handlers.
const raisedName = "raised"

// absenceConditions are the exceptions that say that something does not exist.
var absenceConditions = []string{"UNDEFINED_TABLE", "UNDEFINED_COLUMN", "UNDEFINED_OBJECT"}

func raises(statement []Token) bool {
	if startsWith(statement, "RAISE") {
		return !startsWith(statement[1:], "DEBUG", "LOG", "INFO", "NOTICE", "WARNING")
	}
	return startsWith(statement, "SIGNAL", "RESIGNAL", "RAISE_APPLICATION_ERROR")
}

func (r *run) raise() {
	r.unsettled++
	switch {
	case r.handling.goesOn:
	case r.handling.leavesBlock:
		r.jump = &jump{label: raisedName}
	default:
		r.failed = true
	}
}

// swallows reports whether a handler lets the code go on, and does not raise the error again.
func swallows(handler arm) bool {
	steps := handler.body
	for len(steps) > 0 && steps[len(steps)-1].kind == blockStep {
		steps = steps[len(steps)-1].body
	}
	return len(steps) == 0 || !raises(steps[len(steps)-1].tokens)
}

func (r *run) block(s *step) {
	defer r.enter(newFrame(r.frame))()

	handlers := slices.DeleteFunc(slices.Clone(s.arms), func(handler arm) bool { return !swallows(handler) })
	outer := r.handling
	for _, handler := range handlers {
		catchesNoRows := r.handling.catchesNoRows || Contains(handler.condition, "OTHERS", "NO_DATA_FOUND")
		r.handling = handling{leavesBlock: true, catchesNoRows: catchesNoRows}
	}

	start := len(r.effects)
	unsettled := r.unsettled
	r.steps(s.body)
	r.handling = outer

	switch {
	case len(handlers) == 0:
	case r.jump != nil && r.jump.label == raisedName:
		r.handleRaised(handlers, start)
	case r.unsettled > unsettled:
		r.handleUnseen(s, handlers, start)
	}
	if r.jump != nil && s.label != "" && r.jump.label == s.label {
		r.jump = nil
	}
}

// handleRaised follows an error that was seen. Where DDL can be rolled back, the block's is.
func (r *run) handleRaised(handlers []arm, start int) {
	guard := r.jump.guard
	r.jump = nil
	rollsBack := r.p.Syntax.Traits.TransactionalDDL
	if guard.doubt == noDoubt {
		if rollsBack {
			r.rewind(start)
		}
		r.anyHandler(handlers)
		return
	}

	if rollsBack {
		r.judge(guard, r.effects[start:], nil)
	}
	r.either(guard, func() { r.anyHandler(handlers) }, nil)
}

func (r *run) anyHandler(handlers []arm) {
	if len(handlers) == 1 {
		r.steps(handlers[0].body)
		return
	}
	r.either(unknown(dataDoubt), func() { r.anyHandler(handlers[:1]) }, func() { r.anyHandler(handlers[1:]) })
}

// handleUnseen follows the handlers of a block that may fail for a reason which only the server sees.
func (r *run) handleUnseen(block *step, handlers []arm, start int) {
	onlyAsked := len(r.effects) == start
	for _, handler := range handlers {
		guard := unknown(dataDoubt)
		if onlyAsked && Contains(handler.condition, absenceConditions...) {
			guard = mentionedIn(block)
		}
		taken := r.jump
		r.jump = nil
		r.either(guard, func() { r.steps(handler.body) }, nil)
		r.jump = taken
	}
}

// mentionedIn is the doubt whether the objects that a block names exist.
func mentionedIn(block *step) codeValue {
	guard := unknown(catalogDoubt)
	for _, s := range block.body {
		for _, t := range s.tokens {
			guard.asked = union(guard.asked, namesIn(t.Text))
		}
	}
	return guard
}

// continueHandler follows a handler after which the next statement runs. It may run at any time, or never.
func (r *run) continueHandler(s *step) {
	r.either(unknown(dataDoubt), func() { r.steps(s.body) }, nil)
	r.jump = nil

	endsCursor := slices.ContainsFunc(s.tokens, func(t Token) bool { return t.Text == "FOUND" || t.Text == "02000" })
	if !endsCursor {
		r.handling.goesOn = true
	}
}
