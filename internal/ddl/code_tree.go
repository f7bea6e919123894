package ddl

// This file cuts procedural code into a tree of steps. The languages are alike enough for one
// reading. It forgives what it does not know, since most code holds no DDL at all.

type stepKind uint8

const (
	simpleStep stepKind = iota
	declarationStep
	routineStep
	handlerStep
	exitHandlerStep
	blockStep
	choiceStep
	loopStep
)

// step is a statement of procedural code.
type step struct {
	kind  stepKind
	label string
	// tokens are a simple statement or declaration, the head of a routine, handler or loop, or the subject of a CASE.
	tokens []Token
	body   []step
	// arms are the alternatives of a choice, or the exception handlers of a block.
	arms []arm
}

// arm is code with its condition, which ELSE lacks.
type arm struct {
	condition []Token
	body      []step
}

var endsSteps = NewWords("END ELSE ELSIF ELSEIF WHEN EXCEPTION UNTIL")

// allSteps reads code to its end.
func (p *Parser) allSteps() []step {
	var steps []step
	for !p.Done() {
		steps = append(steps, p.steps()...)
		p.Next() // it closes something that was never opened
	}
	return steps
}

// steps reads up to a word that closes or divides the enclosing statement.
func (p *Parser) steps() []step {
	defer p.descend()()

	var steps []step
	for !p.Done() && !endsSteps[p.Keyword()] {
		if p.Accept(";") {
			continue
		}
		if p.Accept("#") { // an option for the compiler, with its value
			p.Advance(2)
			continue
		}
		label := p.stepLabel()
		next := p.step()
		next.label = label
		steps = append(steps, next)
	}
	return steps
}

// descend holds nesting to its limit, and returns what undoes the descent.
func (p *Parser) descend() (ascend func()) {
	if p.depth >= maxNesting {
		p.failTooDeep()
	}
	p.depth++
	return func() { p.depth-- }
}

func (p *Parser) stepLabel() string {
	label := ""
	switch {
	case p.Is("<", "<"):
		label = p.Ahead(2).Text
		p.Advance(len("<<x>>"))
	case p.Ahead(1).Is(":") && p.Peek().IsName():
		label = p.Peek().Text
		p.Advance(2)
	}
	return label
}

func (p *Parser) step() step {
	switch {
	case p.Is("DECLARE") && !p.Syntax.Code.DeclareSections:
		return p.declareStep()
	case p.Accept("DECLARE"), p.Is("BEGIN"):
		return p.blockStep()
	case p.Accept("IF"):
		return p.ifStep()
	case p.Accept("CASE"):
		return p.caseStep()
	case p.IsAny("LOOP", "WHILE", "FOR", "FOREACH", "REPEAT"):
		return p.loopStep()
	}
	return step{tokens: p.through(";")}
}

// through consumes tokens through one of the words, outside any brackets, and returns those before it.
func (p *Parser) through(words ...string) []Token {
	before, _ := cutAt(p.Rest(), words...)
	p.Advance(len(before) + 1)
	return before
}

func (p *Parser) declareStep() step {
	defer p.descend()()

	p.Expect("DECLARE")
	if !p.Ahead(1).Is("HANDLER") {
		return step{kind: declarationStep, tokens: p.through(";")}
	}

	handler := step{kind: handlerStep}
	if !p.Is("CONTINUE") {
		handler.kind = exitHandlerStep
	}
	p.through("FOR")
	start := p.pos
	p.Each(func() {
		p.AcceptAny("NOT", "SQLSTATE")
		p.Accept("VALUE")
		p.Next()
	})
	handler.tokens = p.tokens[start:p.pos]
	handler.body = []step{p.step()}
	return handler
}

// blockStep reads declarations, and the block that they belong to. A package may lack the block.
func (p *Parser) blockStep() step {
	defer p.descend()()

	block := step{kind: blockStep}
	for !p.Done() && !p.IsAny("BEGIN", "END") {
		block.body = append(block.body, p.sectionItem())
	}
	if p.Accept("BEGIN") {
		p.Accept("NOT")
		p.Accept("ATOMIC")
		block.body = append(block.body, p.steps()...)
	}
	if p.Accept("EXCEPTION") {
		block.arms = p.whenArms()
	}
	for _, s := range block.body {
		if s.kind == exitHandlerStep {
			block.arms = append(block.arms, arm{condition: s.tokens, body: s.body})
		}
	}
	p.endStep()
	return block
}

func (p *Parser) sectionItem() step {
	p.Accept("DECLARE")
	if !p.AcceptAny("PROCEDURE", "FUNCTION") {
		return step{kind: declarationStep, tokens: p.through(";")}
	}

	head := p.through("IS", "AS", ";")
	if p.Previous().Is(";") {
		return step{kind: declarationStep} // its body comes later
	}
	if p.IsAny("LANGUAGE", "EXTERNAL") {
		p.through(";")
		return step{kind: declarationStep}
	}
	return step{kind: routineStep, tokens: head, body: []step{p.blockStep()}}
}

// endStep consumes END, with the keyword and the label that may follow it.
func (p *Parser) endStep() {
	if p.Accept("END") {
		p.through(";")
	}
}

func (p *Parser) ifStep() step {
	choice := step{kind: choiceStep}
	for more := true; more; more = p.AcceptAny("ELSIF", "ELSEIF") {
		condition := p.through("THEN")
		choice.arms = append(choice.arms, arm{condition: condition, body: p.steps()})
	}
	return p.finishChoice(choice)
}

func (p *Parser) caseStep() step {
	subject, _ := cutAt(p.Rest(), "WHEN")
	p.Advance(len(subject))
	return p.finishChoice(step{kind: choiceStep, tokens: subject, arms: p.whenArms()})
}

func (p *Parser) whenArms() []arm {
	var arms []arm
	for p.Accept("WHEN") {
		condition := p.through("THEN")
		arms = append(arms, arm{condition: condition, body: p.steps()})
	}
	return arms
}

func (p *Parser) finishChoice(choice step) step {
	if p.Accept("ELSE") {
		choice.arms = append(choice.arms, arm{body: p.steps()})
	}
	p.endStep()
	return choice
}

func (p *Parser) loopStep() step {
	loop := step{kind: loopStep}
	if !p.Accept("REPEAT") {
		loop.tokens = p.through("LOOP", "DO")
	}
	loop.body = p.steps()
	if p.Accept("UNTIL") {
		p.through(";")
	} else {
		p.endStep()
	}
	return loop
}

// indexOutside is IndexOf for the tokens that are outside all brackets and CASE expressions.
func indexOutside(tokens []Token, words ...string) int {
	brackets := 0
	cases := 0
	for i, t := range tokens {
		switch {
		case brackets == 0 && (cases == 0 || t.Is(";")) && t.IsAny(words...):
			return i
		case t.IsAny("(", "["):
			brackets++
		case t.IsAny(")", "]"):
			brackets = max(brackets-1, 0)
		case t.Is("CASE"):
			cases++
		case t.Is("END"):
			cases = max(cases-1, 0)
		}
	}
	return -1
}

// cutAt gives the tokens before and after the first of the words that indexOutside finds.
func cutAt(tokens []Token, words ...string) (before, after []Token) {
	at := indexOutside(tokens, words...)
	if at < 0 {
		return tokens, nil
	}
	return tokens[:at], tokens[at+1:]
}

// splitAt cuts at each of them.
func splitAt(tokens []Token, words ...string) [][]Token {
	var parts [][]Token
	for len(tokens) > 0 {
		var part []Token
		part, tokens = cutAt(tokens, words...)
		parts = append(parts, part)
	}
	return parts
}

// cutPath gives the parts of the dotted name that the tokens start with, in upper case, and the tokens after it.
func cutPath(tokens []Token) (path []string, rest []Token) {
	for len(tokens) > 0 && tokens[0].IsName() {
		path = append(path, upperName(tokens[0]))
		tokens = tokens[1:]
		if !startsWith(tokens, ".") {
			break
		}
		tokens = tokens[1:]
	}
	return path, tokens
}

// cutGroup gives what is inside the bracket that the tokens start with, and what follows it.
func cutGroup(tokens []Token) (inside, rest []Token) {
	if !startsWith(tokens, "(", "[") {
		return nil, tokens
	}
	return cutAt(tokens[1:], ")", "]")
}

// startsWith reports whether the first token is one of the words.
func startsWith(tokens []Token, words ...string) bool {
	return len(tokens) > 0 && tokens[0].IsAny(words...)
}
