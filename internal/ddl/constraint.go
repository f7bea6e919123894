package ddl

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/catalog"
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
		key := catalog.KeyOn(k.Name, k.Kind, parts)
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
