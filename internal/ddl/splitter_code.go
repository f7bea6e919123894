package ddl

var (
	// routineKinds are the objects whose CREATE holds procedural code.
	routineKinds = NewWords("FUNCTION PROCEDURE PACKAGE TRIGGER LIBRARY EVENT")
	// plainKinds are the commonest objects whose CREATE holds none.
	plainKinds = NewWords("TABLE INDEX VIEW SEQUENCE SCHEMA DATABASE USER SYNONYM DOMAIN")
)

// longestCreateHead is how many tokens can come before the kind of object, with all modifiers and a definer.
const longestCreateHead = 12

// codeTracker follows a statement word by word, to tell whether a semicolon stands inside procedural code.
type codeTracker struct {
	// decided is set once isCode is known.
	decided bool
	isCode  bool
	// depth counts each BEGIN and CASE that is open.
	depth int
}

// follow takes in the last of a statement's tokens, which is a word.
func (c *codeTracker) follow(scripting *Scripting, tokens []Token) {
	if !c.decided {
		c.decide(scripting, tokens)
	}
	if !c.isCode || len(tokens) < 2 {
		return
	}

	afterEnd := tokens[len(tokens)-2].Text == "END"
	switch tokens[len(tokens)-1].Text {
	case "BEGIN":
		c.depth++
	case "END":
		c.depth--
	case "CASE":
		if !afterEnd {
			c.depth++
		}
	case "IF", "LOOP", "WHILE", "REPEAT":
		if afterEnd {
			c.depth++ // that END closed something that was not counted
		}
	}
}

func (c *codeTracker) decide(scripting *Scripting, tokens []Token) {
	verb := tokens[0].Text
	if verb != "CREATE" {
		c.isCode = scripting.BlockVerbs[verb]
		c.decided = true
		return
	}

	word := tokens[len(tokens)-1].Text
	c.isCode = routineKinds[word] || scripting.RoutineKinds[word]
	c.decided = c.isCode || plainKinds[word] || len(tokens) > longestCreateHead
}
