package ddl

var dataVerbs = NewWords("INSERT REPLACE UPDATE DELETE MERGE LOAD")

// startsData reports whether a statement with this verb changes only rows.
func (s *splitter) startsData(verb Token) bool {
	if verb.Is("REPLACE") {
		s.SkipBlanks()
		return s.Word(0) != "TABLE"
	}
	return verb.Kind == Word && dataVerbs[verb.Text] && !s.atCatalogTable()
}

// atCatalogTable is asked after the verb of a statement that changes rows. It reports whether they may be the catalog's own.
func (s *splitter) atCatalogTable() bool {
	if s.scripting.CatalogPrefix == "" {
		return false
	}

	at := 0
	for {
		for isBlank(s.Byte(at)) || s.Byte(at) == '"' {
			at++
		}
		word := s.Word(at)
		if word != "INTO" && word != "FROM" && word != "ONLY" {
			return s.Has(at, s.scripting.CatalogPrefix)
		}
		at += len(word)
	}
}

// skipData moves to the end of a statement that may hold gigabytes of rows.
func (s *splitter) skipData() chunk {
	var c chunk
	brackets := 0
	for s.SkipBlanks(); s.Byte(0) != eof; s.SkipBlanks() {
		next := s.Byte(0)
		isDead := s.branches.runs() == False
		if !isDead && (s.acceptTerminator() || s.first && s.atStatementStart()) {
			if !s.scripting.BracketsHoldSemicolons {
				return c
			}
			break
		}
		if next == '\\' || isDead {
			if consumed, over := s.innerCommand(&c); over {
				return c
			} else if consumed {
				continue
			}
		}

		s.first = false
		switch next {
		case '(':
			brackets++
		case ')':
			brackets--
		}
		s.skipDataToken()
	}

	s.client.Unterminated = s.ending == NotEnded && s.Byte(0) == eof
	if brackets > 0 {
		c.unclosed = errOpenBracket
		c.hidesText = true
	}
	return c
}

func (s *splitter) skipDataToken() {
	if q, isQuote := s.quoteAhead(); isQuote {
		s.skipQuoted(q)
		return
	}
	// A word goes whole, so that its last letter is not taken for the prefix of a string.
	inWord := s.isWordByte(s.Byte(0))
	s.pos++
	for inWord && s.isWordByte(s.Byte(0)) && s.Byte(0) != '$' {
		s.pos++
	}
}
