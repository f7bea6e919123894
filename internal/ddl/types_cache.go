package ddl

import (
	"github.com/driftcheck/driftcheck/schema"
)

// A schema repeats a few types many times, so a session remembers how the dialect spells them.

const mostCachedTypes = 1 << 14

// shortType is a type of one word and up to two more in brackets, with all else that its spelling depends on.
type shortType struct {
	name      string
	firstArg  string
	secondArg string
	// next is the token that follows it.
	next          string
	charSemantics bool
	// unit is set if no comma parts the arguments, as in (10 CHAR).
	unit bool
}

// endsType holds the tokens that cannot continue a type, whatever follows them.
var endsType = NewWords(", ) NOT NULL DEFAULT COLLATE COMMENT PRIMARY")

// shortTypeAhead returns the length of such a type in tokens, or 0.
func (p *Parser) shortTypeAhead() (key shortType, length int) {
	rest := p.Rest()
	switch {
	case len(rest) < 2:
		return shortType{}, 0
	case !rest[1].Is("("): // INT
		length = 1
	case len(rest) > 4 && rest[3].Is(")"): // CHAR(10)
		length = 4
	case len(rest) > 5 && rest[4].Is(")"): // CHAR(10 BYTE)
		length = 5
		key.unit = true
	case len(rest) > 6 && rest[3].Is(",") && rest[5].Is(")"): // DECIMAL(10, 2)
		length = 6
	default:
		return shortType{}, 0
	}

	key.name = rest[0].Raw
	if length > 1 {
		key.firstArg = rest[2].Raw
	}
	if length > 4 {
		key.secondArg = rest[length-2].Raw
	}
	key.next = rest[length].Text
	key.charSemantics = p.Session.CharSemantics
	return key, length
}

// cachedType is Type by way of the session's cache. A type that implies anything else about its column is not cached.
func (p *Parser) cachedType(c *schema.Column) {
	key, length := p.shortTypeAhead()
	if spelling, found := p.Session.types[key]; found {
		c.Type = spelling
		p.pos += length
		return
	}

	end := p.pos + length
	onlyTyped := *c
	p.Type(c)
	onlyTyped.Type = c.Type
	if p.pos != end || *c != onlyTyped || !endsType[key.next] {
		return
	}

	if p.Session.types == nil || len(p.Session.types) > mostCachedTypes {
		p.Session.types = map[shortType]string{}
	}
	p.Session.types[key] = c.Type
}
