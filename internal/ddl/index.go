package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// CreateIndex follows CREATE ... INDEX.
func (p *Parser) CreateIndex(modifiers Modifiers) {
	index := schema.Index{Unique: modifiers.Has("UNIQUE")}
	if modifiers.Has("BITMAP", "FULLTEXT", "SPATIAL", "VECTOR", "SEARCH") {
		index.Method = strings.ToLower(modifiers[len(modifiers)-1])
	}

	p.Accept("CONCURRENTLY")
	optional := p.Accept("IF", "NOT", "EXISTS")
	if !p.Is("ON") {
		name := p.QualifiedName()
		index.Name = name.Name
		index.Owner = name.Schema
	}
	if p.Accept("USING") {
		p.Next()
	}

	p.Expect("ON")
	if p.Is("CLUSTER") && p.Ahead(1).IsName() && !p.Ahead(1).Is("USING") {
		return // it is on no table
	}
	p.indexedTable(&index)
	if index.Unique && p.Syntax.Traits.OperatorClasses {
		index.Collations = p.collationsAhead()
	}
	index.Owner = p.otherOwner(index.Owner)
	ahead := *p
	index.Descends = p.Syntax.Traits.DescIsFunction && Contains(ahead.Group(), "DESC")
	index.Parts = p.indexParts()

	for !p.Done() {
		switch {
		case p.Syntax.Grammar.IndexOption.reads(p, &index):
		case modifiers.Has("BITMAP") && p.Accept("FROM"):
			return // a join index, on another table's columns
		case p.acceptNullsDistinct(&index.NullsEqual):
		case p.Accept("WHERE"):
			index.Where = Join(unwrap(p.SkipItem()))
		case p.SkipClause(p.clauses().Index):
		default:
			p.FailAtClause("an index")
		}
	}
	if modifiers.Has("REPLACE") {
		p.EmitOptional(change.DropKey{Key: change.Key{Name: index.Name}, Index: true}, true)
	}
	p.EmitOptional(change.AddIndex{Index: index, Wording: p.Wording()}, optional)
}

// collationsAhead returns the collation that each part of an index names, or nil if none does. It consumes nothing.
func (p *Parser) collationsAhead() []string {
	var names []string
	ahead := *p
	ahead.List(func() {
		name := ""
		if tokens := unwrap(ahead.SkipItem()); len(tokens) > 2 && tokens[1].Is("COLLATE") {
			name = p.Sub(tokens[2:]).collation()
		}
		names = append(names, name)
	})
	if strings.Join(names, "") == "" {
		return nil
	}
	return names
}

// indexedTable reads what stands between an index's ON and its columns.
func (p *Parser) indexedTable(index *schema.Index) {
	p.Accept("ONLY")
	p.Table = p.QualifiedName()

	if p.Accept("USING") {
		method := strings.ToLower(p.Next().Text)
		if method != "btree" {
			index.Method = method
		}
	} else if p.Peek().Kind == Word {
		p.Next() // an alias
	}
}

// alterIndex follows ALTER INDEX.
func (p *Parser) alterIndex() {
	optional := p.Accept("IF", "EXISTS")
	op := change.AlterKey{Key: change.Key{Name: p.ObjectName()}}
	for !p.Done() {
		switch {
		case p.Accept("RENAME", "TO"):
			op.To = p.QualifiedName().Name
		case p.AcceptAny("UNUSABLE", "DISABLE"):
			op.Disabled = new(true)
		case p.AcceptAny("REBUILD", "ENABLE"):
			op.Disabled = new(false)
		case p.SkipClause(p.clauses().IndexAction):
		default:
			p.FailAtClause("ALTER INDEX")
		}
	}

	if op.To != "" {
		p.EmitOptional(op, optional)
	} else if op.Disabled != nil {
		op.Index = true
		p.EmitOptional(op, true) // the index of a key may have a name that the model lacks
	}
}

// otherOwner returns the schema that an index or a trigger was named with, if it can be and is another than its table's.
func (p *Parser) otherOwner(owner string) string {
	if !p.Syntax.Traits.PartsHaveOwners || owner == p.Table.Schema || p.Table.Schema == "" {
		return ""
	}
	return owner
}

// SkipIndexOptions consumes the clauses of no bearing after the columns of an index or key.
func (p *Parser) SkipIndexOptions() { p.SkipClauses(p.clauses().Index) }

func (p *Parser) indexParts() []schema.IndexPart {
	var parts []schema.IndexPart
	p.List(func() {
		part := p.indexPart(p.SkipItem())
		if p.Syntax.Traits.KeysLookLikeIndexes && p.Previous().Is("DESC") {
			p.wording.Descending = append(p.wording.Descending, part.Column)
		}
		parts = append(parts, part)
	})
	return parts
}

// Wording hands over that of the key which has just been read.
func (p *Parser) Wording() change.Wording {
	wording := p.wording
	p.wording = change.Wording{}
	return wording
}

// indexPart tells a column from an expression.
func (p *Parser) indexPart(tokens []Token) schema.IndexPart {
	for len(tokens) > 1 && tokens[len(tokens)-1].IsAny("ASC", "DESC", "NULLS", "FIRST", "LAST") {
		tokens = tokens[:len(tokens)-1]
	}
	tokens = unwrap(tokens)
	if len(tokens) == 0 {
		p.Expected("a column")
	}
	if !tokens[0].IsName() || tokens[0].IsAny("CASE", "NOT", "TRUE", "FALSE", "NULL", "CURRENT_DATE") {
		return schema.IndexPart{Expression: Join(tokens)}
	}
	if len(tokens) == 1 {
		return schema.IndexPart{Column: p.nameOf(tokens[0])}
	}

	part := p.Sub(tokens)
	column := part.Name()
	hasLength := len(tokens) == 4 && tokens[1].Is("(") && tokens[2].Kind == Number
	switch {
	case hasLength && p.Syntax.Traits.PrefixLengths:
		part.Next()
		return schema.IndexPart{Column: column, Prefix: part.Int()}
	case p.Syntax.Traits.OperatorClasses && areColumnOptions(part.Rest()):
		return schema.IndexPart{Column: column}
	case len(tokens) == 2 && tokens[1].IsName(), part.AcceptAny("ASC", "DESC"):
		part.Expected("a comma or a closing parenthesis")
	}
	return schema.IndexPart{Expression: Join(tokens)}
}

// areColumnOptions reports whether what follows a name in an index is only a collation or an operator class.
func areColumnOptions(tokens []Token) bool {
	if tokens[0].Is(".") {
		return false
	}
	if parameters := IndexOf(tokens, "("); parameters > 0 && areParameters(tokens[parameters:]) {
		tokens = tokens[:parameters]
	}
	for _, t := range tokens {
		if t.Is("IS") || !t.IsName() && !t.Is(".") {
			return false
		}
	}
	return true
}

// areParameters recognises the (name = value) after an operator class.
func areParameters(tokens []Token) bool {
	return isEnclosed(tokens) && len(tokens) > 3 && tokens[2].Is("=")
}
