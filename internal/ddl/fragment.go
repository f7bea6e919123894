package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// This file reads the pieces of DDL that a server's catalog prints.

func newParser(syntax *Syntax, text string) *Parser {
	return &Parser{Syntax: syntax, Session: &Session{}, tokens: Tokenize(syntax, text)}
}

// ParseOp reads a statement that makes one change of a known kind.
func ParseOp[Op change.Op](syntax *Syntax, statement string) (Op, error) {
	p := newParser(syntax, statement)
	var op Op
	err := try(func() {
		p.statement()

		found := false
		if len(p.changes) > 0 {
			op, found = p.changes[0].Op.(Op)
		}
		if !found {
			p.Fail("its definition has an unexpected form")
		}
	})
	return op, err
}

// ParseType gives a column the type in text, in the dialect's one spelling.
func ParseType(syntax *Syntax, text string, c *schema.Column) error {
	p := newParser(syntax, text)
	return try(func() {
		p.Type(c)
		if !p.Done() {
			p.Expected("the end of the type")
		}
	})
}

// ParsePart reads one part of an index or partition key.
func ParsePart(syntax *Syntax, text string) (schema.IndexPart, error) {
	p := newParser(syntax, text)
	var part schema.IndexPart
	err := try(func() { part = p.indexPart(p.tokens) })
	return part, err
}

// ParseBound reads a partition's bound: VALUES ..., DEFAULT, or a form of the dialect's own.
func ParseBound(syntax *Syntax, text string) (schema.Partition, error) {
	p := newParser(syntax, text)
	var part schema.Partition
	err := try(func() {
		if !p.partitionBound(&part) {
			p.Expected("VALUES")
		}
		p.partitionOptions(&part)
	})
	return part, err
}

// ParsePartitioning reads what follows PARTITION BY.
func ParsePartitioning(syntax *Syntax, text string) (*schema.Partitioning, error) {
	p := newParser(syntax, text)
	var partitioning *schema.Partitioning
	err := try(func() { partitioning = p.Partitioning() })
	return partitioning, err
}

// ParserOf returns a parser of a piece of SQL. Its failures unwind, so use it inside [Succeeds].
func ParserOf(syntax *Syntax, text string) *Parser { return newParser(syntax, text) }
