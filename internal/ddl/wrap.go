package ddl

// grammarWords are keywords of the shared grammar that are in no other list.
var grammarWords = NewWords(`TABLE INDEX COLUMN FOREIGN USING CASCADE DELETE DEFERRED IMMEDIATE ALWAYS IDENTITY VIRTUAL
	RANGE LIST HASH INTERVAL PARTITIONS SUBPARTITIONS TEMPLATE VALUES LESS THAN MAXVALUE BY IN`)

// wrapAdvice is what a failure adds if, near the current token, a client has broken a keyword over two lines.
func (p *Parser) wrapAdvice() string {
	// A clause fails at its first word, though a later one is broken.
	const reach = 4

	cure := p.Syntax.Wrapping.Cure
	if cure == "" {
		return ""
	}
	for i := max(1, p.pos-1); i < min(len(p.tokens), p.pos+reach+1); i++ {
		head := p.tokens[i-1]
		tail := p.tokens[i]
		if p.isBrokenKeyword(head, tail) {
			return "; " + head.Text + tail.Text + " is broken over two lines, so the file was wrapped: " + cure
		}
	}
	return ""
}

func (p *Parser) isBrokenKeyword(head, tail Token) bool {
	if !tail.First || head.Kind != Word || tail.Kind != Word && tail.Kind != Number {
		return false
	}
	bothAreWhole := p.isKeyword(head.Text) && p.isKeyword(tail.Text)
	return !bothAreWhole && p.isKeyword(head.Text+tail.Text)
}

func (p *Parser) isKeyword(word string) bool {
	clauses := p.clauses()
	for _, list := range []Words{
		grammarWords, clauseStarters, columnOptionWords, afterIndexWords, sequenceWords,
		p.Syntax.Wrapping.Keywords, clauses.Table.words, clauses.Index.words, clauses.Partition.words,
	} {
		if list[word] {
			return true
		}
	}
	return false
}

// Wrapping describes a client that breaks long lines, even inside a word.
type Wrapping struct {
	// Cure says how to get a file that is not wrapped. It is empty if the client wraps nothing.
	Cure string
	// Keywords are those of the dialect's own types and grammar.
	Keywords Words
}
