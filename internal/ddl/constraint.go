package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) columnConstraint(t *schema.Table, c *columnDefinition) bool {
	k := schema.Constraint{Columns: []string{c.Name}}
	named := p.Accept("CONSTRAINT")
	if named && !optionWords[p.keyword()] {
		k.Name = p.Name()
	}
	switch {
	case p.Accept("NULL"):
		c.NotNull, c.statesNull = false, true
		p.constraintState(&k)
		return true
	case p.Accept("NOT", "NULL"):
		p.constraintState(&k)
		c.NotNull, c.statesNull = !k.Disabled, true
		if k.Name == "" || !p.Syntax.Habits.AdoptsIndexes {
			return true
		}
		// The name is kept, so that a later statement can drop it.
		k = schema.Constraint{Name: k.Name, Kind: schema.Check, Expression: `"` + c.Name + `" IS NOT NULL`, Disabled: k.Disabled}
	case p.Accept("PRIMARY", "KEY"), p.Syntax.Client == MySQLClient && p.Accept("KEY"):
		k.Kind = schema.PrimaryKey
	case p.Accept("UNIQUE"):
		k.Kind = schema.Unique
		p.Accept("KEY")
	case p.Is("REFERENCES"):
		k.Kind, k.References = schema.ForeignKey, p.reference()
	case p.Accept("CHECK"):
		k.Kind, k.Columns, k.Expression = schema.Check, nil, Join(unwrap(p.Group()))
	default:
		return named
	}
	p.constraintState(&k)
	t.Constraints = append(t.Constraints, k)
	return true
}

func (p *Parser) atConstraint() bool {
	next := p.ahead(1)
	switch p.keyword() {
	case "CONSTRAINT", "UNIQUE":
		return true
	case "PRIMARY", "FOREIGN":
		return next.Is("KEY")
	case "CHECK":
		return next.Is("(")
	case "EXCLUDE":
		return next.Is("(") || next.Is("USING")
	case "NOT":
		return next.Is("NULL")
	}
	return false
}

// constraint reads a constraint that stands by itself. A key on expressions is an index.
func (p *Parser) constraint() (op change.Op, optional bool) {
	var k schema.Constraint
	if p.Accept("CONSTRAINT") {
		if optional = p.Accept("IF", "NOT", "EXISTS"); !p.atConstraint() {
			k.Name = p.Name()
		}
	}
	var parts []schema.IndexPart
	switch {
	case p.Accept("PRIMARY", "KEY"):
		k.Kind = schema.PrimaryKey
		parts = p.keyParts(&k, &optional)
	case p.Accept("UNIQUE"):
		k.Kind = schema.Unique
		p.OneOf("KEY", "INDEX")
		parts = p.keyParts(&k, &optional)
	case p.Accept("FOREIGN", "KEY"):
		if optional = p.Accept("IF", "NOT", "EXISTS") || optional; !p.Is("(") {
			k.Name = cmp.Or(k.Name, p.Name())
		}
		k.Kind, k.Columns = schema.ForeignKey, p.Names()
		k.References = p.reference()
	case p.Accept("CHECK"):
		k.Kind, k.Expression = schema.Check, Join(unwrap(p.Group()))
	case p.Accept("EXCLUDE"):
		k.Kind, k.Expression = schema.Exclusion, Join(p.SkipItem())
	case p.Accept("NOT", "NULL"):
		name := p.Name()
		p.constraintState(&k)
		return change.AlterColumn{Name: name, NotNull: new(true)}, optional
	default:
		p.Expected("PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK")
	}
	index := p.constraintState(&k)
	if len(parts) > 0 {
		key := change.KeyOn(k.Name, k.Kind, parts)
		if k.Columns, k.Prefixes = key.Columns, key.Prefixes; k.Columns == nil {
			return change.AddIndex{Index: schema.Index{Name: k.Name, Parts: parts, Unique: true}}, optional
		}
	}
	if len(k.Columns) == 0 && k.Expression == "" && index == "" {
		p.Expected("the constraint's columns")
	}
	return change.AddConstraint{Constraint: k, UsingIndex: index}, optional
}

func (p *Parser) keyParts(k *schema.Constraint, optional *bool) []schema.IndexPart {
	*optional = p.Accept("IF", "NOT", "EXISTS") || *optional
	_ = p.Accept("NULLS", "NOT", "DISTINCT") || p.Accept("NULLS", "DISTINCT")
	if p.Syntax.InlineIndexes && !p.Is("(") && !p.Is("USING") {
		k.Name = p.Name()
	}
	if p.Is("USING", "INDEX") {
		return nil
	}
	if p.Accept("USING") {
		p.Next()
	}
	return p.indexParts()
}

func (p *Parser) reference() *schema.Reference {
	p.Expect("REFERENCES")
	ref := &schema.Reference{Table: p.QualifiedName()}
	if p.Is("(") {
		ref.Columns = p.Names()
	}
	for {
		switch {
		case p.Accept("MATCH"):
			p.Next()
		case p.Accept("ON", "DELETE"):
			ref.OnDelete = p.referentialAction()
		case p.Accept("ON", "UPDATE"):
			ref.OnUpdate = p.referentialAction()
		default:
			return ref
		}
	}
}

func (p *Parser) referentialAction() string {
	switch {
	case p.Accept("CASCADE"):
		return "CASCADE"
	case p.Accept("SET"):
		action := "SET " + p.Next().Text
		if p.Is("(") {
			p.Skip()
		}
		return action
	case !p.Accept("RESTRICT"):
		p.Expect("NO", "ACTION")
	}
	return ""
}

// constraintState reads what follows a constraint, and returns the index that it names.
func (p *Parser) constraintState(k *schema.Constraint) (index string) {
	for {
		switch {
		case p.Accept("ENABLE"), p.Accept("ENFORCED"), p.Accept("VALIDATE"):
		case p.Accept("DISABLE"), p.Accept("NOT", "ENFORCED"):
			k.Disabled = true
		case p.Accept("NOVALIDATE"), p.Accept("NOT", "VALID"):
			k.NotValidated = true
		case p.Accept("DEFERRABLE"), p.Accept("INITIALLY", "DEFERRED"):
			k.Deferrable = true
		case p.Accept("RELY"):
			k.Rely = true
		case p.Accept("USING", "INDEX"):
			index = p.usingIndex()
		case p.Accept("EXCEPTIONS", "INTO"):
			p.path()
		case p.Is("INCLUDE", "(") || p.Is("WITH", "("):
			p.Next()
			p.Skip()
		case p.Accept("NOT", "DEFERRABLE"), p.Accept("INITIALLY", "IMMEDIATE"), p.Accept("NO", "INHERIT"), p.Accept("NORELY"),
			p.Accept("NULLS", "NOT", "DISTINCT"), p.Accept("NULLS", "DISTINCT"), p.OneOf("PRECHECK", "NOPRECHECK") != "":
		default:
			return index
		}
	}
}

var (
	stateWords   = set("ENABLE DISABLE VALIDATE NOVALIDATE RELY NORELY DEFERRABLE INITIALLY EXCEPTIONS NOT NULL CONSTRAINT ADD MODIFY REFERENCES CHECK")
	storageWords = set("PCTFREE INITRANS MAXTRANS TABLESPACE STORAGE LOGGING NOLOGGING LOCAL GLOBAL COMPUTE COMPRESS NOCOMPRESS REVERSE")
)

func (p *Parser) usingIndex() (name string) {
	if p.Peek().isName() && !stateWords[p.keyword()] && !storageWords[p.keyword()] {
		name = p.QualifiedName().Name
	}
	for !p.AtItemEnd() && !stateWords[p.keyword()] {
		p.Skip()
	}
	return name
}

func (p *Parser) indexParts() (parts []schema.IndexPart) {
	p.List(func() { parts = append(parts, p.indexPart(p.SkipItem())) })
	return parts
}

func (p *Parser) indexPart(tokens []Token) schema.IndexPart {
	for n := len(tokens); n > 1 && slices.ContainsFunc([]string{"ASC", "DESC", "NULLS", "FIRST", "LAST"}, tokens[n-1].Is); n-- {
		tokens = tokens[:n-1]
	}
	tokens = unwrap(tokens)
	if len(tokens) == 0 {
		p.Expected("a column")
	}
	if len(tokens) == 1 && tokens[0].isName() && !tokens[0].Is("CASE") {
		return schema.IndexPart{Column: p.nameOf(tokens[0])}
	}
	// After a column come only a prefix length, a collation or an operator class.
	part := p.Sub(tokens)
	if tokens[0].isName() && !tokens[0].Is("CASE") {
		column := schema.IndexPart{Column: part.Name()}
		if p.Syntax.InlineIndexes && len(tokens) == 4 && tokens[2].Kind == Number && part.Accept("(") {
			column.Prefix = part.Int()
			return column
		}
		if !slices.ContainsFunc(tokens[1:], func(t Token) bool { return !t.isName() && !t.Is(".") || t.Is("IS") }) && !part.Is(".") {
			return column
		}
	}
	return schema.IndexPart{Expression: Join(tokens)}
}

// unwrap removes parentheses that enclose the whole.
func unwrap(tokens []Token) []Token {
	for range maxNesting {
		if len(tokens) < 2 || !tokens[0].Is("(") {
			break
		}
		depth := 0
		closing := slices.IndexFunc(tokens, func(t Token) bool {
			if t.Is("(") {
				depth++
			} else if t.Is(")") {
				depth--
			}
			return depth == 0
		})
		if closing != len(tokens)-1 {
			break
		}
		tokens = tokens[1:closing]
	}
	return tokens
}

// ParsePart reads one part of an index or partition key, as a catalog prints it.
func ParsePart(syntax *Syntax, text string) (part schema.IndexPart, err error) {
	p := NewParser(syntax, text)
	err = Try(func() { part = p.indexPart(p.tokens) })
	return part, err
}

func (p *Parser) atInlineIndex() bool {
	switch p.keyword() {
	case "KEY", "INDEX", "FULLTEXT", "SPATIAL":
		return p.Syntax.InlineIndexes
	case "VECTOR":
		return p.Syntax.InlineIndexes && (p.ahead(1).Is("KEY") || p.ahead(1).Is("INDEX"))
	}
	return false
}

func (p *Parser) inlineIndex() (x schema.Index, optional bool) {
	x.Method = strings.ToLower(p.OneOf("FULLTEXT", "SPATIAL", "VECTOR"))
	p.OneOf("KEY", "INDEX")
	var k schema.Constraint
	x.Parts = p.keyParts(&k, &optional)
	x.Name = k.Name
	p.SkipItem()
	return x, optional
}

// createIndex follows CREATE ... INDEX.
func (p *Parser) createIndex(x schema.Index) {
	p.Accept("CONCURRENTLY")
	optional := p.Accept("IF", "NOT", "EXISTS")
	if !p.Is("ON") {
		x.Name = p.QualifiedName().Name
	}
	// SQL Developer exports a LOB's own index, with no columns and an unclosed parenthesis.
	if strings.HasPrefix(x.Name, "SYS_IL") && strings.HasSuffix(x.Name, "$$") {
		return
	}
	if p.Accept("USING") {
		p.Next()
	}
	if p.Expect("ON"); p.Accept("CLUSTER") {
		return
	}
	p.Accept("ONLY")
	p.Table = p.QualifiedName()
	if p.Accept("USING") {
		if method := strings.ToLower(p.Next().Text); method != "btree" {
			x.Method = method
		}
	} else if p.Peek().Kind == Word {
		p.Next() // an alias
	}
	x.Parts = p.indexParts()
	for !p.Done() {
		switch {
		case p.Accept("FROM"):
			return // a join index, on another table's columns
		case p.Accept("WHERE"):
			x.Where = Join(unwrap(p.SkipItem()))
		case p.Accept("INDEXTYPE"):
			x.Method = "domain"
		case p.Accept("UNUSABLE"):
			x.Unusable = true
		default:
			p.skipOption()
		}
	}
	p.emit(change.AddIndex{Index: x}, optional)
}

func (p *Parser) logGroups() (groups []schema.LogGroup) {
	if p.Accept("GROUP") {
		g := schema.LogGroup{Name: p.Name(), Kind: schema.LogColumns}
		if p.Is("(") {
			p.List(func() {
				if name := p.Name(); !p.Accept("NO", "LOG") {
					g.Columns = append(g.Columns, name)
				}
			})
		}
		g.Always = p.Accept("ALWAYS")
		return []schema.LogGroup{g}
	}
	if p.Expect("DATA"); !p.Is("(") {
		return nil
	}
	p.List(func() {
		g := schema.LogGroup{}
		switch {
		case p.Accept("ALL"):
			g.Kind = schema.LogAll
		case p.Accept("PRIMARY", "KEY"):
			g.Kind = schema.LogPrimaryKey
		case p.Accept("FOREIGN", "KEY"):
			g.Kind = schema.LogForeignKey
		default:
			p.Expect("UNIQUE")
			p.OneOf("INDEX", "KEY")
			g.Kind = schema.LogUnique
		}
		groups = append(groups, g)
	})
	p.Expect("COLUMNS")
	return groups
}
