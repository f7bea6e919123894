package ddl

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// columnConstraint reads a constraint that is written on a column, and reports whether it did.
func (p *Parser) columnConstraint(c *ColumnDefinition) bool {
	var k schema.Constraint
	named := p.acceptConstraintWord()
	if named && !p.atColumnOption() {
		k.Name = p.Name()
	}

	switch {
	case p.Accept("NULL"):
		p.constraintState(&k)
		c.NotNull = false
		c.StatesNull = true
	case p.Accept("NOT", "NULL"):
		p.notNull(c, k)
	case p.Accept("PRIMARY", "KEY"):
		k.Kind = schema.PrimaryKey
		p.ColumnKey(c, k)
	case p.Accept("UNIQUE"):
		p.Accept("KEY")
		k.Kind = schema.Unique
		p.ColumnKey(c, k)
	case p.Is("REFERENCES"):
		k.Kind = schema.ForeignKey
		k.References = p.Reference()
		p.ColumnKey(c, k)
	case p.Accept("CHECK"):
		k.Kind = schema.Check
		k.Expression = p.GroupText()
		p.constraintState(&k)
		c.Table.Constraints = append(c.Table.Constraints, k)
	default:
		return named
	}
	return true
}

// ColumnKey reads what follows a key that is written on a column, and adds the key to the column's table.
func (p *Parser) ColumnKey(c *ColumnDefinition, key schema.Constraint) {
	key.Columns = []string{c.Name}
	p.constraintState(&key)
	c.Table.Constraints = append(c.Table.Constraints, key)
}

func (p *Parser) notNull(c *ColumnDefinition, k schema.Constraint) {
	p.constraintState(&k)
	c.NotNull = !k.Disabled
	c.StatesNull = true

	// The name is kept, so that a later statement can drop it.
	if (k.Name != "" || k.LocksTable) && p.Syntax.Traits.NotNullIsCheck {
		c.Table.Constraints = append(c.Table.Constraints, schema.Constraint{
			Name:       k.Name,
			Kind:       schema.Check,
			Expression: `"` + c.Name + `" IS NOT NULL`,
			Disabled:   k.Disabled,
			LocksTable: k.LocksTable,
		})
	}
}

// atConstraint looks far enough to tell a constraint from a column called check or exclude.
func (p *Parser) atConstraint() bool {
	switch p.Keyword() {
	case "CONSTRAINT", "UNIQUE":
		return true
	case "CONSTRAINTS":
		return p.atPluralConstraint()
	case "PRIMARY", "FOREIGN":
		return p.Ahead(1).Is("KEY")
	case "CHECK":
		return p.Ahead(1).Is("(")
	case "EXCLUDE":
		return p.Ahead(1).IsAny("(", "USING")
	case "NOT":
		return p.Ahead(1).Is("NULL")
	}
	return false
}

// atPluralConstraint tells CONSTRAINTS k UNIQUE from a column called constraints.
func (p *Parser) atPluralConstraint() bool {
	if !p.Syntax.Traits.PluralConstraints || !p.Is("CONSTRAINTS") {
		return false
	}
	kind := p.Ahead(2)
	hasColumns := kind.Is("UNIQUE") && p.Ahead(3).Is("(") || kind.IsAny("PRIMARY", "FOREIGN") && p.Ahead(4).Is("(")
	return hasColumns || kind.Is("CHECK")
}

func (p *Parser) acceptConstraintWord() bool {
	return p.Accept("CONSTRAINT") || p.Syntax.Traits.PluralConstraints && p.Accept("CONSTRAINTS")
}

// KeyDefinition is a constraint or index that is being read.
type KeyDefinition struct {
	schema.Constraint
	// Parts are those of a primary key, unique key or index.
	Parts []schema.IndexPart
	// Optional is IF NOT EXISTS.
	Optional bool
}

func (p *Parser) acceptIfNotExists(key *KeyDefinition) {
	if p.Accept("IF", "NOT", "EXISTS") {
		key.Optional = true
	}
}

// constraint reads a constraint that stands by itself.
func (p *Parser) constraint() (op change.Op, optional bool) {
	var key KeyDefinition
	if p.acceptConstraintWord() {
		p.acceptIfNotExists(&key)
		if !p.atConstraint() {
			key.Name = p.Name()
		}
	}

	if p.Accept("NOT", "NULL") {
		name := p.Name()
		p.constraintState(&key.Constraint)
		op = change.AlterColumn{Name: name, NotNull: new(true), OldNulls: key.NotValidated}
	} else {
		p.constraintBody(&key)
		index := p.constraintState(&key.Constraint)
		op = p.additionOf(&key, index)
	}

	if p.Syntax.Traits.KeysLookLikeIndexes {
		p.SkipIndexOptions()
	}
	return op, key.Optional
}

func (p *Parser) constraintBody(key *KeyDefinition) {
	switch {
	case p.Accept("PRIMARY", "KEY"):
		key.Kind = schema.PrimaryKey
		p.KeyParts(key)
	case p.Accept("UNIQUE"):
		p.AcceptAny("KEY", "INDEX")
		key.Kind = schema.Unique
		p.KeyParts(key)
	case p.Accept("FOREIGN", "KEY"):
		p.acceptIfNotExists(key)
		if p.Syntax.Traits.KeysLookLikeIndexes && !p.Is("(") {
			indexName := p.Name()
			p.wording.NamesIndex = key.Name == ""
			key.Name = cmp.Or(key.Name, indexName)
		}
		key.Kind = schema.ForeignKey
		key.Columns = p.Names()
		key.References = p.Reference()
	case p.Accept("CHECK"):
		key.Kind = schema.Check
		key.Expression = p.GroupText()
	case p.Accept("EXCLUDE"):
		key.Kind = schema.Exclusion
		key.Expression = Join(p.SkipItem())
	default:
		p.Expected("PRIMARY KEY, UNIQUE, FOREIGN KEY or CHECK")
	}
}

// additionOf returns the change that adds a constraint. A key on expressions is an index.
func (p *Parser) additionOf(key *KeyDefinition, usingIndex string) change.Op {
	if len(key.Parts) > 0 {
		onColumns := catalog.KeyOn(key.Name, key.Kind, key.Parts)
		if onColumns.Columns == nil {
			return change.AddIndex{Index: schema.Index{Name: key.Name, Parts: key.Parts, Unique: true}, Wording: p.Wording()}
		}
		key.Columns = onColumns.Columns
		key.Prefixes = onColumns.Prefixes
	}

	if len(key.Columns) == 0 && key.Expression == "" && usingIndex == "" {
		p.Expected("the constraint's columns")
	}
	return change.AddConstraint{Constraint: key.Constraint, UsingIndex: usingIndex, Wording: p.Wording()}
}

// KeyParts reads from after the words that give a key's kind, through its columns.
// A key that takes over an index has none.
func (p *Parser) KeyParts(key *KeyDefinition) {
	p.acceptIfNotExists(key)
	p.acceptNullsDistinct(&key.NullsEqual)
	if p.Syntax.Traits.KeysLookLikeIndexes && !p.IsAny("(", "USING") {
		key.Name = p.Name()
	}

	if p.Is("USING", "INDEX") {
		return
	}
	if p.Accept("USING") {
		p.Next()
	}
	key.Parts = p.indexParts()
}

func (p *Parser) acceptNullsDistinct(nullsEqual *bool) bool {
	if p.Accept("NULLS", "NOT", "DISTINCT") {
		*nullsEqual = true
		return true
	}
	return p.Accept("NULLS", "DISTINCT")
}

// Reference reads the parent of a foreign key, from REFERENCES on.
func (p *Parser) Reference() *schema.Reference {
	p.Expect("REFERENCES")
	reference := &schema.Reference{}
	if p.Syntax.Traits.RefersToSiblings {
		reference.Table = p.SiblingName()
	} else {
		reference.Table = p.QualifiedName()
	}
	if p.Is("(") {
		reference.Columns = p.Names()
	}

	for {
		switch {
		case p.Accept("MATCH", "FULL"), p.Accept("MATCH", "PARTIAL"), p.Accept("MATCH", "SIMPLE"):
		case p.Accept("ON", "DELETE"):
			reference.OnDelete = p.referentialAction()
		case p.Accept("ON", "UPDATE"):
			reference.OnUpdate = p.referentialAction()
		default:
			return reference
		}
	}
}

// referentialAction gives "" for the actions that change no row.
func (p *Parser) referentialAction() string {
	switch {
	case p.Accept("CASCADE"):
		return "CASCADE"
	case p.Is("SET", "NULL"), p.Is("SET", "DEFAULT"):
		p.Next()
		action := "SET " + p.Next().Text
		p.SkipGroup()
		return action
	case p.Accept("RESTRICT"):
	default:
		p.Expect("NO", "ACTION")
	}
	return ""
}

// constraintState reads what follows a constraint, and returns the index that it names.
func (p *Parser) constraintState(k *schema.Constraint) (index string) {
	validates := false
	for !p.AtItemEnd() {
		switch {
		case p.Accept("DISABLE"), p.Accept("NOT", "ENFORCED"):
			k.Disabled = true
		case p.Accept("NOVALIDATE"), p.Accept("NOT", "VALID"):
			k.NotValidated = true
		case p.Accept("DEFERRABLE"), p.Accept("INITIALLY", "DEFERRED"):
			k.Deferrable = true
		case p.Accept("RELY"):
			k.Rely = true
		case p.Accept("USING", "INDEX"):
			index, k.IndexUnusable = p.usingIndex()
		case p.Accept("VALIDATE"):
			validates = true
		case p.acceptNullsDistinct(&k.NullsEqual), p.skipConstraintOption():
		default:
			return index
		}
		k.LocksTable = k.Disabled && validates
	}
	return index
}

// skipConstraintOption consumes a clause that states a default or has no bearing, and reports whether it did.
func (p *Parser) skipConstraintOption() bool {
	switch {
	case p.AcceptAny("ENABLE", "ENFORCED", "NORELY", "PRECHECK", "NOPRECHECK"):
	case p.Accept("NOT", "DEFERRABLE"), p.Accept("INITIALLY", "IMMEDIATE"), p.Accept("NO", "INHERIT"):
	case p.Accept("EXCEPTIONS", "INTO"):
		p.Path()
	case p.Is("INCLUDE", "("), p.Is("WITH", "("):
		p.Next()
		p.Skip()
	default:
		return false
	}
	return true
}

// afterIndexWords end a USING INDEX clause.
var afterIndexWords = NewWords(`ENABLE DISABLE VALIDATE NOVALIDATE RELY NORELY DEFERRABLE INITIALLY EXCEPTIONS
	NOT NULL CONSTRAINT ADD MODIFY REFERENCES CHECK`)

// usingIndex follows USING INDEX, which names an index or describes a new one.
func (p *Parser) usingIndex() (name string, isUnusable bool) {
	switch {
	case p.Is("("): // a whole CREATE INDEX
		p.Skip()
	case p.Peek().IsName() && !afterIndexWords[p.Keyword()] && !p.atClause(p.clauses().Index):
		name = p.QualifiedName().Name
	}

	// The index is the key's own, and the model keeps only its state.
	var index schema.Index
	for more := true; more; {
		more = p.Syntax.Grammar.IndexOption.reads(p, &index) || p.SkipClause(p.clauses().Index)
	}
	return name, index.Unusable
}
