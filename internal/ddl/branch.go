package ddl

import "errors"

// Truth is the value of a condition.
type Truth uint8

// The values of a condition. It is Undecided if it depends on the server, or on how the client is started.
const (
	Undecided Truth = iota
	True
	False
)

// conditional is an if of the client's that has not met its end.
type conditional struct {
	line int32
	// runs says whether the current branch runs, and taken whether it or an earlier one does.
	runs  Truth
	taken Truth
	// enclosing says whether the conditional itself is reached.
	enclosing Truth
}

func (c *conditional) enter(condition Truth) {
	c.runs = c.enclosing.and(c.taken.not()).and(condition)
	c.taken = c.taken.not().and(condition.not()).not()
}

func (t Truth) not() Truth {
	switch t {
	case True:
		return False
	case False:
		return True
	}
	return Undecided
}

func (t Truth) and(other Truth) Truth {
	switch {
	case t == False, other == False:
		return False
	case t == True:
		return other
	}
	return Undecided
}

// branches are the open conditionals of a file, outermost first.
type branches []conditional

// runs says whether the text at this point is run.
func (b branches) runs() Truth {
	if len(b) == 0 {
		return True
	}
	return b[len(b)-1].runs
}

var (
	errNoConditional = errors.New("this command belongs to a conditional, and none is open")
	errMayLeave      = errors.New("whether the script ends here depends on a condition whose value it does not state; " +
		"set its variable at the top of the script, or read the database live")
	errUndecided = errors.New("whether this DDL runs depends on a condition whose value the script does not state; " +
		"set its variable at the top of the script, or read the database live")
)

// follow takes in If, ElseIf or EndIf.
func (b *branches) follow(command Command, line int32) error {
	if command.Action == If {
		*b = append(*b, conditional{line: line, taken: False, enclosing: b.runs()})
	}
	last := len(*b) - 1
	switch {
	case last < 0:
		return errNoConditional
	case command.Action == EndIf:
		*b = (*b)[:last]
	default:
		(*b)[last].enter(command.Condition)
	}
	return nil
}
