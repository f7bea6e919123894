package ddl

var (
	// routineKinds are the objects whose CREATE holds procedural code.
	routineKinds = NewWords("FUNCTION PROCEDURE PACKAGE TRIGGER LIBRARY EVENT")
	// plainKinds are the commonest objects whose CREATE holds none.
	plainKinds = NewWords(`TABLE INDEX VIEW SEQUENCE SCHEMA DATABASE USER SYNONYM DOMAIN RULE POLICY
		ROLE PROFILE CLUSTER CONTEXT DIRECTORY TABLESPACE`)
	// compoundVerbs start the statements that hold others, and need no BEGIN for it.
	compoundVerbs = NewWords("IF CASE LOOP WHILE REPEAT FOR")

	// beforeName and afterName stand next to a BEGIN that is a name, and never next to one that opens a block.
	beforeName = NewWords(`. @ , = < > <= >= <> != := + - * / || OF SET SELECT DISTINCT INTO FROM JOIN WHERE BY AND OR
		BETWEEN LIKE CASE WHEN IF ELSEIF ELSIF WHILE UNTIL RETURN UPDATE TABLE COLUMN CALL TRIGGER FUNCTION PROCEDURE EVENT
		DIV MOD XOR NOT INTERVAL
		ON TO EXISTS REFERENCES INDEX KEY UNIQUE ADD DROP MODIFY CHANGE AFTER FOLLOWS PRECEDES RENAME`)
	afterName = NewWords(`. , ; : ) = < > <= >= <> != := + - * / || FROM INTO AS IS IN ON AND OR BETWEEN LIKE WHEN THEN ELSE
		WHERE ORDER GROUP LIMIT INT INTEGER BIGINT DATE DATETIME TIME TIMESTAMP CHAR VARCHAR TEXT DECIMAL
		DIV XOR REGEXP COLLATE`)
	// afterOtherEnd follow an END that closes no BEGIN.
	afterOtherEnd = NewWords("IF CASE LOOP WHILE REPEAT FOR")
)

// longestCreateHead is how many tokens can come before the kind of object, with all modifiers and a definer.
const longestCreateHead = 12

// codeTracker follows a statement token by token, to tell whether a semicolon stands inside procedural code.
//
// BEGIN and END may be names, and END also closes a CASE inside an expression. So a BEGIN is judged by
// its neighbours, and an END counts only where a statement could start.
type codeTracker struct {
	// decided is set once isCode is known.
	decided bool
	isCode  bool
	// depth counts the blocks that are open, and everOpened says whether there was one.
	depth      int
	everOpened bool
	// justClosed is set when the last token was an END that counted.
	justClosed bool
}

// follow takes in the last of a statement's tokens.
func (c *codeTracker) follow(scripting *Scripting, tokens []Token, inBrackets bool) {
	last := len(tokens) - 1
	if !c.decided && tokens[last].Kind == Word {
		c.decide(scripting, tokens)
	}
	if !c.isCode || last == 0 || inBrackets {
		return
	}

	t := tokens[last]
	if c.justClosed && t.Kind == Word && afterOtherEnd[t.Text] {
		c.depth++
	}
	if opensBlock(scripting, tokens) {
		c.depth++
		c.everOpened = true
	}
	c.justClosed = c.depth > 0 && t.Is("END") && tokens[last-1].IsAny(";", "BEGIN", "ATOMIC")
	if c.justClosed {
		c.depth--
	}
}

// opensBlock reports whether the last token shows the one before it to be the start of a block.
func opensBlock(scripting *Scripting, tokens []Token) bool {
	at := len(tokens) - 2
	next := tokens[at+1]
	switch {
	case !tokens[at].Is("BEGIN"):
		return false
	case scripting.AtomicBlocksOnly:
		return next.Is("ATOMIC")
	case at > 0 && isAmong(tokens[at-1], beforeName):
		return false
	}
	return !isAmong(next, afterName)
}

func isAmong(t Token, words Words) bool { return (t.Kind == Word || t.Kind == Symbol) && words[t.Text] }

func (c *codeTracker) decide(scripting *Scripting, tokens []Token) {
	word := tokens[len(tokens)-1].Text
	switch verb := tokens[0].Text; {
	case scripting.BlockVerbs[verb]:
		c.isCode = true
		c.decided = true
	case verb == "CREATE" && len(tokens) > 2 && tokens[len(tokens)-2].IsAny("=", "@"): // a definer's name
	case verb == "CREATE":
		c.isCode = routineKinds[word] || scripting.RoutineKinds[word]
		c.decided = c.isCode || plainKinds[word] || len(tokens) > longestCreateHead
	case verb == "ALTER":
		c.isCode = word == "EVENT" && (len(tokens) == 2 || tokens[1].Is("DEFINER"))
		c.decided = c.isCode || len(tokens) > 1 && !tokens[1].Is("DEFINER")
	case verb == "BEGIN" && (word == "BEGIN" || word == "NOT"): // it may be BEGIN NOT ATOMIC
	case verb == "BEGIN" && word == "ATOMIC":
		*c = codeTracker{decided: true, isCode: true, depth: 1, everOpened: true}
	default:
		c.decided = true
	}
}

// isCompound reports whether a statement starts with a label, or a verb that holds other statements.
func isCompound(tokens []Token) bool {
	return isAmong(tokens[0], compoundVerbs) || len(tokens) > 1 && tokens[1].Is(":")
}

// endsInside reports whether code whose terminator is missing also lacks its END.
func (c *codeTracker) endsInside(tokens []Token) bool {
	last := len(tokens) - 1
	if !c.isCode || last < 0 {
		return false
	}
	onlyDeclarations := !c.everOpened && Contains(tokens[:last], ";") && !Contains(tokens, "END")
	return c.depth > 0 || onlyDeclarations || tokens[last].Is("BEGIN")
}
