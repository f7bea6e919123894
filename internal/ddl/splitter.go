package ddl

import (
	"fmt"
	"strings"
)

// chunk is one statement, or one client command that matters.
type chunk struct {
	tokens  []Token
	line    int32
	include string // a file that the script runs
	err     error
	// executes marks a query whose result is run as statements.
	executes bool
}

// splitter cuts a script into statements as its client would, and forgives a
// missing terminator, so that one slip never hides the next table.
type splitter struct {
	*lexer
	keepData bool
	tokens   []Token
	// executes is set by psql's \gexec, which runs the text that a query returns.
	executes bool
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	dataVerbs       = set("INSERT REPLACE UPDATE DELETE MERGE LOAD")
	sqlPlusCommands = set(`REM REMARK PRO PROMPT SET SPOOL SPO WHENEVER DEF DEFINE UNDEF UNDEFINE CONN CONNECT DISCONNECT DISC EXIT QUIT
		SHOW SHO COL COLUMN ACC ACCEPT PAUSE HO HOST VAR VARIABLE PRINT DESC DESCRIBE CLEAR TTITLE BTITLE BREAK COMPUTE TIMING
		STARTUP SHUTDOWN ARCHIVE`)
	routineKinds = set("FUNCTION PROCEDURE PACKAGE TRIGGER TYPE LIBRARY JAVA EVENT")
	objectKinds  = set("TABLE INDEX VIEW SEQUENCE SCHEMA DATABASE USER SYNONYM DOMAIN")
	// These statements can hold the words CREATE TABLE in their middle.
	quotingVerbs = set("GRANT REVOKE AUDIT NOAUDIT SHOW EXPLAIN")
)

// nextChunk returns false at the end of the input.
func (s *splitter) nextChunk() (chunk, bool) {
	for {
		s.skipBlanks()
		c := chunk{line: s.line}
		switch {
		case s.at(0) == eof:
			return c, false
		case s.terminator():
		case s.clientCommand(&c):
			if c.include != "" || c.tokens != nil {
				return c, true
			}
		default:
			if s.statement(&c); len(c.tokens) > 0 || c.err != nil {
				return c, true
			}
		}
	}
}

// terminator consumes what ends a statement, if that comes next.
func (s *splitter) terminator() bool {
	switch c := s.at(0); {
	case s.delimiter != "":
		if !s.has(0, s.delimiter) {
			return false
		}
		s.pos += len(s.delimiter)
	case c == ';', c == '/' && s.loneSlash():
		s.pos++
	case c == '\\' && s.syntax.Client != SQLPlus && s.at(1)|0x20 == 'g':
		s.executes = strings.HasPrefix(s.restOfLine(), `\gexec`)
	default:
		return false
	}
	s.first = false
	return true
}

func (s *splitter) loneSlash() bool {
	return s.first && s.syntax.Client == SQLPlus && s.at(0) == '/' && s.aloneOnLine(1)
}

// peekWord returns the word that starts i bytes ahead, in upper case.
func (s *splitter) peekWord(i int) string {
	n := i
	for c := s.at(n); c < 0x80 && s.isWordByte(c) && n < i+24; c = s.at(n) {
		n++
	}
	if n == i {
		return ""
	}
	return strings.ToUpper(string(s.buf[s.pos+i : s.pos+n]))
}

// clientCommand consumes a command that ends with its line.
func (s *splitter) clientCommand(c *chunk) bool {
	first, word := s.at(0), s.peekWord(0)
	switch s.syntax.Client {
	case SQLPlus:
		switch {
		case first == '@' || word == "START":
			c.include = fileArgument(strings.TrimLeft(s.restOfLine()[len(word):], "@"))
		case word == "EXEC" || word == "EXECUTE":
			c.tokens = Tokenize(s.syntax, "BEGIN "+s.restOfLine()[len(word):]+";")
		case first == '!' || first == '.' || sqlPlusCommands[word]:
			for strings.HasSuffix(s.restOfLine(), " -") && !strings.HasPrefix(word, "REM") && !strings.HasPrefix(word, "PRO") {
				s.skipBlanks()
			}
		default:
			return false
		}
	case MySQLClient:
		switch {
		case word == "DELIMITER":
			if s.delimiter = strings.TrimSpace(s.restOfLine()[len(word):]); s.delimiter == ";" {
				s.delimiter = ""
			}
		case word == "SOURCE" || s.has(0, `\.`):
			c.include = fileArgument(s.restOfLine()[max(len(word), 2):])
		case first == '\\', s.has(0, "mysqldump:"):
			s.restOfLine()
		default:
			return false
		}
	default:
		if first != '\\' {
			return false
		}
		switch command, argument, _ := strings.Cut(s.restOfLine(), " "); command {
		case `\i`, `\ir`, `\include`, `\include_relative`:
			c.include = fileArgument(argument)
		case `\copy`:
			if strings.Contains(strings.ToLower(argument), "from stdin") {
				s.skipCopyRows()
			}
		}
	}
	return true
}

func fileArgument(text string) string {
	text = strings.TrimSuffix(strings.TrimSpace(text), ";")
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		name, _, _ := strings.Cut(text[1:], text[:1])
		return name
	}
	name, _, _ := strings.Cut(text, " ")
	return name
}

// body tracks where the statement stands in procedural code, whose semicolons do not end it.
type body struct {
	decided, routine bool
	depth            int
}

func (s *splitter) statement(c *chunk) {
	s.tokens, s.executes = s.tokens[:0], false
	var b body
	size, brackets := 0, 0
	for ; s.at(0) != eof; s.skipBlanks() {
		if len(s.tokens) > 0 && s.ends(&b) {
			break
		}
		t := s.next()
		if t.Kind == End {
			break
		}
		if len(s.tokens) == 0 && t.Kind == Word && dataVerbs[t.Text] && !s.keepData && !s.replacesTable(t) {
			s.skipData()
			return
		}
		if size += len(t.Raw); size > maxStatementBytes || len(s.tokens) == maxStatementTokens {
			c.err = fmt.Errorf("the statement is longer than the limit of %d MiB or %d tokens", maxStatementBytes>>20, maxStatementTokens)
		} else if t.Is(")") {
			brackets--
		} else if t.Is("(") {
			if brackets++; brackets > maxBrackets {
				c.err = fmt.Errorf("its brackets are nested deeper than the limit of %d", maxBrackets)
			}
		}
		if c.err != nil {
			s.skipData()
			return
		}
		s.tokens = append(s.tokens, t)
		s.follow(&b, t)
	}
	c.tokens, c.executes = s.tokens, s.executes
	if len(s.tokens) > 0 && s.tokens[0].Text == "COPY" && hasWord(s.tokens, "STDIN") {
		s.skipCopyRows()
	}
}

// replacesTable tells ClickHouse's REPLACE TABLE from a REPLACE of rows.
func (s *splitter) replacesTable(verb Token) bool {
	if s.syntax.Client != NoClient || verb.Text != "REPLACE" {
		return false
	}
	s.skipBlanks()
	return s.peekWord(0) == "TABLE"
}

func hasWord(tokens []Token, word string) bool {
	for _, t := range tokens {
		if t.Kind == Word && t.Text == word {
			return true
		}
	}
	return false
}

func (s *splitter) follow(b *body, t Token) {
	if t.Kind != Word {
		return
	}
	verb := s.tokens[0].Text
	if !b.decided {
		block := s.syntax.Client == SQLPlus && (verb == "BEGIN" || verb == "DECLARE")
		b.routine = block || verb == "CREATE" && routineKinds[t.Text] && (t.Text != "TYPE" || s.syntax.Client == SQLPlus)
		b.decided = b.routine || verb != "CREATE" || objectKinds[t.Text] || len(s.tokens) > 12
	}
	if !b.routine || len(s.tokens) < 2 {
		return
	}
	switch afterEnd := s.tokens[len(s.tokens)-2].Text == "END"; {
	case t.Text == "BEGIN", t.Text == "CASE" && !afterEnd:
		b.depth++
	case t.Text == "END":
		b.depth--
	case afterEnd && (t.Text == "IF" || t.Text == "LOOP" || t.Text == "WHILE" || t.Text == "REPEAT"):
		b.depth++ // that END closed something that was not counted
	}
}

// ends reports whether the statement is over, and consumes its terminator.
func (s *splitter) ends(b *body) bool {
	last := s.tokens[len(s.tokens)-1]
	switch {
	case !b.routine:
		return s.terminator() || s.first && (s.tableStatementAhead() && !s.quoting() && last.Text != "," ||
			len(s.tokens) == 2 && s.tokens[0].Text == "USE")
	case s.syntax.Client != SQLPlus:
		return (b.depth <= 0 || s.delimiter != "") && s.terminator()
	case s.loneSlash():
		return s.terminator()
	case last.Kind != Symbol || last.Text != ";":
		return false
	}
	// PL/SQL cannot hold these words as statements, so the slash was left out.
	switch s.peekWord(0) {
	case "CREATE", "ALTER", "DROP", "GRANT", "TRUNCATE", "PROMPT", "REM":
		return s.first
	case "COMMENT":
		return s.has(7, " ON ")
	}
	return false
}

// quoting reports whether CREATE TABLE could be part of this statement, as it is among a grant's privileges.
func (s *splitter) quoting() bool {
	verb := s.tokens[0].Text
	// The grantee comes last, so only the end need be searched.
	end := s.tokens[max(0, len(s.tokens)-64):]
	return quotingVerbs[verb] && (verb != "GRANT" || !hasWord(end, "TO")) && (verb != "REVOKE" || !hasWord(end, "FROM"))
}

var createdAlone = set("TABLE INDEX UNIQUE BITMAP OR GLOBAL SEQUENCE TRIGGER")

// tableStatementAhead reports whether the next words can only start a statement.
func (s *splitter) tableStatementAhead() bool {
	if c := s.at(0) | 0x20; c != 'c' && c != 'a' && c != 'd' && c != 'g' {
		return false
	}
	verb := s.peekWord(0)
	i := len(verb)
	for s.at(i) == ' ' || s.at(i) == '\t' {
		i++
	}
	switch object := s.peekWord(i); verb {
	case "CREATE":
		return createdAlone[object]
	case "ALTER":
		return object == "TABLE" || s.syntax.Client == SQLPlus && (object == "INDEX" || object == "TRIGGER")
	case "DROP":
		return object == "TABLE" && s.syntax.Client != Psql // there it is also a clause of ALTER PUBLICATION
	case "GRANT":
		return s.syntax.Client == SQLPlus
	case "COMMENT":
		return s.has(i, "ON TABLE ") || s.has(i, "ON COLUMN ")
	}
	return false
}

// skipData moves to the end of a statement that may hold gigabytes of rows.
func (s *splitter) skipData() {
	for s.skipBlanks(); s.at(0) != eof && !s.terminator() && (!s.first || !s.tableStatementAhead()); s.skipBlanks() {
		s.first = false
		if q, ok := s.quoteAhead(); ok {
			s.skipQuoted(q)
			continue
		}
		word := s.isWordByte(s.at(0))
		for s.pos++; word && s.isWordByte(s.at(0)) && s.at(0) != '$'; {
			s.pos++
		}
	}
}

func (s *splitter) skipCopyRows() {
	for start := s.line; ; {
		for !isLineEnd(s.at(0)) {
			for s.pos++; s.pos < len(s.buf) && s.buf[s.pos] > '\r'; {
				s.pos++
			}
		}
		if s.at(0) == eof {
			s.unclosed("block of COPY rows", start)
			return
		}
		for s.advance(1); s.at(0) == ' ' || s.at(0) == '\t'; {
			s.pos++
		}
		if s.at(0) == '\\' && s.at(1) == '.' && s.aloneOnLine(2) {
			s.pos += 2
			return
		}
	}
}

// Tokenize cuts a piece of SQL, such as an expression, into tokens.
func Tokenize(syntax *Syntax, text string) []Token {
	var tokens []Token
	l := newLexer(syntax, strings.NewReader(text), 2*len(text)+16)
	for l.skipBlanks(); l.at(0) != eof; l.skipBlanks() {
		if t := l.next(); t.Kind != End {
			tokens = append(tokens, t)
		}
	}
	return tokens
}
