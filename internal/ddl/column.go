package ddl

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// columnDefinition is a column, with which of its properties were stated.
type columnDefinition struct {
	schema.Column
	statesNull, statesDefault, statesVisibility bool
	position                                    change.Position
}

// optionWords can start a clause of a column, so they end a default and are no type.
var optionWords = set(`NOT NULL DEFAULT CONSTRAINT PRIMARY UNIQUE REFERENCES CHECK COLLATE COMMENT GENERATED AS AUTO_INCREMENT ON
	VISIBLE INVISIBLE ENCRYPT DECRYPT ENABLE DISABLE FIRST AFTER KEY STORAGE COLUMN_FORMAT ANNOTATIONS CODEC TTL CHARSET DROP ADD MODIFY`)

// operatorWords can continue an expression after an operand.
var operatorWords = set("AND OR XOR IS IN LIKE ILIKE BETWEEN AT TIME ZONE DIV MOD YEAR MONTH DAY HOUR MINUTE SECOND TO")

// column reads a column. Constraints that are written on it go to t.
func (p *Parser) column(t *schema.Table, typeOptional bool) columnDefinition {
	var c columnDefinition
	p.columnInto(&c, t, typeOptional)
	return c
}

// sharedColumn is column for a table's own list, where one allocation for each would be most of the garbage.
func (p *Parser) sharedColumn(t *schema.Table) schema.Column {
	if p.definition == nil {
		p.definition = new(columnDefinition)
	}
	*p.definition = columnDefinition{}
	p.columnInto(p.definition, t, false)
	return p.definition.Column
}

func (p *Parser) columnInto(c *columnDefinition, t *schema.Table, typeOptional bool) {
	c.Location = p.location()
	c.Name = p.Name()
	for p.Accept(".") {
		c.Name += "." + p.Name()
	}
	if !p.AtItemEnd() && !optionWords[p.keyword()] {
		p.columnType(&c.Column)
	}
	for !p.AtItemEnd() && p.columnOption(t, c) {
	}
	switch {
	case c.Type == "" && c.Generated != "" && !typeOptional:
		c.Type = "DERIVED" // the engine works the type out; only a live read can tell it
	case c.Type == "" && c == p.definition && p.Syntax.Client == SQLPlus: // a foreign key may lend it one
	case c.Type == "" && !typeOptional:
		p.Fail("column %s has no type", c.Name)
	case c.Type == "SERIAL": // MySQL's shorthand, which brings a key
		c.Type = "bigint unsigned"
		t.Constraints = append(t.Constraints, schema.Constraint{Kind: schema.Unique, Columns: []string{c.Name}})
	}
	if p.Syntax.Finish != nil {
		p.Syntax.Finish(t, &c.Column)
	}
}

func (p *Parser) columnOption(t *schema.Table, c *columnDefinition) bool {
	switch {
	case p.Syntax.ColumnOption != nil && p.Syntax.ColumnOption(p, &c.Column):
	case p.columnConstraint(t, c):
	case p.Accept("DEFAULT"):
		p.columnDefault(c)
	case p.Accept("SERIAL", "DEFAULT", "VALUE"):
		c.Identity, c.NotNull = schema.IdentityByDefault, true
		t.Constraints = append(t.Constraints, schema.Constraint{Kind: schema.Unique, Columns: []string{c.Name}})
	case p.Is("GENERATED") || p.Is("AS"):
		p.generated(c)
	case p.Accept("AUTO_INCREMENT"):
		c.Identity, c.NotNull = schema.IdentityByDefault, true
		if p.Is("(") {
			p.Skip()
		}
	case p.Accept("COMMENT"):
		c.Comment = p.Value()
	case p.Accept("COLLATE"):
		c.Collation = p.collation()
	case p.Accept("CHARACTER", "SET"), p.Accept("CHARSET"), p.Accept("CHAR", "SET"):
		c.Charset = strings.ToLower(p.Value())
	case p.Is("VISIBLE") || p.Is("INVISIBLE"):
		c.Invisible, c.statesVisibility = p.Next().Text == "INVISIBLE", true
	case p.Accept("FIRST"):
		c.position.First = true
	case p.Accept("AFTER"):
		c.position.After = p.Name()
	case p.Accept("ON", "UPDATE"):
		c.Clauses = strings.TrimSpace(c.Clauses + " ON UPDATE " + Join(p.Expression()))
	case p.Accept("SRID"):
		c.Clauses = strings.TrimSpace(c.Clauses + " SRID " + p.Value())
	default:
		return p.irrelevantColumnOption()
	}
	return true
}

func (p *Parser) irrelevantColumnOption() bool {
	switch {
	case p.OneOf("STORAGE", "COMPRESSION", "COLUMN_FORMAT", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE", "REF_SYSTEM_ID") != "":
		p.Value()
	case p.OneOf("ANNOTATIONS", "OPTIONS") != "":
		p.Group()
	case p.Accept("ENCRYPT"):
		for p.Peek().Kind == String || p.Is("USING") || p.Is("NO") || p.Is("SALT") {
			p.Next()
		}
		if p.Accept("IDENTIFIED", "BY") {
			p.Next()
		}
	case p.Accept("SCOPE", "IS"), p.Accept("DOMAIN"):
		p.path()
	default:
		return p.OneOf("SORT", "DECRYPT", "RESERVABLE", "COMPRESSED", "SALT", "NO") != "" || p.Accept("NOT", "SECONDARY") ||
			p.Accept("WITH", "ROWID") || p.Accept("WITH", "SYSTEM", "VERSIONING") || p.Accept("WITHOUT", "SYSTEM", "VERSIONING")
	}
	return true
}

func (p *Parser) collation() string {
	if p.Syntax.Backticks {
		return strings.ToLower(p.Value())
	}
	name := p.QualifiedName().Name
	if name == "default" || name == "USING_NLS_COMP" {
		return ""
	}
	return name
}

func (p *Parser) columnDefault(c *columnDefinition) {
	if p.Accept("ON", "NULL") {
		c.DefaultOnNull, c.NotNull, c.statesNull = true, true, true
		p.forInsert()
	}
	c.Default, c.statesDefault = p.defaultValue(), true
}

func (p *Parser) forInsert() {
	_ = p.Accept("FOR", "INSERT", "ONLY") || p.Accept("FOR", "INSERT", "AND", "UPDATE")
}

func (p *Parser) defaultValue() string { return defaultText(p.Expression()) }

// Expression consumes an expression that stands among a column's clauses.
func (p *Parser) Expression() []Token {
	start, cases := p.pos, 0
	if p.AtItemEnd() {
		p.Expected("an expression")
	}
	for {
		switch {
		case p.Is("CASE"):
			cases++
		case p.Is("END"):
			cases--
		}
		p.Skip()
		last := p.tokens[p.pos-1]
		operand := last.Kind != Symbol || last.Is(")") || last.Is("]")
		// A name that starts the next line is the next column, after a forgotten comma.
		strayName := p.Peek().First && p.Peek().isName() && !operatorWords[p.keyword()] && !operatorWords[last.Text] && !last.Is("NOT")
		if p.AtItemEnd() || cases <= 0 && operand && (optionWords[p.keyword()] || p.Is("CHARACTER", "SET") || strayName) {
			return p.tokens[start:p.pos]
		}
	}
}

func (p *Parser) generated(c *columnDefinition) {
	identity := schema.IdentityAlways
	if p.Accept("GENERATED") && !p.Accept("ALWAYS") && p.Accept("BY", "DEFAULT") {
		identity = schema.IdentityByDefault
		c.DefaultOnNull = p.Accept("ON", "NULL")
		p.forInsert()
	}
	p.Expect("AS")
	switch {
	case p.Accept("IDENTITY"):
		c.Identity, c.NotNull = identity, true
		p.sequenceOptions()
	case p.Accept("ROW"):
		c.Generated, c.Stored = "ROW "+p.Next().Text, true
	case p.Is("("):
		c.Generated = Join(unwrap(p.Group()))
		c.Stored = cmp.Or(p.OneOf("STORED", "PERSISTENT", "MATERIALIZED", "VIRTUAL"), "VIRTUAL") != "VIRTUAL"
	default:
		c.Generated = Join(p.Expression())
	}
}

var sequenceWords = set(`START WITH INCREMENT BY MINVALUE MAXVALUE NOMINVALUE NOMAXVALUE CACHE NOCACHE CYCLE NOCYCLE ORDER NOORDER
	KEEP NOKEEP SCALE NOSCALE EXTEND NOEXTEND LIMIT VALUE`)

func (p *Parser) sequenceOptions() {
	for p.Is("(") || p.Is("-") || p.Peek().Kind == Number || sequenceWords[p.keyword()] {
		p.Skip()
	}
}
