package ddl

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// chunk is one statement, or one command that the script has to act on.
type chunk struct {
	tokens  []Token
	line    int32
	command *Command
	// err is set for a statement that cannot be read as it was cut.
	err error
	// runsResult marks a query whose result is run as statements.
	runsResult bool
	// undecided marks text that may or may not run.
	undecided bool
	// unknownVariable is the first variable in the statement whose value is not known.
	unknownVariable string
	// unclosed is what the statement leaves open. With hidesText, that took in the end of the file or other statements.
	unclosed  error
	hidesText bool
}

// splitter cuts a script into statements as its client would, and forgives a
// missing terminator, so that one slip never hides the next table.
type splitter struct {
	*Lexer
	syntax *Syntax
	// scripting is the syntax's, with the defaults filled in.
	scripting Scripting
	// keepData keeps the statements that change only rows.
	keepData bool

	branches branches
	// pending is a command that ended the last statement.
	pending *chunk
	// lastLine is where the latest statement starts.
	lastLine int32

	// The rest describes the current statement. The next one reuses its memory.
	tokens []Token
	size   statementSize
	code   codeTracker
	ending Ending
}

// quotingVerbs start the statements that can hold the words CREATE TABLE in their middle.
var quotingVerbs = NewWords("GRANT REVOKE AUDIT NOAUDIT SHOW EXPLAIN")

func newSplitter(syntax *Syntax, client *Client, text io.Reader, keepData bool) *splitter {
	const bufferSize = 64 << 10

	scripting := syntax.Scripting
	if scripting.Command == nil {
		scripting.Command = commonCommand
	}
	if scripting.Terminator == nil {
		scripting.Terminator = backslashG
	}
	if scripting.StartsStatement == nil {
		scripting.StartsStatement = StartsStatement
	}
	lexer := newLexer(client, text, bufferSize)
	lexer.dumps = scripting.Dumps
	lexer.keepsHints = keepData
	return &splitter{
		Lexer:     lexer,
		syntax:    syntax,
		scripting: scripting,
		keepData:  keepData,
	}
}

// nextChunk returns false at the end of the input.
func (s *splitter) nextChunk() (chunk, bool) {
	for s.pending == nil {
		s.betweenStatements = true
		s.SkipBlanks()
		if s.Byte(0) == eof {
			return chunk{}, false
		}

		line := s.line
		undecided := s.branches.runs() == Undecided
		c := s.commandOrStatement()
		c.line = line
		c.undecided = c.undecided || undecided
		if len(c.tokens) > 0 || c.command != nil || c.err != nil || c.unclosed != nil {
			return c, true
		}
	}

	c := *s.pending
	s.pending = nil
	return c, true
}

func (s *splitter) commandOrStatement() chunk {
	isDead := s.branches.runs() == False
	if !isDead && s.acceptTerminator() {
		return s.resend()
	}

	line := s.line
	command, isCommand := s.scripting.Command(s.Lexer)
	switch {
	case !isCommand && isDead:
		s.skipDeadToken()
		return chunk{}
	case !isCommand:
		return s.statement()
	}
	return s.commandChunk(command, line)
}

func (s *splitter) commandChunk(command Command, line int32) chunk {
	switch {
	case !s.obey(&command, line):
		return chunk{}
	case command.Statement != "":
		tokens := tokenize(s.client, command.Statement)
		for i := range tokens {
			tokens[i].Line += line - 1
		}
		return chunk{tokens: tokens}
	}
	return chunk{command: &command}
}

// resend follows a terminator that stands alone. One that uses a result takes the last statement's.
func (s *splitter) resend() chunk {
	switch s.ending {
	case EndedToRunResult:
		return chunk{tokens: s.tokens, runsResult: true}
	case EndedToSetVariables:
		s.forgetResultVariables()
	}
	return chunk{}
}

// forgetResultVariables makes the variables unknown that a column of the current query may be named after.
func (s *splitter) forgetResultVariables() {
	for _, t := range s.tokens {
		s.client.assign(Assignment{Name: t.Text, Unknown: true})
		s.client.assign(Assignment{Name: strings.ToLower(t.Text), Unknown: true})
	}
}

// cutShort reports whether a failure has ended the input, so that the last statement is not whole.
func (s *splitter) cutShort() bool {
	return s.err != nil && !errors.Is(s.err, io.EOF) && s.Byte(0) == eof
}

// acceptTerminator consumes what ends a statement, if that comes next.
func (s *splitter) acceptTerminator() bool {
	delimiter := s.client.delimiter
	switch c := s.Byte(0); {
	case delimiter != "" && s.Has(0, delimiter):
		s.pos += len(delimiter)
		s.ending = Ended
	case c == ';' && (delimiter == "" || !s.holdsStatements()):
		// Under another delimiter the client sends all at once, and the server cuts it here.
		s.pos++
		s.ending = Ended
	case c == '/', c == '\\':
		s.ending = s.scripting.Terminator(s.Lexer)
		if s.ending == NotEnded {
			return false
		}
	default:
		return false
	}
	s.first = false
	return true
}

func (s *splitter) holdsStatements() bool {
	return !s.betweenStatements && len(s.tokens) > 0 && (s.code.isCode || isCompound(s.tokens))
}

// statement consumes a statement. One that changes only rows gives no tokens, unless they are to be kept.
func (s *splitter) statement() chunk {
	s.tokens = s.tokens[:0]
	s.size = statementSize{}
	s.code = codeTracker{}
	s.ending = NotEnded
	s.betweenStatements = false
	s.lastLine = s.line
	s.client.Unterminated = false

	var c chunk
	for ; s.Byte(0) != eof; s.SkipBlanks() {
		if len(s.tokens) > 0 && s.branches.runs() != False && s.acceptEnd() {
			return s.finishStatement(c, false)
		}
		if consumed, over := s.innerCommand(&c); over {
			return s.finishStatement(c, false)
		} else if consumed {
			c.undecided = c.undecided || s.branches.runs() == Undecided
			continue
		}

		var t Token
		s.next(&t)
		if t.Kind == End {
			break
		}
		if len(s.tokens) == 0 && !s.keepData && s.startsData(t) {
			return s.skipData()
		}
		if err := s.size.add(&t); err != nil {
			s.skipData()
			return chunk{err: err}
		}
		s.tokens = append(s.tokens, t)
		if s.code.isCode || !s.code.decided {
			s.code.follow(&s.scripting, s.tokens, s.size.openBrackets > 0)
		}
	}
	return s.finishStatement(c, true)
}

// finishStatement does what the client does once it has a whole statement.
func (s *splitter) finishStatement(c chunk, atEndOfFile bool) chunk {
	s.client.Unterminated = atEndOfFile
	if len(s.tokens) == 0 || s.ending == EndedUnsent {
		return chunk{err: c.err}
	}
	c.tokens = s.tokens
	c.runsResult = s.ending == EndedToRunResult
	s.noteUnclosed(&c, atEndOfFile)

	if s.mayUseVariables() {
		s.substitute(&c)
	}
	if s.ending == EndedToSetVariables {
		s.forgetResultVariables()
	}
	if len(c.tokens) > 0 && s.scripting.FollowSettings != nil {
		s.scripting.FollowSettings(s.client, c.tokens)
	}
	if len(c.tokens) > 0 && s.scripting.SkipRows != nil {
		s.scripting.SkipRows(s.Lexer, c.tokens)
	}
	return c
}

var (
	errOpenBracket = errors.New("a bracket in this statement is never closed, so what follows it was not read; " +
		"close it, or check that the file is whole")
	errOpenBlock = errors.New("a block of code in this statement is never closed, so the rest of the file was not read; " +
		"add its END, or check that the file is whole")
	errTooLong = fmt.Errorf("the statement is longer than the limit of %d MiB or %d tokens",
		maxStatementBytes>>20, maxStatementTokens)
)

func (s *splitter) noteUnclosed(c *chunk, atEndOfFile bool) {
	switch {
	case atEndOfFile && s.code.endsInside(c.tokens):
		c.unclosed = errOpenBlock
		c.hidesText = true
	case s.size.openBrackets > 0 && (atEndOfFile || s.scripting.BracketsHoldSemicolons):
		c.unclosed = errOpenBracket
		last := len(c.tokens) - 1
		c.hidesText = Contains(c.tokens[:last], ";") || atEndOfFile && !c.tokens[last].Is(";")
		if c.tokens[last].Is(";") {
			c.tokens = c.tokens[:last]
		}
	}
}

// mayUseVariables spares most statements the search for references.
func (s *splitter) mayUseVariables() bool {
	mark := s.client.VariableMark
	if mark == "" {
		return false
	}
	for i := range s.tokens {
		t := &s.tokens[i]
		isQuoted := t.Kind == String || t.Kind == QuotedName
		if t.Raw == mark || isQuoted && len(s.client.variables) > 0 && strings.Contains(t.Raw, mark) {
			return true
		}
	}
	return false
}

// statementSize holds a statement to the limits.
type statementSize struct {
	bytes        int
	tokens       int
	openBrackets int
}

func (size *statementSize) add(t *Token) error {
	size.bytes += len(t.Raw)
	size.tokens++
	if t.Kind == Symbol {
		switch t.Text {
		case "(":
			size.openBrackets++
		case ")":
			size.openBrackets--
		}
	}

	switch {
	case size.bytes > maxStatementBytes, size.tokens > maxStatementTokens:
		return errTooLong
	case size.openBrackets > maxBrackets:
		return fmt.Errorf("its brackets are nested deeper than the limit of %d", maxBrackets)
	}
	return nil
}

// acceptEnd reports whether the statement is over, and consumes its terminator.
func (s *splitter) acceptEnd() bool {
	switch {
	case s.size.openBrackets > 0 && s.scripting.BracketsHoldSemicolons && s.Byte(0) == ';':
		return false
	case !s.code.isCode:
		return s.acceptTerminator() || s.first && s.lacksTerminator()
	case s.scripting.EndsCode != nil:
		return s.scripting.EndsCode(s.Lexer, s.tokens)
	case s.code.depth > 0 && s.client.delimiter == "":
		return false
	}
	return s.acceptTerminator()
}

// lacksTerminator reports whether the line that comes next belongs to another statement.
func (s *splitter) lacksTerminator() bool {
	// Clients take USE without one.
	if len(s.tokens) == 2 && s.tokens[0].Text == "USE" {
		return true
	}
	if s.client.delimiter != "" && isCompound(s.tokens) {
		return false
	}
	// A key may hold the CREATE INDEX that serves it, in brackets.
	goesOn := s.tokens[len(s.tokens)-1].IsAny(",", "(")
	return s.atStatementStart() && !goesOn && !s.mayQuoteStatement()
}

// mayQuoteStatement reports whether CREATE TABLE could be part of this statement, as it is among a grant's privileges.
func (s *splitter) mayQuoteStatement() bool {
	// The grantee comes last, so only the end need be searched.
	const searched = 64
	end := s.tokens[max(0, len(s.tokens)-searched):]

	switch verb := s.tokens[0].Text; verb {
	case "GRANT":
		return !Contains(end, "TO")
	case "REVOKE":
		return !Contains(end, "FROM")
	default:
		return quotingVerbs[verb]
	}
}

// atStatementStart reports whether the next words can only start a statement.
func (s *splitter) atStatementStart() bool {
	// This runs for every line, and most can be told by their first letter.
	if strings.IndexByte("acdg", byte(lowerLetter(s.Byte(0)))) < 0 {
		return false
	}

	verb := s.Word(0)
	object := s.pastSpaces(len(verb))
	switch verb {
	case "ALTER", "CREATE", "DROP", "GRANT":
		return s.scripting.StartsStatement(verb, s.Word(object))
	case "COMMENT":
		return s.Has(object, "ON TABLE ") || s.Has(object, "ON COLUMN ")
	}
	return false
}
