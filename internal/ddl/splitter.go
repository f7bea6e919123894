package ddl

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// chunk is one statement, or one file to include.
type chunk struct {
	tokens  []Token
	line    int32
	include string
	// err is set for a statement that is beyond the limits.
	err error
	// runsResult marks a query whose result is run as statements.
	runsResult bool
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

	// tokens, code and ending describe the current statement. The next one reuses their memory.
	tokens []Token
	code   codeTracker
	ending Ending
}

var (
	dataVerbs = NewWords("INSERT REPLACE UPDATE DELETE MERGE LOAD")
	// quotingVerbs start the statements that can hold the words CREATE TABLE in their middle.
	quotingVerbs = NewWords("GRANT REVOKE AUDIT NOAUDIT SHOW EXPLAIN")
)

func newSplitter(syntax *Syntax, text io.Reader, keepData bool) *splitter {
	const bufferSize = 64 << 10

	scripting := syntax.Scripting
	if scripting.Command == nil {
		scripting.Command = backslashCommand
	}
	if scripting.Terminator == nil {
		scripting.Terminator = backslashG
	}
	if scripting.StartsStatement == nil {
		scripting.StartsStatement = StartsStatement
	}
	return &splitter{
		Lexer:     newLexer(&syntax.Lexicon, text, bufferSize),
		syntax:    syntax,
		scripting: scripting,
		keepData:  keepData,
	}
}

// nextChunk returns false at the end of the input.
func (s *splitter) nextChunk() (chunk, bool) {
	for s.SkipBlanks(); s.Byte(0) != eof; s.SkipBlanks() {
		if s.acceptTerminator() {
			continue
		}

		line := s.line
		c := s.commandOrStatement()
		c.line = line
		if len(c.tokens) > 0 || c.include != "" || c.err != nil {
			return c, true
		}
	}
	return chunk{}, false
}

func (s *splitter) commandOrStatement() chunk {
	command, isCommand := s.scripting.Command(s.Lexer)
	switch {
	case !isCommand:
		return s.statement()
	case command.Statement != "":
		return chunk{tokens: Tokenize(s.syntax, command.Statement)}
	}
	return chunk{include: command.Include}
}

// cutShort reports whether a failure has ended the input, so that the last statement is not whole.
func (s *splitter) cutShort() bool {
	return s.err != nil && !errors.Is(s.err, io.EOF) && s.Byte(0) == eof
}

// acceptTerminator consumes what ends a statement, if that comes next.
func (s *splitter) acceptTerminator() bool {
	switch c := s.Byte(0); {
	case s.delimiter != "":
		if !s.Has(0, s.delimiter) {
			return false
		}
		s.pos += len(s.delimiter)
	case c == ';':
		s.pos++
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

// statement consumes a statement. One that changes only rows gives no tokens, unless they are to be kept.
func (s *splitter) statement() chunk {
	s.tokens = s.tokens[:0]
	s.code = codeTracker{}
	s.ending = NotEnded

	var size statementSize
	for ; s.Byte(0) != eof; s.SkipBlanks() {
		if len(s.tokens) > 0 && s.acceptEnd() {
			break
		}
		t := s.next()
		if t.Kind == End {
			break
		}
		if len(s.tokens) == 0 && !s.keepData && s.startsData(t) {
			s.skipData()
			return chunk{}
		}
		if err := size.add(&t); err != nil {
			s.skipData()
			return chunk{err: err}
		}

		s.tokens = append(s.tokens, t)
		if t.Kind == Word {
			s.code.follow(&s.scripting, s.tokens)
		}
	}

	if len(s.tokens) > 0 && s.scripting.SkipRows != nil {
		s.scripting.SkipRows(s.Lexer, s.tokens)
	}
	return chunk{tokens: s.tokens, runsResult: s.ending == EndedToRunResult}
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
	if t.Is("(") {
		size.openBrackets++
	} else if t.Is(")") {
		size.openBrackets--
	}

	switch {
	case size.bytes > maxStatementBytes, size.tokens > maxStatementTokens:
		return fmt.Errorf("the statement is longer than the limit of %d MiB or %d tokens", maxStatementBytes>>20, maxStatementTokens)
	case size.openBrackets > maxBrackets:
		return fmt.Errorf("its brackets are nested deeper than the limit of %d", maxBrackets)
	}
	return nil
}

// startsData reports whether a statement with this verb changes only rows.
func (s *splitter) startsData(verb Token) bool {
	if verb.Is("REPLACE") {
		s.SkipBlanks()
		return s.Word(0) != "TABLE"
	}
	return verb.Kind == Word && dataVerbs[verb.Text]
}

// acceptEnd reports whether the statement is over, and consumes its terminator.
func (s *splitter) acceptEnd() bool {
	switch {
	case !s.code.isCode:
		return s.acceptTerminator() || s.first && s.lacksTerminator()
	case s.scripting.EndsCode != nil:
		return s.scripting.EndsCode(s.Lexer, s.tokens[len(s.tokens)-1])
	case s.code.depth > 0 && s.delimiter == "":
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
	afterComma := s.tokens[len(s.tokens)-1].Text == ","
	return s.atStatementStart() && !afterComma && !s.mayQuoteStatement()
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

// skipData moves to the end of a statement that may hold gigabytes of rows.
func (s *splitter) skipData() {
	for s.SkipBlanks(); s.Byte(0) != eof; s.SkipBlanks() {
		if s.acceptTerminator() || s.first && s.atStatementStart() {
			return
		}
		s.first = false

		if q, isQuote := s.quoteAhead(); isQuote {
			s.skipQuoted(q)
			continue
		}
		// A word goes whole, so that its last letter is not taken for the prefix of a string.
		inWord := s.isWordByte(s.Byte(0))
		s.pos++
		for inWord && s.isWordByte(s.Byte(0)) && s.Byte(0) != '$' {
			s.pos++
		}
	}
}
