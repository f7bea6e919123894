package ddl

import "errors"

var errCommandInStatement = errors.New("a command to the client stands inside this statement; end the statement before it")

// obey carries out the part of a command that concerns the cutting of this
// file. It reports whether the script has the rest to do.
func (s *splitter) obey(command *Command, line int32) bool {
	switch command.Action {
	case If, ElseIf, EndIf:
		command.Err = s.branches.follow(*command, line)
		return command.Err != nil
	}

	runs := s.branches.runs()
	if runs == False {
		return false
	}
	for _, assignment := range command.Variables {
		assignment.Unknown = assignment.Unknown || runs == Undecided
		s.client.assign(assignment)
	}
	return command.Action != NoAction || command.Err != nil || command.Statement != ""
}

// skipDeadToken consumes a token of a branch that does not run. Quotes count there too.
func (s *splitter) skipDeadToken() {
	if q, isQuote := s.quoteAhead(); isQuote {
		s.skipQuoted(q)
	} else {
		s.next(&Token{})
	}
}

// innerCommand consumes a command that stands inside a statement, or what one has switched off.
// It reports whether it did, and whether the statement is over.
func (s *splitter) innerCommand(c *chunk) (consumed, over bool) {
	line := s.line
	if s.Byte(0) == '\\' && s.scripting.CommandsInStatements {
		if command, isCommand := s.scripting.Command(s.Lexer); isCommand {
			return true, s.obey(&command, line) && s.interrupt(c, command, line)
		}
	}
	if s.branches.runs() != False {
		return false, false
	}
	s.skipDeadToken()
	return true, false
}

// interrupt takes a command that the script has to act on, and reports whether it ends the statement.
func (s *splitter) interrupt(c *chunk, command Command, line int32) bool {
	switch command.Action {
	case Discard:
		s.tokens = s.tokens[:0]
		s.size = statementSize{}
	case RunFile:
		c.err = errCommandInStatement
	default:
		// Most likely the statement lacks its terminator.
		s.pending = &chunk{command: &command, line: line, undecided: s.branches.runs() == Undecided}
	}
	return true
}
